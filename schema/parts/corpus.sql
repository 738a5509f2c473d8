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
union select m.article_id from subcorpus_members m where m.subcorpus = subcorpus
union select s.article_id from subcorpus_articles s where contains(subcorpus, '=') and s.subcorpus = subcorpus;
