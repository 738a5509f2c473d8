-- The findings of a trend, and their lines.

--: One row per change with q under $MAX_Q, with the collocates before and after.
create view changed_words as
with lists as (
    select trend, word,
           leading_collocates(collocate, rank, stage = 'before') as collocates_before,
           leading_collocates(collocate, rank, stage = 'after') as collocates_after
    from change_collocates group by trend, word
)
select c.*, collocates_before, collocates_after
from changes c left join lists using (trend, word)
where is_finding(q);

--: The most typical lines before and after the change, for a list of changed words (null for all): word, stage, rank,
--: article_id, position, source, published, left_context, keyword, right_context.
create macro change_lines(trend, words, width := 12) as table
with wanted as (from change_places p where p.trend = trend and (words is null or list_contains(words, p.word)))
select p.word, p.stage, p.rank, p.article_id, p.position, p.source, p.published,
       p.left_context, p.keyword, p.right_context
from lines_of_words('wanted', width) p
order by p.word, p.stage desc, p.rank;

--: Like `timeline`, for each value of a field apart, by 'decade', 'year', 'quarter' or 'month': period, value, n, articles,
--: words, per_million. Here `articles` are all of the period's. Vaguer dates are left out.
create macro timeline_by(query, every, field, subcorpus := null, unit := 'form') as table
with found as (select h.article_id, count(*) as _n from query_hits(query, subcorpus, unit) h group by all),
dated as (
    select date_trunc(every, a.published)::date as _period, f.value as _value, a.n_words, coalesce(h._n, 0) as _n
    from articles a join members(subcorpus) m using (article_id) left join found h using (article_id)
    left join (select x.article_id, x.value from article_fields x where x.field = field) f using (article_id)
    where year(a.published) > 1 and (every in ('decade', 'year') or a.published_precision != 'year')
)
select d._period as period, d._value as value, sum(d._n)::bigint as n, count(*) as articles,
       sum(d.n_words)::bigint as words, 1e6 * sum(d._n) / nullif(sum(d.n_words), 0) as per_million
from dated d group by all order by 1, 2;

-- An article counts once, with its own share. The factor is Student's t, by Fisher's expansion.
--: The share of the query `one` among the uses of it and `other`, on each side and in each period of a trend, weighted as
--: in its tests: period, side, share, low, high, groups, articles. An interval takes 5 groups, or else 5 articles.
create macro choice_course(trend, one, other, unit := 'form', voice := 'all') as table
with uses as (
    select h.article_id, h.position, 1 as _is_one from query_hits(one, null, unit, voice) h
    union all select h.article_id, h.position, 0 from query_hits(other, null, unit, voice) h
),
design as (
    select d.*, (r.settings ->> 'keep_boilerplate')::boolean as _keeps
    from designs d join runs r using (run_id) join trends t using (run_id) where t.trend = trend
),
shares as (
    select d.article_id, d.period, d.side, d.group_name, d.weight, avg(u._is_one) as _share
    from uses u join design d using (article_id)
    left join boilerplate_spans s
        on s.article_id = u.article_id and u.position between s.first_position and s.last_position
    where d._keeps or s.article_id is null group by all
),
units as (
    select s.period, s.side, count(*) as _n, sum(s.weight * s._share) / sum(s.weight) as _share,
           sum(s.weight) / (1 + case when s.group_name is null then 0 else 0.05 end * count(*)) as _weight
    from shares s group by s.period, s.side, s.group_name, case when s.group_name is null then s.article_id end
),
means as (
    select u.period, u.side, sum(u._weight) as _total, sum(u._weight * u._share) / sum(u._weight) as _mean,
           greatest(sum(u._weight) ** 2 / sum(u._weight ** 2) - 1, 2) as _freedom
    from units u group by all
),
margins as (
    select m.period, m.side, m._mean, count(*) as _groups, sum(u._n)::bigint as _articles,
           case when count(*) >= 5 then (1.96 + 2.372 / m._freedom + 2.823 / m._freedom ** 2 + 2.556 / m._freedom ** 3)
           * sqrt(sum((u._weight / m._total * (u._share - m._mean)) ** 2 / greatest(1 - u._weight / m._total, 0.01)))
           end as _margin
    from units u join means m using (period, side) group by m.period, m.side, m._mean, m._freedom
)
select m.period, m.side, m._mean as share, m._mean - m._margin as low, m._mean + m._margin as high,
       m._groups as groups, m._articles as articles
from margins m order by 1, 2;
