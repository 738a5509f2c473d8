-- Choices, axes, and their lines.

--: One row per comparison and choice: two expressions that fill the same place, of which the sides prefer different
--: ones, with q under $MAX_Q.
create view choices as
select * exclude (same_as) from choice_tests where rank is not null;

--: Pairs of lines that show a comparison's choices: rank, example, side, is_one_story, article_id, position, source,
--: published, left_context, keyword, right_context.
create macro choice_lines(comparison, width := 12) as table
with picked as (select p.* from choice_places p where p.comparison = comparison),
spots as (select distinct p.article_id, p.position, p.length from picked p)
select p.rank, p.example, p.side, p.is_one_story, p.article_id, p.position, a.source, a.published,
       c.left_context, c.keyword, c.right_context
from picked p join concordance('spots', width) c using (article_id, position, length)
join articles a using (article_id)
order by p.rank, p.example, p.side;

--: The lines at each end of an axis: word, pole, rank, value, article_id, position, source, published, left_context,
--: keyword, right_context.
create macro axis_lines(axis, width := 12) as table
with picked as (select p.* from axis_places p where p.axis = axis),
spots as (select distinct p.article_id, p.position, p.length from picked p)
select p.word, p.pole, p.rank, p.value, p.article_id, p.position, a.source, a.published,
       c.left_context, c.keyword, c.right_context
from picked p join concordance('spots', width) c using (article_id, position, length)
join articles a using (article_id)
order by p.word, p.pole desc, p.rank;
