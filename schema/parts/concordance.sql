-- Finding words and phrases, and the lines around them.

-- `terms` is a list of lower-case words that follow one another; * in a word stands for any letters.
create macro occurrences(terms, subcorpus := null, unit := 'form') as table
with wanted as (
    select w.form_id, (q.place - 1)::integer as place
    from (select unnest(terms) as term, unnest(range(1, len(terms) + 1)) as place) q
    join form_words(unit) w
      on w.word like replace(regexp_replace(q.term, '([\\%_])', '\\\1', 'g'), '*', '%') escape '\'
)
select t.article_id, t.position - w.place as position, len(terms)::integer as length
from tokens t join wanted w using (form_id) semi join members(subcorpus) m using (article_id)
group by all
having count(*) = len(terms);

-- `places` names a table or CTE of distinct (article_id, position, length). `nearby` looks redundant, but a
-- join on the article alone is four times cheaper for each token than one on article and position.
-- `concat` makes an empty context '' in DuckDB 1.4 too, where it would be null.
create macro concordance(places, width) as table
with spread as (
    select p.article_id, p.position as start, p.length,
           unnest(range(p.position - floor(width)::integer, p.position + p.length + floor(width)::integer))::integer
               as position
    from query_table(places) p
),
nearby as (
    select t.* from tokens t join (select distinct p.article_id from query_table(places) p) a using (article_id)
    offset 0
),
pieces as (
    select s.article_id, s.start, s.length, s.position,
           case t.spacing when 0 then '' when 1 then ' ' else ' ¶ ' end || f.form as piece
    from spread s join nearby t using (article_id, position) join forms f using (form_id)
),
lines as (
    select p.article_id, p.start, p.length, min(p.position) as first,
           list_transform(list_sort(list({'at': p.position, 'piece': p.piece})), lambda x: x.piece) as pieces
    from pieces p group by all
)
select l.article_id, l.start as position, l.length,
       ltrim(concat(array_to_string(l.pieces[:l.start - l.first], '')), ' ¶') as left_context,
       ltrim(array_to_string(l.pieces[l.start - l.first + 1:l.start - l.first + l.length], ''), ' ¶') as keyword,
       ltrim(concat(array_to_string(l.pieces[l.start - l.first + l.length + 1:], ''))) as right_context
from lines l;

--: A word or phrase with `width` tokens each side; * stands for any letters and ¶ marks a new line: article_id,
--: position, source, published, left_context, keyword, right_context.
create macro kwic(word, width, subcorpus := null, unit := 'form') as table
with hits as (select * from occurrences(string_split(lower(replace(word, '’', '''')), ' '), subcorpus, unit))
select c.article_id, c.position, a.source, a.published, c.left_context, c.keyword, c.right_context
from concordance('hits', width) c join articles a using (article_id)
order by c.article_id, c.position;
