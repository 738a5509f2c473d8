"""Plain scripts for the small jobs around a corpus: `plain_chores.py STEP FOLDER ARGUMENTS`.

They read the corpus that `plain.py load` stored, and write any change to another file. None looks for the results
that a change makes stale.
"""

import numpy as np
import pandas as pd
from plain import field_and_values, run, stored


def subcorpus(side):
    """Store the numbers of a side's articles."""
    field, values = field_and_values(side)
    np.save("subcorpus", np.flatnonzero(stored(field)[field].isin(values)))


def show():
    print(stored("source", "text").iloc[0].to_dict())


def boilerplate():
    """The whole lines that a source has ten times. It finds them anew, and leaves out those that vary."""
    frame = stored("source", "text")
    counts = frame.assign(text=frame["text"].str.split("\n")).explode("text").value_counts()
    print(counts[counts >= 10])


def override(word, lemma):
    frame = pd.read_parquet("corpus.parquet")
    both = zip(frame["tokens"], frame["lemmas"], strict=True)
    frame["lemmas"] = [np.where(tokens == word, lemma, lemmas) for tokens, lemmas in both]
    frame.to_parquet("changed.parquet")


def _rewrite(change):
    """Change the table in Arrow, which spares turning every token into a Python string."""
    import pyarrow.parquet as pq

    pq.write_table(change(pq.read_table("corpus.parquet")), "changed.parquet")


def rename(old, new):
    import pyarrow.compute as pc

    def renamed(table):
        sources = pc.if_else(pc.equal(table["source"], old), new, table["source"])
        return table.drop_columns("source").append_column("source", sources)

    _rewrite(renamed)


def drop(source):
    import pyarrow.compute as pc

    _rewrite(lambda table: table.filter(pc.field("source") != source))


def codes_import(file):
    """It does not check that the lines exist."""
    pd.read_csv(file).melt(["article_id", "position"], var_name="coder").to_parquet("codes.parquet")


def codes_agreement():
    """Krippendorff's alpha of two coders who coded every line, with 1,000 bootstrap resamples."""
    table = pd.read_parquet("codes.parquet").pivot(index=["article_id", "position"], columns="coder")
    codes = pd.factorize(table.to_numpy().ravel())[0].reshape(-1, 2)

    def alpha(pairs):
        counts, n = np.bincount(pairs.ravel()), pairs.size
        return 1 - (pairs[:, 0] != pairs[:, 1]).mean() * n * (n - 1) / (n * n - counts @ counts)

    draws = np.random.default_rng(0).integers(len(codes), size=(1000, len(codes)))
    print(alpha(codes), np.quantile([alpha(codes[each]) for each in draws], [0.025, 0.975]))


if __name__ == "__main__":
    run(globals())
