// Citations that similarity misses: the cited case has a text, but is in no list of the citing case.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
// $method (method): only this method
// $top (int = 20): the length of the lists
// $limit (int = 50): the number of rows
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
CALL (a) {
  MATCH (a)-[s:SIMILAR_TO]->(near:Case) WHERE s.rank <= $top AND ($method IS NULL OR s.method = $method)
  RETURN collect(DISTINCT near) AS similar
}
WITH a, similar WHERE size(similar) > 0
MATCH (a)-[:CITES]->(b:Case)
WHERE b.has_text AND NOT b IN similar
RETURN a.id AS source, b.id AS target, b.citation_count AS citation_count, a.name AS source_name, b.name AS target_name
ORDER BY citation_count DESC, source, target
LIMIT $limit
