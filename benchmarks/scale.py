"""Load, compare, COALS and LSA on generated corpora of two sizes, under a memory limit.

Words follow Zipf's law with a steeper tail, so the vocabulary grows as in real text (Heaps' exponent near
0.5). Each article leans to one of 500 topics, and no text is a copy of another.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from common import command, header, row

import lexhouse
from lexhouse.etl.text.languages import function_words

CORE, TAIL, MOST = 20_000, 0.05, 5_000_000
SENTENCE, SENTENCES = 20, 48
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


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--millions", type=int, nargs="+", default=[36, 360])
    options.add_argument("--memory", default="8GiB")
    options.add_argument("--epochs", type=int, default=15, help="On A; the update gets a third.")
    options.add_argument("--folder", type=Path, help="Keep the generated corpora here.")
    given = options.parse_args()
    epochs = ["--epochs", given.epochs, "--update-epochs", max(1, given.epochs // 3)]
    header("Words", "Step", "Seconds", "Times the first size", "Peak GiB")
    first = {}
    with tempfile.TemporaryDirectory() as scratch:
        for millions in given.millions:
            corpus, path = (
                Path(given.folder or scratch, f"{millions}.parquet"),
                Path(scratch, f"{millions}.duckdb"),
            )
            if not corpus.exists():
                generate(corpus, millions * 10**6)
            for step in (
                ["load", corpus, "--lang", "en"],
                ["train", "coals"],
                ["train", "lsa"],
                ["compare", "a", "b", *epochs],
            ):
                name = step[step[0] == "train"]
                seconds, peak = command(path, *step, "--memory", given.memory)
                row(f"{millions}M", name, round(seconds), seconds / first.setdefault(name, seconds), peak)
            print(
                f"{millions}M:",
                lexhouse.open(path).sql("select count(distinct word) as types from forms").iloc[0].to_dict(),
            )
        corpus, path = Path(scratch, "day.parquet"), Path(scratch, "day.duckdb")
        generate(corpus, 20_000 * SENTENCE * SENTENCES, one_date=True)
        command(path, "load", corpus, "--lang", "en")
        seconds, peak = command(path, "align", "a", "b", "--memory", given.memory)
        row("20,000 articles of one date", "align", round(seconds), "", peak)


if __name__ == "__main__":
    main()
