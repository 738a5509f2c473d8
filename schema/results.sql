-- Views and macros over stored results. `comments.toml` says what one row of each is.

-- The columns get other names here. Otherwise an argument that is the caller's own column `word` or `space`
-- would be taken for the column of `vectors`, and match every row.
create macro vector_rows() as table
select * from vectors _v(_space, _word, _vector, _columns, _n, _norm) where _norm > 0;

create macro vector_cells(space, word) as table
select unnest(coalesce(_columns, range(len(_vector))::integer[])) as _column, unnest(_vector) / _norm as _value
from vector_rows() where _space = space and _word = word;

create macro similarity(space, word_1, word_2) as (
    with cells as (
        select 1 as _which, * from vector_cells(space, word_1)
        union all select 2, * from vector_cells(space, word_2)
    ),
    products as (
        select bit_or(_which) as _held_by, case count(*) when 2 then product(_value) else 0 end as _product
        from cells group by _column
    )
    select case when bit_or(_held_by) = 3 then sum(_product) end from products
);

create macro neighbors(space, word, k) as table
with own as (select * from vector_rows() where _space = space and _word = word),
others as not materialized (select * from vector_rows() where _space = space and _word != word),
dense as (
    select _o._word, list_cosine_similarity(_o._vector, _s._vector)::double as _cosine
    from others _o, own _s where _s._columns is null
),
sparse as (
    select _word, sum(_other * _value / _norm) as _cosine
    from (select _word, _norm, unnest(_columns) as _column, unnest(_vector) as _other
          from others where _columns is not null)
    join vector_cells(space, word) using (_column)
    group by _word
)
select _word as word, _cosine as similarity
from (from dense union all from sparse)
order by _cosine desc, _word limit k;

create view aligned_titles as
select comparison, similarity, a.published as published_a, a.title as title_a,
       b.published as published_b, b.title as title_b, article_a, article_b
from alignments join articles a on a.article_id = article_a join articles b on b.article_id = article_b;

create view comparison_sizes as
select comparison, sum(n_a)::bigint as size_a, sum(n_b)::bigint as size_b from comparison_counts group by all;

create view gaps as
select comparison, word, n_a, n_b, n_a + n_b as total,
       ln(nullif(n_a, 0) / size_a) - ln(nullif(n_b, 0) / size_b) as gap
from comparison_counts join comparison_sizes using (comparison);

create view shifts as
with measured as (select * from word_shifts join gaps using (comparison, word)),
means as (
    select comparison, avg(shift) as mean_shift, avg(total) as mean_total
    from measured where status = 'both' group by all
)
select comparison, word, status, shift, cosine_shift, total, gap,
       coalesce(abs(gap) < 0.1 and shift > mean_shift and total > mean_total, false) as is_hotspot
from measured left join means using (comparison);

create view keyness as
with expected as (
    select *, (n_a + n_b) * size_a::double / (size_a + size_b) as e_a,
              (n_a + n_b) * size_b::double / (size_a + size_b) as e_b
    from comparison_counts join comparison_sizes using (comparison)
)
select comparison, word, n_a, n_b,
       n_a * 1e6 / size_a as per_million_a, n_b * 1e6 / size_b as per_million_b,
       2 * greatest(coalesce(n_a * ln(nullif(n_a, 0) / e_a), 0) + coalesce(n_b * ln(nullif(n_b, 0) / e_b), 0), 0)
           as log_likelihood,
       log2((greatest(n_a, 0.5) / size_a) / (greatest(n_b, 0.5) / size_b)) as log_ratio
from expected;

create view top_words as
with sides as (
    select comparison, 'a' as side, word, n_a as n from comparison_counts where is_content
    union all select comparison, 'b', word, n_b from comparison_counts where is_content
)
select comparison, side, row_number() over (partition by comparison, side order by n desc, word) as rank, word, n
from sides where n > 0
qualify rank <= 100;

-- `chosen` names a table or CTE of distinct (comparison, word).
create macro distances_between(chosen) as table
with placed as (
    select w.comparison, w.word, s.total, early.vector as vector_before, late.vector as vector_after
    from query_table(chosen) w
    join comparisons c using (comparison)
    join shifts s using (comparison, word)
    join vectors early on early.space = c.space_before and early.word = w.word
    join vectors late on late.space = c.space_after and late.word = w.word
    where s.status = 'both'
),
pairs as (
    select x.comparison, x.word as word_1, y.word as word_2, abs(x.total - y.total) as apart,
           1 - list_cosine_similarity(x.vector_before, y.vector_before)::double as distance_before,
           1 - list_cosine_similarity(x.vector_after, y.vector_after)::double as distance_after
    from placed x join placed y on x.comparison = y.comparison and x.word < y.word
)
select p.* exclude (apart),
       case when p.apart > 1 then (p.distance_after - p.distance_before) / ln(p.apart) end
           as normalised_difference
from pairs p;

create view word_distances as
with frequent as (select distinct comparison, word from top_words)
select * from distances_between('frequent');

create macro distances(comparison, words) as table
with listed as (select distinct comparison as comparison, unnest(words) as word)
select * from distances_between('listed');

create view measure_agreement as
with scores as (
    select comparison, measure, word, value from measures
    union all select comparison, 'shift', word, shift from word_shifts where shift is not null
    union all select comparison, 'context test', word, z from differences
),
pairs as (
    select comparison, x.measure as measure_1, y.measure as measure_2, word, x.value as x, y.value as y
    from scores x join scores y using (comparison, word) where x.measure < y.measure
),
ranked as (
    select comparison, measure_1, measure_2,
           rank() over (pair order by x desc) + (count(*) over (partition by comparison, measure_1, measure_2, x) - 1) / 2 as x,
           rank() over (pair order by y desc) + (count(*) over (partition by comparison, measure_1, measure_2, y) - 1) / 2 as y
    from pairs window pair as (partition by comparison, measure_1, measure_2)
)
select comparison, measure_1, measure_2, count(*) as words, nullif(corr(x, y), 'nan') as spearman,
       count(*) filter (x <= 100 and y <= 100) as shared_top_100
from ranked group by all;

create view findings as
with lists as (
    select comparison, word,
           string_agg(collocate, ', ' order by rank) filter (side = 'a') as collocates_a,
           string_agg(collocate, ', ' order by rank) filter (side = 'b') as collocates_b
    from distinctive_collocates where rank <= 4 group by all
)
select d.*, collocates_a, collocates_b
from differences d left join lists using (comparison, word)
where q < 0.05;

-- `words` is a list of words, or null for every tested word.
create macro typical_lines(comparison, words, width := 12) as table
with picked as (
    select p.*, case when lower(p.word) in (select f.word from forms f where contains(f.word, '_')) then 1
                     else len(string_split(p.word, '_')) end::integer as length
    from typical_places p
    where p.comparison = comparison and (words is null or list_contains(words, p.word))
),
spots as (select distinct p.article_id, p.position, p.length from picked p)
select p.word, p.side, p.rank, p.article_id, a.source, a.published, c.left_context, c.keyword, c.right_context
from picked p join concordance('spots', width) c using (article_id, position, length)
join articles a using (article_id)
order by p.word, p.side, p.rank;

-- A word with an underscore is a joined phrase, or one token that is spelled so.
create macro comparison_hits(comparison, word) as table
with setting as (
    select c.unit, c.keep_case, (r.settings ->> 'keep_boilerplate')::boolean as keep_boilerplate
    from comparisons c join runs r using (run_id) where c.comparison = comparison
),
terms as (select string_split(word, '_') as parts union select [word]),
wanted as (
    select x.form_id, (q.place - 1)::integer as place, q.length
    from (select unnest(t.parts) as term, unnest(range(1, len(t.parts) + 1)) as place,
                 len(t.parts)::integer as length from terms t) q, setting s, lexicon x
    where q.term = case when s.unit = 'form' and s.keep_case then x.form when s.unit = 'form' then x.word
                        when s.keep_case then x.lemma else x.lemma_word end
),
found as (
    select c.side, t.article_id, t.position - w.place as position, w.length
    from tokens t join wanted w using (form_id) join comparison_articles c using (article_id)
    where c.comparison = comparison
    group by all having count(*) = w.length
)
select f.* from found f anti join (select b.* from boilerplate_spans b, setting where not keep_boilerplate) s
    on s.article_id = f.article_id and f.position between s.first_position and s.last_position;

create macro aligned_lines(comparison, word, k := 5, width := 12) as table
with firsts as (
    select h.article_id, min(h.position) as position, min(h.length) as length
    from comparison_hits(comparison, word) h group by all
),
stories as (
    select l.* from alignments l
    semi join firsts a on a.article_id = l.article_a semi join firsts b on b.article_id = l.article_b
    where l.comparison = comparison and l.similarity < 0.9
    qualify row_number() over (partition by l.article_a order by l.similarity desc, l.article_b) = 1
    order by l.similarity desc, l.article_a limit k
),
spots as (select f.* from firsts f semi join stories s on f.article_id in (s.article_a, s.article_b)),
lines as (
    select c.article_id, a.title, concat_ws(' ', c.left_context, c.keyword, c.right_context) as line
    from concordance('spots', width) c join articles a using (article_id)
)
select s.similarity, s.article_a, a.title as title_a, a.line as line_a,
       s.article_b, b.title as title_b, b.line as line_b
from stories s join lines a on a.article_id = s.article_a join lines b on b.article_id = s.article_b
order by s.similarity desc, s.article_a;
