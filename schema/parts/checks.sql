-- How the measures agree.

--: One row per comparison and pair of rankings.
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
