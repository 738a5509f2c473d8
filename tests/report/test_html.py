import base64
import gzip
import json
import re
from html import unescape

import pytest
from corpora import TOPICS, topic_pairs, two_sources, write_jsonl

import lexhouse
from lexhouse.analysis.contexts import context_test
from lexhouse.analysis.design import contexts, pooled, reprints
from lexhouse.analysis.evaluation import scoring as evaluation
from lexhouse.errors import LexhouseError
from lexhouse.report.page import html
from lexhouse.report.sections.evaluations import sections
from lexhouse.runtime.messages import q_text
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.database import Database

MARKUP = "</script><script>x=1</script>"
SOUTH = "<img src=x onerror=x=1>"
QUICK = {"align": False, "dimensions": 32, "sample": 0, "epochs": 4}


def text_of(markup):
    body = re.sub(r"<(script|style)\b.*?</\1>", "", markup, flags=re.S)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def prose(path):
    return text_of(path.read_text("utf-8"))


def packed_in(path):
    """Each word's details as text, and the reason for each word that has none."""
    packed = json.loads(re.search(r'id="packed"[^>]*>(.*?)</script>', path.read_text("utf-8"), re.S)[1])

    def unpacked(text):
        return json.loads(gzip.decompress(base64.b64decode(text)))

    details = {
        word: text_of(markup)
        for words, block in packed["blocks"]
        for word, markup in zip(words, unpacked(block), strict=True)
    }
    return details, {word: why for why, words in unpacked(packed["vocabulary"])["reasons"] for word in words}


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    """A warehouse with every kind of result, markup in its text and a source's name, and its report."""
    folder, rows = tmp_path_factory.mktemp("full"), two_sources()
    for at, row in enumerate(rows):
        row["source"] = row["source"].replace("south", SOUTH)
        text = row["text"].replace(TOPICS[0][1], "žluťoučký").replace(TOPICS[0][2], "constructor")
        row["text"] = text.replace(" bank ", f" bank {MARKUP[:9] if at % 2 else MARKUP[9:17]} ")
    wh = lexhouse.open(folder / "full.duckdb")
    wh.load(write_jsonl(folder / "news.jsonl", rows), lang="en")
    wh.compare("north", SOUTH, name="both", measure="procrustes", keep_boilerplate=True, seed=7, **QUICK)
    wh.classify(folds=3)
    wh.calibrate(rounds=1, threads=1)
    wh.evaluate(test=topic_pairs(folder / "topics.tsv"))
    with Database(folder / "full.duckdb").write() as session:
        session.execute("update differences set rests_on = 'east' where word = 'bank'")
    return wh, wh.report(folder / "report.html")


def test_the_page_opens_with_what_was_compared_and_has_every_stored_result(full):
    wh, path = full
    text = prose(path)
    marks = [
        "A: north , 120 articles",
        f"B: {SOUTH} , 120 articles",
        "candidates, not findings",
    ]
    marks += [
        "How the rankings agree",
        "always answering the larger side",
        "False alarms",
        "Before any word is omitted",
        "We compared north",
    ]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)
    assert f"{wh.sql('select weighted_avg(accuracy, articles) from classifications').iloc[0, 0]:.3f}" in text
    assert not {"STALE:", "nan", "None"} & set(text.split())


def test_the_methods_give_the_real_settings_and_cite_only_what_was_used(full):
    methods = prose(full[1]).split("We compared")[1]
    for stated in [
        *(
            "for 4 epochs",
            "32 dimensions",
            "seed 7",
            "3-fold",
            "of all the articles",
            "leaving out punctuation.",
        ),
        *(
            f"lexhouse {lexhouse.__version__}",
            "shares negative samples across a window",
            "Procrustes (Hamilton",
        ),
        f"within {contexts.WINDOW} words",
        f"at least {context_test.MIN_ARTICLES} articles",
        f"q < {MAX_Q} whose own effect",
        f"is above {context_test.MIN_EFFECT}",
        f"weighted by {pooled.HALF_WEIGHT} /",
        f"run of {reprints.RUN} words",
        f"at least {evaluation.LAST_STEP} pairs",
        f"{evaluation.RESAMPLES:,} resamples",
    ]:
        assert stated in methods
    assert "Gonen" not in methods


def test_the_references_have_years_and_venues(full):
    text = prose(full[1])
    assert (
        "Stewart, B. M. (2023). Embedding Regression" in text and "American Political Science Review" in text
    )
    assert "Benjamini, Y. and Hochberg, Y. (1995)" in text


def test_a_words_neighbours_are_those_of_sql_and_its_lines_are_cited(full):
    wh, path = full
    shown = packed_in(path)[0]["bank"]
    for stage in ("before", "after"):
        near = wh.sql(f"from neighbors('both.{stage}', 'bank', 5)")
        assert " , ".join(f"{word} {cosine:.2f}" for word, cosine in near.values) in shown
    query = """select source, meta ->> 'author', published::varchar, title, external_id
               from typical_places join articles using (article_id) where word = 'bank'"""
    for source, author, date, title, own_id in wh.sql(query).values:
        assert f"{source}, {author}, {date}. {title} [{own_id}]" in shown
    assert "without east" in shown


def test_findings_and_named_words_have_their_evidence_and_a_stale_page_says_so(
    compared, monkeypatch, tmp_path
):
    monkeypatch.setattr(html, "WITH_EVIDENCE", 0)
    monkeypatch.setattr(html, "WITH_SECTIONS", 0)
    with Database(tmp_path / "lexhouse.duckdb").write() as session:
        session.execute("update runs set is_stale = true")
        session.execute("update differences set q = 0.01 where word = 'the'")
        session.execute(
            "update differences set q = 0.9, score = -9, rank = null where word in ('acre', 'otter')"
        )
    path = compared.report(words="Otter")
    details, _ = packed_in(path)
    assert len(details) == len(compared.sql("from differences"))
    assert ["typical lines" in details[word] for word in ("bank", "the", "otter", "acre")] == [True] * 3 + [
        False
    ]
    assert "report --words" in details["acre"]
    assert prose(path).index("STALE") < prose(path).index("A: north")


def test_the_page_says_what_the_corpus_is_and_why_a_word_was_not_tested(empty):
    rows = two_sources(60)
    rows[0]["text"] += " Aliens met “aliens”. Write to ann@example.org now."
    rows[59]["text"] += " Racism."
    empty.load(write_jsonl("papers.jsonl", rows), lang="en")
    empty.subcorpus("early", "published < '2023-01-01'")
    empty.compare("north", "south", subcorpus="early", shift=False)
    path = empty.report(words="aliens")
    assert "120 articles" in prose(
        path
    ) and "dated 2020-01-01 to 2023-03-26. It was loaded from papers.jsonl" in prose(path)
    assert "“early” is the articles where published < '2023-01-01'" in prose(path)
    details, reasons = packed_in(path)
    assert "Inside quotation marks: 50%" in details["aliens"]
    assert reasons["aliens"].startswith("The comparison has it 2 times in A and 0 in B. Not tested")
    assert (
        reasons["racism"] == "It was left out. It occurs 1 time in A and 0 in B: 1 in articles outside early."
    )
    assert "ann@example.org" not in reasons


@pytest.mark.parametrize(
    ("q", "text"),
    [(0.04996, "0.04996"), (0.0504, "0.0504"), (0.049, "0.049"), (0.05, "0.05"), (2e-5, "2.0e-05")],
)
def test_q_is_never_rounded_onto_the_threshold(q, text):
    assert q_text(q) == text


def test_the_page_says_plainly_when_nothing_differs(compared, tmp_path):
    with Database(tmp_path / "lexhouse.duckdb").write() as session:
        session.execute("update differences set q = 0.5, rank = null")
    assert "No word is used differently" in prose(compared.report())


def test_a_corpus_that_is_too_small_is_called_so(empty):
    rows = [{"source": "x", "text": "cat dog " * 5}, {"source": "y", "text": "sun moon " * 5}]
    empty.load(write_jsonl("tiny.jsonl", rows), lang="en")
    empty.compare("x", "y")
    text = prose(empty.report())
    assert "The corpus is too small to tell" in text
    assert not {"nan", "None"} & set(text.split())


def test_evaluations_alone_get_a_report_in_which_the_czech_test_is_labelled(loaded, tmp_path):
    loaded.train("hal", name="counted")
    loaded.evaluate(test=topic_pairs("topics.tsv"))
    with Database(tmp_path / "lexhouse.duckdb").write() as session:
        session.execute("update evaluations set test = 'rg-cs'")
    text = prose(loaded.report())
    assert "55 pairs, completed by model translation, with the English raters' scores" in text
    assert "Krčmář" in text and "built with HAL" in text and "Cafagna" not in text


def test_evaluations_are_told_apart_and_name_a_best_space_only_on_enough_pairs(loaded, tmp_path):
    for name, window in (("near", 1), ("wide", 5)):
        loaded.train("hal", name=name, window=window)
    loaded.evaluate("wide", test=topic_pairs("topics.tsv"))
    scores = loaded.evaluate("near", "wide", test="topics.tsv").query("omitted == 0")
    text = prose(loaded.report())
    assert "Similarity: topics.tsv, near and wide" in text and "Similarity: topics.tsv, wide" in text
    assert f"r = {scores['pearson'].max():.2f} on 32 pairs" in text

    def printed(change):
        with Database(tmp_path / "lexhouse.duckdb").write() as session:
            session.execute(f"update evaluations set {change}")
            return next(sections(session, None)).texts[0]

    assert "cannot be told apart" in printed("is_tied = true")
    assert "wide agrees best" in printed(
        "is_tied = space = 'wide', is_best = space = 'wide', pearson = (space = 'wide')::int"
    )
    assert printed("pairs = 5").startswith("The 2 spaces share only 5 pairs")


def test_a_mistake_is_explained_and_leaves_the_file_as_it_was(loaded, tmp_path):
    for name, message in [("report.html", "no comparison yet"), ("news.csv", "does not end in .html")]:
        (tmp_path / name).write_text("mine")
        with pytest.raises(LexhouseError, match=message):
            loaded.report(name)
        assert (tmp_path / name).read_text() == "mine"
