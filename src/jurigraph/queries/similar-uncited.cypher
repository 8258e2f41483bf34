// Similar cases with no citation between them, in either direction, the nearest first.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
// $method (method = tfidf): the method
// $top (int = 20): the length of the lists
// $earlier (bool = false): only similar cases decided earlier, which could have been cited
// $limit (int = 50): the number of rows
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
WITH a, [(a)-[:CITES]-(other:Case) | other] AS linked
MATCH (a)-[s:SIMILAR_TO]->(b:Case)
WHERE s.rank <= $top AND s.method = $method
  AND NOT b IN linked AND (NOT $earlier OR b.date < a.date)
WITH a, b, s ORDER BY s.rank, coalesce(s.score, 0) DESC, a.id, b.id, s.method LIMIT $limit
RETURN a.id AS source, b.id AS target, s.method AS method, s.rank AS rank, s.score AS score,
  a.name AS source_name, b.name AS target_name
ORDER BY rank, coalesce(score, 0) DESC, source, target, method
