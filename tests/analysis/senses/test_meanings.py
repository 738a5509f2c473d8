"""The verb, with a stand-in for the encoder by which only "bank" takes its sense from its sentence."""

import re
import shutil
import zlib
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from corpora import TOPICS, articles, prepared_of

import lexhouse
from lexhouse.analysis.senses import encodings, meanings, models
from lexhouse.analysis.senses.uses import as_fed, sample_uses
from lexhouse.errors import LexhouseError
from lexhouse.report.terminal import print_result

TOPIC_OF = {word: at for at, own in enumerate(TOPICS) for word in own}


def encode(model, lines):
    vectors = np.zeros((len(lines), 2, 40), np.float32)
    for row, (left, word, right) in zip(vectors, lines, strict=True):
        sentence = re.findall(r"\w+", (left.rpartition(".")[2] + " " + right.partition(".")[0]).lower())
        topic = next((TOPIC_OF[each] for each in sentence if each in TOPIC_OF), 0)
        seeds = [(1, word), (0.6, left + right), (1 if word == "bank" else 0.1, str(topic))]
        row[0] = sum(
            size * np.random.default_rng(zlib.crc32(seed.encode())).normal(size=40) for size, seed in seeds
        )
        row[1] = np.random.default_rng(topic).normal(size=40)
    return vectors


def stand_in():
    choose = lambda asked, *_: models.Model(asked or "tiny", "0" * 40, 2)  # noqa: E731
    return patch.multiple(meanings, require_extra=lambda: None, choose_model=choose)


@pytest.fixture
def encoder():
    with stand_in(), patch.object(encodings, "_encode", side_effect=encode) as mock:
        yield mock


@pytest.fixture(scope="module")
def template(templates, tmp_path_factory):
    wh = lexhouse.open(shutil.copy(templates("compared"), tmp_path_factory.mktemp("senses")))
    with stand_in(), patch.object(encodings, "_encode", encode):
        wh.senses("bank", "acre", "maple", "lemon")
    return wh.path


@pytest.fixture
def sensed(template, encoder):
    return lexhouse.open(shutil.copy(template, "lexhouse.duckdb"))


def test_a_word_used_for_another_thing_gets_two_senses_and_the_others_one(sensed):
    rows = sensed.sql("from meanings join meaning_verdicts using (comparison, word) order by change desc")
    assert rows.loc[0, ["word", "senses", "verdict"]].tolist() == ["bank", 2, "senses differ"]
    assert rows["share_moved"][0] > 0.9
    assert rows[1:][["senses", "p"]].to_numpy().tolist() == [[1, 1]] * 3
    for share, topic in (("share_a", TOPICS[0]), ("share_b", TOPICS[1])):
        (label,) = sensed.sql(f"select label from senses where word = 'bank' and {share} > 0.9")["label"]
        assert set(label.split(", ")) <= set(topic)


def test_every_sampled_use_leads_to_its_word_in_an_article_of_its_side(sensed):
    lines = sensed.sql("from sense_lines('north-vs-south', 'bank')")
    assert set(lines["keyword"].str.lower()) == {"bank"}
    assert lines.groupby(["side", "source"]).size().to_dict() == {("a", "north"): 50, ("b", "south"): 50}


def test_words_are_added_to_earlier_ones_and_no_line_is_encoded_twice(sensed, encoder):
    assert list(sensed.senses("bank")["word"]) == ["bank"]
    assert not encoder.called
    Path("words.csv").write_text("word,graded\nOtter_nn,0.5\nunheard,0.1\n")
    assert list(sensed.senses(words="words.csv")["word"]) == ["otter"]
    assert {line[1] for call in encoder.call_args_list for line in call.args[1]} == {"otter"}
    assert len(sensed.sql("from meanings")) == 5


def test_refusals_leave_the_stored_senses_as_they_were(sensed):
    with pytest.raises(LexhouseError, match=r"--model was tiny.*--replace"):
        sensed.senses("otter", model="other")
    with pytest.raises(LexhouseError, match="None of these words is in the articles: unheard"):
        sensed.senses("unheard", replace=True)
    assert len(sensed.sql("from meanings")) == 4


def test_explain_and_the_summary_say_whether_senses_differ(sensed, capsys):
    parts = sensed.explain("bank")
    assert list(parts["senses"]["sense"]) == [1, 2]
    print_result(sensed.path, "explain", parts, {})
    assert "Its senses differ" in capsys.readouterr().out
    sensed.sql("update differences set q = if(word = 'acre', 0.001, 1)", write=True)
    print_result(
        sensed.path, "compare", sensed._named("from differences where comparison = ?", "north-vs-south"), {}
    )
    assert "Senses differ: bank.\nOnly surroundings: acre.\n" in capsys.readouterr().out
    assert "bank" in [each.get_text() for each in sensed.plot("senses").axes[0].get_yticklabels()]


def test_senses_and_encodings_go_with_their_comparison(sensed):
    sensed.drop("north-vs-south", force=True)
    assert [
        len(sensed.sql(f"from {name}")) for name in ("meanings", "senses", "sense_uses", "encodings")
    ] == [0] * 4


def test_measures_are_scored_against_rated_words(sensed, capsys):
    order = sensed.sql("select word from meanings order by change")["word"]
    scores = [1, 3, 2, 4]  # Spearman's formula gives 1 − 6 × 2 / (4 × 15)
    rows = [f"{word.upper()};{score},5;{score % 2}" for word, score in zip(order, scores, strict=True)]
    Path("gold.csv").write_text("\n".join(["word;graded;binary", *rows, "unheard;9;1"]))
    found = sensed.evaluate(ratings="gold.csv")
    assert found.set_index("measure").loc["change", ["spearman", "words", "rated"]].tolist() == pytest.approx(
        [0.8, 4, 5]
    )
    assert {"effect", "shift"} <= set(found["measure"])
    print_result(sensed.path, "evaluate", found, {})
    assert "gold.csv rates 5 words" in capsys.readouterr().out
    with pytest.raises(LexhouseError, match=r'no measure "chnage".*"change"'):
        sensed.evaluate(ratings="gold.csv", measure="chnage")


def test_a_trend_shows_one_sense_giving_way_to_another(empty, encoder, capsys):
    rows = [
        row | {"date": f"{year}-06-01", "id": f"{year}-{row['id']}"}
        for year in range(2001, 2005)
        for row in articles("north", 30, year, bank_topic=int(year > 2002))
    ]
    empty.load(pd.DataFrame(rows), lang="en")
    empty.trend(every="year")
    print_result(empty.path, "senses", found := empty.senses("bank"), {})
    assert re.search(r"\n2004 +25 ", capsys.readouterr().out)
    shares = found.pivot(index="sense", columns="period", values="share")
    assert sorted(shares.round().to_numpy().tolist()) == [[0, 0, 1, 1], [1, 1, 0, 0]]
    assert len(empty.plot("senses-over-time").axes[0].lines) == 2


def test_a_large_group_gives_no_more_uses_than_a_small_one():
    groups = ["large"] * 40 + [f"small {at // 2}" for at in range(8)]
    prepared = prepared_of([[f"x{at}", "bank", f"y{at}", "bank"] for at in range(48)], [False] * 48, groups)
    uses = sample_uses(prepared, {"bank": [0]}, np.zeros(48, int), 10, seed=1)
    assert list(pd.Series(groups)[uses["article"]].value_counts()) == [2] * 5
    assert uses["article"].is_unique


def test_a_words_uses_are_fed_in_one_spelling_and_within_their_paragraph():
    uses = pd.DataFrame(
        [
            ("Titolo ¶ con l'", "Accordi", ", poi ¶ altro", "accordo", 0),
            ("Titolo", "accordi", "preſi", "accordo", 2),
        ],
        columns=["left_context", "keyword", "right_context", "lemma", "spacing"],
    ).assign(word="accordo", length=1)
    assert as_fed(uses, ["accordo"], False) == [("con l'", "accordo", ", poi"), ("", "accordo", " presi")]
    assert [line[1] for line in as_fed(uses, ["accordo"], True)] == ["Accordi", "accordi"]


def test_without_the_extra_the_message_says_how_to_get_it(compared):
    with (
        patch.object(models, "find_spec", return_value=None),
        pytest.raises(LexhouseError, match=r"\.\[senses\]"),
    ):
        compared.senses("bank")
