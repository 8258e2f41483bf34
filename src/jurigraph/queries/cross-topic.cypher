// Citations within a subject against those across subjects, where both cases have a subject.
// The row "all" counts a citation as within if the two cases share any subject.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
WITH a, [(a)-[:ABOUT]->(about:Subject) | about.name] AS own
MATCH (a)-[:CITES]->(b:Case)
WITH own, [(b)-[:ABOUT]->(about:Subject) | about.name] AS theirs
WHERE size(own) > 0 AND size(theirs) > 0
UNWIND CASE WHEN $subject IS NULL THEN own + ['all'] ELSE [$subject] END AS subject
WITH subject, count(*) AS citations,
  sum(CASE WHEN subject IN theirs OR (subject = 'all' AND any(name IN own WHERE name IN theirs)) THEN 1 ELSE 0 END) AS within
RETURN subject, citations, within, citations - within AS across, toFloat(within) / citations AS share_within
ORDER BY citations DESC, subject
