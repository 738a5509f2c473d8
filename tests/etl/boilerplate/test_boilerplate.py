import random
import textwrap

import pytest
from corpora import TOPICS, articles, write_jsonl

DRAW = random.Random(0)


def name():
    return " ".join(DRAW.choice(TOPICS[4]).title() for _ in range(2))


def load_with(wh, edit, count=40):
    rows = articles("paper", count, 1, sentences=24)
    for number, row in enumerate(rows):
        lines = row["text"].split("\n\n")
        row["text"] = "\n\n".join(edit(lines, number, row) or lines)
    wh.load(write_jsonl("t.jsonl", rows), lang="en")
    return rows


def left_out(wh):
    return wh.sql("select word, count(*) as n from words where is_boilerplate group by all").set_index(
        "word"
    )["n"]


@pytest.mark.parametrize(
    ("place", "line", "word", "rule"),
    [
        (4, lambda: "Iscriviti alla nostra newsletter.", "newsletter", "repeated line"),
        (4, lambda: f"{name()} {name()}. Hide Caption {DRAW.randrange(9)} of 9", "caption", "template"),
        (4, lambda: f"{name()} {name()}. (Foto: {name()}, ČTK)", "čtk", "template"),
        (4, lambda: f"{name()} {name()}. | {name()} / {DRAW.choice(TOPICS[5])} {name()}.", "|", "shape"),
        (99, lambda: f"{name()} and {name()} contributed to this report.", "contributed", "sign-off"),
    ],
)
def test_furniture_is_found_with_no_known_phrase(empty, place, line, word, rule):
    rows = load_with(empty, lambda lines, *_: lines.insert(place, line()))
    marked = left_out(empty)
    assert marked[word] == 40
    assert TOPICS[0][0] not in marked
    assert empty.boilerplate()[["rule", "occurrences"]].groupby("rule").sum()["occurrences"].to_dict() == {
        rule: 40
    }
    assert empty.sql("select text from articles order by article_id")["text"].tolist() == [
        r["text"] for r in rows
    ]


def test_a_dateline_or_a_title_tag_goes_and_the_rest_of_its_line_stays(empty):
    def edit(lines, _, row):
        row["title"] += " | Il Foglio"
        lines[0] = "Roma (ANSA) - " + lines[0]

    load_with(empty, edit)
    assert left_out(empty).to_dict() == dict.fromkeys(
        ["|", "il", "foglio", "roma", "(", "ansa", ")", "-"], 40
    )


def test_a_new_topic_is_not_boilerplate(empty):
    def edit(lines, number, _):
        for at in DRAW.sample(range(12), 3) if number >= 20 else ():
            lines[at] = lines[at].rstrip(".") + " during the COVID-19 pandemic."

    load_with(empty, edit)
    assert left_out(empty).empty


@pytest.mark.parametrize(
    "reshape",
    [
        lambda lines, *_: [line.rstrip(".") for line in lines],
        lambda lines, *_: textwrap.wrap(" ".join(lines), 60),
        lambda lines, *_: [line.upper() for line in lines],
    ],
    ids=["verse", "wrapped", "capitals"],
)
def test_text_that_is_laid_out_otherwise_is_kept(empty, reshape):
    load_with(empty, reshape)
    assert left_out(empty).empty


def test_a_text_without_line_breaks_loses_only_the_sentence(empty):
    load_with(empty, lambda lines, *_: [" ".join([*lines[:3], "Click here.", *lines[3:]])])
    assert left_out(empty).to_dict() == {"click": 40, "here": 40, ".": 40}


def test_an_article_that_is_printed_many_times_is_not_boilerplate(empty):
    rows = articles("paper", 10, 1)
    empty.load(write_jsonl("t.jsonl", rows + [rows[0] | {"id": str(n)} for n in range(8)]), lang="en")
    assert left_out(empty).empty


def test_users_can_add_exempt_and_forget_patterns(empty):
    load_with(
        empty, lambda lines, number, _: [*lines, "Read on.", *[f"Sponsored by {name()} Ltd."] * (number < 2)]
    )
    empty.boilerplate(add="sponsored by * * ltd", exempt="read on")
    marked = left_out(empty)
    assert marked["sponsored"] == 2
    assert "read" not in marked
    empty.boilerplate(forget=["sponsored by * * ltd", "read on"])
    assert left_out(empty).to_dict() == {"read": 40, "on": 40, ".": 40}


def test_comparisons_leave_it_out_unless_told_to_keep_it(empty):
    load_with(
        empty, lambda lines, number, row: row.update(source="ab"[number % 2]) or [*lines, "Advertisement"]
    )
    for keep in (False, True):
        empty.compare("a", "b", name=str(keep), keep_boilerplate=keep, align=False, dimensions=8, epochs=1)
    counted = empty.sql("select comparison, total from gaps where word = 'advertisement'")
    assert counted.to_numpy().tolist() == [["True", 40]]
