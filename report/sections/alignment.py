"""What `align` prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.report.columns import cell, table
from lexhouse.schema.parts.alignments import ALIGNMENT
from lexhouse.warehouse import results
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pyarrow import Table


def printed(session: Session, rows: Table) -> list[str]:
    name = rows["comparison"][0].as_py()
    threshold = results.choose(session, ALIGNMENT, name).settings["threshold"]
    own = "where comparison = ?"
    lines = table(session, f"select * exclude (comparison) from alignment_sides {own} order by side", name)
    lines += ["", "What each threshold keeps:"]
    lines += table(
        session,
        f"""select threshold::varchar as threshold, pairs, kept_a, kept_b, if(threshold = ?, '← chosen', '') as " "
            from alignment_thresholds t {own} order by t.threshold""",
        threshold,
        name,
    )
    weakest = session.rows(
        f"""select similarity, coalesce(title_a, left(a.text, 100)), coalesce(title_b, left(b.text, 100))
            from (from aligned_titles {own} order by similarity, article_a, article_b limit 5)
            join articles a on a.article_id = article_a join articles b on b.article_id = article_b order by 1""",
        name,
    )
    if weakest:
        lines += ["", "Pairs just above it. If these are not the same story, raise --threshold:"]
    for similarity, title_a, title_b in weakest:
        lines += [f"{similarity:.3f}  A: {cell(title_a)}", f"       B: {cell(title_b)}"]
    return lines


PRINTED = {"align": printed}
