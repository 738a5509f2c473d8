-- Aligned pairs.

--: One row per aligned pair, readable.
create view aligned_titles as
select comparison, similarity, a.published as published_a, a.title as title_a,
       b.published as published_b, b.title as title_b, article_a, article_b
from alignments join articles a on a.article_id = article_a join articles b on b.article_id = article_b;
