"""Storing a space, with the lengths of its vectors."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from lexhouse.runtime.arrays import cells_of, row_lengths, stretches
from lexhouse.warehouse.runs import Run
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spaces import Space

CELLS_AT_ONCE = 16_000_000


def write_space(session: Session, run: Run, space: Space, *, vectors: bool = True) -> int:
    """Record `run`, whose settings describe the space, and store the space under the run's name."""
    run_id, settings = run.record(session), run.settings
    session.insert_row(
        "spaces",
        **{
            name: settings.get(name)
            for name in ("method", "subcorpus", "unit", "open_class", "keep_case", "min_count")
        },
        space=run.name,
        window_size=settings.get("window"),
        dimensions=space.vectors.shape[1],
        settings=json.dumps(settings, ensure_ascii=False),
        run_id=run_id,
        words=len(space.words),
        is_sparse=space.is_sparse,
        has_vectors=vectors,
    )
    if vectors:
        write_vectors(session, str(run.name), space)
    return run_id


def write_vectors(session: Session, name: str, space: Space) -> None:
    norms = row_lengths(space.vectors)
    if space.vectors.size > CELLS_AT_ONCE // 4:
        session.expect_bulk()
    for rows, columns in _as_lists(space.vectors):
        columns |= {"word": space.words[rows], "n": space.counts[rows], "norm": norms[rows]}
        session.insert("vectors", pa.table(columns), space=name)
    for rows, columns in _as_lists(space.outputs) if space.outputs is not None else ():
        session.insert("output_vectors", pa.table(columns | {"word": space.words[rows]}), space=name)


def _as_lists(matrix: Any) -> Iterator[tuple[slice, dict[str, Any]]]:
    """Stretches of rows as Arrow lists over the matrix's own memory."""
    values, pointers = cells_of(matrix)
    parts = {"vector": values} | ({"columns": matrix.indices} if isinstance(matrix, csr_array) else {})
    for first, last in stretches(pointers, CELLS_AT_ONCE):
        starts = (pointers[first : last + 1] - pointers[first]).astype(np.int32)
        cells = slice(pointers[first], pointers[last])
        yield (
            slice(first, last),
            {name: pa.ListArray.from_arrays(starts, part[cells]) for name, part in parts.items()},
        )
