// For each year of signature, the share of treaties that have an article of a category.
// $category (category): only this category
// $country (country): only this country's treaties
MATCH (t:Treaty)
WHERE t.year IS NOT NULL AND ($country IS NULL OR $country IN [(party:Country)-[:PARTY_TO]->(t) | party.code])
WITH t.year AS year, collect([(t)-[:HAS_ARTICLE]->(:Article)-[:IN_CATEGORY]->(c:Category) | c.name]) AS signed
MATCH (c:Category)
WHERE $category IS NULL OR c.name = $category
WITH year, c.name AS category, size([names IN signed WHERE c.name IN names]) AS treaties, size(signed) AS signed
RETURN category, year, treaties, signed, toFloat(treaties) / signed AS share
ORDER BY category, year
