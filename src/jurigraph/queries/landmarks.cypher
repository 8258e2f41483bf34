// The cases that matter most in the citation network, by PageRank.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
// $limit (int = 20): the number of rows
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
RETURN a.id AS id, a.name AS name, a.year AS year, a.citation_count AS citation_count, a.pagerank AS pagerank,
  a.community AS community
ORDER BY pagerank DESC, id
LIMIT $limit
