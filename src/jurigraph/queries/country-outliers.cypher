// Where a treaty departs in law from the wording that its country uses in more of its treaties.
// $country (country!): the country's ISO code, such as DEU
// $usual (int = 3): the fewest treaties that make a wording usual
// $limit (int = 50): the number of rows
MATCH (:Country {code: $country})-[:PARTY_TO]->(t:Treaty)-[:HAS_ARTICLE]->(:Article)-[:HAS_SENTENCE]->(usual:Sentence)
WITH usual, collect(DISTINCT t.id) AS users
WHERE size(users) >= $usual
MATCH (usual)-[d:DIFFERS_FROM]-(s:Sentence)
WHERE d.label = 'relevant'
MATCH (s)<-[:HAS_SENTENCE]-(:Article)<-[:HAS_ARTICLE]-(t:Treaty)<-[:PARTY_TO]-(:Country {code: $country})
WITH usual, users, d, s, collect(DISTINCT t) AS departing
WHERE size(departing) < size(users)
UNWIND departing AS t
WITH t, s, usual, users, d
WHERE NOT t.id IN users
RETURN t.id AS treaty, t.year AS year, s.text AS text, usual.text AS usual_text, size(users) AS usual_treaties,
  d.kinds AS kinds, d.confidence AS confidence, d.model AS model
ORDER BY usual_treaties DESC, treaty, text, usual_text
LIMIT $limit
