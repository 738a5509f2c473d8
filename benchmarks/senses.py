"""`senses` against human ratings, on placebos and planted changes, and its speed. docs/senses.md has the results.

python benchmarks/senses.py rated --corpus USES.csv --ratings GOLD.csv --lang de
python benchmarks/senses.py pairs --corpus USES.csv --ratings PAIRS.csv --lang it
python benchmarks/senses.py speed placebos --corpus news.duckdb --comparison NAME
python benchmarks/senses.py planted --corpus news.duckdb

A file of uses has word, side, text, start and end, and may have id and cluster. Pairs have id1, id2, mean and split.
"""

import re
import resource
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from common import command, header, parser, row
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score

import lexhouse
from lexhouse.analysis.contexts.calibration import placebo
from lexhouse.analysis.design.controls import weighted
from lexhouse.analysis.senses import induction, meanings, shares
from lexhouse.analysis.senses.models import choose_model
from lexhouse.analysis.senses.uses import WIDTH

# Chosen before any was measured. Each first word takes the place of the second on side B.
MERGED = {
    "senator": "doctor", "budget": "hospital", "weekend": "pipeline", "lawyer": "economy", "school": "speech",
    "victory": "website", "letter": "church", "husband": "strategy",
}  # fmt: skip
STEADY = "tuesday percent month woman spokesman important americans already often years statement difficult"
TOPICS = ("immigration", "healthcare")


@contextmanager
def compared(name, rows, options, **settings):
    """A new warehouse of these rows, with side 1 compared to side 2."""
    with tempfile.TemporaryDirectory() as folder:
        wh = lexhouse.open(Path(options.keep or folder, f"{name}.duckdb"), threads=options.threads)
        if not wh.path.exists():
            wh.load(rows, lang=options.lang)
            wh.compare("side=1", "side=2", align=False, **settings)
        yield wh


def rated(options):
    uses = pd.read_csv(options.corpus[0], keep_default_na=False)
    rows = uses[["side", "text"]].assign(id=uses.index)
    with compared(options.lang, rows, options, unit="lemma", measure="all") as wh:
        wh.senses(words=options.ratings, model=options.model, layer=options.layer, replace=True)
        header("measure", "words", "Spearman", "from", "to")
        for each in wh.evaluate(ratings=options.ratings).itertuples():
            row(each.measure, each.words, each.spearman, each.spearman_low, each.spearman_high)
        found = wh.sql(
            "select word, sense, external_id::integer as use from sense_uses join articles using (article_id)"
        )
        found = found.join(uses.rename(columns={"word": "target"}), on="use")
        found = found[found["word"] == found["target"].str.lower().str.replace(r"_.*", "", regex=True)]
        words = wh.sql("from meanings").merge(found[["word", "target"]].drop_duplicates()).set_index("target")
    words = words.join(pd.read_csv(options.ratings, index_col="word"))
    if "cluster" in uses:
        clustered = uses[uses["cluster"] >= 0].groupby("word")["cluster"]
        words["main"] = clustered.agg(lambda own: own.value_counts(normalize=True).max())
        by_word = found[found["cluster"] >= 0].groupby("target")
        words["ari"] = by_word.apply(lambda own: adjusted_rand_score(own["cluster"], own["sense"]))
    words = words.reindex(columns=dict.fromkeys([*words, "main", "ari"]))
    is_odd = words.index.isin(sorted(set(uses["word"]))[::2])
    header(
        "words", "Spearman", "ARI", "one sense, of those that have one", "senses differ: changed", "stable"
    )
    for name, own in (("all", words), ("odd", words[is_odd]), ("even", words[~is_odd])):
        single, differ = own["senses"][own["main"] >= 0.9] == 1, (own["q"] < 0.05).groupby(own["binary"])
        row(
            f"{name} ({len(own)})", own["change"].corr(own["graded"], "spearman"), own["ari"][own["main"] < 0.9].mean(),
            f"{single.sum()} of {len(single)}", *(f"{each.sum()} of {len(each)}" for _, each in list(differ)[::-1]),
        )  # fmt: skip


def pairs(options):
    """Single pairs of uses make no comparison, so this calls the command's encoder and its scaling."""
    from lexhouse.analysis.senses.encoder import encode

    uses, rated_pairs = pd.read_csv(options.corpus[0], index_col="id"), pd.read_csv(options.ratings)
    test = rated_pairs[rated_pairs["split"] == "test"]
    lines = [
        (" ".join(use.text[: use.start].split(" ")[-WIDTH - 1 :]), use.word,
         " ".join(use.text[use.end :].split(" ")[: WIDTH + 1]))
        for use in uses.loc[[*test["id1"], *test["id2"]]].itertuples()
    ]  # fmt: skip
    model = choose_model(options.model, options.lang, options.layer, ())
    with lexhouse.open(threads=options.threads)._database():
        vectors = encode(model, lines)
    one, other = np.split(induction.directions(induction.standardise(vectors, vectors), induction.CONTEXT), 2)
    header("model", "test pairs", "Spearman")
    row(model, len(test), spearmanr((one * other).sum(1), test["mean"])[0])


def _frequent(wh, options):
    """The comparison's 100 leading content words."""
    query = "select word from differences where comparison = ? and kind = 'word' order by rank, score desc limit 100"
    return list(wh.sql(query, [options.comparison])["word"])


def speed(options):
    """The command on a warehouse without encodings, against a plain loop on a sample of the same lines."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    wh = lexhouse.open(options.corpus[0])
    words = _frequent(wh, options)
    seconds, peak = command(
        wh.path, "senses", *words, "--comparison", options.comparison, "--threads", options.threads
    )
    ours = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    uses = int(
        wh.sql("select count(*) from sense_uses where comparison = ?", [options.comparison]).iloc[0, 0]
    )
    query = f"select left_context || ' ' || keyword || ' ' || right_context from sense_lines(?, ?, {WIDTH})"
    lines = [line for word in words[::25] for line in wh.sql(query, [options.comparison, word]).iloc[::2, 0]]
    folder = choose_model(None, options.lang, None, ()).folder()
    tokenizer, network = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    torch.set_num_threads(1)
    start = time.process_time()
    with torch.no_grad():
        for first in range(0, len(lines), 32):
            network(**tokenizer(lines[first : first + 32], padding=True, return_tensors="pt"))
    plain = (time.process_time() - start) / len(lines) * uses
    header("words", "uses", "seconds", "CPU seconds", "GiB", "CPU seconds of the plain loop")
    row(len(words), uses, seconds, ours, peak, plain)


def placebos(options):
    """The stored uses and their senses, tested after whole groups are dealt anew and weighted again."""
    wh = lexhouse.open(options.corpus[0], threads=options.threads)
    with (
        patch.object(meanings, "tables", wraps=meanings.tables) as tables,
        patch.object(shares, "between_sides", wraps=shares.between_sides) as test,
    ):
        wh.senses(*_frequent(wh, options), comparison=options.comparison, replace=True)
    controls, (design, *rest) = tables.call_args.args[0].controls.held, test.call_args.args
    header("placebo", "words tested", "words whose senses differ")
    for number in range(20):
        _, found = shares.between_sides(
            weighted(placebo(design, np.random.default_rng(number)), controls), *rest
        )
        row(number + 1, found["q"].count(), int((found["q"] < 0.05).sum()))


def planted(options):
    """Two random halves, with words merged on side B; and two topics, with words whose meaning they should share."""
    news = lexhouse.open(options.corpus[0])
    query = "select text, source, meta ->> 'topic' as topic from articles"
    rows = news.sql(f"{query} order by hash(article_id) limit 2400")
    rows["side"] = 1 + rows.index % 2
    for word, donor in MERGED.items():
        rows.loc[rows["side"] == 2, "text"] = rows["text"].str.replace(
            re.compile(rf"\b{donor}\b"), word, regex=True
        )
    topical = news.sql(f"from ({query}) where topic in ? order by hash(text) limit 1600", [list(TOPICS)])
    topical["side"] = 1 + (topical["topic"] == TOPICS[1])
    header("change", "word", "senses", "q", "the context test's q")
    for name, own, words in (("merged", rows, MERGED), ("topic", topical, STEADY.split())):
        with compared(name, own, options, shift=False, control="none") as wh:
            wh.senses(*words, model=options.model, layer=options.layer, replace=True)
            for each in wh.sql(
                "select word, senses, m.q, d.q from meanings m left join differences d using (word)"
            ).values:
                row(name, *each)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="+", choices=["rated", "pairs", "speed", "placebos", "planted"])
    for name in ("--ratings", "--comparison", "--model"):
        arguments.add_argument(name)
    arguments.add_argument("--keep", help="A folder in which to keep the warehouses that are made.")
    arguments.add_argument("--lang", default="en")
    arguments.add_argument("--layer", type=int)
    arguments.add_argument("--threads", type=int, default=2)
    given = arguments.parse_args()
    for part in given.parts:
        globals()[part](given)
