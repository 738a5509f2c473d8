import json
from datetime import date

import pandas as pd
import pytest

from lexhouse.report import columns as table
from lexhouse.runtime.messages import number_text


def test_numbers_go_right_and_wide_letters_keep_their_column():
    assert table.layout(["word", "n"], [("řeč", 7), ("😀😀😀", 1200), (None, None)]) == [
        *("word       n", "──────  ────", "řeč        7", "😀😀😀  1200", "")
    ]


def test_a_narrow_screen_cuts_contexts_at_their_far_ends_and_never_numbers(monkeypatch):
    monkeypatch.setattr(table, "screen_width", lambda: 45)
    row = ("one two three four five", 123456789012345, "six seven eight nine ten")
    assert (
        table.layout(["left_context", "n", "right_context"], [row])[2]
        == "…ee four five  123456789012345  six seven ei…"
    )


def test_text_cannot_steer_the_terminal():
    assert table.cell("\x1b[2Ja\rb\u202ec\nd\x9b") == r"\x1b[2Ja\rb\u202ec ¶ d\x9b"


@pytest.mark.parametrize(
    ("value", "text"), [(0.0, "0.000"), (-12.34567, "-12.346"), (0.01234, "0.0123"), (1e-60, "1.0e-60")]
)
def test_a_small_number_is_never_rounded_to_zero(value, text):
    assert number_text(value) == text


def test_a_frame_prints_days_as_days_and_missing_values_as_null(capsys):
    days = pd.to_datetime([date(2020, 3, 4), None])
    table.show(pd.DataFrame({"day": days, "n": pd.array([1, None], "Int64"), "word": ["NA", None]}), "json")
    assert json.loads(capsys.readouterr().out) == [
        {"day": "2020-03-04", "n": 1, "word": "NA"},
        {"day": None, "n": None, "word": None},
    ]


def test_a_note_is_wrapped_under_its_row(monkeypatch):
    monkeypatch.setattr(table, "screen_width", lambda: 20)
    lines = table.with_notes(["1 tax", "2 war"], ["near cuts and rates", ""])
    assert lines == ["1 tax", "        near cuts", "          and rates", "2 war"]
