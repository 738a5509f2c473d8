-- Tokens with their marks.

--: One row per token that comparisons leave out.
create view boilerplate_tokens as
select article_id, unnest(generate_series(first_position, last_position))::integer as position
from boilerplate_spans;

--: One row per token, readable.
create view words as
-- A token finds its quotation by an equal block of 64 positions, which is faster than by a range alone.
with quoted_blocks as (
    select *, unnest(generate_series(first_position // 64, last_position // 64))::integer as block
    from quoted_spans
)
select t.article_id, t.position, x.form, x.word, x.lemma, x.pos, x.is_open_class,
       b.position is not null as is_boilerplate, x.is_punctuation, t.word_position,
       q.block is not null as is_quoted
from tokens t
join lexicon x using (form_id)
left join boilerplate_tokens b using (article_id, position)
left join quoted_blocks q
       on q.article_id = t.article_id and q.block = t.position // 64
      and t.position between q.first_position and q.last_position;

--: One row per source and pattern that comparisons leave out.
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
join concordance('samples', 0) c on c.article_id = k.sample.article_id and c.position = k.sample.position
union all  -- these are learned by each comparison, and have no spans
select source, 'own name', word, null, max(articles), null, word from own_names group by source, word;
