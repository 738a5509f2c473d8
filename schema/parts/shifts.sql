-- The paper's shifts and distances.

--: One row per comparison and word with a vector. Shifts are candidates, not findings.
create view shifts as
with measured as (  -- format 1 has the total and the gap only in `gaps`
    select s.* replace (coalesce(s.total, g.total) as total, case when s.total is null then g.gap else s.gap end as gap)
    from word_shifts s left join gaps g using (comparison, word)
),
means as (
    select comparison, avg(shift) as mean_shift, avg(total) as mean_total
    from measured where status = 'both' group by all
)
select comparison, word, status, shift, cosine_shift, total, gap,
       coalesce(abs(gap) < 0.1 and shift > mean_shift and total > mean_total, false) as is_hotspot
from measured left join means using (comparison);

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

--: One row per comparison and pair of its top words.
create view word_distances as
with frequent as (select distinct comparison, word from top_words)
select * from distances_between('frequent');

--: The rows of `word_distances` for your own list of words.
create macro distances(comparison, words) as table
with listed as (select distinct comparison as comparison, unnest(words) as word)
select * from distances_between('listed')
union all select _no::varchar, _no::varchar, _no::varchar, _no, _no, _no
from refusal(result_problem('comparison', comparison));
