// The wordings of a category, the commonest first, with the treaty that used each one first.
// $category (category!): the structure category
// $country (country): only this country's treaties
// $limit (int = 50): the number of rows
MATCH (:Category {name: $category})<-[:IN_CATEGORY]-(article:Article)<-[:HAS_ARTICLE]-(t:Treaty)
WHERE ($country IS NULL OR $country IN [(party:Country)-[:PARTY_TO]->(t) | party.code])
MATCH (article)-[:HAS_SENTENCE]->(s:Sentence)
WITH s, count(DISTINCT t) AS treaties, min(t.year) AS first_year, max(t.year) AS last_year,
  min(coalesce(t.signed, '9999-99-99') + t.id) AS first
RETURN s.text AS text, treaties, first_year, last_year, substring(first, 10) AS first_treaty, s.id AS id
ORDER BY treaties DESC, id
LIMIT $limit
