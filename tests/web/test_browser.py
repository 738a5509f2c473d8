"""The main paths through the app and the report, in Chromium, wide and narrow."""

import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync"""
WIDE, NARROW = {"width": 1300, "height": 900}, {"width": 360, "height": 700}
CODE = "<img src=x onerror=x=1>"

pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium on PATH")
sync_api = pytest.importorskip("playwright.sync_api")
axe = pytest.importorskip("axe_playwright_python.sync_playwright")
expect = sync_api.expect
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=FLAGS.split())


@pytest.fixture
def page(browser):
    """A page on which no script fails, and that asks only its own file or server for anything."""
    page, errors, asked = browser.new_page(viewport=WIDE), [], []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: "Content Security" in said.text and errors.append(said.text))
    page.on("request", lambda request: asked.append(request.url))
    yield page
    page.close()
    assert errors == []
    assert [
        url for url in asked if not url.startswith(("data:", "blob:", "file:", "http://127.0.0.1:"))
    ] == []


@pytest.fixture
def address(hostile):
    command = [sys.executable, "-m", "lexhouse", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


def check(page):
    """No serious fault of accessibility, no markup from the corpus, and nothing wider than a phone."""
    faults = axe.Axe().run(page).response["violations"]
    assert [each["id"] for each in faults if each["impact"] in ("serious", "critical")] == []
    assert page.locator("img[src=x], a[href^=javascript], b:text-is('south')").count() == 0
    size = page.viewport_size
    page.set_viewport_size(NARROW)
    assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]
    page.set_viewport_size(size)


def look_up(page, word):
    page.fill("#search", word)
    page.press("#search", "Enter")
    return page.locator("#detail")


def test_in_the_report_a_word_is_found_exactly_linked_to_and_left_again(page, hostile):
    page.goto(hostile.report().resolve().as_uri())
    shown = page.locator("#detail h2")
    expect(shown).to_have_text("bank")
    expect(page.locator("#detail .line mark")).to_have_count(10)
    expect(page.locator("#detail")).to_contain_text("onerror")
    page.click("th[data-name=word] button")
    for typed, word in [("ice", "ice"), ("páni", "páni"), ("PANÍ", "paní"), ("constructor", "constructor")]:
        look_up(page, typed)
        expect(shown).to_have_text(word)
    expect(page.locator("#detail")).to_be_focused()
    page.go_back()
    page.reload()
    expect(shown).to_have_text("paní")
    expect(look_up(page, "Aliens")).to_contain_text("1 time in A and 0 in B")
    expect(look_up(page, "zzyzx")).to_contain_text("It does not occur")
    page.click("#plot .label[data-word=bank]")
    expect(shown).to_have_text("bank")
    assert ", " in page.locator("#detail .terms").first.inner_text()
    for link, start in [(".list-download a", "word,kind,rank"), ("figure a >> nth=0", "<?xml")]:
        with page.expect_download() as download:
            page.click(link)
        assert Path(download.value.path()).read_text("utf-8").startswith(start)
    check(page)

    page.set_viewport_size(NARROW)
    page.click("#back")
    look_up(page, "ice")
    expect(page.locator("#detail h2:text-is('ice')")).to_be_in_viewport()
    page.click("#back")
    expect(page.locator("#table tr.chosen")).to_be_in_viewport()


def test_in_the_app_a_finding_leads_to_its_articles_and_its_lines_are_coded(page, address, hostile):
    page.goto(address)
    check(page)
    page.click(".leading a:text-is('bank')")
    expect(page.locator("#detail .line mark")).to_have_count(10)
    page.click("#detail .line a >> nth=0")
    expect(page.locator("#version-1 mark")).to_have_text("bank", ignore_case=True)

    page.goto(address + "concordance?q=aliens")
    page.click(".hit")
    expect(page.locator("#version-1 mark")).to_have_text("aliens")
    expect(page.locator("#version-1 .boilerplate")).to_have_text("Subscribe to our letter")
    one, other = (page.locator(f"#version-{n}").bounding_box() for n in (1, 2))
    assert one["y"] == other["y"] and one["x"] < other["x"]
    check(page)

    page.set_viewport_size(NARROW)
    page.goto(address + "concordance?q=bank&sample=5")
    page.click("#scheme summary")
    for name, value in {"coder": "Anna", "scheme": "</title>", "categories": f"river, {CODE}"}.items():
        page.fill(f"[name={name}]", value)
    page.click("text=Start coding")
    expect(page.locator(".current a")).to_be_focused()
    with duckdb.connect(hostile.path):  # as a command that writes would hold it
        for key in ["1", "2", "2", "ArrowUp", "0"]:
            page.keyboard.press(key)
        expect(page.locator("#saving")).to_contain_text("A command is writing")
    expect(page.locator("#saving")).to_contain_text("Saved. 2 of 5")
    assert hostile.sql("select code from codes order by article_id, position")["code"].tolist() == [
        "river",
        CODE,
    ]
    page.reload()
    expect(page.locator(".code")).to_have_text(["river", CODE, "", "", ""])
    check(page)

    with duckdb.connect(hostile.path):
        page.goto(address.rsplit("/", 2)[0] + "/an-earlier-key/codes")
        expect(page.locator("h1")).to_contain_text("A command is writing")
    expect(page.locator(".coded-line .code")).to_have_text(["river", CODE])
    check(page)
    page.goto(address + "compare")
    check(page)
