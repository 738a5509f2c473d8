"""The paragraphs on a comparison for a paper's methods, from the settings that it was really made with."""

from lexhouse.report import sentences
from lexhouse.runtime.messages import counted
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session

PLACE = 1


def methods(session: Session, comparison: Comparison | None) -> list[str]:
    if comparison is None:
        return []
    return [_material(session, comparison), _design(session, comparison), _context_test(comparison)]


def _material(session: Session, comparison: Comparison) -> str:
    settings = comparison.settings
    a, b = (
        f"{side['name']} ({counted(side['articles'], 'article')}, {counted(side['words'], 'word')})"
        for side in sentences.sides(session, comparison)
    )
    within = f", within {comparison.subcorpus}" if comparison.subcorpus else ""
    said = [f"We compared {a} with {b}{within}, using {sentences.software(session, comparison.run_id)}."]
    if comparison.is_aligned:
        said.append(
            "We kept only articles whose story the other side had too, as described with the shifts below."
        )
    dropped = {
        "punctuation": True,
        "function words": settings["open_class"],
        "boilerplate (recurring captions, credits and the like)": not settings["keep_boilerplate"],
        "text inside quotation marks": settings.get("voice") == "own",
        "text outside quotation marks": settings.get("voice") == "quoted",
    }
    unit = ("" if comparison.keep_case else "lower-cased ") + {"form": "word forms", "lemma": "lemmas"}[
        comparison.unit
    ]
    said.append(
        f"We analysed {unit}, leaving out {sentences.joined([what for what, holds in dropped.items() if holds])}."
    )
    query = "select words from joined_phrases where comparison = ?"
    if phrases := session.column(query, comparison.name) or (
        settings["phrases"] != "auto" and settings["phrases"]
    ):
        said.append(f"We joined each of {counted(len(phrases), 'expression')} into one word.")
    if words := settings.get("words"):
        said.append(f"We tested only a list of {counted(len(words), 'word')}.")
    return " ".join(said)


def _design(session: Session, comparison: Comparison) -> str:
    field, said = comparison.group_by, []
    said.append(f"The unit of evidence was the {field or 'article'}.")
    if field and comparison.method_version > 1:
        said.append(
            f"A {field} with n articles that hold a word had the weight n / (1 + 0.05 n), and one with a fair share of "
            "its articles on each side was compared within itself."
        )
    if comparison.controls:
        said.append(
            f"We held {sentences.joined(comparison.controls.split(', '))} equal by overlap weights (Li, Morgan and "
            "Zaslavsky 2018), from a ridge logistic regression of the side on the controls and their interactions."
        )
        if session.value(
            "select bool_or(contains(controls, 'topic ')) from designs where run_id = ?", comparison.run_id
        ):
            said.append(
                "Topics were k-means clusters of the articles in the pooled space, blind to the sides."
            )
    said.append(
        "A repeated run of 8 words was counted once, and an article that was mostly repeated not at all; this set "
        f"aside {comparison.repeated_share:.1%} of the words."
    )
    if names := session.value(
        "select count(distinct word) from own_names where comparison = ?", comparison.name
    ):
        said.append(
            f"So were the words within 5 of the {counted(names, 'name')} peculiar to one source, such as its own."
        )
    return " ".join(said)


def _context_test(comparison: Comparison) -> str:
    """The numbers are the constants of `analysis/`, and a test holds them to those."""
    is_current = comparison.method_version > 1
    relabelled = (
        "The statistic was the squared length of the weighted difference, after whitening by the covariance between "
        "groups, over its expected value by chance, plus the same for the two adjacent words. "
        "We dealt whole groups to the sides at least 500 times, "
        "standardised each word's statistic over these relabellings (z), and took p from all words' relabelled "
        "statistics together (Storey and Tibshirani 2003)."
    )
    closed = (
        "z is the effect over its standard error under random relabelling, widened where the smaller side varies more, "
        "and p comes from the heavier-tailed of two distributions that match the first three moments under relabelling."
    )
    keywords = " Keywords were tested by relabelling too, on relative frequencies under the same design."
    return (
        "Differences in use were found with a context test that builds on embedding regression (Rodriguez, Spirling "
        "and Stewart 2023). One 128-dimensional skip-gram space was trained on both sides pooled, blind to the sides "
        f"(seed {comparison.settings['seed']}); its vectors were scaled to unit length, centred and weighted by "
        "0.005 / (0.005 + relative frequency). A word's context was the unit-length sum of the vectors within 5 words "
        "of it, ignoring numbers and single letters, and we averaged the contexts in each article. For each word in "
        f"at least {sentences.needed_for_test(comparison)}, the effect is the unbiased squared distance between the "
        f"sides' mean contexts. {relabelled if is_current and comparison.group_by else closed} p was adjusted by the "
        "procedure of Benjamini and Hochberg (1995), giving q. The main list holds content words, other than names, "
        f"with q < {MAX_Q} whose own effect, the part outside the direction in which the two sides' texts differ as "
        "wholes, is above 0.0075. It is ranked by the own effect's part of z."
        f"{keywords if is_current else ''}"
    )
