-- Findings, keywords and lines of a comparison.

create macro is_finding(q) as q < $MAX_Q;

--: One row per comparison and article used.
create view comparison_articles as
select comparison, side, article_id, n_words from designs join comparisons using (run_id);

--: One row per comparison: the words used from each side.
create view comparison_sizes as
select comparison, sum(n_a)::bigint as size_a, sum(n_b)::bigint as size_b from comparison_counts group by all;

--: One row per comparison and word.
create view gaps as
select comparison, word, n_a, n_b, n_a + n_b as total,
       ln(nullif(n_a, 0) / size_a) - ln(nullif(n_b, 0) / size_b) as gap
from comparison_counts join comparison_sizes using (comparison);

--: One row per comparison and word: whether it is used more, as opposed to differently.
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
       log2((greatest(n_a, 0.5) / size_a) / (greatest(n_b, 0.5) / size_b)) as log_ratio,
       weighted_log_ratio, keyness_z, keyness_p, keyness_q
from expected left join keyword_tests using (comparison, word);

--: One row per comparison, side and each of its 100 most frequent content words.
create view top_words as
with sides as (
    select comparison, 'a' as side, word, n_a as n from comparison_counts where is_content
    union all select comparison, 'b', word, n_b from comparison_counts where is_content
)
select comparison, side, row_number() over (partition by comparison, side order by n desc, word) as rank, word, n
from sides where n > 0
qualify rank <= 100;

-- An aggregate: the first four collocates among the rows that are `wanted`, with commas between.
create macro leading_collocates(collocate, place, wanted) as
string_agg(collocate, ', ' order by place) filter (wanted and place <= 4);

--: One row per difference with q under $MAX_Q, with each side's collocates.
create view findings as
with lists as (
    select comparison, word,
           leading_collocates(collocate, rank, side = 'a') as collocates_a,
           leading_collocates(collocate, rank, side = 'b') as collocates_b
    from distinctive_collocates group by comparison, word
)
select d.*, collocates_a, collocates_b
from differences d left join lists using (comparison, word)
where is_finding(q);

-- The rows of a table of word, article_id and position, with their source, date and line. A word with an underscore
-- is a joined phrase, or one token that is spelled so.
create macro lines_of_words(places, width) as table
with picked as (
    select p.*, case when lower(p.word) in (select f.word from forms f where contains(f.word, '_')) then 1
                     else len(string_split(p.word, '_')) end::integer as length
    from query_table(places) p
),
spots as (select distinct p.article_id, p.position, p.length from picked p)
select p.*, a.source, a.published, c.left_context, c.keyword, c.right_context
from picked p join concordance('spots', width) c using (article_id, position, length)
join articles a using (article_id);

--: Each side's most typical lines for a list of tested words (null for all): word, side, rank, article_id,
--: source, published, left_context, keyword, right_context.
create macro typical_lines(comparison, words, width := 12) as table
with wanted as (
    from typical_places p where p.comparison = comparison and (words is null or list_contains(words, p.word))
)
select p.word, p.side, p.rank, p.article_id, p.source, p.published, p.left_context, p.keyword, p.right_context
from lines_of_words('wanted', width) p
union all select _no::varchar, _no::varchar, _no, _no, _no::varchar, _no::varchar::date, _no::varchar, _no::varchar,
                 _no::varchar
from refusal(result_problem('comparison', comparison))
order by 1, 2, 3;

-- A word with an underscore is a joined phrase, or one token that is spelled so.
create macro comparison_hits(comparison, word) as table
with setting as (
    select c.unit, c.keep_case, (r.settings ->> 'keep_boilerplate')::boolean as keep_boilerplate,
           coalesce(r.settings ->> 'voice', 'all') as voice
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
    on s.article_id = f.article_id and f.position between s.first_position and s.last_position
where (select voice from setting) in ('all', case when exists (
    from quoted_spans q where q.article_id = f.article_id and f.position between q.first_position and q.last_position
) then 'quoted' else 'own' end);

--: A word in both versions of the k most similar aligned stories, near-copies aside: similarity, article_a,
--: title_a, line_a, article_b, title_b, line_b.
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
union all select _no, _no, _no::varchar, _no::varchar, _no, _no::varchar, _no::varchar
from refusal(result_problem('comparison', comparison))
order by 1 desc, 2;
