// Who used a wording first, and who took it up: its treaties by date, with the parties new to it.
// $text (text!): some words of the clause, in any letter case, or a sentence's id
MATCH (s:Sentence)
WHERE s.id = $text OR toLower(s.text) CONTAINS toLower($text)
MATCH (s)<-[:HAS_SENTENCE]-(:Article)<-[:HAS_ARTICLE]-(t:Treaty)
WITH t, min(s.text) AS text, coalesce(t.signed, '9999-99-99') AS day
OPTIONAL MATCH (party:Country)-[:PARTY_TO]->(t)
WITH party.code AS code, min(day) AS first_day, collect({treaty: t, text: text, day: day}) AS uses
UNWIND uses AS used
WITH used.treaty AS t, used.text AS text, used.day AS day, code, first_day ORDER BY code
WITH t, text, day, collect(code) AS parties, collect(CASE WHEN day = first_day THEN code END) AS new_parties
WITH t, text, parties, new_parties ORDER BY day, t.id
RETURN t.id AS treaty, t.name AS name, t.signed AS signed, t.year AS year, parties, new_parties, text
