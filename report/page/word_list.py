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
ABOUT_Q = "The effect is the size of the difference, and q the false discovery rate."


@dataclass
class WordList:
    """`words` has all that is stored of each word, in the list's order, and its `group`: one of GROUPS, or "none".

    `shown` has the headings of the page's columns, and `forms` the other spellings of each lemma.
    """

    words: list[dict[str, Any]]
    shown: list[str]
    legend: list[str]
    forms: dict[str, list[str]]
    added: list[WordColumn] = field(default_factory=list)
    has_plot: bool = False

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
        return {"headings": headings, "groups": list(GROUPS.items()), "rows": rows, "axis": axis}


def _shown(word: dict[str, Any], name: str) -> str:
    if name == "word" and word.get("rests_on"):
        return f"{word['word']}†"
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
    legend = ["The score is the strength of the evidence, and orders the list."] if order == "score" else []
    legend += [ABOUT_Q, *(each.meaning for each in added)]
    if any(word["rests_on"] for word in words):
        legend.append("† Rests on one source.")
    shown = ["rank", "word", order, "effect", "q", "phrase"]
    return WordList(words, shown, legend, _forms(session, comparison, words), added, has_plot=True)


def of_trend(session: Session, trend: Result) -> WordList | None:
    words = session.records(
        """select * exclude (trend),
                  case when not is_finding(q) then 'none' when rank is null then 'other' else 'main' end as "group"
           from changes where trend = ? order by rank, p, effect desc, word""",
        trend.name,
    )
    if not words:
        return None
    _mark_leading(words)
    legend = [ABOUT_Q, "The turning point is the first day of the new use."]
    return WordList(
        words, ["rank", "word", "effect", "q", "turning_point"], legend, _forms(session, trend, words)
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
