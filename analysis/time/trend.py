"""`trend`: its settings, what is read and computed for it, and storing that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.contexts.comparison import listed_words
from lexhouse.analysis.design import controls as controlling
from lexhouse.analysis.design.sample import Prepared, Sample, inputs_of, prepare
from lexhouse.analysis.time.changes import find_changes
from lexhouse.analysis.time.one_side import as_rows
from lexhouse.analysis.time.panel import take_turns
from lexhouse.analysis.time.periods import Calendar
from lexhouse.analysis.time.sample import read_dated
from lexhouse.analysis.time.two_sides import follow_sides
from lexhouse.analysis.wording.phrases import find_phrases
from lexhouse.errors import LexhouseError
from lexhouse.etl import alignment
from lexhouse.etl.readers.lists import read_words
from lexhouse.etl.user_words import AUTO, listed_phrases, main_language
from lexhouse.schema.parts.time import TREND
from lexhouse.settings import MIN_ARTICLES, Evidence, Periods, Seeded, Words, take
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import choose_articles, member_ids


@dataclass
class Job:
    """What computing takes. `only` has the words to test, and `facts` are columns of `trends`."""

    sample: Sample
    calendar: Calendar
    only: NDArray[np.bool_] | None
    phrases: Sequence[Sequence[str]]
    facts: dict[str, Any]


def trend(database: Database, sides: Sequence[str], options: Mapping[str, Any]) -> str:
    """Make and store the trend of no, one or two named subcorpora, under the verb's options. Returns its name."""
    with database.read() as session:
        run = _plan(session, sides, options)
        if run.reusable(session):
            return run.name
        job = _read(session, run.settings)
    prepared = prepare(job.sample)
    tables = _compute(prepared, job, run.settings["voice"], options["scheduler"])
    with database.write() as session:
        run.inputs = replace(run.inputs, parents=[prepared.pooled.store(session)])
        return run.store(session, tables).name


def _plan(session: Session, sides: Sequence[str], options: Mapping[str, Any]) -> runs.Run:
    if len(sides) > 2:
        raise LexhouseError(f"A trend follows one subcorpus or two, not {len(sides)}.")
    for name in {controlling.PERIOD, *controlling.PERIODS} & set(take(Evidence, options).control):
        raise LexhouseError(f"A trend compares periods, so it cannot hold the {name} equal. Leave that out.")
    if len(sides) == 2:
        sides, within = alignment.resolve_sides(session, sides, options["subcorpus"])
    else:
        sides = [subcorpora.resolve(session, side) for side in sides]
        within = subcorpora.resolve_optional(session, options["subcorpus"])
    a, b = [*sides, None, None][:2]
    settings = {
        "a": a,
        "b": b,
        "subcorpus": within,
        "phrases": AUTO if options["phrases"] == AUTO else listed_phrases(session, options["phrases"]),
        "words": options["words"] and sorted(set(read_words(options["words"], main_language(session)))),
    }
    return runs.Run(
        "trend", TREND, options["name"] or alignment.default_name(sides or ["all"], within), settings,
        [take(kind, options) for kind in (Evidence, Words, Periods, Seeded)],
        inputs_of(session, [*filter(None, [a, b, within])] or [None], options), replace=options["replace"],
    )  # fmt: skip


def _read(session: Session, settings: Mapping[str, Any]) -> Job:
    inside, names = (
        member_ids(session, settings["subcorpus"]),
        [settings["a"], *filter(None, [settings["b"]])],
    )
    sides = [np.intersect1d(member_ids(session, name), inside) for name in names]
    if not len(sides[0]):
        raise LexhouseError(f'"{settings["a"]}" has no article in "{settings["subcorpus"]}".')
    phrases = settings["phrases"]
    if phrases == AUTO:
        phrases = find_phrases(session, np.sort(np.concatenate(sides)), settings)
    sample, calendar = read_dated(session, sides, {**settings, "phrases": phrases})
    choose_articles(session, sample.text.article_ids)
    (days,) = session.arrays("select published from chosen join articles using (article_id) order by place")
    facts = {key: settings[key] for key in ("a", "b", "subcorpus", "unit", "keep_case")} | {
        "every": calendar.every,
        "group_by": sample.design.group_by,
        "takes_turns": len(sides) == 1 and take_turns(sample.design, days),
        "undated": sum(map(len, sides)) - len(days),
    }
    return Job(sample, calendar, listed_words(session, sample, settings), phrases, facts)


def _compute(prepared: Prepared, job: Job, voice: str, scheduler: str | None) -> dict[str, Any]:
    text, calendar, in_b, facts = prepared.text, job.calendar, prepared.design.in_b, job.facts
    periods, days = calendar.of_article, calendar.first_days
    is_followed = text.is_lexical & (text.counts >= 2 * MIN_ARTICLES)
    words = np.flatnonzero(is_followed if job.only is None else job.only)
    counts, sizes = _counts(prepared, calendar, words)
    rates = {"per_million": 1e6 * counts.sum(2) / np.maximum(sizes.sum(1), 1)}
    if facts["b"]:
        tables, rise, distances = follow_sides(prepared, calendar, words, job.only, scheduler)
        rates |= {
            f"per_million_{side}": 1e6 * counts[..., at] / sizes[:, at].clip(1)
            for at, side in enumerate("ab")
        }
        facts = facts | rise
    else:
        prepared = replace(prepared, design=replace(prepared.design, weights=np.ones(len(in_b))))
        tested, of_tested = find_changes(prepared, periods, facts["takes_turns"], job.only, scheduler)
        rows, distances = (
            np.searchsorted(words, tested["word"]),
            np.full((len(words), len(calendar), 3), np.nan),
        )
        distances[rows] = of_tested
        tables = as_rows(prepared, calendar, facts["takes_turns"], tested, counts[rows, :, 0], sizes[:, 0])
    columns = rates | dict(zip(("distance", "low", "high"), distances.transpose(2, 0, 1), strict=True))
    keys = {
        "word": np.array(text.vocabulary, object)[words].repeat(len(days)),
        "period": np.tile(days, len(words)),
    }
    facts = facts | {
        "controls": ", ".join(control.name for control in prepared.controls.held),
        "controls_note": " ".join(prepared.controls.left_out),
        "repeated_share": float(prepared.is_repeated.mean()) if len(text.words) else 0.0,
    }
    return tables | {
        "trends": [facts],
        "trend_phrases": [{"words": list(phrase)} for phrase in job.phrases],
        "trend_periods": calendar.rows.assign(articles=np.bincount(periods), words=sizes.sum(1)),
        "trajectories": pd.DataFrame(keys | {name: column.ravel() for name, column in columns.items()}),
        "designs": prepared.design_rows(voice) | {"period": days[periods]},
    }


def _counts(
    prepared: Prepared, calendar: Calendar, words: NDArray[np.int64]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The (words, periods, sides) occurrences of some words, and the (periods, sides) occurrences of all."""
    text, cells = prepared.text, 2 * calendar.of_article + prepared.design.in_b
    counts, sizes = (
        np.empty((len(words), 2 * len(calendar))),
        np.bincount(cells, np.diff(text.starts), 2 * len(calendar)),
    )
    for cell in range(len(sizes)):
        counts[:, cell] = text.counts_in(np.flatnonzero(cells == cell))[words]
    shape = (len(calendar), 2)
    return counts.reshape(-1, *shape), sizes.reshape(shape).astype(np.int64)
