"""A space as rows of `spaces`, `vectors` and `output_vectors`."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from lexhouse.runtime.arrays import cells_of, row_lengths, stretches
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.runs import Run, add_rows
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spaces import Space

CELLS_AT_ONCE = 16_000_000
CELLS_IN_BULK = 1_000_000  # from which writing them to the log first costs more than a checkpoint


def store_space(session: Session, run: Run, space: Space, *, vectors: bool = True) -> Result:
    """Store the space under the name of `run`, whose settings describe it."""
    settings = run.settings
    row = {
        name: settings.get(name)
        for name in ("method", "subcorpus", "unit", "open_class", "keep_case", "min_count")
    }
    row |= {"window_size": settings.get("window"), "settings": json.dumps(settings, ensure_ascii=False)}
    row |= {"dimensions": space.vectors.shape[1], "words": len(space.words)}
    row |= {"is_sparse": space.is_sparse, "has_vectors": vectors}
    result = run.store(session, {"spaces": [row]})
    if vectors:
        add_vectors(session, result, space)
    return result


def add_vectors(session: Session, result: Result, space: Space) -> None:
    norms = row_lengths(space.vectors)
    if space.vectors.size > CELLS_IN_BULK:
        session.expect_bulk()
    for rows, columns in as_lists(space.vectors):
        columns |= {"word": space.words[rows], "n": space.counts[rows], "norm": norms[rows]}
        add_rows(session, result, {"vectors": pa.table(columns)})
    for rows, columns in as_lists(space.outputs) if space.outputs is not None else ():
        add_rows(session, result, {"output_vectors": pa.table(columns | {"word": space.words[rows]})})


def as_lists(matrix: Any) -> Iterator[tuple[slice, dict[str, Any]]]:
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
