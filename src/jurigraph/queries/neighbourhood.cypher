// Around one case: what it cites, what cites it, and what is similar to it.
// $case (case!): the case
// $method (method): only this method
// $top (int = 20): the length of the lists
MATCH (a:Case {id: $case})-[r:CITES|SIMILAR_TO]-(b:Case)
WHERE type(r) = 'CITES' OR (startNode(r) = a AND r.rank <= $top AND ($method IS NULL OR r.method = $method))
WITH a, b, r ORDER BY r.method
WITH b, collect(r.method) AS methods, min(r.rank) AS best_rank,
  sum(CASE WHEN type(r) = 'CITES' AND startNode(r) = a THEN 1 ELSE 0 END) > 0 AS cited,
  sum(CASE WHEN type(r) = 'CITES' AND startNode(r) = b THEN 1 ELSE 0 END) > 0 AS citing
RETURN b.id AS id, b.name AS name, b.year AS year, cited, citing, methods, best_rank, b.citation_count AS citation_count
ORDER BY coalesce(best_rank, $top + 1), id
