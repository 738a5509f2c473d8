"""The articles that an analysis works on: their words, their design and their pooled space."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.pooled import PooledSpace, read_pooled
from lexhouse.analysis.design.table import Design, field_values
from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import counted, note
from lexhouse.runtime.resources import require_memory
from lexhouse.settings import Evidence, Words, take
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.text import Text, read_text


@dataclass
class Sample:
    text: Text
    design: Design
    pooled: PooledSpace | None  # None until it is trained


def read_sample(session: Session, sides: Sequence[NDArray[np.int32]], settings: Mapping[str, Any]) -> Sample:
    """The sample of two sides' article ids, under a comparison's settings."""
    ids, evidence = np.concatenate(sides), take(Evidence, settings)
    words = take(Words, settings)
    text = read_text(session, ids, words, boilerplate=evidence.keep_boilerplate, phrases=settings["phrases"])
    require_memory(13 * len(text.words), f"Comparing {len(text.words):,} words")
    groups = None
    if field := evidence.group_by:
        values = field_values(session, ids, field)
        if missing := values.isna().sum():
            note(f'{counted(missing, "article")} without "{field}" count as one group.')
        groups = pd.Categorical(values.fillna(""), values.fillna("").unique())
    sources = field_values(session, ids, "source")
    design = Design(np.arange(len(ids)) >= len(sides[0]), pd.Categorical(sources, sources.unique()), groups)
    return Sample(text, design, read_pooled(session, text, settings["seed"]))


def stored_sample(session: Session, comparison: Comparison, **changes: Any) -> Sample:
    """The sample of a stored comparison."""
    query = """select article_id, source is null from designs left join articles using (article_id)
               where designs.run_id = ? and side = ? order by 1"""
    (a, gone_a), (b, gone_b) = (session.arrays(query, comparison.run_id, side) for side in "ab")
    if gone_a.any() or gone_b.any():
        raise LexhouseError(
            f'Some articles of "{comparison.name}" are gone. Redo it with `compare --replace`.'
        )
    return read_sample(session, [a, b], comparison.settings | changes)
