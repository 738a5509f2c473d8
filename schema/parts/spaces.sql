-- Cosines in stored spaces.

-- The columns get other names here. Otherwise an argument that is the caller's own column `word` or `space`
-- would be taken for the column of `vectors`, and match every row.
create macro vector_rows() as table
select * from vectors _v(_space, _word, _vector, _columns, _n, _norm) where _norm > 0;

-- The word as it is typed, or else as words are stored.
create macro vector_of(space, word) as table
select * from vector_rows() where _space = space and _word in (word, replace(plain_word(word), ' ', '_'))
order by _word != word limit 1;

create macro vector_cells(space, word) as table
select unnest(coalesce(_columns, range(len(_vector))::integer[])) as _column, unnest(_vector) / _norm as _value
from vector_of(space, word);

create macro space_problem(space) as
choice_problem('space', space, (select list(s.space order by s.space) from spaces s));

--: The cosine of two words in a space; null if either has no vector, or a vector of zeros.
create macro similarity(space, word_1, word_2) as (
    with cells as (
        select 1 as _which, * from vector_cells(space, word_1)
        union all select 2, * from vector_cells(space, word_2)
    ),
    products as (
        select bit_or(_which) as _held_by, case count(*) when 2 then product(_value) else 0 end as _product
        from cells group by _column
    )
    select max(_cosine) from (select case when bit_or(_held_by) = 3 then sum(_product) end as _cosine from products
                              union all select _no from refusal(space_problem(space)))
);

--: The k words nearest to a word by cosine: word, similarity. In a sparse space, words that share no column with
--: it are left out.
create macro neighbors(space, word, k) as table
with own as (select * from vector_of(space, word)),
others as not materialized (select * from vector_rows() where _space = space),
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
from ((from (from dense union all from sparse) where _word != (select _word from own) order by _cosine desc, _word limit k)
      union all select _no::varchar, _no from refusal(coalesce(space_problem(space), case
          when space in (select s.space from spaces s where not s.has_vectors)
          then 'The space "' || space || '" is from a grid, and has no vectors. Make one with `lexhouse train`.' end)))
order by _cosine desc, _word;
