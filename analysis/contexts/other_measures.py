"""`compare --measure`: adding measures on separately trained spaces to a stored comparison."""

from collections.abc import Sequence

import numpy as np

from lexhouse.analysis.design.sample import stored_sample
from lexhouse.analysis.spaces import measures, skipgram
from lexhouse.errors import LexhouseError, unknown
from lexhouse.schema.parts.checks import MEASURE
from lexhouse.settings import SkipGram, take
from lexhouse.warehouse import runs
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.spaces import read_space


def known_measures(asked: Sequence[str]) -> list[str]:
    names = [name.lower() for name in asked]
    for name in names:
        if name not in (*measures.BY_NAME, "all"):
            raise unknown("measure", name, measures.BY_NAME)
    return list(measures.BY_NAME) if "all" in names else names


def add_measures(database: Database, name: str, wanted: Sequence[str]) -> None:
    """Train a space on B alone, and store those of the `wanted` measures that the comparison lacks."""
    with database.read() as session:
        comparison = find_comparison(session, name)
        present = session.column("select distinct measure from measures where comparison = ?", name)
        missing = {
            each: runs.Run(
                "compare",
                MEASURE,
                f"{name}: {each}",
                {"comparison": name, "measure": each},
                owner=comparison.run_id,
            )
            for each in wanted
            if each not in present
        }  # fmt: skip
        if not missing:
            return
        sample, own = stored_sample(session, comparison), read_space(session, comparison.spaces[0])
        in_b = sample.design.in_b
        if comparison.is_shift_aligned:
            paired = session.column("select article_b from alignments where comparison = ?", name)
            in_b = np.isin(sample.text.article_ids, paired)
    settings = take(SkipGram, comparison.settings)
    other = skipgram.train(sample.text, np.flatnonzero(in_b), settings, label="Training on B")
    words, a, b = measures.shared_rows(own, other)
    if len(words) < 4:
        raise LexhouseError("The sides share too few words for --measure.")
    tables: dict[str, dict[str, object]] = {
        each: {"measures": {"word": words, "value": measures.BY_NAME[each](a, b).clip(0).astype(float)}}
        for each in missing
    }
    if "rsa" in tables:
        overall = {"x": "similarities in A", "y": "similarities in B", "r": measures.overall_rsa(a, b)}
        tables["rsa"]["correlations"] = [overall | {"words": len(words)}]
    with database.write() as session:
        for each, run in missing.items():
            if not run.twin(session):
                run.store(session, tables[each])
