"""Load, compare, trend, COALS and LSA on generated corpora of two sizes, with a limit on memory.

The limit is given as --memory, and the peak is the command's resident memory. --ulimit also caps its address space.
Words follow Zipf's law with a steeper tail, so the vocabulary grows as in real text (Heaps' exponent near
0.5). Each article leans to one of 500 topics, and no text is a copy of another. There are twelve articles a day
at every size, so that the same share of them is aligned; a larger corpus has more years.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from common import Failure, attempt, command, header, row

import lexhouse
from lexhouse.etl.text.languages import function_words
from lexhouse.runtime.resources import parse_size

CORE, TAIL, MOST = 20_000, 0.05, 5_000_000
SENTENCE, SENTENCES = 20, 48
WARM_UP = 2 * 10**6  # words, on which the kernels are compiled
SYLLABLES = np.array([c + v for c in "bdfgklmnprstvz" for v in "aeiou"])


def spellings():
    ranks, parts = np.arange(MOST), []
    for place in range(4):
        part = pa.array(SYLLABLES[ranks // 70**place % 70])
        parts.append(part if place < 2 else pc.if_else(ranks >= 70**place, part, ""))
    common = sorted(function_words("en"), key=lambda word: (len(word), word))[:60]
    return pa.concat_arrays([pa.array(common), pc.binary_join_element_wise(*parts, "")[60:]])


def joined(strings, size, separator):
    return pc.binary_join(
        pa.ListArray.from_arrays(np.arange(0, len(strings) + 1, size, np.int32), strings), separator
    )


def generate(path, words, one_date=False):
    random, spelled, total = np.random.default_rng(0), spellings(), words // (SENTENCE * SENTENCES)
    writer = None
    for first in range(0, total, 2000):
        n = min(2000, total - first)
        shape = (n, SENTENCE * SENTENCES)
        ranks = (2 * (CORE / 2) ** random.random(shape)).astype(np.int64) - 2
        ranks = np.where(random.random(shape) < TAIL, CORE / (1 - random.random(shape)), ranks).clip(
            0, MOST - 1
        )
        own = 500 + random.integers(500, size=(n, 1)) * 37 + (400 ** random.random(shape)).astype(np.int64)
        ranks = np.where(random.random(shape) < 0.12, own, ranks).astype(np.int32)
        sentences = pc.binary_join_element_wise(joined(spelled.take(ranks.ravel()), SENTENCE, " "), ".", "")
        table = pa.table({
            "id": first + np.arange(n),
            "source": random.choice(["a", "b"], n),
            "date": np.datetime64("2010-01-01") + random.integers(1 if one_date else max(1, total // 12), size=n),
            "text": joined(joined(pc.utf8_capitalize(sentences), 3, " "), SENTENCES // 3, "\n\n"),
        })  # fmt: skip
        writer = writer or pq.ParquetWriter(path, table.schema)
        writer.write_table(table)
    writer.close()


def steps(corpus, epochs):
    """Each step's command, by name."""
    return {
        "load": ["load", corpus, "--lang", "en"],
        "compare": ["compare", "a", "b", "--epochs", epochs, "--update-epochs", max(1, epochs // 3)],
        "trend": ["trend"],
        "coals": ["train", "coals"],
        "lsa": ["train", "lsa"],
    }


def capped(path, arguments, given):
    """(seconds, peak GiB, the last line of its error or nothing) of a command."""
    try:
        return *command(path, *arguments, "--memory", given.memory, cap=given.ulimit), ""
    except Failure as failure:
        print(failure, file=sys.stderr, flush=True)
        return failure.seconds, failure.peak, "failed: " + str(failure).strip().splitlines()[-1][:200]


def measure(corpus, given):
    """Yield each chosen step's name, seconds, peak and error, and then print the size of the vocabulary."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "scale.duckdb")
        for name, arguments in steps(corpus, given.epochs).items():
            if name == "load" or name in given.only:
                yield name, *capped(path, arguments, given)
        types = attempt(lambda: lexhouse.open(path).sql("select count(distinct word) from forms").iloc[0, 0])
        print(f"{corpus.name} has {types} types.", file=sys.stderr, flush=True)


def main():
    names = [*steps(None, 1), "align"]
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--millions", type=int, nargs="+", default=[36, 360])
    options.add_argument("--memory", default="8GiB")
    options.add_argument("--ulimit", type=parse_size, default=0, metavar="SIZE")
    options.add_argument("--only", nargs="+", choices=names, default=names, help="`load` is always run.")
    options.add_argument("--epochs", type=int, default=15, help="On A; the update gets a third.")
    options.add_argument("--folder", type=Path, help="Keep the generated corpora here.")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)

        def generated(name, words, one_date=False):
            if not (corpus := folder / f"{name}.parquet").exists():
                generate(corpus.with_suffix(".part"), words, one_date)
                corpus.with_suffix(".part").rename(corpus)
            return corpus

        list(measure(generated("warm-up", WARM_UP), given))
        header("Words", "Step", "Seconds", "Times the first size", "Peak GiB", "Error")
        first = {}
        for millions in given.millions:
            for name, seconds, peak, error in measure(generated(millions, millions * 10**6), given):
                base = first.setdefault(name, None if error else seconds)
                row(f"{millions}M", name, seconds, seconds / base if base and not error else "", peak, error)
        if "align" in given.only:
            corpus, path = generated("day", 20_000 * SENTENCE * SENTENCES, True), Path(scratch, "day.duckdb")
            capped(path, steps(corpus, given.epochs)["load"], given)
            seconds, peak, error = capped(path, ["align", "a", "b"], given)
            row("20,000 articles of one date", "align", seconds, "", peak, error)


if __name__ == "__main__":
    main()
