import pytest

from lexhouse.etl.text.markup import plain_text
from lexhouse.etl.text.tokenizer import split_text
from lexhouse.etl.text.wrapping import unwrapped


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('a <a href="http://x/?a>b">li</a>nk<br/>next', "a link\nnext"),
        ("isn&#39;t &amp;amp; &lt;b&gt;bold&lt;/b&gt;", "isn't & bold"),
        ("<style>p {}</style><!-- note --><p class=x>kept</p>", "kept"),
    ],
)
def test_tags_and_entities_are_no_words(written, shown):
    assert plain_text(written) == shown


@pytest.mark.parametrize(
    "text", ["if a <b and c> d", "R&D; AT&T &notes;", "he said <inaudible> to <a@b.org>"]
)
def test_other_uses_of_the_same_signs_stay(text):
    assert plain_text(text) == text


def test_unseen_characters_and_ligatures_make_no_new_words():
    text = "sea\u200bwall \u202asea\u202c se\u200da sea\ufe0f \ufb01sh don\x92t"
    assert split_text(text, "en") == ["sea", "wall", "sea", "sea", "sea", "fish", "don’t"]


def test_split_words_are_rejoined_and_compounds_keep_their_hyphen():
    text = "A heading\nThe well-known ferry left the har-\nbour with a well-\nknown pilot from the Anglo-\nIrish line."
    assert unwrapped(text) == (
        "A heading\nThe well-known ferry left the harbour with a well-known pilot from the Anglo-Irish line."
    )
