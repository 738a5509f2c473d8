"""Making the warehouse whole after a user's own `insert`, `update` or `delete` on `articles`."""

import unicodedata
from contextlib import closing

from lexhouse.errors import LexhouseError
from lexhouse.etl import marks
from lexhouse.etl.article import Article
from lexhouse.etl.article_writer import ArticleWriter
from lexhouse.etl.user_words import main_language
from lexhouse.runtime.messages import counted, note
from lexhouse.warehouse import results, runs, seals, subcorpora
from lexhouse.warehouse.removal import delete_articles, delete_tokens, next_article_id
from lexhouse.warehouse.session import Session

_TWIN = -1  # the run of the rows that the writer adds beside those that are tokenised again


def mend(session: Session, run_id: int | None) -> None:
    """Let tokens, marks, subcorpora and the staleness of results follow the table `articles`.

    `run_id` is that of `sql --write`, which can still be refused; it is None for what another client has committed.
    """
    may_refuse = run_id is not None
    _fill_required(session)
    is_first = not seals.is_comparable(session)
    if is_first:
        seals.seal(session, anew=True)
    _outdate_old_alignments(session)
    moved = session.rows(
        """select distinct s.source, a.source from article_seals s full join articles a using (article_id)
           where s.source is distinct from a.source"""
    )
    gone = session.column(
        """(select article_id from article_seals union select article_id from tokens where article_id is not null)
           except select article_id from articles"""
    )
    changed = _out_of_step(session, may_refuse)
    delete_articles(session, gone)
    if run_id is None and (gone or changed or not is_first):
        run_id = runs.record(session, "edit", {"deleted": len(gone), "tokenised": len(changed)})
        note("Another program has changed the corpus. Subcorpora and stale results are now up to date.")
    if changed:
        _tokenise(session, changed, run_id)
        note(f"The tokens of {counted(len(changed), 'article')} were made again from the title and text.")
    touched = {source for pair in moved for source in pair if source is not None}
    touched.update(session.column("select distinct source from articles where article_id in ?", changed))
    if touched:
        marks.refresh(session, sorted(touched))
    subcorpora.refresh(session, may_refuse)
    seals.seal(session, anew=True)


def _fill_required(session: Session) -> None:
    """Give each row an id of its own, a source, a language, fields and, with a date, a precision."""
    session.execute(
        """update articles a set article_id = n.new_id
           from (select at_row, ? - 1 + row_number() over (order by at_row) as new_id from (
                     select rowid as at_row from articles
                     qualify article_id is null or article_id < 0
                          or row_number() over (partition by article_id order by rowid) > 1)) n
           where a.rowid = n.at_row""",
        next_article_id(session),
    )
    session.execute(
        """update articles
           set source = coalesce(source, 'unknown'), lang = coalesce(lang, ?), meta = coalesce(meta, '{}'),
               published_precision = if(published is null, null, coalesce(published_precision, 'day'))
           where source is null or lang is null or meta is null
              or (published is null) != (published_precision is null)""",
        main_language(session),
    )


def _outdate_old_alignments(session: Session) -> None:
    """Those of format 1 do not list the dates among their inputs, so a changed date would leave them current."""
    redated = """select count(*) from articles a join article_seals s using (article_id)
                 join members(?) using (article_id) where a.published is distinct from s.published"""
    for result in results.live(session, "kind = 'alignment'"):
        if not result.inputs.dates and any(session.value(redated, side) for side in result.inputs.subcorpora):
            session.execute("update runs set fingerprint = 'redated' where run_id = ?", result.run_id)


def _out_of_step(session: Session, may_refuse: bool) -> list[int]:
    """The articles whose tokens are not those of their title and text. A tagged file's titles have no tokens."""
    rows = session.rows(
        f"""with stored as (
                select article_id, count(*) as n, max(position) + 1 as length, bool_or(is_tagged) as is_tagged
                from tokens join (from forms semi join lemmas using (lemma_id)) using (form_id) group by all
            ),
            hashed as (
                select article_id, n_tokens, title_tokens, {seals.TITLE_HASH} as title, {seals.TEXT_HASH} as text
                from articles
            )
            select article_id, is_tagged from hashed left join stored using (article_id)
            left join article_seals using (article_id)
            where text is distinct from text_hash
               or (title != title_hash and not (coalesce(is_tagged, false) and title_tokens = 0))
               or coalesce(n, 0) is distinct from n_tokens or coalesce(length, 0) != n_tokens
            order by 1"""
    )
    if tagged := sum(bool(is_tagged) for _, is_tagged in rows):
        loss = f"{counted(tagged, 'article')} the lemmas and tags of a file or tagger"
        advice = "Correct the file, and load it with --on-changed replace."
        if may_refuse:
            raise LexhouseError(f"That would cost {loss}, so nothing was changed. {advice}")
        note(f"A change of the text has cost {loss}. {advice}")
    return [article_id for article_id, _ in rows]


def _tokenise(session: Session, article_ids: list[int], run_id: int | None) -> None:
    """An article keeps its id, and the digest by which a later load knows it. Its new run makes results stale."""
    delete_tokens(session, article_ids)
    with closing(ArticleWriter(session, _TWIN, None)) as writer:
        for first in range(0, len(article_ids), 2000):
            for article_id, lang, *written in session.rows(
                "select article_id, lang, title, text from articles where article_id in (select unnest(?))",
                article_ids[first : first + 2000],
            ):
                title, text = (unicodedata.normalize("NFC", each or "") for each in written)
                writer.next_id = article_id
                writer.add(
                    Article(
                        file="", row=0, source="", lang=lang, external_id=None, published=None, precision=None,
                        title=title, text=text, meta={}, tagged=None, written=(title, text), is_named_by_file=False,
                    )
                )  # fmt: skip
            writer.flush()
    session.execute(
        """update articles a set title_tokens = t.title_tokens, n_tokens = t.n_tokens, n_words = t.n_words,
                                 digest = coalesce(a.digest, t.digest), run_id = $1
           from articles t where t.run_id = $2 and t.article_id = a.article_id and t.rowid != a.rowid""",
        run_id,
        _TWIN,
    )
    session.execute("delete from articles where run_id = ?", _TWIN)
