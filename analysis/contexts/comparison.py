"""One comparison: its settings, what is computed for it, and storing that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.contexts.context_test import compare_contexts
from lexhouse.analysis.contexts.descriptions import Describer, as_tables
from lexhouse.analysis.contexts.keywords import compare_frequencies
from lexhouse.analysis.design.pooled import PooledSpace
from lexhouse.analysis.design.sample import Sample, inputs_of, prepare, read_sample
from lexhouse.analysis.spaces import shifts
from lexhouse.analysis.wording.choices import find_choices
from lexhouse.analysis.wording.phrases import find_phrases
from lexhouse.analysis.wording.quoting import count_quoted
from lexhouse.errors import LexhouseError
from lexhouse.etl.alignment import Aligned, side_ids
from lexhouse.etl.user_words import AUTO
from lexhouse.runtime.messages import counted, note
from lexhouse.runtime.resources import alongside, is_roomy
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.settings import Comparing, Evidence, SkipGram, Words, take
from lexhouse.warehouse import alignments, results, runs
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spaces import Space
from lexhouse.warehouse.spelling import spellings

MIN_ALIGNED_SHARE = 0.1  # of each side, for the shift to be of aligned articles


@dataclass
class Job:
    """What computing takes. `in_shift` has the articles that the shift is of, and `only` the words to test.

    `stories` has a row for each aligned pair that is no near-copy: its places in the text, the most similar first.
    """

    sample: Sample
    settings: dict[str, Any]
    in_shift: NDArray[np.bool_]
    only: NDArray[np.bool_] | None
    stories: NDArray[np.int64]
    quoted: dict[str, Any]  # the rows of `quoted_counts`
    facts: dict[str, Any]  # columns of `comparisons`


@dataclass
class Outcome:
    pooled: PooledSpace
    spaces: tuple[Space, Space] | None
    tables: dict[str, Any]
    facts: dict[str, Any]


def plan(session: Session, name: str, settings: dict[str, Any], options: Mapping[str, Any]) -> runs.Run:
    """The run for a comparison. `settings` has its sides, and whatever else is not among the verb's `options`."""
    within = [settings["subcorpus"]] if settings["subcorpus"] else []
    run = runs.Run(
        "compare", COMPARISON, name, settings, [take(kind, options) for kind in (Evidence, Comparing, Words, SkipGram)],
        inputs_of(session, [settings["a"], settings["b"], *within], options),
        parts=[(SPACE, space) for space in shifts.space_names(name)], replace=options["replace"],
    )  # fmt: skip
    alignments.refuse_other_sides(session, run)
    return run


def read(session: Session, settings: dict[str, Any], aligned: Aligned | None) -> Job:
    """With --align, everything is of the aligned articles. Otherwise only the shift is, if enough of them pair up."""
    kept = aligned.kept if aligned else np.zeros(0, np.int32)
    sides, why, is_enough = side_ids(session, settings), "alignment was off", False
    if aligned is not None:
        paired = [side[np.isin(side, kept)] for side in sides]
        shares = [len(own) / len(side) for own, side in zip(paired, sides, strict=True)]
        why = f"{shares[0]:.1%} of A and {shares[1]:.1%} of B pair up" if len(kept) else "no articles pair up"
        if settings["align"] and not len(kept):
            raise LexhouseError(
                "No articles pair up. Try more --days or a lower --threshold, or leave out --align."
            )
        sides = paired if settings["align"] else sides
        is_enough = bool(settings["align"]) or min(shares) >= MIN_ALIGNED_SHARE
    if settings["phrases"] == AUTO:
        settings = settings | {"phrases": find_phrases(session, np.sort(np.concatenate(sides)), settings)}
    sample = read_sample(session, sides, settings)
    ids = sample.text.article_ids
    in_shift = np.isin(ids, kept if is_enough else ids)
    stories = np.searchsorted(ids, aligned.stories() if aligned else np.zeros((0, 2)))
    quoted = count_quoted(session, sample.text, sample.design.in_b)
    facts = {"is_aligned": bool(settings["align"]), "is_shift_aligned": is_enough, "alignment_note": why}
    return Job(sample, settings, in_shift, listed_words(session, sample, settings), stories, quoted, facts)


def listed_words(session: Session, sample: Sample, settings: Mapping[str, Any]) -> NDArray[np.bool_] | None:
    """Per word of the vocabulary, whether --words lists it; None without that option."""
    if not settings.get("words"):
        return None
    id_of, only = (
        {word: at for at, word in enumerate(sample.text.vocabulary)},
        np.zeros(len(sample.text.counts), bool),
    )
    tries = spellings(session, settings["words"], settings["unit"])
    found = {word: next((id_of[each] for each in own if each in id_of), None) for word, own in tries.items()}
    if absent := [word for word, at in found.items() if at is None]:
        if len(absent) == len(found):
            raise LexhouseError(f"None of the listed words is in these articles: {', '.join(absent[:5])}.")
        note(
            f"{counted(len(absent), 'listed word')} not in these articles, such as: {', '.join(absent[:5])}."
        )
    only[[at for at in found.values() if at is not None]] = True
    return only


def compute(job: Job) -> Outcome:
    text, in_b, settings = job.sample.text, job.sample.design.in_b, job.settings
    if not settings["shift"]:
        return _test(job)
    sides = ~in_b & job.in_shift, in_b & job.in_shift
    training = partial(
        shifts.train_and_update, text, *sides, take(SkipGram, settings), settings["update_epochs"]
    )
    if is_roomy(len(text.words)):  # training reports the progress, since it takes longer
        testing = alongside(partial(_test, job))
        spaces, outcome = training(), testing()
    else:
        outcome, spaces = _test(job), training()
    outcome.spaces = spaces
    outcome.tables["word_shifts"] = shifts.shifts(*spaces, shifts.counts(text, *sides))
    return outcome


def _test(job: Job) -> Outcome:
    """All but the shift."""
    text, in_b, settings, prepared = (
        job.sample.text,
        job.sample.design.in_b,
        job.settings,
        prepare(job.sample),
    )
    choices = alongside(partial(find_choices, prepared, job.stories, job.only), len(text.words))
    keywords = compare_frequencies(prepared, job.only)
    return Outcome(
        prepared.pooled,
        None,
        {
            "comparison_counts": shifts.counts(text, ~in_b, in_b),
            **as_tables(prepared, *compare_contexts(prepared, job.only, Describer(prepared))),
            **choices(),
            "designs": prepared.design_rows(settings["voice"]),
            "keyword_tests": keywords.assign(word=np.array(text.vocabulary, object)[keywords["word"]]),
            "joined_phrases": [{"words": list(each)} for each in settings["phrases"]],
            "quoted_counts": job.quoted,
            "own_names": prepared.own_names.drop(columns="word_id"),
        },
        job.facts
        | {
            "group_by": prepared.design.group_by,
            "controls": ", ".join(control.name for control in prepared.controls.held),
            "controls_note": " ".join(prepared.controls.left_out),
            "repeated_share": float(prepared.is_repeated.mean()) if len(text.words) else 0.0,
        },
    )


def store(session: Session, run: runs.Run, aligned: Aligned | None, outcome: Outcome) -> None:
    if aligned is None and run.replace and (earlier := alignments.of_other_sides(session, run)):
        results.remove(session, earlier)
    alignment = aligned.store(session) if aligned else None
    run.inputs = replace(
        run.inputs, parents=[outcome.pooled.store(session), *([alignment.run_id] if alignment else [])]
    )
    result = run.store(session, outcome.tables)
    row = {key: run.settings[key] for key in ("a", "b", "subcorpus", "unit", "keep_case")} | outcome.facts
    if outcome.spaces:
        row["space_before"], row["space_after"] = shifts.space_names(result.name)
    runs.add_rows(session, result, {"comparisons": [row]})
    if outcome.spaces:
        shifts.store(session, result, outcome.spaces)
    session.execute("update runs set seconds = epoch(now()) - ? where run_id = ?", run.started, result.run_id)
