"""What a skip-gram engine is given, so that both engines follow the same rules."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexhouse.settings import SkipGram
from lexhouse.warehouse.text import Text

LAST_RATE = 1e-4


@dataclass
class Task:
    text: Text
    articles: NDArray[np.int64]  # which of the text's articles to read, in order
    row_of: NDArray[np.int32]  # per word of the text: its row in the model, or -1
    keep: NDArray[np.float64]  # per row: the chance that a token survives subsampling
    noise: NDArray[np.floating]  # per row: its weight as a negative
    settings: SkipGram
    seed: int
    is_repeatable: bool = False  # whether the seed must fix the result on any number of threads; native only
