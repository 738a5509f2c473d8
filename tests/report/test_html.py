import json
import re
import shutil
from html import unescape

import pytest
from corpora import TOPICS, topic_pairs, two_sources, write_jsonl

import lexhouse
from lexhouse.analysis.contexts import context_test
from lexhouse.analysis.design import contexts, pooled, reprints
from lexhouse.analysis.evaluation import scoring as evaluation
from lexhouse.errors import LexhouseError
from lexhouse.report.page import word_details
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.database import Database

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync"""
MARKUP = "</script><script>x=1</script>"
SOUTH = "<img src=x onerror=x=1>"
QUICK = {"align": False, "dimensions": 32, "sample": 0, "epochs": 4}


def prose(path):
    body = re.sub(r"<(script|style)\b.*?</\1>", "", path.read_text("utf-8"), flags=re.S)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text("utf-8"), re.S)[1])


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


def test_the_pages_neighbours_are_those_of_sql(full):
    wh, path = full
    for stage, shown in zip(
        ("before", "after"), dict(data_of(path)["details"])["bank"]["neighbors"], strict=True
    ):
        expected = wh.sql(f"from neighbors('both.{stage}', 'bank', 5)")
        assert [word for word, _ in shown] == list(expected["word"])
        assert [cosine for _, cosine in shown] == pytest.approx(list(expected["similarity"]), abs=0.006)


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium on PATH")
def test_in_a_browser_words_can_be_searched_sorted_and_clicked_with_no_errors_and_no_network(full):
    sync_api = pytest.importorskip("playwright.sync_api")
    wh, path = full
    problems, requests, expect = [], [], sync_api.expect
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=FLAGS.split())
        page = browser.new_page(viewport={"width": 1300, "height": 900})
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        shown, rows, detail = (
            page.locator("#detail h3"),
            page.locator("#table tbody tr"),
            page.locator("#detail"),
        )
        expect(page.locator("h1")).to_contain_text(SOUTH)
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")

        page.fill("#search", "ZLUTOU")
        expect(rows).to_have_count(1)
        rows.click()
        expect(shown).to_have_text("žluťoučký")
        page.fill("#search", "constructor")
        page.press("#search", "Enter")
        expect(shown).to_have_text("constructor")
        page.fill("#search", "unheard")
        expect(page.locator("#status")).to_contain_text("No tested word matches")

        page.click("#plot .label[data-word=bank]")
        expect(shown).to_have_text("bank")
        expect(detail.locator(".line mark")).to_have_count(10)
        expect(detail).to_contain_text("script>")
        expect(detail).to_contain_text("rests on one source: without east")
        n_a = wh.sql("select n_a from gaps where word = 'bank'").iloc[0, 0]
        expect(detail.locator(".sides > div").first).to_contain_text(f"{n_a} times")
        spot = page.locator("#chosen circle").bounding_box()

        page.click("[data-group=all]")
        page.click("th[data-name=effect] button")
        page.click("th[data-name=effect] button")
        rows.first.click()
        expect(shown).to_have_text(wh.sql("select arg_min(word, effect) from differences").iloc[0, 0])
        page.mouse.click(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
        expect(shown).to_have_text("bank")

        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("[typeof x, document.scripts.length]") == ["undefined", 2]
        assert problems == []
        # The policy would stop a script even if one got into the page.
        page.evaluate(
            "document.body.append(Object.assign(document.createElement('script'), {text: 'x = 1'}))"
        )
        assert page.evaluate("typeof x") == "undefined"
        browser.close()
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


def test_details_are_capped_by_rank_and_a_stale_page_says_so(compared, monkeypatch, tmp_path):
    monkeypatch.setattr(word_details, "DETAILED", 3)
    with Database(tmp_path / "lexhouse.duckdb").write() as session:
        session.execute("update runs set is_stale = true")
    path = compared.report()
    data = data_of(path)
    assert [word for word, _ in data["details"]] == [row[0] for row in data["rows"][:3]]
    assert data["rows"][0][0] == "bank"
    assert len(data["rows"]) == len(compared.sql("from differences"))
    assert "only the 3 leading words" in prose(path)
    assert prose(path).index("STALE") < prose(path).index("A: north")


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


def test_a_mistake_is_explained_and_leaves_the_file_as_it_was(loaded, tmp_path):
    for name, message in [("report.html", "no comparison yet"), ("news.csv", "does not end in .html")]:
        (tmp_path / name).write_text("mine")
        with pytest.raises(LexhouseError, match=message):
            loaded.report(name)
        assert (tmp_path / name).read_text() == "mine"
