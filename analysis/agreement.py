"""Agreement between coders: Krippendorff's alpha for nominal categories."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.errors import LexhouseError, unknown
from lexhouse.warehouse.session import Session

RESAMPLES, FEWEST_FOR_INTERVAL = 1000, 10


def alpha(counts: NDArray[np.int64], weights: NDArray[np.int64]) -> NDArray[np.float64]:
    """Alpha for each row of `weights` (samples, lines), which says how often the sample holds each line.

    `counts` is (lines, categories): the coders who gave the line the category, two or more in all. With m a line's
    codes, n all codes and n_c those of category c,

        alpha = 1 - (n - 1) * sum over lines of (m² - sum of counts²) / (m - 1) / (n² - sum of n_c²)

    (Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability"). It is NaN when only one category is used.
    """
    m = counts.sum(axis=1)
    observed = weights @ ((m**2 - (counts**2).sum(axis=1)) / (m - 1))
    totals = weights @ counts.astype(float)
    n = totals.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(1 - (n - 1) * observed / (n**2 - (totals**2).sum(axis=1)))


def _of_scheme(codes: pd.DataFrame) -> dict[str, object]:
    counts = codes.groupby(["article_id", "position", "code"]).size().unstack(fill_value=0).to_numpy()
    shared = counts[counts.sum(axis=1) > 1]
    row = {"coders": codes["coder"].nunique(), "lines": len(counts), "shared_lines": len(shared)}
    scores = dict.fromkeys(["agreement", "alpha", "low", "high"], np.nan)
    if len(shared):
        # Lines with the same counts are drawn together, so that the bootstrap does not grow with the lines.
        patterns, times = np.unique(shared, axis=0, return_counts=True)
        scores["agreement"] = np.mean(shared.max(axis=1) == shared.sum(axis=1))
        scores["alpha"] = alpha(patterns, times[None])[0]
        # Without a disagreement every resample gives 1, which would claim certainty.
        if len(shared) >= FEWEST_FOR_INTERVAL and scores["alpha"] < 1:
            drawn = np.random.default_rng(1).multinomial(len(shared), times / len(shared), RESAMPLES)
            scores["low"], scores["high"] = np.nanpercentile(alpha(patterns, drawn), [2.5, 97.5])
    return row | scores


def agreement(session: Session, scheme: str | None) -> pd.DataFrame:
    """One row per scheme, or for this one. `low` and `high` are a 95% interval, by a bootstrap of the lines."""
    codes = session.frame(
        "select distinct scheme, coder, article_id, position, code from codes where article_id is not null"
    )
    if codes.empty:
        raise LexhouseError(
            "No line has a code yet. Code some in `lexhouse serve`, or use `lexhouse codes import`."
        )
    by_scheme = {str(name): rows for name, rows in codes.groupby("scheme")}
    chosen = [name for name in by_scheme if scheme is None or name.casefold() == scheme.casefold()]
    if not chosen:
        raise unknown("scheme", str(scheme), by_scheme)
    return pd.DataFrame([{"scheme": name} | _of_scheme(by_scheme[name]) for name in chosen])
