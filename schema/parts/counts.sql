-- Counting words and co-occurrences in the corpus.

create macro parts(subcorpus, split) as table
select a.article_id, a.n_words,
       case when split = 'source' then a.source
            when split = 'none' then ''
            when split = 'year' or a.published_precision = 'day' or (a.published_precision = 'month'
                 and split in ('month', 'quarter')) or split in ('decade', 'century')
            then date_trunc(case when split in ('source', 'none') then 'year' else split end,
                            a.published)::date::varchar
       end as part
from articles a join members(subcorpus) m using (article_id);

create macro word_counts(subcorpus, unit, split) as table
with chosen as (select * from parts(subcorpus, split)),
sizes as (select c.part, sum(c.n_words) as size from chosen c group by all),
-- Two groupings take half the time of one that counts distinct articles.
by_article as (
    select t.article_id, w.word, count(*) as n
    from tokens t join form_words(unit) w using (form_id) join chosen c using (article_id)
    where not w.is_punctuation
    group by all
),
counts as (
    select c.part, b.word, sum(b.n)::bigint as n, count(*) as articles
    from by_article b join chosen c using (article_id) group by all
)
select k.part, k.word, k.n, k.n * 1e6 / s.size as per_million, k.articles
from counts k join sizes s using (part);

--: One row per source and word, over all text as loaded, without punctuation.
create view frequencies as
select part as source, word, n, per_million, articles from word_counts(null, 'form', 'source');

--: Word counts in a subcorpus (null for everything): word, n, per_million, articles.
create macro frequencies_in(subcorpus, unit := 'form') as table
select c.word, c.n, c.per_million, c.articles from word_counts(subcorpus, unit, 'none') c
union all select _no::varchar, _no, _no, _no
from refusal(coalesce(subcorpus_problem(subcorpus), choice_problem('unit', unit, ['form', 'lemma'])))
order by 2 desc, 1;

create macro period_names() as ['day', 'week', 'month', 'quarter', 'year', 'decade', 'century'];

create macro period_name(period) as rtrim(lower(period), 's');

--: The hits of a query per day, week, month, quarter, year or decade: period, n, per_million, articles, words.
--: Articles dated less precisely than the period are left out.
create macro timeline(word, period, subcorpus := null, unit := 'form') as table
with hits as (select h.article_id, count(*) as n from unchecked_hits(word, subcorpus, unit) h group by all),
periods as (
    select p.part::date as start, coalesce(sum(h.n), 0)::bigint as n, count(h.n) as articles,
           sum(p.n_words)::bigint as words
    from parts(subcorpus, case when list_contains(period_names(), period_name(period)) then period_name(period)
                               else 'year' end) p
    left join hits h using (article_id) group by all
)
select p.start as period, p.n, coalesce(p.n * 1e6 / nullif(p.words, 0), 0) as per_million, p.articles, p.words
from periods p where p.start is not null
union all select _no::varchar::date, _no, _no, _no, _no
from refusal(coalesce(search_problem(word, subcorpus, unit),
                      choice_problem('period', period_name(period), period_names())))
order by 1;

-- A join lets a filter on one word reach the token scan, which a window function would not. A window lies in
-- two stretches of twice its width, and joining on those keeps the hash table small.
create macro word_pairs(width, subcorpus, unit, split) as table
with spellings as (select * from form_words(unit) w where not w.is_punctuation),
around as (
    select p.part, w.word, t.article_id, t.word_position,
           (t.word_position + floor(width)::integer) // (2 * greatest(floor(width)::integer, 1)) - unnest([0, 1]) as stretch
    from tokens t join spellings w using (form_id) join parts(subcorpus, split) p using (article_id)
)
select a.part, a.word, w.word as context, count(*) as n
from around a
join tokens t on t.article_id = a.article_id
             and t.word_position // (2 * greatest(floor(width)::integer, 1)) = a.stretch
             and abs(t.word_position - a.word_position) between 1 and width
join form_words(unit) w using (form_id)
group by all;

--: One row per source, word and context within 5 words, skipping punctuation. Filter it by word.
create view cooccurrences as
select part as source, word, context, n from word_pairs(5, null, 'form', 'source');

--: The words within `width` words before and after the hits of a query: collocate, n, frequency, log_dice.
create macro collocates(word, width, subcorpus := null, unit := 'form') as table
with hits as materialized (
    select h.article_id, h.last_word,
           coalesce(h.first_word, error('Punctuation has no collocates. Put a word in the query.')) as first_word
    from unchecked_hits(word, subcorpus, unit) h
),
around as (
    select h.*, unnest(range(greatest(h.first_word - floor(width)::integer, 0) // 16,
                             (h.last_word + floor(width)::integer) // 16 + 1))::integer as stretch
    from hits h
),
nearby as (select t.* from tokens t join (select distinct h.article_id from hits h) a using (article_id) offset 0),
near as (
    select t.form_id, count(*) as n
    from nearby t join around a on t.article_id = a.article_id and t.word_position // 16 = a.stretch
    where greatest(a.first_word - t.word_position, t.word_position - a.last_word) between 1 and width
    group by all
),
by_form as (
    select t.form_id, count(*) as n from tokens t join members(subcorpus) m using (article_id) group by all
),
totals as (
    select w.word as collocate, sum(c.n)::bigint as n, sum(f.n)::bigint as frequency
    from by_form f join form_words(unit) w using (form_id) left join near c using (form_id)
    where not w.is_punctuation group by all
)
select t.*, 14 + log2(2 * t.n / ((select count(*) from hits) + t.frequency)) as log_dice from totals t where t.n > 0
union all select _no::varchar, _no, _no, _no
from refusal(coalesce(search_problem(word, subcorpus, unit), width_problem(width, 1)))
order by 4 desc, 1;

-- Tokens are grouped by their part's number, which is much cheaper to hash than its name or struct.
create macro corpus_table(groups) as table
with numbered as (
    select g.article_id, g.part, (dense_rank() over (order by g.part))::integer as number from query_table(groups) g
),
counts as (
    select g.number, t.form_id, count(*) as n from tokens t join numbered g using (article_id) group by all
),
variants as (
    select * from (values ('form'), ('lemma')) u(unit), (values (false), (true)) o(open_class)
),
types as (
    select c.number, v.unit, v.open_class, case v.unit when 'form' then x.word else x.lemma_word end as word,
           sum(c.n) as n
    from counts c join lexicon x using (form_id) join variants v on x.is_open_class or not v.open_class
    group by all
),
sizes as (select g.number, g.part, count(*) as articles from numbered g group by all)
select s.part, v.unit, v.open_class, s.articles,
       coalesce(sum(t.n), 0)::bigint as tokens, count(t.n) as types,
       coalesce(sum(t.n) filter (t.n > 1), 0)::bigint as repeated_tokens,
       count(t.n) filter (t.n > 1) as repeated_types
from sizes s cross join variants v left join types t using (number, unit, open_class)
group by all;

--: One row per source, unit and filter. Punctuation counts unless `open_class`.
create view corpus_stats as
with by_source as (select article_id, source as part from articles)
select part as source, * exclude (part) from corpus_table('by_source');
