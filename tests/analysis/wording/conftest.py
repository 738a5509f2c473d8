import random
import shutil

import pytest
from corpora import TOPICS, write_jsonl

import lexhouse

WORDS = [word for topic in TOPICS for word in topic]
# What each side mostly says for one thing.
CHOICES = [("sofa", "couch"), ("sofas", "couches"), ("motor car", "automobile"), ("left", "right")]


def articles(side, random):
    """Each thing has company of its own, whatever it is called. "left and right" also stand together."""
    things = [*CHOICES, *((word + "y", word + "y") for word in WORDS[:36])]
    company = [WORDS[40 + 4 * at : 44 + 4 * at] for at in range(len(things))]
    company[1] = company[1][:2] + company[0][:2]

    def sentence():
        at = random.randrange(len(things))
        name = things[at][(side == "south") ^ (random.random() < 0.15)]
        if at == 3 and random.random() < 0.3:
            name = "left and right"
        words = [*random.choices(company[at], k=3), name, *random.choices(company[at], k=3)]
        if random.random() < 0.3:
            words.append(random.choice(WORDS[:20]) + random.choice(["", "s", "es"]))
        return " ".join(words).capitalize() + "."

    return [
        {
            "id": f"{side}{number}", "source": f"{side}{number % 12}", "side": side,
            "text": " ".join(sentence() for _ in range(30)),
        }
        for number in range(120)
    ]  # fmt: skip


@pytest.fixture(scope="session")
def _worded(tmp_path_factory, templates):
    folder, draw = tmp_path_factory.mktemp("wording"), random.Random(1)
    wh = lexhouse.open(shutil.copy(templates("empty"), folder / "lexhouse.duckdb"))
    wh.load(write_jsonl(folder / "news.jsonl", articles("north", draw) + articles("south", draw)), lang="en")
    wh.compare("side=north", "side=south", name="ns", shift=False, align=False, control="none")
    return wh.path


@pytest.fixture
def worded(_worded, tmp_path):
    """Twelve outlets a side, with the comparison "ns"."""
    return lexhouse.open(shutil.copy(_worded, tmp_path / "lexhouse.duckdb"))
