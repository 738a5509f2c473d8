"""Skip-gram with negative sampling: the vocabulary and the rules for training and for updating."""

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.spaces import skipgram_gensim, skipgram_native
from lexhouse.analysis.spaces.skipgram_task import Task
from lexhouse.errors import LexhouseError
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import require_memory
from lexhouse.settings import SkipGram
from lexhouse.warehouse.spaces import Space
from lexhouse.warehouse.text import Text

ENGINES = {"native": skipgram_native.run, "gensim": skipgram_gensim.run}


def train(
    text: Text,
    articles: NDArray[np.int64],
    settings: SkipGram,
    start: Space | None = None,
    label: str = "Training",
    is_repeatable: bool = False,
) -> Space:
    """Train on some of the text's articles, from nothing or onward from `start`, which is left as it is.

    In an update the rate restarts, a new word needs the minimum count in the new text alone, subsampling
    uses the new text's counts, and negatives use the old and new counts together.
    """
    counts = text.counts_in(articles)
    words = list(start.words) if start else []
    known = {word: row for row, word in enumerate(words)}
    row_of = np.array([known.get(word, -1) for word in text.vocabulary], np.int32)
    new = np.flatnonzero((row_of < 0) & (counts >= settings.min_count))
    new = new[np.argsort(-counts[new], kind="stable")]
    row_of[new] = len(words) + np.arange(len(new))
    words += [text.vocabulary[word] for word in new]
    seen = np.zeros(len(words), np.int64)
    seen[row_of[row_of >= 0]] = counts[row_of >= 0]
    if np.count_nonzero(seen) < 2:
        raise LexhouseError(
            f"There is too little text to train on: fewer than two words occur {settings.min_count} times. "
            "Load more, or lower --min-count."
        )
    size = settings.dimensions
    require_memory(text.words.nbytes + 20 * len(words) * size, f"Training {len(words):,} words")
    random = np.random.default_rng([settings.seed, len(known)])
    inputs, outputs = np.empty((len(words), size), np.float32), np.zeros((len(words), size), np.float32)
    inputs[len(known) :] = (random.random((len(new), size), np.float32) * 2 - 1) / size
    totals = seen.copy()
    if start:
        inputs[: len(known)], outputs[: len(known)] = start.vectors, start.outputs
        totals[: len(known)] += start.counts
    task = Task(
        text=text,
        # Files are often sorted by date or source, and the last articles would weigh the most.
        articles=random.permutation(articles).astype(np.int64),
        row_of=row_of,
        keep=keep_chances(seen, settings.sample),
        noise=totals**0.75,
        settings=settings,
        seed=int(random.integers(2**31)),
        is_repeatable=is_repeatable,
    )
    with progress(label, settings.epochs * counts.sum()) as advance:
        ENGINES[settings.engine](task, inputs, outputs, advance)
    if not np.isfinite(inputs).all():
        raise LexhouseError("Training diverged. Lower --rate.")
    return Space(words, totals, inputs, outputs)


def keep_chances(counts: NDArray[np.int64], sample: float) -> NDArray[np.float64]:
    """min(1, (√(n/t) + 1)·t/n), with t = sample × tokens. A sample of 0 keeps everything."""
    if not sample:
        return np.ones(len(counts))
    ratio = np.maximum(counts, 1) / (sample * counts.sum())
    return np.minimum(1, (np.sqrt(ratio) + 1) / ratio)
