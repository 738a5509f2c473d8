-- Finding words and phrases, and the lines around them. There is no semi join, anti join or window function
-- here, because DuckDB 1.4 would then take no column as an argument.

-- One row per sequence of words that a query stands for: one for each side of an OR and language of the corpus.
-- A bare client has no tokenizer, so what stands between spaces is a word if the corpus has it in that language.
-- The rest is cut as etl/text/tokenizer.py would, and a test holds the two together.
create macro query_terms(query) as table
with sides as (
    select distinct unnest(string_split(regexp_replace(query, '[\pZ\p{Cc}\x{200b}]+', ' ', 'g'), ' OR ')) as _side
),
chunks as (
    select *, regexp_matches(_chunk, '[^\pL\pN*]') as _has_mark
    from (select _side, generate_subscripts(_chunks, 1) as _at, unnest(_chunks) as _chunk
          from (select _side, regexp_extract_all(plain_word(_side), '\S+') as _chunks from sides))
),
rules as (
    select distinct f.lang as _lang,
           case f.lang when 'en' then '([\pL\pN*.])(''(?:s|re|ve|ll|d|m))(\PL|$)'
                       when 'cs' then '([\pL\pN*])(-li)(\PL|$)' else '( )( )( )' end as _clitic,
           case f.lang when 'en' then '''(?:s|re|ve|ll|d|m) |' when 'cs' then '-li |'
                       when 'it' then '(?:[\pL*]{2,}|[^o\PL]|\*)''|'
                       when 'fr' then '(?:[cdjlmnst]|\pL*qu)''|' else '' end
           || '(?:https?://|www\.)\S*[\w/*]|[\w*][\w.+*-]*@[\w*][\w.*-]*[\w*]|[@#][\pL*][\pL\pN_*]*|(?:\pL\.){2,}'
           || '|(?:\pN+(?:[.,:]\pN+)+|[\pL\pN\pM*])(?:[-''&_]?(?:\pN+(?:[.,:]\pN+)+|[\pL\pN\pM*])'
           || '|\.(?:com|org|net|gov|it|cz)\b)*|\.{2,}|-{2,}|\S' as _token
    from (select distinct lang from forms) f
),
marked as (
    select distinct f.lang as _lang, _chunk, true as _is_word
    from forms f join (select _chunk from chunks where _has_mark) on f.word = _chunk
),
pieces as (
    select _side, _lang, _at, generate_subscripts(_pieces, 1) as _nth, trim(unnest(_pieces)) as _piece
    from (select *, case when _is_word or not _has_mark then [_chunk]
                         else regexp_extract_all(regexp_replace(_chunk, _clitic, '\1 \2 \3', 'g'), _token) end as _pieces
          from chunks cross join rules left join marked using (_lang, _chunk))
),
-- In Italian a last apostrophe belongs to the word (dell'), stands for an accent (citta'), or closes a quotation.
endings as (
    select distinct _lang, _piece,
           nfc_normalize(_piece[:-2] || chr(case when regexp_matches(_piece, '(che|tre|^ne|^se)''$') then 769
                                                 else 768 end)) as _accented
    from pieces where _lang = 'it' and _piece like '_%''' and not contains(_piece, '*')
),
readings as (
    select _lang, _piece, case when bool_or(f.word = _piece) then [_piece] when count(f.word) > 0 then [_accented]
                               else [_piece[:-2], ''''] end as _words
    from (select *, unnest([_piece, _accented]) as _word from endings) left join forms f on f.word = _word
    group by _lang, _piece, _accented
)
select distinct flatten(list(coalesce(_words, [_piece]) order by _at, _nth)) as _terms
from pieces left join readings using (_lang, _piece) group by _side, _lang;

-- Of the matches that start at one token, the longest counts. Single words need no grouping, which would take
-- most of the time for a frequent one.
create macro query_places(query, unit) as table
with terms as (
    select hash(_terms) as _sequence, len(_terms)::integer as _length,
           (generate_subscripts(_terms, 1) - 1)::integer as _place, unnest(_terms) as _term
    from query_terms(query)
),
wanted as materialized (
    select q._sequence, q._length, q._place, w.form_id
    from terms q join form_words(unit) w on case when contains(q._term, '*')
        then w.word like replace(regexp_replace(q._term, '([\\%_])', '\\\1', 'g'), '*', '%') escape '\'
        else w.word = q._term end
),
phrases as materialized (
    select _article, _start, max(_length) as _length, min(_first) as _first, max(_last) as _last
    from (select t.article_id as _article, t.position - w._place as _start, w._sequence, w._length,
                 min(t.word_position) as _first, max(t.word_position) as _last
          from tokens t join (select * from wanted where _length > 1) w using (form_id)
          group by all having count(*) = w._length)
    group by all
)
select _article as article_id, _start as position, _length as length, _first as first_word, _last as last_word
from phrases
union all
select t.article_id, t.position, 1, t.word_position, t.word_position
from tokens t join (select distinct form_id from wanted where _length = 1) w using (form_id)
left join phrases p on p._article = t.article_id and p._start = t.position
where p._start is null;

create macro unchecked_hits(query, subcorpus, unit, voice := 'all') as table
select h.* from query_places(query, unit) h join members(subcorpus) m using (article_id)
left join (select * from quoted_spans where voice != 'all') s
    on s.article_id = h.article_id and h.position between s.first_position and s.last_position
where voice = 'all' or (voice = 'quoted') = (s.article_id is not null);

create macro search_problem(query, subcorpus, unit, voice := 'all') as coalesce(
    case when query is null or regexp_matches(query, '^\s*$|\sOR\s+OR\s|\S\s+OR\s*$|^\s*OR\s+\S')
         then 'Give a word or a phrase to look for, and one on each side of an OR.'
         when regexp_matches(query, '\S\|\S|[^\s.]{3}\.[*+]|\[\w+ ?= ?["'']|[a-z]\S*\s+(AND|NOT|NEAR/?\d*)\s')
         then 'The query "' || query || '" is not understood. A query has words, * for any letters, and OR between '
              || 'alternatives. To look for the word "and" or a mark, use lower case, and spaces around the mark.' end,
    subcorpus_problem(subcorpus), choice_problem('unit', unit, ['form', 'lemma']),
    choice_problem('voice', voice, ['all', 'own', 'quoted']));

--: Where a query matches: article_id, position, length, and first_word and last_word as in `word_position`. A query
--: is a word or phrase in any case; * stands for any letters, and OR joins alternatives. A hit has the `voice`,
--: 'own' or 'quoted', of its first token.
create macro query_hits(query, subcorpus := null, unit := 'form', voice := 'all') as table
from unchecked_hits(query, subcorpus, unit, voice)
union all select _no, _no, _no, _no, _no from refusal(search_problem(query, subcorpus, unit, voice));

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

--: The lines of a query, as for `query_hits`, with `width` tokens each side; ¶ marks a new line: article_id,
--: position, source, published, left_context, keyword, right_context, title.
create macro kwic(word, width, subcorpus := null, unit := 'form', voice := 'all') as table
with hits as (select h.article_id, h.position, h.length from unchecked_hits(word, subcorpus, unit, voice) h)
select c.article_id, c.position, a.source, a.published, c.left_context, c.keyword, c.right_context, a.title
from concordance('hits', width) c join articles a using (article_id)
union all select _no, _no, _no::varchar, _no::varchar::date, _no::varchar, _no::varchar, _no::varchar, _no::varchar
from refusal(coalesce(search_problem(word, subcorpus, unit, voice), width_problem(width, 0)))
order by 1, 2;
