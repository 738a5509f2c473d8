from pathlib import Path

import pytest

from lexhouse.errors import LexhouseError


def test_overrides_apply_to_loaded_text_until_they_are_cleared(empty):
    Path("a.txt").write_text("Porta porta città verso", "utf-8")
    Path("lemmas.csv").write_text("forma;lemma\nporta;portare\nPorta;Porta\n", "cp1252")
    Path("closed.txt").write_text("Città\n", "cp1252")
    Path("open.txt").write_text("verso\n")
    empty.load("a.txt", lang="it")
    query = "select lemma, is_open_class from words order by position"
    before = empty.sql(query)
    empty.override(lemmas="lemmas.csv", function_words="closed.txt", content_words="open.txt")
    after = empty.sql(query)
    assert list(after.lemma[:2]) == ["Porta", "portare"]
    assert list(after.is_open_class) == [True, True, False, True]
    empty.override(clear=True)
    assert empty.sql(query).equals(before)


def test_two_lemmas_for_one_form_are_refused(empty):
    Path("lemmas.csv").write_text("sei,essere\nsei,sei\n")
    with pytest.raises(LexhouseError, match='"sei" two lemmas'):
        empty.override(lemmas="lemmas.csv", lang="it")
