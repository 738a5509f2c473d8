"""Sentences about a comparison that the terminal and the HTML report share."""

import json
from typing import Any

from lexhouse.runtime.messages import counted
from lexhouse.settings import MAX_Q, RG_CS_LABEL
from lexhouse.warehouse.records import (
    Comparison,
)
from lexhouse.warehouse.session import Session

CAVEAT = "A difference in context can be one of topic, period or house style, not only of meaning."
CANDIDATES = "Shifts and hotspots are candidates, not findings: random halves of one corpus produce them too."
STALE = "STALE: the inputs have changed since this comparison was made. Redo it with --replace."
CAFAGNA = "Cafagna, De Mattei and Nissim (2019)"
KRCMAR = "Krčmář, Konopík and Ježek (2011)"
TITLES = {
    CAFAGNA: "Embeddings Shifts as Proxies for Different Word Use in Italian Newspapers",
    KRCMAR: "Exploration of Semantic Spaces Obtained from Czech Corpora",
}
FEW_WORDS = 200
HEADLINE = 40  # words


def labels_of_test(test: str) -> list[str]:
    """What must be said wherever scores on this similarity test are shown."""
    return [RG_CS_LABEL] * (test == "rg-cs")


def sides(session: Session, comparison: Comparison) -> list[dict[str, Any]]:
    """side, name, articles and words for A and B."""
    return session.records(
        """select side, if(side = 'a', $2, $3) as name, count(*) as articles, sum(n_words)::bigint as words
           from comparison_articles where comparison = $1 group by all order by side""",
        comparison.name,
        comparison.a,
        comparison.b,
    )


def what_was_used(session: Session, comparison: Comparison) -> list[str]:
    a, b = sides(session, comparison)
    aligned = (
        "Only aligned articles are used" if comparison.is_aligned else "Not aligned, so all articles are used"
    )
    boilerplate = "kept" if comparison.settings["keep_boilerplate"] else "left out"
    lines = [
        f"{aligned}: {comparison.alignment_note}.",
        f"Boilerplate is {boilerplate}; the test counts reprinted passages ({comparison.repeated_share:.0%} "
        "of words) once."
        + (f" Its unit of evidence is the {comparison.group_by}." if comparison.group_by else ""),
    ]
    if comparison.is_aligned and a["words"] + b["words"] < HEADLINE * (a["articles"] + b["articles"]):
        lines.append(
            "Texts this short pair loosely. Read some pairs with `lexhouse align`, or pass --no-align."
        )
    if comparison.is_stale:
        lines.insert(0, STALE)
    if 3 * a["words"] < b["words"]:
        lines.append(
            "A is much the smaller side. For the shifts, the paper starts from the larger: name it first."
        )
    return lines


def verdict(session: Session, comparison: Comparison) -> str:
    """What the context test found, in a sentence or two."""
    tested, found, listed = session.rows(
        "select count(*), count(*) filter (is_finding(q)), count(rank) from differences where comparison = ?",
        comparison.name,
    )[0]
    wider = " --no-align would use all the articles." * comparison.is_aligned
    if not tested:
        groups = f", from 5 values of {comparison.group_by}," if comparison.group_by else ""
        return f"The corpus is too small to tell: no word is in 10 articles{groups} on each side.{wider}"
    if not found:
        small = " So few words could be tested that the corpus is too small to tell much." * (
            tested < FEW_WORDS
        )
        return (
            f"No word is used differently: none of the {tested:,} tested has q < {MAX_Q}.{small} "
            f"`lexhouse calibrate` shows how large a change this corpus could reveal.{wider}"
        )
    return (
        f"{found:,} of {counted(tested, 'tested word')} {'differs' if found == 1 else 'differ'} in context "
        f"(q < {MAX_Q}). The main list has {listed:,}; any others are names, function words or small effects."
    )


def software(session: Session, run_id: int) -> str:
    versions = json.loads(session.value("select versions from runs where run_id = ?", run_id))
    others = ", ".join(f"{name} {version}" for name, version in versions.items() if name != "lexhouse")
    return f"lexhouse {versions['lexhouse']} ({others})"


def joined(items: list[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def references(paragraphs: list[str]) -> list[tuple[str, str]]:
    """The authors and titles of the replicated studies that the paragraphs cite."""
    return [
        (authors, title) for authors, title in TITLES.items() if any(authors in each for each in paragraphs)
    ]
