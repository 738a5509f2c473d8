"""The main job: read two sides, find their shifts and differences, and store the comparison."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.contexts import context_test
from lexhouse.analysis.contexts.usage import Sides
from lexhouse.analysis.spaces import measures, shifts, skipgram
from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import counted, note
from lexhouse.runtime.resources import alongside, require_memory
from lexhouse.settings import Comparing, SkipGram, Words, take
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.alignments import Aligned
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.space_writer import write_space
from lexhouse.warehouse.spaces import Space, read_space
from lexhouse.warehouse.text import Text, read_text
from lexhouse.warehouse.tokens import choose_articles, member_ids

MIN_ALIGNED_SHARE = 0.1


@dataclass(frozen=True)
class Recipe:
    """Every setting of a comparison but its sides and their alignment."""

    words: Words
    training: SkipGram
    comparing: Comparing
    phrases: Sequence[Sequence[str]]

    @classmethod
    def take(cls, options: dict[str, Any]) -> Self:
        parts = take(Words, options), take(SkipGram, options), take(Comparing, options)
        return cls(*parts, options.get("phrases") or [])

    def settings(self) -> dict[str, Any]:
        return asdict(self.comparing) | asdict(self.words) | asdict(self.training) | {"phrases": self.phrases}


@dataclass
class Material:
    """What a job needs of the warehouse."""

    text: Text
    sides: Sides
    source_names: list[str]


@dataclass
class Outcome:
    before: Space
    after: Space
    tables: dict[str, pd.DataFrame]
    repeated_share: float


def plan(
    session: Session, a: str, b: str, name: str, recipe: Recipe, extra: dict[str, Any], replace: bool
) -> runs.Run:
    if field := recipe.comparing.group_by:
        subcorpora.check_field(session, field)
    inputs = runs.Inputs(
        [a, b],
        boilerplate=not recipe.comparing.keep_boilerplate,
        lemmas=recipe.words.unit == "lemma",
        classes=True,
        field=field,
    )
    return runs.Run(
        "compare", {"a": a, "b": b} | recipe.settings() | extra, "comparison", name, inputs, replace
    )


def select_articles(
    session: Session, run: runs.Run, aligned: Aligned | None
) -> tuple[list[NDArray[np.int32]], bool, str]:
    """Each side's articles, whether they are the aligned ones, and why."""
    sides = [member_ids(session, run.settings[side]) for side in "ab"]
    if aligned is None:
        return sides, False, "alignment was off"
    paired = [side[np.isin(side, aligned.kept)] for side in sides]
    shares = [len(kept) / len(side) for kept, side in zip(paired, sides, strict=True)]
    reason = (
        f"{shares[0]:.1%} of A and {shares[1]:.1%} of B pair up"
        if len(aligned.kept)
        else "no articles pair up"
    )
    if run.settings["align"] and not len(aligned.kept):
        raise LexhouseError(
            "No articles pair up. Try more --days or a lower --threshold, or leave out --align."
        )
    if run.settings["align"] or min(shares) >= MIN_ALIGNED_SHARE:
        return paired, True, reason
    return sides, False, f"{reason}, and aligning takes {MIN_ALIGNED_SHARE:.0%} of each"


def read_material(session: Session, sides: Sequence[NDArray[np.int32]], recipe: Recipe) -> Material:
    ids = np.concatenate(sides)
    text = read_text(
        session, ids, recipe.words, boilerplate=recipe.comparing.keep_boilerplate, phrases=recipe.phrases
    )
    require_memory(13 * len(text.words), f"Comparing {len(text.words):,} words")
    sources, names = _codes(session, ids, "source")
    groups = _codes(session, ids, recipe.comparing.group_by)[0] if recipe.comparing.group_by else None
    return Material(text, Sides(np.arange(len(ids)) >= len(sides[0]), sources, groups), names)


def read_stored(session: Session, about: dict[str, Any], **changes: Any) -> tuple[Material, Recipe]:
    """The material and the recipe of a stored comparison."""
    query = """select article_id, source is null from comparison_articles left join articles using (article_id)
               where comparison = ? and side = ? order by 1"""
    (a, gone_a), (b, gone_b) = (session.arrays(query, about["comparison"], side) for side in "ab")
    if gone_a.any() or gone_b.any():
        raise LexhouseError(
            f'Some articles of "{about["comparison"]}" are gone. Redo it with `compare --replace`.'
        )
    recipe = Recipe.take(about["settings"] | changes)
    return read_material(session, [a, b], recipe), recipe


def _codes(session: Session, ids: NDArray[np.int32], field: str) -> tuple[NDArray[np.int64], list[str]]:
    choose_articles(session, ids)
    values = session.column(
        """select value from chosen left join (from article_fields where field = ?) using (article_id)
           order by place""",
        field,
    )
    if missing := values.count(None):
        note(f'{counted(missing, "article")} without "{field}" count as one group.')
    codes, names = pd.factorize(np.array(values, object), use_na_sentinel=False)
    return codes, list(names)


def compute(material: Material, recipe: Recipe) -> Outcome:
    text, sides = material.text, material.sides
    pooled = alongside(partial(context_test.pooled_vectors, text, recipe.training.seed))
    before, after = shifts.train_and_update(text, sides.in_b, recipe.training, recipe.comparing.update_epochs)
    contexts = context_test.prepare(text, pooled())
    tested, details = context_test.compare_contexts(text, contexts, sides)
    tables = {
        "comparison_articles": pd.DataFrame(
            {
                "side": np.where(sides.in_b, "b", "a"),
                "article_id": text.article_ids,
                "n_words": np.diff(text.starts),
            }
        ),
        "comparison_counts": shifts.counts(text, sides.in_b),
        "word_shifts": shifts.shifts(before, after),
    }
    return Outcome(before, after, tables | _readable(material, tested, details), contexts.repeated_share)


def _readable(
    material: Material, tested: pd.DataFrame, details: context_test.Details
) -> dict[str, pd.DataFrame]:
    """The context test's ids as words, sources and token positions. An id of -1 becomes null."""
    spelled, side_names = (
        np.array([*material.text.vocabulary, None], object),
        np.array(["a", "b", None], object),
    )
    partner, partner_place, partner_side, source = np.array(details.causes, np.int64).reshape(-1, 4).T
    words, partners = spelled[tested["word"]], spelled[partner]
    phrases = [
        other and (f"{other} {word}" if place < 0 else f"{word} {other}")
        for word, other, place in zip(words, partners, partner_place, strict=True)
    ]
    differences = tested[
        ["kind", "rank", "effect", "own_effect", "z", "p", "q", "articles_a", "articles_b"]
    ].assign(
        word=words,
        phrase=np.array(phrases, object),
        phrase_side=side_names[partner_side],
        rests_on=np.array([*material.source_names, None], object)[
            np.where(tested["q"] < context_test.MAX_Q, source, -1)
        ],
    )
    word, side, rank, collocate, n_a, n_b = np.vstack([np.zeros((0, 6), np.int64), *details.collocates]).T
    collocates = {
        "word": spelled[word],
        "side": side_names[side],
        "rank": rank,
        "collocate": spelled[collocate],
    }
    word, side, rank, place = np.array(details.typical, np.int64).reshape(-1, 4).T
    article_id, position = material.text.locate(np.ascontiguousarray(place))
    typical = {"word": spelled[word], "side": side_names[side], "rank": rank, "article_id": article_id}
    return {
        "differences": differences,
        "distinctive_collocates": pd.DataFrame(collocates | {"articles_a": n_a, "articles_b": n_b}),
        "typical_places": pd.DataFrame(typical | {"position": position}),
    }


def store(
    session: Session, run: runs.Run, aligned: Aligned | None, outcome: Outcome, is_aligned: bool, why: str
) -> None:
    if parent := aligned and aligned.store(session):
        run.inputs = replace(run.inputs, parents=[parent])
    run_id, settings = run.record(session), run.settings
    for table, rows in outcome.tables.items():
        session.insert(table, rows, comparison=run.name)
    names = {}
    for stage, side, space in (("before", "a", outcome.before), ("after", "b", outcome.after)):
        about = settings | {"method": "skipgram", "subcorpus": settings[side]}
        child = runs.Run("compare", about, "space", f"{run.name}.{stage}", runs.Inputs(parents=[run_id]))
        write_space(session, child, space)
        names[f"space_{stage}"] = child.name
    session.insert_row(
        "comparisons",
        **{key: settings[key] for key in ("a", "b", "unit", "keep_case", "group_by")},
        **names,
        comparison=run.name,
        is_aligned=is_aligned,
        run_id=run_id,
        alignment_note=why,
        repeated_share=outcome.repeated_share,
    )
    for other in ("total", "gap"):
        query = f"select nullif(corr(shift, {other}), 'nan'), count(shift) from shifts where comparison = ?"
        r, n = session.rows(query, run.name)[0]
        session.insert_row(
            "correlations", comparison=run.name, x="shift", y=other, r=r, p=shifts.pearson_p(r, n), words=n
        )
    session.execute("update runs set seconds = epoch(now()) - ? where run_id = ?", run.started, run_id)


def add_measures(database: Database, about: dict[str, Any], wanted: Sequence[str]) -> None:
    """Train a space on B alone, and store those of the `wanted` measures that the comparison lacks."""
    name, run = (
        about["comparison"],
        runs.Run("compare", {"comparison": about["comparison"], "measure": list(wanted)}),
    )
    with database.read() as session:
        present = session.column("select distinct measure from measures where comparison = ?", name)
        if not (missing := [each for each in dict.fromkeys(wanted) if each not in present]):
            return
        material, recipe = read_stored(session, about)
        own = read_space(session, about["space_before"])
    other = skipgram.train(
        material.text, np.flatnonzero(material.sides.in_b), recipe.training, label="Training on B"
    )
    words, a, b = measures.shared_rows(own, other)
    if len(words) < 4:
        raise LexhouseError("The sides share too few words for --measure.")
    values = {each: measures.BY_NAME[each](a, b).clip(0).astype(float) for each in missing}
    with database.write() as session:
        runs.require_current(session, about["run_id"])
        run.record(session)
        for measure, value in values.items():
            session.execute("delete from measures where comparison = ? and measure = ?", name, measure)
            session.insert("measures", {"word": words, "value": value}, comparison=name, measure=measure)
        if "rsa" in values:
            r = measures.overall_rsa(a, b)
            session.insert_row(
                "correlations",
                comparison=name,
                x="similarities in A",
                y="similarities in B",
                r=r,
                words=len(words),
            )
