// How far similarity mirrors citation: the share of citation links that are in the top 20.
// Each method is measured on the cases that have a list by it.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
// $method (method): only this method
// $top (int = 20): the length of the lists
// $direction (either|out = either): citations in either direction, or only those that the case makes
// $by_subject (bool = false): a row for each subject
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
CALL (a) {
  MATCH (a)-[c:CITES]-(other:Case) WHERE $direction = 'either' OR startNode(c) = a
  RETURN collect(DISTINCT other) AS linked
}
CALL (a, linked) {
  MATCH (a)-[s:SIMILAR_TO]->(b:Case) WHERE s.rank <= $top AND ($method IS NULL OR s.method = $method)
  RETURN s.method AS method, sum(CASE WHEN b IN linked THEN 1 ELSE 0 END) AS found
}
WITH a, size(linked) AS degree, method, found
UNWIND CASE WHEN $by_subject THEN [(a)-[:ABOUT]->(about:Subject) | about.name] ELSE [coalesce($subject, 'all')] END AS subject
WITH subject, method, sum(found) AS hits, sum(degree) AS links, count(*) AS cases
WHERE $subject IS NULL OR subject = $subject
RETURN method, hits, links, CASE WHEN links > 0 THEN toFloat(hits) / links END AS share, cases, subject
ORDER BY subject, hits DESC, method
