"""Sentences about a comparison that the terminal and the HTML report share."""

import json
from typing import Any

from lexhouse.runtime.messages import counted, number_text, q_text
from lexhouse.settings import MAX_Q, MIN_ARTICLES, MIN_GROUPS, RG_CS_LABEL
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session

CAVEAT = "A difference in context can be one of subject or style, not only of meaning."
CANDIDATES = "Shifts and hotspots are candidates, not findings: random halves of one corpus produce them too."
STALE = "STALE: the inputs have changed since this comparison was made. Redo it with --replace."
CAFAGNA = "Cafagna, De Mattei and Nissim (2019)"
KRCMAR = "Krčmář, Konopík and Ježek (2011)"
OUTDATED = "An earlier method made this comparison, and its findings may not survive a placebo. Redo it with --replace."
FEW_WORDS, OWN_NAMES_SHOWN = 200, 6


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


def software(session: Session, run_id: int) -> str:
    versions = json.loads(session.value("select versions from runs where run_id = ?", run_id))
    others = ", ".join(f"{name} {version}" for name, version in versions.items() if name != "lexhouse")
    return f"lexhouse {versions['lexhouse']} ({others})"


def joined(items: list[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def units(comparison: Comparison) -> str:
    """The units of evidence, in the plural."""
    field = comparison.group_by or "article"
    return (
        f"{field}s"
        if field in ("article", "source", "author", "speaker", "president")
        else f"values of {field}"
    )


def needed_for_test(comparison: Comparison) -> str:
    groups = f", from {MIN_GROUPS} {units(comparison)}," if comparison.group_by else ""
    return f"{MIN_ARTICLES} articles{groups} on each side"


def what_was_used(session: Session, comparison: Comparison) -> list[str]:
    """The design, and what was left out, in a sentence each."""
    lines = [STALE] if comparison.is_stale else []
    if comparison.method_version < comparison.kind.version:
        lines.append(OUTDATED)
    restrictions = {
        f"articles of {comparison.subcorpus}": comparison.subcorpus,
        f"aligned articles ({comparison.alignment_note})": comparison.is_aligned,
        "text inside quotation marks": comparison.settings.get("voice") == "quoted",
        "text outside quotation marks": comparison.settings.get("voice") == "own",
    }
    if only := [what for what, holds in restrictions.items() if holds]:
        lines.append(f"Only {', and only '.join(only)}.")
    held = joined(comparison.controls.split(", ")) if comparison.controls else "nothing"
    return [
        *lines,
        unit_of_evidence(session, comparison),
        f"Held equal: {held}. {comparison.controls_note or ''}".strip(),
        _left_out(session, comparison),
    ]


def unit_of_evidence(session: Session, comparison: Comparison) -> str:
    if comparison.group_by is None:
        return (
            "The unit of evidence is the article, so findings are about these writers, not others like them."
        )
    query = "select count(distinct group_name) from designs where run_id = ? group by side order by side"
    a, b = session.column(query, comparison.run_id)
    counts = f" ({a:,} in A, {b:,} in B)" if a else ""
    return (
        f"The unit of evidence is the {comparison.group_by}{counts}, so findings hold across "
        f"{units(comparison)}, not just for a few large ones."
    )


def _left_out(session: Session, comparison: Comparison) -> str:
    parts = [f"reprints ({comparison.repeated_share:.0%} of words)"]
    if not comparison.settings["keep_boilerplate"]:
        a, b = session.column(
            """with spans as (
                   select article_id, sum(last_position - first_position + 1) as n from boilerplate_spans group by all
               )
               select coalesce(sum(n) / nullif(sum(n_tokens), 0), 0)
               from designs left join articles using (article_id) left join spans using (article_id)
               where designs.run_id = ? group by side order by side""",
            comparison.run_id,
        )
        parts.insert(0, f"boilerplate ({a:.1%} of A, {b:.1%} of B)")
    query = "select word from own_names where comparison = ? group by all order by sum(articles) desc, word"
    if names := session.column(query, comparison.name):
        shown = ", ".join(names[:OWN_NAMES_SHOWN]) + (", …" if names[OWN_NAMES_SHOWN:] else "")
        parts.append(f"words near a source's own or peculiar names ({shown})")
    return f"Left out: {joined(parts)}."


def verdict(session: Session, comparison: Comparison) -> str:
    """What the context test found, in a sentence or two."""
    tested, found, listed = session.rows(
        "select count(*), count(*) filter (is_finding(q)), count(rank) from differences where comparison = ?",
        comparison.name,
    )[0]
    wider = " Without --align, all the articles would be used." if comparison.is_aligned else ""
    is_listed = bool(comparison.settings.get("words"))
    if not tested:
        word = "listed word" if is_listed else "word"
        return f"The corpus is too small to tell: no {word} is in {needed_for_test(comparison)}.{wider}"
    if not found:
        small = " So few words could be tested that the corpus is too small to tell much."
        return (
            f"No word is used differently: none of the {tested:,} tested has q < {MAX_Q}."
            f"{small if tested < FEW_WORDS and not is_listed else ''} "
            f"`lexhouse calibrate` shows how large a change this corpus could reveal.{wider}"
        )
    return (
        f"{found:,} of {counted(tested, 'tested word')} {'differs' if found == 1 else 'differ'} in context "
        f"(q < {MAX_Q}). The main list has {listed:,}; any others are names, function words or small effects."
    )


def about_test(comparison: Comparison, row: dict[str, Any]) -> list[str]:
    """What the context test says of a word, from its row of `differences`, in which q is None if it has none."""
    if row["q"] is None:
        if comparison.settings.get("words"):
            return [f"Not tested: that takes a word listed with --words, in {needed_for_test(comparison)}."]
        return [
            f"Not tested: that takes a word of two or more letters in {needed_for_test(comparison)}, leaving aside "
            "reprints and the words near a source's own name."
        ]
    outside = {"word": "a small effect", "name": "a name", "function": "a function word"}[row["kind"]]
    place = f"rank {row['rank']}" if row["rank"] else f"outside the main list, as {outside}"
    outcome = f"Its contexts differ ({place})" if row["q"] < MAX_Q else "No difference in context was found"
    interval = agreeing = ""
    if row.get("effect_low") is not None:
        interval = f" (95% interval {number_text(row['effect_low'])} to {number_text(row['effect_high'])})"
        agreeing = (
            f" {row['groups_agreeing']:,} of {row['groups_a'] + row['groups_b']:,} {units(comparison)} agree."
        )
    lines = [
        f"{outcome}: effect {number_text(row['effect'])}{interval}, z {row['z']:.1f}, q {q_text(row['q'])}, "
        f"from {row['articles_a']:,} and {row['articles_b']:,} articles.{agreeing}"
    ]
    if row["q"] >= MAX_Q:
        return [*lines, "Its collocates are plain counts, not tested one by one."]
    if row["phrase"]:
        lines.append(
            f'The phrase that differs most: "{row["phrase"]}", more in {row["phrase_side"].upper()}.'
        )
    if row["rests_on"]:
        lines.append(
            f"It rests on one source: without {row['rests_on']}, much of the difference in collocates goes."
        )
    return lines
