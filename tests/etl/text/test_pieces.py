import random

from lexhouse.etl.text.pieces import END_BYTE, LINE_END, TEXT_END, Pieces


def test_line_ends_and_text_ends_stand_among_the_numbers():
    numbers, new = Pieces(b" ").split(b" a  b\n\na" + END_BYTE + "č".encode())
    assert (numbers.tolist(), new) == ([0, 1, LINE_END, LINE_END, 0, TEXT_END, 2], ["a", "b", "č"])


def test_pieces_get_the_numbers_of_a_dictionary_while_the_table_grows():
    """Few letters make many pieces that differ only late, or only in length."""
    draw, pieces, expected = random.Random(0), Pieces(b" "), {}
    for _ in range(4):
        words = ["".join(draw.choices("a\0ž", k=draw.randint(1, 18))) for _ in range(20_000)]
        words += ["x" * 300_000 + draw.choice("yz"), *draw.sample(words, 5000)]
        known = len(expected)
        numbers, new = pieces.split(" ".join(words).encode())
        assert numbers.tolist() == [expected.setdefault(word, len(expected)) for word in words]
        assert new == list(expected)[known:]
