"""The gensim skip-gram engine: the paper's reference."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.spaces.skipgram_task import LAST_RATE, Task
from lexhouse.errors import LexhouseError
from lexhouse.runtime.resources import limits

LONGEST_LINE = 10_000  # gensim silently drops what comes after


def run(
    task: Task,
    inputs: NDArray[np.float32],
    outputs: NDArray[np.float32],
    advance: Callable[[float], None],
) -> None:
    """Train `inputs` and `outputs` in place."""
    try:
        from gensim.models import Word2Vec
        from gensim.models.callbacks import CallbackAny2Vec
    except ImportError as error:
        raise LexhouseError(
            "--engine gensim needs gensim, which is not installed, and has builds only up to Python 3.13. "
            "Use the default engine, or Python 3.13."
        ) from error

    settings, text = task.settings, task.text
    model = Word2Vec(
        sg=1, vector_size=inputs.shape[1], window=settings.window, negative=settings.negatives, min_count=0,
        sample=1e-4, alpha=settings.rate, min_alpha=LAST_RATE, sorted_vocab=0, seed=task.seed,
        workers=limits().threads,
    )  # fmt: skip
    names = np.array([str(row) for row in range(len(inputs))], object)
    model.build_vocab_from_freq(dict.fromkeys(names, 1))
    model.wv.expandos["sample_int"] = (task.keep * 0xFFFFFFFF).astype(np.uint32)
    model.cum_table = np.round(np.cumsum(task.noise) / task.noise.sum() * (2**31 - 1)).astype(np.uint32)
    model.wv.vectors, model.syn1neg = inputs, outputs

    class Progress(CallbackAny2Vec):
        def on_epoch_end(self, model: Word2Vec) -> None:
            advance(np.diff(text.starts)[task.articles].sum())

    class Lines:
        """gensim reads it once an epoch. From a `corpus_file` it would overfill each batch, and drop the excess."""

        def __iter__(self) -> Iterator[list[str]]:
            for article in task.articles:
                rows = task.row_of[text.words[text.starts[article] : text.starts[article + 1]]]
                line = names[rows[rows >= 0]].tolist()
                yield from (line[first : first + LONGEST_LINE] for first in range(0, len(line), LONGEST_LINE))

    tokens = int(text.counts_in(task.articles)[task.row_of >= 0].sum())
    model.train(Lines(), total_words=tokens, epochs=settings.epochs, callbacks=[Progress()])
