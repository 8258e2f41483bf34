// Which methods find which citation links: a row for each set of methods, and one for the links that none finds.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
// $top (int = 20): the length of the lists
// $direction (either|out = either): citations in either direction, or only those that the case makes
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
CALL (a) {
  MATCH (a)-[c:CITES]-(other:Case) WHERE $direction = 'either' OR startNode(c) = a
  RETURN collect(DISTINCT other) AS linked
}
CALL (a, linked) {
  MATCH (a)-[s:SIMILAR_TO]->(b:Case)
  RETURN count(*) AS listed,
    collect(CASE WHEN b IN linked AND s.rank <= $top THEN {target: b.id, method: s.method} END) AS hits
}
WITH linked, hits, listed WHERE listed > 0
UNWIND linked AS b
WITH [hit IN hits WHERE hit.target = b.id | hit.method] AS finders, count(*) AS links
UNWIND CASE WHEN size(finders) = 0 THEN ['none'] ELSE finders END AS method
WITH finders, links, method ORDER BY method
WITH finders, links, collect(method) AS sorted
WITH reduce(text = head(sorted), method IN tail(sorted) | text + ' + ' + method) AS methods,
  size(finders) AS method_count, sum(links) AS links
WITH sum(links) AS total, collect({methods: methods, method_count: method_count, links: links}) AS rows
UNWIND rows AS r
RETURN r.methods AS methods, r.method_count AS method_count, r.links AS links, toFloat(r.links) / total AS share
ORDER BY links DESC, methods
