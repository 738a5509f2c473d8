-- Forms, fields and subcorpora.

--: One row per form, with users' overrides laid over it.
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

--: One row per article and field: those of `meta`, and source, lang and year.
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

--: One row per subcorpus and article, for sources, `field=value` and saved names.
create view subcorpus_articles as
select source as subcorpus, article_id from articles
union all select subcorpus, article_id from subcorpus_members
union all select field || '=' || value, article_id from article_fields;

-- Only the branch that can hold the name is read, so that a source does not pay for parsing `meta`.
create macro members(subcorpus) as table
select a.article_id from articles a where subcorpus is null or a.source = subcorpus
union select _article from subcorpus_members _m(_name, _article) where _name = subcorpus
union select _article from subcorpus_articles _s(_name, _article) where contains(subcorpus, '=') and _name = subcorpus;

-- A word as it is stored, from the way that it is typed. Python's `lower` differs from DuckDB's for İ and a last Σ.
create macro plain_word(typed) as regexp_replace(
    lower(replace(replace(replace(translate(nfc_normalize(typed), '’‐‑' || chr(173), '''--'),
        'ﬁ', 'fi'), 'ﬂ', 'fl'), 'İ', 'i' || chr(775))),
    '([ά-ώ])σ([^ά-ώ*]|$)', '\1ς\2', 'g');

-- A macro refuses what it does not understand by ending in `union all select _no, _no::varchar, … from
-- refusal(problem)`, with `_no` in every column. That adds no row, and raises `problem` unless it is null. A check
-- inside a join or a filter would not do: DuckDB skips it once it knows that the answer is empty.
create macro refusal(problem) as table
select _no from (select case when _problem is not null then error(_problem) end::integer as _no
                 from (select problem as _problem))
where _no is not null;

-- Each `…_problem` is a message for `refusal`, or null where all is well.
create macro choice_problem(what, given, known) as (
    select case when not coalesce(list_contains(_known, _given), false) then concat(
        'There is no ', what, ' "', _given, '". ',
        case when len(_known) > 20 then 'Choose from: ' || array_to_string(_known[:20], ', ') || ', …'
             when len(_known) > 0 then 'Choose from: ' || array_to_string(_known, ', ') || '.'
             else 'This warehouse has none.' end) end
    from (select given::varchar as _given, known as _known));

create macro width_problem(width, smallest) as
case when width is null or width < smallest then concat('The width must be at least ', smallest, '.') end;

-- `kind` is a kind of result, such as 'comparison'.
create macro result_problem(kind, name) as choice_problem(kind, name, (
    select list(_name order by _name)
    from (select r.kind as _kind, r.name as _name from runs r where not r.is_dropped) where _kind = kind));

create macro subcorpus_problem(subcorpus) as case when subcorpus is not null
    and subcorpus not in (select s.subcorpus from subcorpora s)
    and not exists (from members(subcorpus))
    then concat('There is no source or subcorpus "', subcorpus, '". The name must be exact; ',
                '`select distinct subcorpus from subcorpus_articles` lists them.') end;
