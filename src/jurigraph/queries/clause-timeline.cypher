// How many treaties used each of a category's commonest wordings, year by year.
// $category (category!): the structure category
// $country (country): only this country's treaties
// $limit (int = 6): the number of wordings
MATCH (:Category {name: $category})<-[:IN_CATEGORY]-(article:Article)<-[:HAS_ARTICLE]-(t:Treaty)
WHERE $country IS NULL OR $country IN [(party:Country)-[:PARTY_TO]->(t) | party.code]
MATCH (article)-[:HAS_SENTENCE]->(s:Sentence)
WITH s, collect(DISTINCT t) AS users
WITH s, users ORDER BY size(users) DESC, s.id LIMIT $limit
UNWIND users AS t
RETURN s.id AS id, s.text AS text, size(users) AS total, t.year AS year, count(*) AS treaties
ORDER BY total DESC, id, year
