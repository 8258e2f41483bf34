// How many similar cases lie 1, 2 or 3 citations away, by the shortest path.
// A path follows citations forwards: the case cites one that cites the similar case.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
// $method (method): only this method
// $top (int = 20): the length of the lists
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
CALL (a) { MATCH (a)-[:CITES]->(y:Case) RETURN collect(y) AS one }
CALL (one) { UNWIND one AS x MATCH (x)-[:CITES]->(y) RETURN collect(DISTINCT y) AS two }
CALL (two) { UNWIND two AS x MATCH (x)-[:CITES]->(y) RETURN collect(DISTINCT y) AS three }
MATCH (a)-[s:SIMILAR_TO]->(b:Case)
WHERE s.rank <= $top AND ($method IS NULL OR s.method = $method)
WITH s.method AS method, count(*) AS n,
  CASE WHEN b IN one THEN 1 WHEN b IN two THEN 2 WHEN b IN three THEN 3 ELSE 0 END AS steps
WITH method, sum(n) AS pairs,
  sum(CASE WHEN steps = 1 THEN n ELSE 0 END) AS direct,
  sum(CASE WHEN steps = 2 THEN n ELSE 0 END) AS two_steps,
  sum(CASE WHEN steps = 3 THEN n ELSE 0 END) AS three_steps
RETURN method, pairs, direct, two_steps, three_steps, toFloat(direct + two_steps + three_steps) / pairs AS share
ORDER BY method
