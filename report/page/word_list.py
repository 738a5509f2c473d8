"""The list of a result's tested words, as `static/words.js` takes it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from lexhouse.report.page.rendering import cell
from lexhouse.report.sections import WordColumn, gather
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Listing, Session

# With a main list shorter than this, as many of the words that come next get a tab of their own.
LEADING = 15
GROUPS = {"main": "Main list", "leading": "Not established", "name": "Names", "other": "Others"}
ABOUT_SCORE = "The score is the strength of the evidence, and orders the list."
ABOUT_Q = "The effect is the size of the difference, and q the false discovery rate."


@dataclass
class WordList:
    """`words` has all that is stored of each word, in the list's order, and its `group`: one of GROUPS, or "none".

    `shown` has the headings of the page's columns, and `forms` the other spellings of each lemma. `whole` names
    the tab that has all the words.
    """

    words: list[dict[str, Any]]
    shown: list[str]
    legend: list[str]
    forms: dict[str, list[str]]
    added: list[WordColumn] = field(default_factory=list)
    has_plot: bool = False
    whole: str = "All tested"

    @property
    def table(self) -> Listing:
        """For download."""
        own = [name for name in self.words[0] if name != "group"]
        rows = [
            (*(word[name] for name in own), *(each.by_word.get(word["word"]) for each in self.added))
            for word in self.words
        ]
        return Listing(own + [each.heading for each in self.added], rows)

    def for_script(self) -> dict[str, Any]:
        """A row is a word, its group, its cells, its forms, and its place in the plot."""
        from lexhouse.report.figures.words import EFFECT_TICKS, LINEAR_EFFECT

        rows = [
            [
                word["word"],
                word["group"],
                [_shown(word, name) for name in self.shown]
                + [c.by_word.get(word["word"], "") for c in self.added],
                self.forms.get(word["word"], []),
                *([word["n_a"] + word["n_b"], round(word["effect"], 5)] if self.has_plot else []),
            ]
            for word in self.words
        ]
        headings = [name.replace("_", " ") for name in self.shown] + [each.heading for each in self.added]
        axis = {"linear": LINEAR_EFFECT, "ticks": EFFECT_TICKS}
        return {
            "headings": headings,
            "groups": [*GROUPS.items(), ("all", self.whole)],
            "rows": rows,
            "axis": axis,
        }


def _shown(word: dict[str, Any], name: str) -> str:
    if name == "word" and word.get("rests_on"):
        return f"{word['word']}†"
    if name in ("turning_point", "pattern") and word["group"] in ("none", "leading"):
        return ""
    if name == "phrase":
        is_found = word["phrase"] and word["group"] not in ("none", "leading")
        return f"{word['phrase']}\xa0({word['phrase_side'].upper()})" if is_found else ""
    if name in ("score", "z") and word[name] is not None:
        return f"{word[name]:z.1f}".replace("-", "−")
    return cell(word[name], name)


def of_comparison(session: Session, comparison: Comparison) -> WordList | None:
    words = session.records(
        """select d.* exclude (comparison), n_a, n_b,
                  case when rank is not null then 'main' when not is_finding(q) then 'none'
                       when kind = 'name' then 'name' else 'other' end as "group"
           from differences d join comparison_counts using (comparison, word)
           where comparison = ? order by rank, is_finding(q) desc, score desc, z desc, word""",
        comparison.name,
    )
    if not words:
        return None
    _mark_leading(words)
    added = gather("word_columns", session, comparison)
    # A comparison by an earlier method has no score.
    order = "score" if any(word["score"] is not None for word in words) else "z"
    legend = [ABOUT_SCORE] if order == "score" else []
    legend += [ABOUT_Q, *(f"{each.heading.capitalize()}: {each.meaning}" for each in added)]
    if any(word["rests_on"] for word in words):
        legend.append("† Rests on one source.")
    shown = ["rank", "word", order, "effect", "q", "phrase"]
    return WordList(words, shown, legend, _forms(session, comparison, words), added, has_plot=True)


def of_trend(session: Session, trend: Result) -> WordList | None:
    if trend.settings["b"]:
        return _of_two_sides(session, trend)
    words = session.records(
        """select * exclude (trend),
                  case when not is_finding(q) then 'none' when rank is null then 'other' else 'main' end as "group"
           from changes where trend = ? order by rank, is_finding(q) desc, score desc, word""",
        trend.name,
    )
    if not words:
        return None
    _mark_leading(words)
    legend = [ABOUT_SCORE, ABOUT_Q, "The turning point is the first day of the new use."]
    return WordList(
        words,
        ["rank", "word", "score", "effect", "q", "turning_point", "pattern"],
        legend,
        _forms(session, trend, words),
    )


def _of_two_sides(session: Session, trend: Result) -> WordList | None:
    """Such a trend tests no word, so the list is there to look words up, and is in the order of their frequency."""
    words = session.records(
        """select word, round(avg(per_million), 1)::decimal(18, 1) as per_million, avg(distance) as mean_gap,
                  'none' as "group"
           from trajectories where trend = ? group by word having count(distance) > 0 order by 2 desc, word""",
        trend.name,
    )
    legend = [
        "The gap is the distance between a word's contexts on the two sides. These gaps are not tested."
    ]
    forms = _forms(session, trend, words)
    return (
        WordList(words, ["word", "per_million", "mean_gap"], legend, forms, whole="All words")
        if words
        else None
    )


def _mark_leading(words: list[dict[str, Any]]) -> None:
    if sum(word["group"] == "main" for word in words) < LEADING:
        following = [word for word in words if word["group"] == "none" and word.get("kind", "word") == "word"]
        for word in following[:LEADING]:
            word["group"] = "leading"


def _forms(session: Session, result: Result, words: list[dict[str, Any]]) -> dict[str, list[str]]:
    forms, tested = defaultdict(list), {word["word"] for word in words}
    for form, lemma in lemmas_of_forms(session, result):
        if lemma in tested:
            forms[lemma].append(form)
    return forms


def lemmas_of_forms(session: Session, result: Result) -> list[tuple[str, str]]:
    """Each form with every lemma of another spelling that it has. None unless the result counts lemmas."""
    if result.settings.get("unit") != "lemma":
        return []
    return session.rows(
        """select distinct x.word, w.word from lexicon x join form_words('lemma', ?) w using (form_id)
           where x.word != w.word order by all""",
        bool(result.settings.get("keep_case")),
    )
