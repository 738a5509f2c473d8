"""Sentences about a comparison that the terminal and the HTML report share."""

from typing import Any

from lexhouse.runtime.messages import counted
from lexhouse.settings import RG_CS_LABEL
from lexhouse.warehouse.session import Session

CAVEAT = "A difference in context can be one of topic, period or house style, not only of meaning."
CANDIDATES = "Shifts and hotspots are candidates, not findings: random halves of one corpus produce them too."
STALE = "STALE: the inputs have changed since this comparison was made. Redo it with --replace."
FEW_WORDS = 200
HEADLINE = 40  # words


def labels_of_test(test: str) -> list[str]:
    """What must be said wherever scores on this similarity test are shown."""
    return [RG_CS_LABEL] * (test == "rg-cs")


def sides(session: Session, about: dict[str, Any]) -> list[dict[str, Any]]:
    """side, name, articles and words for A and B."""
    return session.records(
        """select side, if(side = 'a', $2, $3) as name, count(*) as articles, sum(n_words)::bigint as words
           from comparison_articles where comparison = $1 group by all order by side""",
        about["comparison"],
        about["a"],
        about["b"],
    )


def what_was_used(session: Session, about: dict[str, Any]) -> list[str]:
    a, b = sides(session, about)
    aligned = (
        "Only aligned articles are used" if about["is_aligned"] else "Not aligned, so all articles are used"
    )
    boilerplate = "kept" if about["settings"]["keep_boilerplate"] else "left out"
    lines = [
        f"{aligned}: {about['alignment_note']}.",
        f"Boilerplate is {boilerplate}; the test counts reprinted passages ({about['repeated_share']:.0%} "
        "of words) once."
        + (f" Its unit of evidence is the {about['group_by']}." if about["group_by"] else ""),
    ]
    if about["is_aligned"] and a["words"] + b["words"] < HEADLINE * (a["articles"] + b["articles"]):
        lines.append(
            "Texts this short pair loosely. Read some pairs with `lexhouse align`, or pass --no-align."
        )
    if about["is_stale"]:
        lines.insert(0, STALE)
    if 3 * a["words"] < b["words"]:
        lines.append(
            "A is much the smaller side. For the shifts, the paper starts from the larger: name it first."
        )
    return lines


def verdict(session: Session, about: dict[str, Any]) -> str:
    """What the context test found, in a sentence or two."""
    tested, found, listed = session.rows(
        "select count(*), count(*) filter (q < 0.05), count(rank) from differences where comparison = ?",
        about["comparison"],
    )[0]
    wider = " --no-align would use all the articles." * about["is_aligned"]
    if not tested:
        groups = f", from 5 values of {about['group_by']}," if about["group_by"] else ""
        return f"The corpus is too small to tell: no word is in 10 articles{groups} on each side.{wider}"
    if not found:
        small = " So few words could be tested that the corpus is too small to tell much." * (
            tested < FEW_WORDS
        )
        return (
            f"No word is used differently: none of the {tested:,} tested has q < 0.05.{small} "
            f"`lexhouse calibrate` shows how large a change this corpus could reveal.{wider}"
        )
    return (
        f"{found:,} of {counted(tested, 'tested word')} {'differs' if found == 1 else 'differ'} in context "
        f"(q < 0.05). The main list has {listed:,}; any others are names, function words or small effects."
    )
