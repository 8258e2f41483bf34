// The citations and the similarity edges among the most cited cases of a subject.
// $subject (subject!): the subject
// $method (method = tfidf): the method
// $top (int = 3): the length of the lists
// $limit (int = 80): the number of cases
MATCH (:Subject {name: $subject})<-[:ABOUT]-(c:Case)
WITH c ORDER BY c.citation_count DESC, c.id LIMIT $limit
WITH collect(c) AS chosen
UNWIND chosen AS a
MATCH (a)-[r:CITES|SIMILAR_TO]->(b:Case)
WHERE b IN chosen AND (type(r) = 'CITES' OR (r.method = $method AND r.rank <= $top))
RETURN a.id AS source, b.id AS target, type(r) AS relationship, a.name AS source_name, b.name AS target_name
ORDER BY source, target, relationship
