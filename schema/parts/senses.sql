-- What senses say of a word, and their lines.

--: One row per comparison and word whose senses were looked for: whether they differ, or only its surroundings do.
create view meaning_verdicts as
select m.comparison, m.word,
       case when m.q is null then 'too few uses'
            when m.q < $MAX_Q then 'senses differ'
            when d.q < $MAX_Q then 'only surroundings'
            else 'no difference shown' end as verdict
from meanings m left join differences d using (comparison, word);

--: The sampled lines of a word in a comparison or trend, each sense's most typical first, and at most `top` of each:
--: sense, rank, side, article_id, position, source, published, left_context, keyword, right_context.
create macro sense_lines(name, word, width := 12, top := null) as table
with picked as (
    select u.* from sense_uses u
    where coalesce(u.comparison, u.trend) = name and u.word = word and (top is null or u.rank <= top)
),
spots as (select distinct p.article_id, p.position, p.length from picked p)
select p.sense, p.rank, p.side, p.article_id, p.position, a.source, a.published,
       c.left_context, c.keyword, c.right_context
from picked p join concordance('spots', width) c using (article_id, position, length)
join articles a using (article_id)
order by p.sense, p.rank;
