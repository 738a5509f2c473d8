-- Views and macros over the corpus. `comments.toml` says what one row of each is.
-- Write `case`, never the function `if`, which DuckDB 1.4 cannot read back from a file that 2.0 wrote.
-- Columns are always qualified inside macros, because a bare name means the parameter.

create view lexicon as
select f.form_id, f.form, f.word, f.lang,
       coalesce(spelled.lemma, any_case.lemma, l.lemma) as lemma,
       coalesce(spelled.word, any_case.word, l.word) as lemma_word,
       f.pos, f.tag, f.is_punctuation,
       coalesce(c.is_open_class, f.is_open_class) as is_open_class
from forms f
join lemmas l using (lemma_id)
left join lemma_overrides spelled on spelled.lang = f.lang and spelled.form = f.form
left join lemma_overrides any_case on any_case.lang = f.lang and any_case.form = f.word
left join class_overrides c on c.lang = f.lang and c.word = f.word;

create macro form_words(unit := 'form', keep_case := false) as table
select x.form_id, x.is_punctuation, x.is_open_class,
       case when unit = 'form' then case when keep_case then x.form else x.word end
            when unit = 'lemma' then case when keep_case then x.lemma else x.lemma_word end
            else error('The unit is ''form'' or ''lemma''.') end as word
from lexicon x;

create view boilerplate_tokens as
select article_id, unnest(generate_series(first_position, last_position))::integer as position
from boilerplate_spans;

create view words as
select t.article_id, t.position, x.form, x.word, x.lemma, x.pos, x.is_open_class,
       b.position is not null as is_boilerplate, x.is_punctuation, t.word_position
from tokens t
join lexicon x using (form_id)
left join boilerplate_tokens b using (article_id, position);

create view article_fields as
with given as (
    select article_id, unnest(fields.map_keys()) as field, unnest(fields.map_values()) as value
    from (select article_id, meta::map(varchar, varchar) as fields from articles)
)
select article_id, field, value from given where value is not null and field not in ('source', 'lang')
union all select article_id, 'source', source from articles
union all select article_id, 'lang', lang from articles
union all select article_id, 'year', year(published)::varchar from articles
          where published is not null and (meta ->> 'year') is null;

create view subcorpus_articles as
select source as subcorpus, article_id from articles
union all select subcorpus, article_id from subcorpus_members
union all select field || '=' || value, article_id from article_fields;

-- Only the branch that can hold the name is read, so that a source does not pay for parsing `meta`.
create macro members(subcorpus) as table
select a.article_id from articles a where subcorpus is null or a.source = subcorpus
union select m.article_id from subcorpus_members m where m.subcorpus = subcorpus
union select s.article_id from subcorpus_articles s where contains(subcorpus, '=') and s.subcorpus = subcorpus;

create macro parts(subcorpus, split) as table
select a.article_id, a.n_words,
       case when split = 'source' then a.source
            when split = 'none' then ''
            when split = 'year' or a.published_precision = 'day' or (a.published_precision = 'month'
                 and split in ('month', 'quarter')) or split in ('decade', 'century')
            then date_trunc(case when split in ('source', 'none') then 'year' else split end,
                            a.published)::date::varchar
       end as part
from articles a semi join members(subcorpus) m using (article_id);

create macro word_counts(subcorpus, unit, split) as table
with chosen as (select * from parts(subcorpus, split)),
sizes as (select c.part, sum(c.n_words) as size from chosen c group by all),
counts as (
    select c.part, w.word, count(*) as n, count(distinct t.article_id) as articles
    from tokens t join form_words(unit) w using (form_id) join chosen c using (article_id)
    where not w.is_punctuation
    group by all
)
select k.part, k.word, k.n, k.n * 1e6 / s.size as per_million, k.articles
from counts k join sizes s using (part);

create view frequencies as
select part as source, word, n, per_million, articles from word_counts(null, 'form', 'source');

create macro frequencies_in(subcorpus, unit := 'form') as table
select c.word, c.n, c.per_million, c.articles from word_counts(subcorpus, unit, 'none') c
order by c.n desc, c.word;

create macro timeline(word, period, subcorpus := null, unit := 'form') as table
with periods as (
    select p.part, sum(p.n_words)::bigint as words from parts(subcorpus, period) p
    where p.part is not null group by all
),
hits as (select * from word_counts(subcorpus, unit, period) c where c.word = lower(replace(word, '’', '''')))
select p.part::date as period, coalesce(h.n, 0) as n, coalesce(h.per_million, 0) as per_million,
       coalesce(h.articles, 0) as articles, p.words
from periods p left join hits h using (part)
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

create view cooccurrences as
select part as source, word, context, n from word_pairs(5, null, 'form', 'source');

create macro collocates(word, width, subcorpus := null, unit := 'form') as table
with by_form as (
    select t.form_id, count(*) as n from tokens t join members(subcorpus) m using (article_id) group by all
),
totals as (
    select w.word, sum(f.n)::bigint as n from by_form f join form_words(unit) w using (form_id)
    where not w.is_punctuation group by all
)
select p.context as collocate, p.n, other.n as frequency, 14 + log2(2 * p.n / (own.n + other.n)) as log_dice
from word_pairs(width, subcorpus, unit, 'none') p
join totals own on own.word = p.word
join totals other on other.word = p.context
where p.word = lower(replace(word, '’', ''''))
order by log_dice desc, collocate;

create macro corpus_table(groups) as table
with counts as (
    select g.part, t.form_id, count(*) as n from tokens t join query_table(groups) g using (article_id)
    group by all
),
variants as (
    select * from (values ('form'), ('lemma')) u(unit), (values (false), (true)) o(open_class)
),
types as (
    select c.part, v.unit, v.open_class, case v.unit when 'form' then x.word else x.lemma_word end as word,
           sum(c.n) as n
    from counts c join lexicon x using (form_id) join variants v on x.is_open_class or not v.open_class
    group by all
),
sizes as (select g.part, count(*) as articles from query_table(groups) g group by all)
select s.part, v.unit, v.open_class, s.articles,
       coalesce(sum(t.n), 0)::bigint as tokens, count(t.n) as types,
       coalesce(sum(t.n) filter (t.n > 1), 0)::bigint as repeated_tokens,
       count(t.n) filter (t.n > 1) as repeated_types
from sizes s cross join variants v left join types t using (part, unit, open_class)
group by all;

create view corpus_stats as
with by_source as (select article_id, source as part from articles)
select part as source, * exclude (part) from corpus_table('by_source');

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

create macro kwic(word, width, subcorpus := null, unit := 'form') as table
with hits as (select * from occurrences(string_split(lower(replace(word, '’', '''')), ' '), subcorpus, unit))
select c.article_id, c.position, a.source, a.published, c.left_context, c.keyword, c.right_context
from concordance('hits', width) c join articles a using (article_id)
order by c.article_id, c.position;

create view boilerplate as
with kinds as (
    select a.source, s.rule, s.pattern, count(*) as occurrences, count(distinct article_id) as articles,
           sum(s.last_position - s.first_position + 1)::bigint as tokens,
           min({'article_id': article_id, 'position': s.first_position,
                'length': least(s.last_position - s.first_position + 1, 40)}) as sample
    from boilerplate_spans s join articles a using (article_id)
    group by all
),
samples as (select unnest(sample) from kinds)
select k.source, k.rule, k.pattern, k.occurrences, k.articles, k.tokens, c.keyword as example
from kinds k
join concordance('samples', 0) c on c.article_id = k.sample.article_id and c.position = k.sample.position;
