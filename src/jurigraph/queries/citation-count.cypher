// Among similar cases, how much more cited are those that the case cites than those that it does not?
// The case's own citation is not counted, or the cited ones would lead by one from the start.
// A band is named by its lowest score: steps of 0.02 up to 0.1, of 0.1 up to 1, then doubling.
// Lists without scores are banded by rank, in fives.
// $cases (cases): only these cases
// $subject (subject): only the cases of this subject
// $method (method): only this method
// $top (int = 20): the length of the lists
// $earlier (bool = false): only similar cases decided earlier, which could have been cited
MATCH (a:Case)
WHERE ($cases IS NULL OR a.id IN $cases)
  AND ($subject IS NULL OR $subject IN [(a)-[:ABOUT]->(about:Subject) | about.name])
WITH a, [(a)-[:CITES]->(other:Case) | other] AS linked
MATCH (a)-[s:SIMILAR_TO]->(b:Case)
WHERE s.rank <= $top AND ($method IS NULL OR s.method = $method) AND (NOT $earlier OR b.date < a.date)
WITH s.method AS method, b IN linked AS is_cited, s.score IS NULL AS by_rank, count(*) AS pairs,
  sum(b.citation_count) AS citations,
  CASE
    WHEN s.score IS NULL THEN (s.rank - 1) / 5 * 5 + 1.0
    WHEN s.score < 0.1 THEN floor(s.score * 50) / 50
    WHEN s.score < 1 THEN floor(s.score * 10) / 10
    ELSE 2.0 ^ floor(log(s.score) / log(2))
  END AS lowest
UNWIND [true, false] AS overall
WITH method, is_cited, pairs, citations, CASE WHEN NOT overall THEN lowest END AS lowest,
  CASE WHEN overall THEN 'all' WHEN by_rank THEN 'rank' ELSE 'score' END AS band
WITH method, band, lowest,
  sum(CASE WHEN is_cited THEN pairs ELSE 0 END) AS cited,
  sum(CASE WHEN is_cited THEN 0 ELSE pairs END) AS uncited,
  sum(CASE WHEN is_cited THEN citations - pairs ELSE 0 END) AS of_cited,
  sum(CASE WHEN is_cited THEN 0 ELSE citations END) AS of_uncited
WITH method, band, lowest, cited, uncited,
  CASE WHEN cited > 0 THEN toFloat(of_cited) / cited END AS mean_cited,
  CASE WHEN uncited > 0 THEN toFloat(of_uncited) / uncited END AS mean_uncited
RETURN method, band, lowest, cited, uncited, mean_cited, mean_uncited,
  CASE WHEN mean_uncited > 0 THEN mean_cited / mean_uncited END AS ratio
ORDER BY method, band, lowest
