"""The articles that an analysis works on: read from the warehouse, then prepared for testing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design import controls as controlling
from lexhouse.analysis.design.contexts import Contexts
from lexhouse.analysis.design.controls import Control, Controls
from lexhouse.analysis.design.groups import ARTICLE, USUAL_FIELDS, choose_groups, group_values
from lexhouse.analysis.design.own_names import find_own_names, near_own_names
from lexhouse.analysis.design.pooled import PooledSpace, context_vectors, read_pooled, train_pooled
from lexhouse.analysis.design.reprints import find_reprints
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.topics import learn_topics
from lexhouse.errors import LexhouseError
from lexhouse.etl.user_words import AUTO
from lexhouse.runtime.resources import alongside, require_memory
from lexhouse.settings import Evidence, Words, take
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.article_terms import article_terms
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.text import Text, read_text


@dataclass
class Sample:
    """What is read. Articles are in the order of their ids. The design has no weights yet, and topics no codes."""

    text: Text
    design: Design
    controls: Controls
    years: NDArray[np.int64]  # a code per article, -1 if it is undated
    pooled: PooledSpace | None  # None if it is still to be trained
    seed: int
    exempt: Sequence[str] | None = ()  # words that are never taken for a source's own name; None for all


@dataclass
class Prepared:
    """What tests take. `is_repeated` marks the text's reprinted words, and `own_names` is `find_own_names`'s."""

    text: Text
    design: Design
    controls: Controls
    pooled: PooledSpace
    contexts: Contexts
    is_repeated: NDArray[np.bool_]
    own_names: pd.DataFrame
    seed: int

    def design_rows(self, voice: str) -> dict[str, Any]:
        """The rows of `designs`."""
        text = self.text
        own = {"article_id": text.article_ids, "n_words": np.diff(text.starts), "voice": [voice] * len(text)}
        return self.design.rows() | own | {"controls": self.controls.described(len(text))}


def inputs_of(session: Session, names: Sequence[str | None], options: Mapping[str, Any]) -> Inputs:
    """What a sample of these subcorpora depends on, under a verb's options. Refuses a field that does not exist."""
    evidence, fields = take(Evidence, options), list(USUAL_FIELDS)
    if evidence.group_by not in (None, ARTICLE):
        subcorpora.check_field(session, evidence.group_by)
    known = session.column("select distinct field from article_fields")
    fields = [each for each in dict.fromkeys([*fields, evidence.group_by or ARTICLE]) if each in known]
    return Inputs(
        names,
        boilerplate=not evidence.keep_boilerplate,
        lemmas=take(Words, options).unit == "lemma",
        classes=True,
        fields=[*fields, *controlling.named_fields(session, evidence.control)],
        dates=True,
    )


def read_sample(session: Session, sides: Sequence[NDArray[np.int32]], settings: Mapping[str, Any]) -> Sample:
    """The sample of one or two sides' article ids. `settings` has those of `Evidence` and `Words`, phrases and seed.

    With one side, all articles are on A, and nothing is held equal.
    """
    ids, evidence = np.sort(np.concatenate(sides)), take(Evidence, settings)
    text = read_text(
        session, ids, take(Words, settings), boilerplate=evidence.keep_boilerplate, voice=evidence.voice,
        phrases=settings["phrases"],
    )  # fmt: skip
    require_memory(13 * len(text.words), f"Comparing {len(text.words):,} words")
    masks = [np.isin(ids, side) for side in sides]
    if evidence.voice != "all" and not all(np.diff(text.starts)[mask].any() for mask in masks):
        raise LexhouseError(f"A side has no {evidence.voice} text. Leave out --voice.")
    in_b = ~masks[0]
    field, groups = choose_groups(session, ids, masks, evidence.group_by)
    design = Design(
        in_b, pd.Categorical(group_values(session, ids, "source")), np.ones(len(ids)), groups, field
    )
    controls = Controls()
    if len(sides) > 1:
        controls = controlling.read_controls(session, ids, in_b, np.diff(text.starts), evidence.control)
    years = controlling.read_periods(session, ids, "year")
    codes = years.codes[0] if years else np.full(len(ids), -1)
    exempt = session.column("select lower(pattern) from boilerplate_patterns where is_exempt")
    pooled = read_pooled(session, text, settings["seed"])
    return Sample(
        text, design, controls, codes, pooled, settings["seed"], None if evidence.keep_boilerplate else exempt
    )


def stored_sample(session: Session, comparison: Comparison, **changes: Any) -> Sample:
    """The sample of a stored comparison, under its own design unless `changes` has other settings."""
    query = """select article_id, source is null from designs left join articles using (article_id)
               where designs.run_id = ? and side = ? order by 1"""
    (a, gone_a), (b, gone_b) = (session.arrays(query, comparison.run_id, side) for side in "ab")
    if gone_a.any() or gone_b.any():
        raise LexhouseError(
            f'Some articles of "{comparison.name}" are gone. Redo it with `compare --replace`.'
        )
    settings = (
        {"control": [controlling.NONE]} | comparison.settings | {"group_by": comparison.group_by or ARTICLE}
    )
    if settings["phrases"] == AUTO:
        settings["phrases"] = session.column(
            "select words from joined_phrases where comparison = ?", comparison.name
        )
    return read_sample(session, [a, b], settings | changes)


def prepare(sample: Sample) -> Prepared:
    """Train the pooled space if need be, learn topics and own names, set reprints aside, and weigh the articles."""
    text, design = sample.text, sample.design
    reprints = alongside(partial(find_reprints, text), len(text.words))
    pooled = sample.pooled or train_pooled(text, sample.seed)
    vectors, topics = context_vectors(text, pooled), []
    if len(text) >= controlling.FEW_ARTICLES:
        topical = np.flatnonzero(text.is_content & vectors.any(1))
        topics = learn_topics(
            article_terms(text.words, text.starts, len(text.vocabulary), topical),
            vectors[topical],
            sample.seed,
        )
    strata = [topics[-1], sample.years] if topics and not sample.controls.are_eras else None
    own_names = find_own_names(text, design.sources, strata)
    own_names = (
        own_names[:0]
        if sample.exempt is None
        else own_names[~own_names["word"].str.lower().isin(sample.exempt)]
    )
    controls = replace(sample.controls, held=[], left_out=list(sample.controls.left_out))
    for control in sample.controls.held:
        controls.admit(control if control.codes else Control(control.name, topics), design.in_b)
    is_repeated = reprints().is_repeated
    words = np.where(is_repeated, np.int32(-1), text.words)
    words[near_own_names(text, design.sources, own_names)] = -1
    contexts = Contexts(
        words, text.starts, replace(text, words=words).counts_in(np.arange(len(text))), vectors
    )
    design = controlling.weighted(design, controls.held)
    return Prepared(text, design, controls, pooled, contexts, is_repeated, own_names, sample.seed)
