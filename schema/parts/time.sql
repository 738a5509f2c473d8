-- The findings of a trend, and their lines.

--: One row per change with q under $MAX_Q, with the collocates before and after.
create view changed_words as
with lists as (
    select trend, word,
           string_agg(collocate, ', ' order by rank) filter (stage = 'before') as collocates_before,
           string_agg(collocate, ', ' order by rank) filter (stage = 'after') as collocates_after
    from change_collocates where rank <= 4 group by all
)
select c.*, collocates_before, collocates_after
from changes c left join lists using (trend, word)
where is_finding(q);

--: The most typical lines before and after the change, for a list of changed words (null for all): word, stage, rank,
--: article_id, position, source, published, left_context, keyword, right_context.
create macro change_lines(trend, words, width := 12) as table
with picked as (
    select p.*, case when lower(p.word) in (select f.word from forms f where contains(f.word, '_')) then 1
                     else len(string_split(p.word, '_')) end::integer as length
    from change_places p
    where p.trend = trend and (words is null or list_contains(words, p.word))
),
spots as (select distinct p.article_id, p.position, p.length from picked p)
select p.word, p.stage, p.rank, p.article_id, p.position, a.source, a.published,
       c.left_context, c.keyword, c.right_context
from picked p join concordance('spots', width) c using (article_id, position, length)
join articles a using (article_id)
order by p.word, p.stage desc, p.rank;
