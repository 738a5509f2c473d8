import pytest
from corpora import TOPICS

from lexhouse import LexhouseError
from lexhouse.report.sections import printer
from lexhouse.warehouse.database import Database

# "bank" keeps company with the first topic in the north, and with the second in the south.
POLES = [",".join(topic[:3]) for topic in TOPICS[:2]]


def test_an_axis_recovers_the_direction_of_a_difference(compared):
    rows = compared.axis("Bank", "tulip", pole=POLES)
    bank, tulip = (rows[rows.word == word].set_index("value") for word in ("bank", "tulip"))
    assert bank.high["north"] < 0 < bank.low["south"]
    assert bank.q.max() < 0.01 < tulip.q.min()
    assert tulip.difference_low.max() < 0 < tulip.difference_high.min()
    lines = compared.sql(f"from axis_lines('{rows.attrs['name']}') where word = 'bank'")
    assert set(zip(lines.pole, lines.source, lines.keyword.str.lower(), strict=True)) == {
        ("low", "north", "bank"),
        ("high", "south", "bank"),
    }
    with Database(compared.path).read() as session:
        assert f"bank: B's use lies nearer “{TOPICS[1][0]}”" in "\n".join(printer("axis")(session, rows))
    assert len(compared.explain("bank")["positions"]) == 2
    assert [
        label.get_text() for label in compared.plot("positions", words="bank").axes[0].get_yticklabels()
    ] == ["bank"]
    turned = compared.axis("bank", pole=POLES[::-1]).set_index("value")
    assert list(turned.position) == pytest.approx(list(-bank.position[turned.index]), abs=1e-6)


def test_an_axis_by_a_field_is_stored_and_dropped_like_any_result(compared):
    rows = compared.axis("bank", pole=POLES, by="source", name="mine")
    assert list(rows.value) == ["north", "south"]
    assert rows.high[0] < 0 < rows.low[1]
    assert "axis bank" in compared.runs(script=True)
    assert len(compared.plot("positions").axes[0].get_yticklabels()) == 2
    compared.drop("mine")
    assert compared.sql("from positions").empty


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["bank"], {"pole": POLES[0]}, "two poles"),
        (["bankk"], {"pole": POLES}, "bank"),
        (["bank"], {"pole": ["acre", "acre,tulip"]}, "both poles"),
        (["bank"], {"pole": POLES, "unit": "lemma"}, "--unit goes with --by"),
    ],
)
def test_a_mistaken_axis_is_refused(compared, words, options, message):
    with pytest.raises(LexhouseError, match=message):
        compared.axis(*words, **options)
