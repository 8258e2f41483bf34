// The hit rate at each rank, and the ranks within which 50% and 75% of the hits lie.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
// $method (method): only this method
// $top (int = 20): the length of the lists
// $direction (either|out = either): citations in either direction, or only those that the case makes
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
CALL (a) {
  MATCH (a)-[c:CITES]-(other:Case) WHERE $direction = 'either' OR startNode(c) = a
  RETURN collect(DISTINCT other) AS linked
}
MATCH (a)-[s:SIMILAR_TO]->(b:Case)
WHERE s.rank <= $top AND ($method IS NULL OR s.method = $method)
WITH s.method AS method, s.rank AS rank, count(*) AS pairs, sum(CASE WHEN b IN linked THEN 1 ELSE 0 END) AS hits
WITH method, sum(hits) AS total, collect({rank: rank, pairs: pairs, hits: hits}) AS ranks
UNWIND ranks AS r
WITH method, total, r, reduce(n = 0, x IN ranks | n + CASE WHEN x.rank <= r.rank THEN x.hits ELSE 0 END) AS so_far
WITH method, total,
  min(CASE WHEN total > 0 AND so_far >= 0.5 * total THEN r.rank END) AS rank_50,
  min(CASE WHEN total > 0 AND so_far >= 0.75 * total THEN r.rank END) AS rank_75,
  collect({rank: r.rank, pairs: r.pairs, hits: r.hits, so_far: so_far}) AS ranks
UNWIND ranks AS r
RETURN method, r.rank AS rank, r.hits AS hits, r.pairs AS pairs, toFloat(r.hits) / r.pairs AS hit_rate,
  CASE WHEN total > 0 THEN toFloat(r.so_far) / total END AS cumulative_share, rank_50, rank_75
ORDER BY method, rank
