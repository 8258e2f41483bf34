// Where a treaty's sentences differ in law from the nearest wordings in other treaties.
// With `other`, a sentence that is neither in that treaty nor linked to it is listed as "unpaired":
// the graph links each sentence to its five nearest only, and `jurigraph compare` aligns them all.
// $treaty (treaty!): the treaty
// $other (treaty): only against this treaty
// $label (relevant|stylistic = relevant): the verdict
MATCH (:Treaty {id: $treaty})-[:HAS_ARTICLE]->(article:Article)-[h:HAS_SENTENCE]->(s:Sentence)
WHERE NOT article.part IN ['title', 'closing']
  AND ($other IS NULL OR NOT $other IN [(s)<-[:HAS_SENTENCE]-(:Article)<-[:HAS_ARTICLE]-(t:Treaty) | t.id])
OPTIONAL MATCH (s)-[d:DIFFERS_FROM]-(theirs:Sentence)<-[:HAS_SENTENCE]-(:Article)<-[:HAS_ARTICLE]-(t:Treaty)
WHERE t.id <> $treaty AND ($other IS NULL OR t.id = $other)
WITH article, h, s, d, theirs, count(DISTINCT t) AS treaties, min(t.id) AS example
WHERE d.label = $label OR (d IS NULL AND $other IS NOT NULL)
RETURN article.number AS article, s.text AS a, theirs.text AS b, coalesce(d.label, 'unpaired') AS label, d.kinds AS kinds,
  d.confidence AS confidence, treaties, example, article.position AS article_position, h.position AS position,
  d.model AS model
ORDER BY article_position, position, b
