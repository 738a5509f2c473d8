import random
import textwrap

import pytest
from corpora import TOPICS, articles, write_jsonl

import lexhouse
from lexhouse.etl import token_pass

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


ADVERT = "Sign up for our newsletter."


def ending_with(tail, lines):
    return [line + tail() if DRAW.random() < 0.4 else line for line in lines]


GENRES = {
    "footnotes": lambda lines: ending_with(lambda: f"[{DRAW.randrange(1, 9)}]", lines),
    "interview": lambda lines: [
        "Interviewer: What was it like when you first came to live in this town?",
        *ending_with(lambda: " (Laughs)", [f"Respondent: {line}" for line in lines]),
    ],
    "congress": lambda lines: [
        "MR. BROWN:",
        *lines,
        f"For these reasons {name()} should support the amendment.",
        "I yield back the balance of my time to the chair.",
        "The question is on agreeing to the amendment as offered.",
    ],
    "sněmovna": lambda lines: [
        "Vážený pane předsedo,",
        *lines[:-1],
        lines[-1] + " Děkuji za pozornost. (Potlesk.)",
    ],
    "posts": lambda lines: [lines[0] + " " + DRAW.choice(["#vote", "😡", "via @daily", "so true"])],
    "list": lambda lines: [
        *lines[:8],
        "OUR PLAN FOR THE COUNTRY",
        *[f"• We will fund {name()}" for _ in "abc"],
    ],
    "headings": lambda lines: [each for line in lines for each in (name(), line)],
    "ballads": lambda lines: [
        each
        for line in lines
        for each in (name() + " and " + name() + ",", name(), "And the wind blows cold on the hill tonight.")
    ],
}


def test_real_text_is_kept_in_every_genre(empty):
    rows = [
        row | {"text": "\n".join(reshape(row["text"].split("\n\n")))}
        for genre, reshape in GENRES.items()
        for row in articles(genre, 30, 1, sentences=24)
    ]
    empty.load(write_jsonl("t.jsonl", rows), lang="en")
    assert empty.boilerplate().empty


@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        (lambda line: f"{line} {ADVERT}", "sign up for our newsletter ."),
        (lambda line: line.replace(". ", f". {ADVERT} "), "sign up for our newsletter ."),
        (lambda line: f"{line} (Leggi anche: X{DRAW.randrange(10**9)})", "( leggi anche : )"),
        (lambda line: f"ADVERTISEMENT {line}", "advertisement"),
        (lambda line: f'{line} Clip poster="https://a.example/b" {line}', 'poster = " https://a.example/b "'),
    ],
    ids=["after", "inside", "teaser", "run in", "attribute"],
)
def test_the_recurring_stretch_goes_and_its_paragraph_stays(empty, edit, lost):
    load_with(empty, lambda lines, *_: [*lines[:4], edit(lines[4]), *lines[5:]])
    marked = left_out(empty)
    assert marked[marked > 1].to_dict() == {word: 40 * lost.split().count(word) for word in lost.split()}


def test_a_web_page_loses_its_bylines_and_capitals_but_not_its_speech_or_headings(empty):
    def edit(lines, *_):
        teaser = f"TEASER {name()} {name()}".upper()
        return [
            "Daily Planet",
            *lines[:3],
            teaser,
            *lines[3:6],
            name(),
            *lines[6:],
            "Thank you.",
            "Advertisement",
        ]

    load_with(empty, edit)
    assert empty.boilerplate().set_index("pattern")["tokens"].to_dict() == {
        "(all capitals)": 200,
        "Daily Planet": 80,
        "Advertisement": 40,
    }


def test_a_long_footer_goes_in_any_language_even_below_short_texts(empty):
    footer = "Dieser Beitrag gibt allein die Meinung des Verfassers wieder und nicht die der Redaktion."
    load_with(empty, lambda lines, *_: [lines[0], footer])
    assert empty.boilerplate()["tokens"].tolist() == [40 * 15]


def test_the_spans_do_not_depend_on_order_or_on_how_loads_are_split(tmp_path, monkeypatch):
    monkeypatch.setattr(token_pass, "PART", 3000)
    rows = articles("paper", 60, 1)
    for row in rows[:16]:  # enough for some of the four parts, and too few for others
        row["text"] += f"\n{ADVERT}"
    found = []
    for number, loads in enumerate([[rows], [rows[:29:-1], DRAW.sample(rows[:30], 30)]]):
        wh = lexhouse.open(tmp_path / f"{number}.duckdb")
        for each in loads:
            wh.load(write_jsonl("t.jsonl", each), lang="en")
        query = "select external_id, first_position, pattern from boilerplate_spans join articles using (article_id)"
        found.append(wh.sql(query + " order by all").to_numpy().tolist())
    assert found[0] == found[1] != []


def test_load_says_what_share_of_each_source_went(empty, capsys):
    words = DRAW.sample(TOPICS[0], 20)
    rows = [
        {"source": "web", "text": f"The {word} fell over here again today.\nClick here"} for word in words
    ]
    empty.load(write_jsonl("t.jsonl", [*rows, {"source": "book", "text": "It rained."}]), lang="en")
    assert '20.0% of "web", 0.0% of "book"' in capsys.readouterr().err
