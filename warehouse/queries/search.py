"""A concordance to browse: its size, one page of its lines, and its counts by a field and over time."""

from dataclasses import dataclass

from lexhouse.errors import LexhouseError
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.queries.articles import DATE_TEXT
from lexhouse.warehouse.queries.concordance import drawn, hits
from lexhouse.warehouse.session import Listing, Session, literal

SORTS = {"corpus": "article", "left": "left words", "right": "right words", "date": "date"}
PERIODS = ("decade", "year", "quarter", "month")
SORTED_WORDS, WIDTH = 3, 14


@dataclass(frozen=True)
class Search:
    """A query, in the articles of `subcorpus` that are also in `within`, which is a `field=value`."""

    query: str
    subcorpus: str | None = None
    within: str | None = None
    unit: str = "form"
    voice: str = "all"


class Concordance:
    """The hits of a search, which are found once and kept in temporary tables of the session.

    `lines` is how many there are, `articles` how many articles have one, and `words` the size of what was searched.
    """

    def __init__(self, session: Session, search: Search) -> None:
        self._session = session
        found = hits(session, search.query, search.subcorpus, search.unit, search.voice)
        chosen = [subcorpora.resolve(session, each) for each in (search.subcorpus, search.within) if each]
        inside = "".join(f" semi join members({literal(each)}) using (article_id)" for each in chosen)
        session.execute(
            f"create or replace temp table searched as select article_id, n_words from articles{inside}"
        )
        session.execute(
            f"create or replace temp table found as from {found} semi join searched using (article_id)"
        )
        ((self.lines, self.articles),) = session.rows(
            "select count(*), count(distinct article_id) from found"
        )
        self.words = session.value("select coalesce(sum(n_words), 0)::bigint from searched")

    def page(self, sort: str, sample: int | None, seed: int, first: int, size: int) -> Listing:
        """`size` lines from the `first`, counted from 0. A sample has the lines of `kwic` with that seed."""
        if sort not in SORTS:
            raise LexhouseError(f'Lines are sorted by one of {", ".join(SORTS)}, not "{sort}".')
        return self._session.listing(
            f"""with drawn as (from found {drawn(sample, seed)}),
                keyed as ({_keyed(sort)}),
                shown as (select article_id, position, length, key from keyed order by key, 1, 2 limit ? offset ?)
                select article_id, position, source, {DATE_TEXT} as date, title, external_id,
                       left_context, keyword, right_context, length
                from shown join concordance('shown', {WIDTH}) using (article_id, position, length)
                join articles using (article_id) order by key, article_id, position""",
            size,
            first,
        )

    def by_field(self, field: str) -> Listing:
        """The most lines first. Articles without the field have the value null."""
        subcorpora.check_field(self._session, field)
        parts = "from searched left join (from article_fields where field = ?) using (article_id)"
        return self._session.listing(f"{_counts(parts, 'value')} order by lines desc, value", field)

    def over_time(self, period: str) -> Listing:
        """Articles dated less precisely than the period have the period null."""
        if period not in PERIODS:
            raise LexhouseError(f'A period is one of {", ".join(PERIODS)}, not "{period}".')
        parts = "select *, part::date as period from parts(null, ?) semi join searched using (article_id)"
        return self._session.listing(f"{_counts(parts, 'period')} order by period", period)


def _keyed(sort: str) -> str:
    """The hits of `drawn`, each with the `key` that sorts it. Accents count only between words that are else equal."""
    if sort == "corpus":
        return "select *, 0 as key from drawn"
    if sort == "date":
        return "select drawn.*, published as key from drawn join articles using (article_id)"
    edge, step = ("first_word", "-") if sort == "left" else ("last_word", "+")
    # Each word's place in the alphabet is one digit of the key, in base 2^32.
    return f"""
        with wanted as (
            select article_id, position, distance, ({edge} {step} distance)::integer as word_position
            from (select *, unnest(range(1, {SORTED_WORDS + 1})) as distance from drawn)
        ),
        nearby as (from tokens semi join drawn using (article_id) offset 0),
        near as materialized (
            select article_id, w.position, distance, form_id from wanted w join nearby using (article_id, word_position)
        ),
        alphabet as (
            select form_id, dense_rank() over (order by strip_accents(word), word)::hugeint as place
            from forms semi join near using (form_id)
        ),
        keys as (
            select article_id, position, sum(place << (32 * ({SORTED_WORDS} - distance))) as key
            from near join alphabet using (form_id) group by all
        )
        select drawn.*, coalesce(key, 0) as key from drawn left join keys using (article_id, position)"""


def _counts(parts: str, column: str) -> str:
    return f"""
        select {column}, coalesce(sum(n), 0)::bigint as lines,
               coalesce(sum(n), 0) * 1e6 / nullif(sum(n_words), 0) as per_million,
               count(n) as articles, sum(n_words)::bigint as words
        from ({parts}) left join (select article_id, count(*) as n from found group by all) using (article_id)
        group by all"""
