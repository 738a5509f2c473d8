import numpy as np

from lexhouse.etl import recent_tokens
from lexhouse.etl.recent_tokens import RecentTokens
from lexhouse.runtime.resources import limited
from lexhouse.warehouse.tokens import Tokens


def two_articles(first):
    """With the forms 10 11 and 12 13 14."""
    ids, forms = np.int32([first, first + 1]), np.arange(10, 15, dtype=np.int32)
    return Tokens(ids, np.array([0, 2, 5]), np.int32([1, 0]), forms, np.int8([2, 2, 2, 1, 0]))


def test_kept_tokens_come_in_the_order_asked_for():
    recent = RecentTokens()
    recent.add(two_articles(1))
    found = recent.read(None, np.int32([2, 1]))
    assert (found.starts.tolist(), found.title_tokens.tolist()) == ([0, 3, 5], [0, 1])
    assert (found.forms.tolist(), found.spacing.tolist()) == ([12, 13, 14, 10, 11], [2, 1, 0, 2, 2])


def test_the_warehouse_is_read_for_an_earlier_article_and_once_memory_runs_short(monkeypatch):
    monkeypatch.setattr(recent_tokens, "read_tokens", lambda *_: "stored")
    with limited(memory=1000 * recent_tokens.SHARE):
        recent = RecentTokens()
    recent.add(two_articles(2))
    assert recent.read(None, np.int32([2])) != "stored"
    assert recent.read(None, np.int32([1, 2])) == "stored"
    recent.add(two_articles(4))
    assert recent.read(None, np.int32([2])) == "stored"
