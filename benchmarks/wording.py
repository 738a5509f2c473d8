"""Choices and axes on a stored comparison of English news: placebos, planted changes, and time.

python benchmarks/wording.py --corpus news.duckdb --comparison NAME --seed 100 [--only placebos planted axes]
"""

import time
from dataclasses import replace

import numpy as np
import pandas as pd
from common import header, parser, row, warehouse

from lexhouse.analysis.contexts.calibration import placebo
from lexhouse.analysis.design import controls
from lexhouse.analysis.design.sample import prepare, read_sample, stored_sample
from lexhouse.analysis.wording.choices import choices_among, find_candidates, find_choices
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.records import find_comparison

NO_STORIES = np.zeros((0, 2), int)
SYNONYMS = """
    big/large began/started buy/purchase children/kids doctors/physicians car/vehicle lawyer/attorney
    difficult/tough quickly/rapidly almost/nearly perhaps/maybe entire/whole huge/enormous businesses/firms
    workers/employees guns/firearms remarks/comments allow/permit choose/pick movie/film happened/occurred aim/goal
    error/mistake rich/wealthy jail/prison reporters/journalists poll/survey speech/address angry/furious
    frequently/often
"""
POLES = [["threat", "danger", "dangerous", "criminal"], ["victim", "suffering", "vulnerable", "innocent"]]


def found(tables):
    tests = tables.get("choice_tests", pd.DataFrame(columns=["rank", "word_a", "word_b"]))
    return tests.dropna(subset="rank")


def dealt(prepared, unit, random):
    """The same text with whole groups, or articles, dealt to the sides, and the controls' weights made again."""
    design = replace(prepared.design, groups=None, group_by=None) if unit == "articles" else prepared.design
    return replace(prepared, design=controls.weighted(placebo(design, random), prepared.controls.held))


def placebos(prepared, random, rounds=20):
    start = time.process_time()
    candidates = find_candidates(prepared)
    real = found(choices_among(prepared, candidates, NO_STORIES, None))
    print(f"{len(real)} choices in {time.process_time() - start:.1f} CPU seconds")
    header("Dealt at random", "Placebos", "Without a choice")
    for unit in ("articles", "groups"):
        made = (
            choices_among(dealt(prepared, unit, random), candidates, NO_STORIES, None) for _ in range(rounds)
        )
        row(unit, rounds, sum(found(tables).empty for tables in made))


def planted(session, comparison, ids, random):
    """In two random sets of 2,500 articles, B has a synonym for half the uses of ten words."""
    sides = np.split(random.permutation(ids)[:5000], 2)
    sample = read_sample(session, sides, comparison.settings | {"seed": int(random.integers(2**31))})
    text = sample.text
    pairs = [pair.split("/") for pair in random.permutation(SYNONYMS.split())[:10].tolist()]
    on_b, words = np.repeat(sample.design.in_b, np.diff(text.starts)), text.words.copy()
    for old, new in pairs:
        places = np.flatnonzero(on_b & (text.words == text.vocabulary.index(old)))
        words[places[random.random(len(places)) < 0.5]] = text.vocabulary.index(new)
    text = replace(text, words=words, counts=np.bincount(words, minlength=len(text.counts)))
    top = found(find_choices(prepare(replace(sample, text=text, pooled=None)), NO_STORIES, None)).head(15)
    listed = [[a, b] for a, b in zip(top["word_a"], top["word_b"], strict=True)]
    missed, others = (
        [("/".join(x)) for x in one if x not in two] for one, two in ((pairs, listed), (listed, pairs))
    )
    row(10 - len(missed), ", ".join(missed), ", ".join(others))


def axes(prepared, random, rounds=20):
    from lexhouse.analysis.wording.axes import axis_of, positions_by_article, positions_by_side

    text = prepared.text
    poles = [[text.vocabulary.index(word) for word in pole] for pole in POLES]
    axis = axis_of(prepared, poles)
    words = random.permutation(np.flatnonzero(text.is_content & ~text.is_name & (text.counts >= 300)))[:200]
    measured = positions_by_article(prepared, words, axis)
    header("Dealt at random", "Intervals", "Cover zero")
    for unit in ("articles", "groups"):
        tables = pd.concat(positions_by_side(dealt(prepared, unit, random), measured) for _ in range(rounds))
        tables = tables.dropna(subset="p")
        row(unit, len(tables), f"{((tables['low'] <= 0) & (tables['high'] >= 0)).mean():.1%}")
    # On B, a fifth of the uses of 40 words get a neighbour of one pole, not a word of it, put two words away.
    fake, changed = dealt(prepared, "groups", random), prepared.contexts.words.copy()
    on_b, towards = np.repeat(fake.design.in_b, np.diff(text.starts)), np.arange(40) % 2
    near = [
        np.argsort(-prepared.pooled.vectors @ prepared.pooled.vectors[pole].sum(0))[:30] for pole in poles
    ]
    for word, end in zip(words, towards, strict=False):
        places = np.flatnonzero(on_b[:-2] & (prepared.contexts.words[:-2] == word))
        places = places[random.random(len(places)) < 0.2]
        changed[places + 2] = random.choice(np.setdiff1d(near[end], poles[end]), len(places))
    fake = replace(fake, contexts=replace(fake.contexts, words=changed))
    table = positions_by_side(fake, positions_by_article(fake, words[:40], axis))
    is_right = (table["difference"] > 0) == (towards == 1)
    header("Planted", "Right direction", "And q < 0.05", "Wrong, and q < 0.05")
    row(40, is_right.sum(), (is_right & (table["q"] < MAX_Q)).sum(), (~is_right & (table["q"] < MAX_Q)).sum())


def main():
    options = parser(__doc__)
    options.add_argument("--comparison")
    options.add_argument("--seed", type=int, default=100)
    options.add_argument("--rounds", type=int, default=5, help="Of planted choices.")
    options.add_argument("--only", nargs="+", default=["placebos", "planted", "axes"])
    given = options.parse_args()
    random = np.random.default_rng(given.seed)
    with warehouse(given.corpus) as wh, Database(wh.path).read() as session:
        comparison = find_comparison(session, given.comparison)
        if {"placebos", "axes"} & set(given.only):
            prepared = prepare(stored_sample(session, comparison))
            for check in (placebos, axes):
                if check.__name__ in given.only:
                    check(prepared, random)
        if "planted" in given.only:
            (ids,) = session.arrays(
                "select article_id from designs where run_id = ? order by 1", comparison.run_id
            )
            header("Planted, of 10, in the top 15", "Missed", "Others there")
            for _ in range(given.rounds):
                planted(session, comparison, ids, random)


if __name__ == "__main__":
    main()
