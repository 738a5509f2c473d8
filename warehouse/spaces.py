"""A space in memory, and reading one from the warehouse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexhouse.errors import LexhouseError
from lexhouse.warehouse.records import find_space
from lexhouse.warehouse.session import Session


@dataclass
class Space:
    words: list[str]
    counts: NDArray[np.int64]
    vectors: Any  # (words, dimensions), float32: an ndarray or a csr_array
    outputs: NDArray[np.float32] | None = None

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.vectors, np.ndarray)


def read_space(
    session: Session, name: str, words: Sequence[str] | None = None, *, outputs: bool = False
) -> Space:
    """A stored space, most frequent word first; with `words`, only those of them that it has."""
    about = find_space(session, name)
    wanted = "true" if words is None else "word in (select unnest(?::varchar[]))"
    query = f"select word, n, vector, columns from vectors where space = ? and {wanted}"
    table = session.arrow(query, name, *([] if words is None else [list(words)]))
    table = table.sort_by([("n", "descending")])
    shape = (len(table), about.dimensions)
    values = table["vector"].combine_chunks()
    if about.is_sparse:
        from scipy.sparse import csr_array

        columns = table["columns"].combine_chunks().flatten().to_numpy()
        vectors: Any = csr_array(
            (values.flatten().to_numpy(), columns, values.offsets.to_numpy()), shape, copy=True
        )
    else:
        vectors = values.flatten().to_numpy().reshape(shape)
    space = Space(table["word"].to_pylist(), table["n"].fill_null(0).to_numpy(), vectors)
    if outputs:
        if about.method != "skipgram":
            raise LexhouseError(f'Only a skip-gram space can be updated, and "{name}" is {about.method}.')
        session.connection.register(
            "ordered", pa.table({"word": table["word"], "place": np.arange(len(table))})
        )
        query = "select vector from output_vectors join ordered using (word) where space = ? order by place"
        space.outputs = (
            session.arrow(query, name)["vector"].combine_chunks().flatten().to_numpy().reshape(shape)
        )
    return space
