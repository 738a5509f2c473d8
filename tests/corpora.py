"""Generated corpora whose truth is known."""

import json
import random
import re
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from lexhouse.warehouse.text import Text

FUNCTION = ["the", "of", "and", "in", "to"]
_NOUNS = """
    acre anchor apron arrow attic badge banjo barrel basket beard beetle bell berry blade blanket boot bottle
    bracelet branch brick broom bubble bucket button cabin camel candle canoe carpet carrot castle cellar chain
    chalk cherry chimney cliff clock cloud coat comb copper cork cotton cradle crown curtain daisy desk dish
    donkey dragon drawer drum eagle elbow engine falcon feather fence fiddle flag flute fog fork fountain fox
    frog garlic gate ginger glove goat grape gravel guitar hammer harp hawk hedge helmet hinge honey hook horn
    igloo ink island ivory jacket jar jelly jungle kettle kite kitten knee knot ladder lake lamb lamp lantern
    lemon lily lizard lobster locket magnet mango maple marble meadow melon mirror mitten monkey moss muffin
    napkin needle nest nickel oak oar olive onion orchard otter oven owl oyster paddle palace parrot peach pearl
    pebble pencil pepper piano pigeon pine plum pocket pond pony potato pumpkin puppy quilt rabbit radish raft
    raven ribbon robin rocket rope ruby saddle salmon sandal scarf shelf shovel skirt sleeve snail sock spider
    sponge spoon squirrel stool swan sword teapot tent thimble thorn toad tomato torch towel tractor trumpet
    tulip tunnel turnip turtle umbrella vase velvet violin wagon walnut whale wheat whistle willow zebra
""".split()  # noqa: SIM905
TOPICS = [_NOUNS[first : first + 25] for first in range(0, 200, 25)]


def articles(source, count, seed, bank_topic=0, sentences=12):
    """Articles whose sentences each keep to one topic. "bank" belongs to the topic `bank_topic`."""
    draw = random.Random(seed)

    def sentence():
        topic = draw.randrange(len(TOPICS))
        own = TOPICS[topic] + ["bank"] * 2 * (topic == bank_topic)
        words = [draw.choice(FUNCTION if draw.random() < 0.2 else own) for _ in range(draw.randint(8, 14))]
        return " ".join(words).capitalize() + "."

    return [
        {
            "id": f"{source}-{number}",
            "source": source,
            "date": (date(2020, 1, 1) + timedelta(number * 20)).isoformat(),
            "author": f"{source}-author-{number % 12}",
            "title": sentence().rstrip("."),
            "text": "\n\n".join(f"{sentence()} {sentence()}" for _ in range(sentences // 2)),
        }
        for number in range(count)
    ]


def two_sources(count=120):
    """north and south, alike in everything but the contexts of "bank"."""
    return articles("north", count, 1) + articles("south", count, 2, bank_topic=1)


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return Path(path)


def topic_pairs(path):
    """A similarity test in which words of one topic score 4, and of two topics 0."""
    lines = [f"{TOPICS[t][i]}\t{TOPICS[t][i + 1]}\t4" for t in range(8) for i in (0, 2)]
    lines += [f"{TOPICS[t][i]}\t{TOPICS[t - 1][i + 1]}\t0" for t in range(8) for i in (4, 6)]
    Path(path).write_text("\n".join(lines) + "\n")
    return Path(path)


def text_of(documents):
    """A Text of lists of words, as the warehouse would hand it out."""
    counts = Counter(word for document in documents for word in document)
    vocabulary = sorted(counts, key=lambda word: (-counts[word], word))
    ids = {word: at for at, word in enumerate(vocabulary)}
    starts = np.cumsum([0, *map(len, documents)])
    return Text(
        words=np.array([ids[word] for document in documents for word in document], np.int32),
        starts=starts,
        vocabulary=vocabulary,
        counts=np.array([counts[word] for word in vocabulary], np.int64),
        is_content=np.array([word not in FUNCTION for word in vocabulary], bool),
        is_lexical=np.ones(len(vocabulary), bool),
        is_name=np.zeros(len(vocabulary), bool),
        article_ids=np.arange(len(documents), dtype=np.int32),
        token_starts=starts,
        is_word=np.full(starts[-1] // 8 + 1, 255, np.uint8),
    )


def words_in(rows):
    return [re.findall(r"\w+", f"{row['title']} {row['text']}".lower()) for row in rows]


def prepared_of(documents, in_b, groups=None, seed=1):
    """Lists of words made ready for tests, with nothing held equal."""
    from lexhouse.analysis.design.controls import Controls
    from lexhouse.analysis.design.sample import Sample, prepare

    years = np.full(len(documents), -1)
    return prepare(Sample(text_of(documents), design_of(in_b, groups), Controls(), years, None, seed))


def design_of(in_b, groups=None):
    import pandas as pd

    from lexhouse.analysis.design.table import Design

    grouping = () if groups is None else (pd.Categorical(groups), "author")
    return Design(np.asarray(in_b, bool), pd.Categorical([""] * len(in_b)), np.ones(len(in_b)), *grouping)
