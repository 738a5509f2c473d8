"""`senses`: from the words that are asked for to the stored senses of a comparison or a trend."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.sample import Prepared, prepare, stored_sample
from lexhouse.analysis.senses import induction, shares
from lexhouse.analysis.senses.encodings import encoder_run, vectors_of
from lexhouse.analysis.senses.labels import labels
from lexhouse.analysis.senses.models import Model, choose_model, require_extra
from lexhouse.analysis.senses.options import Sensing
from lexhouse.analysis.senses.uses import as_fed, sample_background, sample_uses, with_lines
from lexhouse.analysis.senses.words import among, forms_of_words
from lexhouse.analysis.time.sample import stored_dated
from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.lists import read_words
from lexhouse.runtime.messages import note
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.schema.parts.senses import SENSES, TREND_SENSES
from lexhouse.schema.parts.time import TREND
from lexhouse.settings import Words, split_at_commas, take
from lexhouse.warehouse import results, runs
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend, find_trend

MOST_WORDS = 2000
Owner = Comparison | Trend


def find_senses(
    database: Database, typed: Sequence[str], options: Mapping[str, Any]
) -> tuple[Owner, list[str]]:
    """Add these words' senses to those that are stored, under the verb's options.

    Returns their comparison or trend, and the words as it has them.
    """
    settings = take(Sensing, options)
    require_extra()
    with database.read() as session:
        owner = _owner(session, options["comparison"], options["trend"])
        lang = session.value(
            "select mode(lang) from designs d join articles using (article_id) where d.run_id = ?",
            owner.run_id,
        )
        asked = [*split_at_commas(typed), *(read_words(options["words"], lang) if options["words"] else ())]
        asked = asked or _main_list(session, owner, options["top"])
    model = choose_model(options["model"], lang, options["layer"], split_at_commas(options["marks"]))
    with database.read() as session:
        run = _plan(session, owner, asked, model, settings, options["replace"])
    if run:
        _make(database, run, owner, asked, model, lang, options["scheduler"])
    with database.read() as session:
        stored = session.column(f"select distinct word from senses where {owner.kind.name} = ?", owner.name)
        return owner, list(among(session, asked, owner.unit, stored).values())


def _owner(session: Session, comparison: str | None, trend: str | None) -> Owner:
    if comparison and trend:
        raise LexhouseError("Give --comparison or --trend, not both.")
    has = {kind: results.live(session, "kind = ?", kind) for kind in (COMPARISON.name, TREND.name)}
    if trend or (not comparison and has[TREND.name] and not has[COMPARISON.name]):
        return find_trend(session, trend)
    return find_comparison(session, comparison)


def _main_list(session: Session, owner: Owner, top: int) -> list[str]:
    table = "changes" if isinstance(owner, Trend) else "differences"
    query = f"select word from {table} where {owner.kind.name} = ? and rank <= ? order by rank"
    if words := session.column(query, owner.name, top):
        return words
    raise LexhouseError(f"The {owner} has no words in its main list. Name some, or give a file with --words.")


def _plan(
    session: Session, owner: Owner, asked: Sequence[str], model: Model, settings: Sensing, redo: bool
) -> runs.Run | None:
    """The run for the words asked for and, unless they are to be replaced, the earlier ones. None if that is stored."""
    kind = TREND_SENSES if isinstance(owner, Trend) else SENSES
    earlier = None if redo else results.find(session, kind, owner.name)
    before = earlier.settings["words"] if earlier else []
    if len(words := sorted({*before, *asked})) > MOST_WORDS:
        raise LexhouseError(
            f"{len(words):,} words are over the limit of {MOST_WORDS:,} for senses. List fewer."
        )
    own = {"model": model.name, "revision": model.revision, "layer": model.layer, "marks": list(model.marks)}
    run = runs.Run(
        "senses", kind, owner.name, own | {owner.kind.name: owner.name, "words": before}, [settings],
        Inputs(parents=[owner.run_id]), owner=owner.run_id, replace=redo,
    )  # fmt: skip
    if run.reusable(session, quietly=words != before) and words == before:  # it refuses other settings
        return None
    return replace(run, settings=run.settings | {"words": words}, replace=True)


def _make(
    database: Database,
    run: runs.Run,
    owner: Owner,
    asked: Sequence[str],
    model: Model,
    lang: str,
    scheduler: str | None,
) -> None:
    size, seed, periods = run.settings["uses"], run.settings["seed"], None
    with database.read() as session:
        if isinstance(owner, Trend):
            sample, periods = stored_dated(session, owner)
        else:
            sample = stored_sample(session, owner)
        forms = forms_of_words(
            session, sample, run.settings["words"], asked, take(Words, owner.settings), size
        )
    prepared = prepare(sample)
    cells = prepared.design.in_b.astype(np.int64)
    if periods is not None:
        cells, size = cells + 2 * shares.spans_of(periods), size // 2
    uses = sample_uses(prepared, forms, cells, size, seed)
    if left_out := sorted(forms.keys() - set(uses["word"])):
        note(f"Only in reprints, or near a source's own name: {', '.join(left_out[:5])}.")
    if uses.empty:
        raise LexhouseError("None of these words has a use that counts as evidence.")
    with database.read() as session:
        uses, background = (with_lines(session, each) for each in (uses, sample_background(prepared, seed)))
    by_lemma = [word for word, ids in forms.items() if owner.unit == "lemma" or len(ids) > 1]
    lines = as_fed(uses, by_lemma, bool(model.marks))
    lines += as_fed(background, background["word"] if owner.unit == "lemma" else [], bool(model.marks))
    vectors = vectors_of(database, model, lines, scheduler)
    rows = tables(prepared, uses, vectors, periods, induction.GAPS.get(lang, induction.GAP))
    with database.write() as session:
        run.inputs = Inputs(parents=[owner.run_id, encoder_run(session, model)])
        run.store(session, rows)


def tables(
    prepared: Prepared,
    uses: pd.DataFrame,
    vectors: NDArray[np.float32],
    periods: NDArray[Any] | None,
    gap: float,
) -> dict[str, pd.DataFrame]:
    """The rows to store, for uses with their lines. The background's vectors follow theirs.

    A word's senses depend on no other word. Its change is a rank among the words, so it is scaled over them all.
    A trend has its articles' `periods`.
    """
    design, articles = prepared.design, uses["article"].to_numpy()
    in_b = design.in_b[articles]
    alone, together = (induction.standardise(vectors, basis) for basis in (vectors[len(uses) :], vectors))
    sense, rank, named, words = np.zeros(len(uses), np.int64), np.zeros(len(uses), np.int64), [], {}
    for word, own in uses.groupby("word").indices.items():
        sense[own] = induction.find_senses(alone[own], articles[own], gap)
        rank[own] = induction.typicality_ranks(alone[own], sense[own])
        for at, label in enumerate(labels(prepared.text, uses["place"].to_numpy()[own], sense[own])):
            named.append({"word": word, "sense": at + 1, "label": label, "uses": np.sum(sense[own] == at)})
        words[word] = {
            "change": induction.graded_change(together[own], in_b[own], design.weights[articles[own]]),
            "uses_a": np.sum(~in_b[own]),
            "uses_b": np.sum(in_b[own]),
            "forms": ", ".join(uses["keyword"].iloc[own].str.lower().value_counts().index),
        }
    uses, senses = uses.assign(sense=sense + 1, rank=rank, side=np.where(in_b, "b", "a")), pd.DataFrame(named)
    rows = {"sense_uses": uses[["word", "sense", "side", "article_id", "position", "length", "rank"]]}
    if periods is not None:
        return rows | {"senses": senses, "sense_shares": shares.over_time(design, uses, senses, periods)}
    senses, tested = shares.between_sides(design, uses, senses, prepared.seed)
    meanings = tested.join(pd.DataFrame.from_dict(words, orient="index")).reset_index()
    return rows | {"senses": senses, "meanings": meanings}
