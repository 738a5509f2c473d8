"""A word's position between two poles that the user names, by side or by a field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from lexhouse.analysis.design.contexts import Usage
from lexhouse.analysis.design.sample import Prepared, Sample, inputs_of, prepare, read_sample, stored_sample
from lexhouse.analysis.design.shares import compare_shares, shares_in
from lexhouse.analysis.design.table import field_values
from lexhouse.analysis.wording.preferences import on_side
from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.arrays import offsets, unit_rows
from lexhouse.runtime.messages import note
from lexhouse.schema.parts.wording import AXIS
from lexhouse.settings import MIN_GROUPS, Evidence, Seeded, Words, flag, listed, split_at_commas, take
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import spellings
from lexhouse.warehouse.tokens import member_ids

LINES = 3  # at each end
OF_SAMPLE = ("subcorpus", "unit", "voice", "group_by", "seed")  # options that a comparison has settled


@dataclass
class Measured:
    """(articles, words): the position of each word in each article, and 1 where it has one."""

    positions: csc_array
    present: csc_array


def make_axis(database: Database, options: Mapping[str, Any]) -> str:
    """Store the axis that the verb's options describe, and return its name."""
    typed, poles = (
        split_at_commas(options["words"]),
        [split_at_commas(each) for each in listed(options["pole"])],
    )
    if not typed:
        raise LexhouseError("Name at least one word to place on the axis.")
    if len(poles) != 2 or not all(poles):
        raise LexhouseError(
            'An axis has two poles, such as --pole "threat,danger" --pole "victim,suffering".'
        )
    with database.read() as session:
        run, comparison = _plan(session, typed, poles, options)
        if earlier := run.reusable(session):
            return earlier.name
        if comparison:
            sample = stored_sample(session, comparison)
        else:
            sample = read_sample(
                session, [member_ids(session, run.settings["subcorpus"])], run.settings | {"phrases": []}
            )
        unit = comparison.unit if comparison else run.settings["unit"]
        words, *ends = (_word_ids(session, sample, each, unit) for each in (typed, *poles))
        if options["by"]:
            values = field_values(session, sample.text.article_ids, options["by"])
        elif comparison:
            values = pd.Series(np.where(sample.design.in_b, comparison.b, comparison.a))
    if shared := set(ends[0]) & set(ends[1]):
        raise LexhouseError(f'"{sample.text.vocabulary[min(shared)]}" is in both poles. Leave it out of one.')
    prepared = prepare(sample)
    tables = _tables(prepared, np.array(words), axis_of(prepared, ends), values, options["by"])
    low, high = ([prepared.text.vocabulary[word] for word in end] for end in ends)
    row = {"comparison": run.settings["comparison"], "pole_low": low, "pole_high": high}
    with database.write() as session:
        run.inputs = replace(run.inputs, parents=[*run.inputs.parents, prepared.pooled.store(session)])
        return run.store(session, tables | {"axes": [row | {"group_by": prepared.design.group_by}]}).name


def axis_of(prepared: Prepared, poles: Sequence[Sequence[int]]) -> NDArray[np.float32]:
    """The unit vector from the mean of the first pole's words to the second's (An, Kwak and Ahn 2018)."""
    vectors = prepared.contexts.vectors
    for word in (word for pole in poles for word in pole if not vectors[word].any()):
        raise LexhouseError(
            f'"{prepared.text.vocabulary[word]}" is too rare for a pole, or is no word. Leave it out.'
        )
    low, high = (unit_rows(unit_rows(vectors[list(pole)]).mean(0)) for pole in poles)
    return unit_rows(high - low)


def positions_by_article(
    prepared: Prepared, words: NDArray[np.integer], axis: NDArray[np.float32]
) -> Measured:
    """A word's position in an article is the mean cosine of its contexts there with the axis."""

    def project(usage: Usage) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
        return usage.rows @ axis, usage.articles

    cosines, articles = zip(*prepared.contexts.for_each(words, project, "Placing"), strict=True)
    cells = np.concatenate(articles), offsets(np.array([len(each) for each in articles]))
    values, shape = np.concatenate(cosines), (len(prepared.text), len(words))
    return Measured(csc_array((values, *cells), shape), csc_array((np.ones_like(values), *cells), shape))


def positions_by_side(prepared: Prepared, measured: Measured) -> pd.DataFrame:
    """`compare_shares`'s row for each word, in which a share is a position."""
    return compare_shares(prepared.design, measured.positions, measured.present, prepared.seed)


def _plan(
    session: Session, typed: list[str], poles: list[list[str]], options: Mapping[str, Any]
) -> tuple[runs.Run, Comparison | None]:
    by, comparison = options["by"], None
    settings = {"words": typed, "pole": [",".join(pole) for pole in poles], "by": by, "comparison": None}
    if by:
        subcorpora.check_field(session, by)
    if options["comparison"] or not by:
        for key in (key for key in OF_SAMPLE if options[key] is not None):
            raise LexhouseError(
                f"{flag('in' if key == 'subcorpus' else key)} goes with --by alone: a comparison has its own."
            )
        if not session.value("select count(*) from comparisons"):
            raise LexhouseError(
                "There is no comparison yet. Pass --by FIELD, or make one with `lexhouse compare A B`."
            )
        comparison = find_comparison(session, options["comparison"])
        settings["comparison"], kinds = comparison.name, []
        inputs = Inputs([comparison.a, comparison.b], [comparison.run_id], fields=listed(by))
    else:
        settings["subcorpus"] = subcorpora.resolve_optional(session, options["subcorpus"])
        kinds = [take(kind, options) for kind in (Evidence, Words, Seeded)]
        inputs = inputs_of(session, [settings["subcorpus"]], options)
        inputs = replace(inputs, fields=[*inputs.fields, by])
    usual = "-".join([typed[0], poles[0][0], poles[1][0], *(["by", by] if by else [])])
    name = usual if options["name"] is None else options["name"]
    return runs.Run("axis", AXIS, name, settings, kinds, inputs, replace=options["replace"]), comparison


def _word_ids(session: Session, sample: Sample, typed: list[str], unit: str) -> list[int]:
    id_of, found = {word: at for at, word in enumerate(sample.text.vocabulary)}, []
    for word, tries in spellings(session, typed, unit).items():
        if not (known := [id_of[each] for each in tries if each in id_of]):
            near = get_close_matches(tries[1], sample.text.vocabulary[:30_000])
            raise unknown("word", word, near, " in these articles")
        found.append(known[0])
    return list(dict.fromkeys(found))


def _tables(
    prepared: Prepared, words: NDArray[np.int64], axis: NDArray[np.float32], values: pd.Series, by: str | None
) -> dict[str, Any]:
    """`values` has each article's value of the field `by`, or without one its side's name."""
    design, measured = prepared.design, positions_by_article(prepared, words, axis)
    spelled, parts, tables = [prepared.text.vocabulary[word] for word in words], [], {}
    if by is None:
        tests = positions_by_side(prepared, measured).assign(word=spelled)
        tables["position_tests"] = tests[["word", "difference", "low", "high", "p", "q"]].rename(
            columns={"low": "difference_low", "high": "difference_high"}
        )
    else:
        design = replace(design, weights=np.ones(len(values)))
    for value, rows in values.groupby(values).indices.items():
        chosen = np.isin(np.arange(len(values)), rows)
        articles, side = (
            (chosen @ measured.present).astype(int),
            None if by else "ab"[int(design.in_b[rows[0]])],
        )
        if articles.max() < (MIN_GROUPS if by else 1):
            continue
        own = (
            on_side(tests, side) if side else shares_in(design, chosen, measured.positions, measured.present)
        )
        part = own[["share", "low", "high"]].rename(columns={"share": "position"})
        part = part.assign(word=spelled, field=by or "side", value=value, side=side, articles=articles)
        parts.append(part[articles >= (MIN_GROUPS if by else 1)])
    placed = {word for part in parts for word in part["word"]}
    if missing := [word for word in spelled if word not in placed]:
        why = f'no value of "{by}" has it in {MIN_GROUPS} articles' if by else "it has no contexts"
        if not parts:
            raise LexhouseError(f'"{missing[0]}" cannot be placed: {why}.')
        note(f"Left out, since {why}: {', '.join(missing)}.")
    return tables | {"positions": pd.concat(parts), "axis_places": _ends(prepared, words, axis, values)}


def _ends(
    prepared: Prepared, words: NDArray[np.int64], axis: NDArray[np.float32], values: pd.Series
) -> pd.DataFrame:
    """The rows of `axis_places`: each word's occurrences that lie nearest each pole, from different articles."""

    def ends(usage: Usage) -> pd.DataFrame:
        vectors, known = prepared.contexts.of_occurrences(usage.places, usage.owners)
        uses = pd.DataFrame(
            {"place": usage.places[known], "owner": usage.owners[known], "cosine": vectors @ axis}
        )
        found = pd.concat(
            uses.sort_values("cosine", ascending=pole == "low")
            .drop_duplicates("owner")
            .head(LINES)
            .assign(pole=pole)
            for pole in ("low", "high")
        )
        ids, positions = prepared.text.locate(found["place"].to_numpy(np.int64))
        word = prepared.text.vocabulary[usage.word]
        return found[["pole"]].assign(
            word=word, length=word.count("_") + 1, rank=found.groupby("pole").cumcount().to_numpy() + 1,
            article_id=ids, position=positions, value=values.to_numpy()[found["owner"]],
        )  # fmt: skip

    return pd.concat(prepared.contexts.for_each(words, ends, "Finding lines"))
