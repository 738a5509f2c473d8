import numpy as np
import pandas as pd
from corpora import design_of
from scipy.sparse import csr_array

from lexhouse.analysis.time.slants import place
from lexhouse.analysis.time.terms import Terms


def test_a_value_that_is_most_of_its_side_is_not_pushed_to_the_other():
    """All write alike. Without the party "large", side A has 6 speakers against 40."""
    speakers = np.arange(80).repeat(5)
    parties = np.select([speakers < 34, speakers < 40, speakers < 74], ["large", "small", "big"], "little")
    counts = csr_array(np.random.default_rng(1).poisson(0.1, (400, 1000)).astype(np.float32))
    terms = Terms(np.arange(1000).astype(str).astype(object), counts)
    placed = place(terms, design_of(speakers >= 40, speakers), pd.Categorical(parties), 1)["slants"]
    assert len(placed) == 4 and ((placed["low"] < 0) & (placed["high"] > 0)).all()
    assert placed["score"].abs().max() < 0.3
