"""False alarms, power and coverage of the tests, through the code and the default design of `compare`.

The pool is a subcorpus. Its pooled space and topics are learned once, since they are blind to the sides, and again
wherever the text is changed.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from common import header, parser, row, warehouse

from lexhouse.analysis.contexts.calibration import average_precision, plant
from lexhouse.analysis.contexts.context_test import compare_contexts
from lexhouse.analysis.contexts.keywords import compare_frequencies
from lexhouse.analysis.design import controls
from lexhouse.analysis.design.groups import group_values
from lexhouse.analysis.design.sample import prepare, read_sample
from lexhouse.analysis.design.table import field_values
from lexhouse.runtime.arrays import offsets, ranges
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.tokens import member_ids


class Pool:
    def __init__(self, wh, given):
        self.database, self.given = Database(wh.path), given
        self.ids = self.members(given.pool)

    def members(self, name):
        with self.database.read() as session:
            return member_ids(session, name)

    def values(self, field, read=group_values):
        with self.database.read() as session:
            return read(session, self.ids, field)

    def sample(self, a, b, **settings):
        defaults = {
            "phrases": [],
            "seed": self.given.seed,
            "unit": self.given.unit,
            "group_by": self.given.group_by,
        }
        with self.database.read() as session:
            return read_sample(session, [a, b], defaults | settings)


def dealt_again(prepared, in_b):
    """The same articles on other sides, weighted anew."""
    return replace(
        prepared, design=controls.weighted(replace(prepared.design, in_b=in_b), prepared.controls.held)
    )


def false_alarms(label, runs):
    contexts, keywords, small = [], [], []
    for prepared in runs:
        table = compare_contexts(prepared)[0]
        contexts.append(int((table["q"] < MAX_Q).sum()))
        keywords.append(int((compare_frequencies(prepared)["keyness_q"] < MAX_Q).sum()))
        small.append((table["p"] < 0.05).mean())
    clean = (f"{each.count(0)} of {len(each)} (most {max(each)})" for each in (contexts, keywords))
    row(label, prepared.design.group_by or "article", len(table), *clean, f"{np.mean(small):.1%}")


def teams(groups, random):
    codes = pd.factorize(groups, use_na_sentinel=False)[0]
    return (random.permutation(codes.max() + 1) % 2 == 1)[codes]


def placebos(pool, random):
    """Whole groups in two teams; or, with --dominant, the largest group as half of one side."""
    groups = pool.values(pool.given.teams)
    in_b = teams(groups, random)
    if not pool.given.dominant:
        prepared = prepare(pool.sample(pool.ids[~in_b], pool.ids[in_b]))
        return false_alarms(
            "teams", (dealt_again(prepared, teams(groups, random)) for _ in range(pool.given.runs))
        )

    def with_dominant():
        largest = (groups == random.choice(groups.value_counts().index[:5])).to_numpy()
        in_b = teams(groups, random) & ~largest
        others = random.permutation(pool.ids[~in_b & ~largest])[: min(largest.sum(), 1000)]
        a = np.concatenate([others, random.permutation(pool.ids[largest])[: len(others)]])
        return prepare(pool.sample(a, random.permutation(pool.ids[in_b])[: len(a)]))

    false_alarms("one group is half of A", (with_dominant() for _ in range(pool.given.runs)))


def splits(pool, random):
    """Articles at random: in halves, 10 to 1, and with a third of them reprinted, half of those edited."""
    ids = np.sort(random.permutation(pool.ids)[: pool.given.articles])
    sample = pool.sample(ids[::2], ids[1::2])
    prepared = prepare(sample)
    for label, share in (("halves", 1 / 2), ("10 to 1", 1 / 11)):
        false_alarms(
            label, (dealt_again(prepared, random.random(len(ids)) < share) for _ in range(pool.given.runs))
        )
    original = np.concatenate([np.arange(len(ids)), random.permutation(len(ids))[: len(ids) // 3]])
    doubled = rows_of(sample, original)
    words = doubled.text.words
    is_edited = (np.arange(len(words)) >= doubled.text.starts[len(ids) * 7 // 6]) & (
        random.random(len(words)) < 0.05
    )
    words[is_edited] = random.choice(words, is_edited.sum())
    doubled.text.counts = np.bincount(words, minlength=len(sample.text.counts))
    prepared = prepare(doubled)
    dealings = (
        dealt_again(prepared, (random.random(len(ids)) < 0.5)[original]) for _ in range(pool.given.runs)
    )
    false_alarms("a third reprinted", dealings)


def rows_of(sample, rows):
    """A sample of these articles of another."""
    text, design = sample.text, sample.design
    lengths = np.diff(text.starts)[rows]
    words = text.words[ranges(text.starts[rows], lengths)]
    text = replace(
        text, words=words, starts=offsets(lengths), counts=np.bincount(words, minlength=len(text.counts))
    )
    groups = None if design.groups is None else design.groups[rows]
    design = replace(
        design,
        in_b=design.in_b[rows],
        sources=design.sources[rows],
        weights=design.weights[rows],
        groups=groups,
    )
    held = [replace(each, codes=[codes[rows] for codes in each.codes]) for each in sample.controls.held]
    return replace(
        sample,
        text=text,
        design=design,
        controls=replace(sample.controls, held=held),
        years=sample.years[rows],
        pooled=None,
    )


def mixes(pool, random):
    """Two sides from one pool, which favour other topics and years: by odds of 3 to 1 or 1 to 3 for each."""
    header("Run", "Findings with --control none", "By default", "With topic,year", "Keywords, the same three")
    fields = [
        pd.factorize(pool.values(field, field_values), use_na_sentinel=False)[0]
        for field in ("topic", "year")
    ]
    for run in range(pool.given.runs):
        odds = np.prod([random.choice([1 / 3, 3], codes.max() + 1)[codes] for codes in fields], axis=0)
        in_b, taken = (
            random.random(len(odds)) < odds / (1 + odds),
            random.permutation(len(odds)) < pool.given.articles,
        )
        found, pooled = [], None
        for control in (["none"], [], ["topic", "year"]):
            sample = pool.sample(pool.ids[taken & ~in_b], pool.ids[taken & in_b], control=control)
            pooled = (prepared := prepare(replace(sample, pooled=pooled))).pooled
            tables = compare_contexts(prepared)[0]["q"], compare_frequencies(prepared)["keyness_q"]
            found.append([int((q < MAX_Q).sum()) for q in tables])
        row(run, *(each[0] for each in found), ", ".join(str(each[1]) for each in found))


def with_changes(sample, random, sizes, low=150, high=600):
    """Changes in up to 100 words with `low` to `high` occurrences a side, beside as many decoys."""
    text, in_b = sample.text, sample.design.in_b
    n_b = text.counts_in(np.flatnonzero(in_b))
    fits = (np.minimum(n_b, text.counts - n_b) >= low) & (np.maximum(n_b, text.counts - n_b) <= high)
    words = random.permutation(np.flatnonzero(fits & text.is_content & ~text.is_name))[:200].tolist()
    chosen = {
        word: ("planted", sizes[at // 2 % len(sizes)]) if at % 2 else ("decoy", 0.5)
        for at, word in enumerate(words)
    }
    text, changes = plant(text, in_b, chosen, random)
    return replace(sample, text=text, pooled=None), changes


def scored(prepared, changes):
    table = compare_contexts(prepared)[0]
    table["word"] = np.array(prepared.text.vocabulary, object)[table["word"]]
    table = table.merge(changes.astype({"word": object}), how="outer", on="word")
    return table.assign(found=table["q"] < MAX_Q, is_planted=table["change"] == "planted")


def planted(pool, random):
    """In random halves, in two teams (--teams), or in two given --sides; under the default controls and none."""
    given = pool.given
    header(
        "Run",
        "Unit",
        "Average precision",
        "Recall by size",
        "With --control none",
        "Decoys found",
        "Others found",
    )
    for run in range(given.runs):
        in_b = teams(pool.values(given.teams), random) if given.teams else random.random(len(pool.ids)) < 0.5
        sides = map(pool.members, given.sides) if given.sides else (pool.ids[~in_b], pool.ids[in_b])
        sample = pool.sample(
            *(random.permutation(side)[: given.articles // 2] for side in sides), seed=given.seed + run
        )
        sample, changes = with_changes(sample, random, given.sizes, *given.occurrences)
        prepared = prepare(sample)
        table, plain = (scored(each, changes) for each in (prepared, replace(prepared, design=sample.design)))
        recalls = (
            ", ".join(
                f"{size:.0%}: {share:.2f}"
                for size, share in each[each["is_planted"]].groupby("size")["found"].mean().items()
            )
            for each in (table, plain)
        )
        precision = average_precision(
            table["is_planted"].to_numpy(), -table["rank"].to_numpy(float, na_value=np.nan)
        )
        others = (table["found"][kind].sum() for kind in (table["change"] == "decoy", table["change"].isna()))
        row(run, sample.design.group_by or "article", precision, *recalls, *others)


def coverage(pool, random):
    """How often the interval of a sample holds the effect of the whole pool, with the same planting and space."""
    in_b = random.random(len(pool.ids)) < 0.5
    sample, changes = with_changes(
        pool.sample(pool.ids[~in_b], pool.ids[in_b]), random, (0.15, 0.3, 0.5), 1000, 5000
    )
    whole = prepare(sample)
    truth = scored(whole, changes).set_index("word")
    covered = []
    for _ in range(pool.given.runs):
        part = rows_of(sample, np.sort(random.permutation(len(in_b))[: pool.given.articles]))
        prepared = prepare(replace(part, pooled=whole.pooled))
        prepared.contexts.vectors = whole.contexts.vectors
        table = scored(prepared, changes).dropna(subset="effect")
        effect = truth["effect"].reindex(table["word"]).to_numpy()
        covered.append(
            table.assign(covers=(table["effect_low"] <= effect) & (effect <= table["effect_high"]))
        )
    table = pd.concat(covered)
    header("Words", "Intervals", "Cover")
    for label, part in table.groupby(table["size"].where(table["is_planted"], 0)):
        row(f"planted {label:.0%}" if label else "not planted", len(part), f"{part['covers'].mean():.1%}")


PARTS = {part.__name__: part for part in (placebos, splits, mixes, planted, coverage)}


def main():
    options = parser(__doc__)
    options.add_argument("part", choices=PARTS)
    options.add_argument("--pool", help="A subcorpus. Default: everything.")
    options.add_argument("--teams", help="The field whose values are dealt into two teams.")
    options.add_argument("--dominant", action="store_true")
    options.add_argument("--sides", nargs=2)
    options.add_argument("--group-by")
    options.add_argument("--unit")
    options.add_argument("--articles", type=int, default=5000)
    options.add_argument("--sizes", nargs="+", type=float, default=[0.5])
    options.add_argument("--occurrences", nargs=2, type=int, default=[150, 600])
    options.add_argument("--runs", type=int, default=20)
    options.add_argument("--seed", type=int, default=1)
    given = options.parse_args()
    if given.part in ("placebos", "splits"):
        header("Sides", "Unit", "Words tested", "No finding: contexts", "Keywords", "p < 0.05")
    with warehouse(given.corpus) as wh:
        PARTS[given.part](Pool(wh, given), np.random.default_rng(given.seed))


if __name__ == "__main__":
    main()
