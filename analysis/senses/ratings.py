"""Scoring a comparison's measures against people's ratings of how far words have changed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lexhouse.analysis.evaluation.scoring import MIN_PAIRS, correlations
from lexhouse.analysis.senses.words import among
from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.readers.lists import read_ratings
from lexhouse.etl.user_words import main_language
from lexhouse.runtime.checksums import checksums
from lexhouse.schema.parts.senses import CHANGE_EVALUATION
from lexhouse.warehouse import runs
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import find_comparison

_MEASURES = """
    select 'change' as measure, word, change as value from meanings where comparison = $1
    union all select 'share_moved', word, share_moved from meanings where comparison = $1
    union all select measure, word, value from measures where comparison = $1
    union all select 'shift', word, shift from word_shifts where comparison = $1
    union all select 'cosine_shift', word, cosine_shift from word_shifts where comparison = $1
    union all select measure, word, value from (
        unpivot (select word, effect, own_effect, z, score from differences where comparison = $1)
        on effect, own_effect, z, score into name measure value value)"""
SCORES = ("spearman", "spearman_low", "spearman_high", "pearson")


def evaluate_change(
    database: Database, name: str | None, file: Path, columns: Sequence[str], measures: Sequence[str]
) -> tuple[str, str]:
    """Store the scores of these measures, or of all that the comparison has. Returns its name and the file's path."""
    with database.read() as session:
        comparison = find_comparison(session, name)
        ratings = pd.DataFrame(
            read_ratings(file, main_language(session), columns), columns=["typed", "human"]
        )
        values = session.frame(_MEASURES, comparison.name).dropna()
        words = among(session, list(ratings["typed"]), comparison.unit, set(values["word"]))
        parents = session.column(
            "select run_id from runs where (run_id = $1 or owner = $1 and kind in ('senses', 'measure')) "
            "and not is_dropped",
            comparison.run_id,
        )
    for measure in set(measures) - set(values["measure"]):
        raise unknown("measure", measure, values["measure"], f" in the {comparison}")
    if ratings["human"].nunique() < 2:
        raise LexhouseError(
            f"Every word in {file.name} has the same score, so nothing can correlate with it."
        )
    values = values[values["measure"].isin(measures)] if measures else values
    rated = ratings.assign(word=ratings["typed"].map(words).astype("str")).merge(values)
    rows = []
    for measure, own in rated.groupby("measure"):
        if len(own) >= MIN_PAIRS:
            found = correlations(own["human"].to_numpy(), own[["value"]].to_numpy(np.float64))
            rows.append({"measure": measure, "words": len(own)} | {key: found[key][0] for key in SCORES})
    if not rows:
        raise LexhouseError(
            f"Only {rated['typed'].nunique()} of the {len(ratings)} words of {file.name} have a value in the "
            f"{comparison}, and at least {MIN_PAIRS} are needed."
        )
    path = str(file.expanduser().resolve())
    settings: dict[str, Any] = {
        "comparison": comparison.name,
        "ratings": path,
        "test_columns": columns,
        "measure": measures,
    }
    settings["checksums"] = checksums(file)
    run = runs.Run(
        "evaluate", CHANGE_EVALUATION, f"{path} on {comparison.name}", settings, inputs=Inputs(parents=parents),
        owner=comparison.run_id, replace=True,
    )  # fmt: skip
    table = pd.DataFrame(rows).assign(rated=len(ratings))
    runs.make(database, run, lambda _: {"change_evaluations": table}, dict)
    return comparison.name, path
