import numpy as np
import pandas as pd
import pytest

from lexhouse.etl.numbering import numbered


@pytest.mark.parametrize("size", [0, 1, 5000])
def test_values_are_numbered_as_pandas_does(size):
    draw = np.random.default_rng(0)
    values = draw.choice(draw.integers(0, 2**64, 2000, np.uint64), size)
    for ours, theirs in zip(numbered(values), pd.factorize(values), strict=True):
        assert ours.tolist() == theirs.tolist()
