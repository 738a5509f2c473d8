"""Choosing the unit of evidence: outlets, authors or speakers where there are enough of them, else articles."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.table import field_values
from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import counted, note
from lexhouse.settings import MIN_GROUPS
from lexhouse.warehouse.session import Session

ARTICLE = "article"
# In order of preference, with their Italian and Czech names.
USUAL_FIELDS = ("source", "author", "autore", "autor", "speaker", "oratore", "řečník", "mluvčí")


def choose_groups(
    session: Session, article_ids: NDArray[np.int32], sides: Sequence[NDArray[np.bool_]], asked: str | None
) -> tuple[str | None, pd.Categorical | None]:
    """The field whose values are the groups, and each article's group; (None, None) for articles.

    Unless a field is `asked` for, it is the first usual one that most articles have, with 5 values on each of the
    `sides`, which are masks over the articles. Articles without a value count as one group.
    """
    if asked == ARTICLE:
        return None, None
    known = session.column("select distinct field from article_fields") if asked is None else [asked]
    for field in [asked] if asked else [each for each in USUAL_FIELDS if each in known]:
        values = group_values(session, article_ids, field)
        is_enough = all(values[side].nunique() >= MIN_GROUPS for side in sides)
        if asked or (is_enough and 2 * values.count() > len(values)):
            if not values.count():
                raise LexhouseError(f'None of these articles has the field "{field}".')
            if missing := values.isna().sum():
                note(f'{counted(missing, "article")} without "{field}" count as one group.')
            return field, pd.Categorical(values.fillna(""))
    return None, None


def group_values(session: Session, article_ids: NDArray[np.int32], field: str) -> pd.Series:
    """Like `field_values`, with one spelling for values that differ only in case, spacing or a site's subdomain."""
    values = field_values(session, article_ids, field)
    spelled: dict[str, str] = {}
    merged = {}
    for value in values.value_counts().index:
        name = site(value) if field == "source" else value
        merged[value] = spelled.setdefault("".join(name.casefold().split()), name)
    return values.map(merged).astype("str")


def site(source: str) -> str:
    """cnn.com for money.cnn.com or https://www.cnn.com/, and any other name as it is."""
    host = re.fullmatch(r"(?:https?://)?((?:[\w-]+\.)+[a-z]{2,})/?", source.lower())
    return (host and _suffixes().privatesuffix(host[1], accept_unknown=False)) or source


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
