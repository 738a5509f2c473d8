"""The jobs that pycorpdiff does too: `peer.py STEP FOLDER ARGUMENTS`. It needs `pip install --no-deps pycorpdiff`.

It stores no tokens, so each step reads the texts that `plain.py load` stored. It follows the contexts only of words
that are named, with a transformer, so it is no peer for a trend of all words.
"""

import pycorpdiff
from plain import run, stored, two_sides
from plain_analyses import date_column, periods


def compared(frame, a, b):
    corpus = pycorpdiff.from_dataframe(frame, meta_cols=("source",))
    return pycorpdiff.compare(corpus.slice(source=a), corpus.slice(source=b))


def keywords(a, b):
    print(compared(two_sides(a, b, "text"), a, b).keyness().table)


def explain(a, b, word):
    """The collocates that differ, without lines or neighbours."""
    print(compared(two_sides(a, b, "text"), a, b).collocation_shift(word).table)


def timeline(word, every):
    """The counts, without a figure. It has no decades, so each is given as its first year."""
    import pandas as pd

    frame = stored("text", date_column())
    frame = frame.assign(period=periods(frame, every)).dropna(subset="period")
    months = ((frame["period"] - 1970) * 12).round().astype(int).to_numpy().astype("datetime64[M]")
    corpus = pycorpdiff.from_dataframe(frame.assign(date=pd.to_datetime(months)), meta_cols=("date",))
    print(pycorpdiff.track(corpus, word).over_time("M" if every == "month" else "Y").table)


def polarization(a, b, every):
    """The keywords of each period. It has no measure of how far apart the sides are."""
    frame = two_sides(a, b, "text", date_column())
    for period, own in frame.groupby(periods(frame, every)):
        if own["source"].nunique() == 2:
            print(period, compared(own, a, b).keyness().table.head(10))


if __name__ == "__main__":
    run(globals())
