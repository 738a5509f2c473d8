"""Vectors for lines: those that are stored are reused, and the rest are encoded as jobs and stored."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexhouse.analysis.senses.models import Model
from lexhouse.runtime.jobs import run_jobs
from lexhouse.runtime.messages import counted, note
from lexhouse.runtime.progress import progress
from lexhouse.schema.parts.senses import ENCODINGS
from lexhouse.warehouse import runs
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session

Line = tuple[str, str, str]  # left context, word and right context, with their spaces
PER_JOB, PER_WRITE = 256, 4096  # lines; what has been written survives an interruption
JOB_MEMORY = 2**28  # besides the model, which a process's jobs share


def vectors_of(
    database: Database, model: Model, lines: Sequence[Line], scheduler: str | None
) -> NDArray[np.float32]:
    """(lines, 2, dimensions), as `encoder.encode` gives them."""
    keys = [
        int.from_bytes(hashlib.sha256("\0".join(line).encode()).digest()[:8], signed=True) for line in lines
    ]
    with database.read() as session:
        query = (
            "select line, vector from encodings where encoder = ? and line in (select unnest(?::bigint[]))"
        )
        known = dict(zip(*session.arrays(query, str(model), keys), strict=True))
    line_of = dict(zip(keys, lines, strict=True))
    wanted = sorted(line_of.keys() - known.keys(), key=lambda key: (sum(map(len, line_of[key])), key))
    if known:
        note(f"Reusing {counted(len(known), 'encoding')}; {len(wanted):,} more are needed.")
    parts = (tuple(wanted[first : first + PER_JOB]) for first in range(0, len(wanted), PER_JOB))
    jobs = ((part, (model, [line_of[key] for key in part])) for part in parts)
    unwritten: list[int] = []
    with progress("Encoding uses", len(wanted)) as advance:
        for part, vectors in run_jobs(_encode, jobs, scheduler, JOB_MEMORY) if wanted else ():
            known.update(zip(part, vectors.reshape(len(part), -1), strict=True))
            unwritten += part
            advance(len(part))
            if len(unwritten) >= PER_WRITE or len(known) == len(line_of):
                rows = {"line": unwritten, "vector": pa.array([known[key] for key in unwritten])}
                with database.write() as session:
                    encoder_run(session, model)
                    session.expect_bulk()
                    session.insert("encodings", pa.table(rows), encoder=str(model))
                unwritten = []
    return np.stack([known[key] for key in keys]).reshape(len(keys), 2, -1)


def encoder_run(session: Session, model: Model) -> int:
    """The id of the run that holds a model's encodings, which whatever rests on them must name among its parents."""
    run = runs.Run("senses", ENCODINGS, str(model))
    return (run.twin(session) or run.store(session)).run_id


def _encode(model: Model, lines: Sequence[Line]) -> NDArray[np.float32]:
    from lexhouse.analysis.senses.encoder import encode

    return encode(model, lines)
