"""What is marked in the stored tokens once articles have been added, changed or moved to another source."""

from collections.abc import Sequence

from lexhouse.etl.boilerplate import spans
from lexhouse.etl.text import quotations
from lexhouse.etl.token_pass import Read, fill
from lexhouse.runtime.messages import counted, note
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import read_tokens

LISTED = 5  # sources whose share of boilerplate a note gives


def refresh(session: Session, sources: Sequence[str], read: Read = read_tokens) -> None:
    """Bring the marks of these sources' articles up to date, and say what share of each is boilerplate."""
    finders = {spans.TABLE: spans.finder(session), quotations.TABLE: quotations.finder(session)}
    fill(session, sources, finders, read=read)
    _note_shares(session, sources)


def complete(session: Session) -> None:
    """Mark the voice of all articles, for a warehouse from before `quoted_spans`.

    Its boilerplate stays as it was found, so that the results that rest on it stay current. An article whose
    tokens a user's SQL has damaged is left unmarked, so that it cannot keep the warehouse from opening.
    """
    damaged = session.column(
        """select article_id from articles left join (
               select article_id, count(*) as n, max(position) + 1 as length from tokens group by article_id
           ) using (article_id)
           where n is distinct from n_tokens or length is distinct from n_tokens"""
    )
    sources = session.column("select distinct source from articles")
    fill(session, sources, {quotations.TABLE: quotations.finder(session)}, damaged)


def _note_shares(session: Session, sources: Sequence[str]) -> None:
    """Of many sources, the note gives the share of all, and of those that lost the most tokens."""
    rows = session.rows(
        """with marked as (
               select article_id, sum(last_position - first_position + 1) as lost from boilerplate_spans group by 1
           )
           select source, coalesce(sum(lost), 0), sum(n_tokens) from articles left join marked using (article_id)
           where source in (select unnest(?::varchar[])) and n_tokens > 0
           group by source order by 2 desc, 1""",
        list(sources),
    )
    lost, total = sum(row[1] for row in rows), sum(row[2] for row in rows)
    if not lost:
        if rows:
            note("No boilerplate was found (0% of tokens).")
        return
    shares = ", ".join(f'{_percent(own / size)} of "{source}"' for source, own, size in rows[:LISTED])
    if len(rows) > LISTED:
        shares = f"{_percent(lost / total)} of {counted(len(rows), 'source')}, with {shares}"
    note(f"Boilerplate, which comparisons leave out, in tokens: {shares}. `lexhouse boilerplate` lists it.")


def _percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}"
