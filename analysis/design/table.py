"""A design: one row per article, with its side, its group and its weight under the controls."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import choose_articles


@dataclass(frozen=True)
class Design:
    """Each array has an item per article of a text. Without `groups`, the article is the unit of evidence.

    `sources` has the subdomains of a site as one. `weights` hold the controls equal, and average 1 on each side.
    """

    in_b: NDArray[np.bool_]
    sources: pd.Categorical
    weights: NDArray[np.float64]
    groups: pd.Categorical | None = None
    group_by: str | None = None

    def rows(self) -> dict[str, Any]:
        """Its columns of the table `designs`."""
        names = [None] * len(self.in_b) if self.groups is None else np.asarray(self.groups)
        return {"side": np.where(self.in_b, "b", "a"), "group_name": names, "weight": self.weights}


def field_values(session: Session, article_ids: NDArray[np.int32], field: str) -> pd.Series:
    """Each article's value of a field, or a missing value."""
    choose_articles(session, article_ids)
    query = "select value from chosen left join (from article_fields where field = ?) using (article_id) order by place"
    return session.frame(query, field)["value"].astype("str")
