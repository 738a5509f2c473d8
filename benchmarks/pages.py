"""How long the app takes to start, and each kind of page to load in Chromium.

    python benchmarks/pages.py --corpus news.duckdb [--comparison NAME | --sides A B]

It works on a copy, to which it adds codes, and a trend if there is none. speed.py has the pages that answer a
command's question beside that command and a plain script.
"""

import json
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from browser import new_tab, served, visit
from common import attempt, copy_warehouse, header, parser, row, timed, warehouse

import lexhouse

ROUNDS = 5
CODER = {"scheme": "benchmark", "coder": "anna"}


def first(wh, query, *values):
    return wh.sql(query, list(values)).iloc[0, 0]


def prepare(wh, given, folder):
    """Make what the pages show. Returns the names of the comparison and of a trend, if the corpus can have one."""
    name = (
        wh.compare(*given.sides, name="pages", shift=False).attrs["name"] if given.sides else given.comparison
    )
    trend = "select coalesce(min(trend), '') from changes"
    if not first(wh, trend):
        attempt(lambda: wh.trend(name="pages"))
    lines = (
        "select article_id, position, 'c' || position % 3 as code_anna, 'c' || position % 6 % 4 as code_ben"
    )
    wh.export(
        f"{lines} from query_hits('*') where position < 20 order by all limit 200", folder / "codes.csv"
    )
    wh.codes_import(folder / "codes.csv", scheme=CODER["scheme"])
    return name or first(wh, "select min(comparison) from comparisons"), first(wh, trend)


def pages(wh, name, trend):
    """Each page's label, target in seconds, and addresses. Words and articles differ from round to round."""
    counts = wh.sql("select comparison, word, q, n_a + n_b as n from comparison_counts left join differences "
                    "using (comparison, word) where is_content").query("comparison == @name")  # fmt: skip
    tested, rare = (
        counts.nsmallest(ROUNDS, "q")["word"],
        counts[counts["q"].isna()].nlargest(ROUNDS, "n")["word"],
    )
    articles = wh.sql("select article_id from articles order by hash(article_id) limit ?", [ROUNDS])
    changed = wh.sql("select word from changes where trend = ? order by q limit ?", [trend, ROUNDS])["word"]
    commonest = first(wh, "select word from frequencies_in(null) limit 1")

    def same(path, **values):
        return [f"{path}?{urlencode(values)}"] * ROUNDS

    def each(path, key, words, **values):
        return [same(path, **values, **{key: word})[0] for word in words]

    return [
        ("Home", "", same("")),
        ("A tested word", 0.3, each("word", "word", tested, comparison=name)),
        ("An untested word", 0.3, each("word", "word", rare, comparison=name)),
        ("A word of a trend", 0.3, each("word", "word", changed, trend=trend)),
        ("An article", 0.3, [f"article/{article}?at=5" for article in articles["article_id"]]),
        ("Concordance of a tested word", 1, each("concordance", "q", tested)),
        ("The same, for coding", 1, each("concordance", "q", tested, **CODER)),
        (f"Concordance of *{commonest}*", 1, same("concordance", q=commonest)),
        ("The same, sorted by the left", "", same("concordance", q=commonest, sort="left")),
        ("The same, counted by source", "", same("concordance", q=commonest, by="source")),
        ("The same, counted by year", "", same("concordance", q=commonest, every="year")),
        ("The comparison", "", same("comparison", name=name)),
        ("The trend", "", same("trend", name=trend) if trend else []),
        ("Other results", "", same("results")),
        ("Codes", "", same("codes", scheme=CODER["scheme"])),
        ("The form for a comparison", "", same("compare")),
    ]


def actions(wh, name, tab, address):
    """Each action's label, with a function that does it once and returns its seconds."""
    line = wh.sql("select article_id, position, keyword from codes where scheme = ?", [CODER["scheme"]]).iloc[
        0
    ]
    sides = wh.sql("select a, b from comparisons where comparison = ?", [name]).iloc[0]
    figure = f"{address}figure/differences.svg?{urlencode({'choices': json.dumps({'comparison': name})})}"

    def fetched(target, **request):
        tab.goto(f"{address}compare")
        fetch = "async ([target, request]) => { const r = await fetch(target, request); await r.blob(); return r.ok }"
        seconds, is_done = timed(lambda: tab.evaluate(fetch, [target, request]))
        if not is_done:
            raise RuntimeError(f"{target} was refused.")
        return seconds

    def job():
        tab.goto(f"{address}compare")
        for field, side in zip("ab", sides, strict=True):
            tab.fill(f"[name={field}]", side)
        tab.fill("[name=name]", f"job-{time.time_ns()}")
        seconds = timed(lambda: (tab.click("button.primary"), tab.wait_for_selector("#job")))[0]
        tab.click("#job button")
        tab.wait_for_selector("#job", state="detached")
        return seconds

    code = json.dumps(CODER | json.loads(line.to_json()) | {"code": "c0"})
    as_json = {"method": "POST", "headers": {"Content-Type": "application/json"}}
    return {
        "A figure": partial(fetched, figure),
        "The list of words as CSV": partial(
            fetched, f"{address}comparison?{urlencode({'name': name})}&format=csv"
        ),
        "Storing a code": partial(fetched, f"{address}code", body=code, **as_json),
        "From the form to the page of its job": job,
    }


def report(label, target, works):
    """Print the row of some rounds. Each gives its seconds, and may give the app's share of them."""
    if not (runs := attempt(lambda: [work() for work in works])):
        return row(label, target, "failed" if works else "none", "", "")
    seconds, *answers = zip(*runs, strict=True)
    row(
        label,
        target,
        statistics.median(seconds),
        max(seconds),
        statistics.median(*answers) if answers else "",
    )


def main():
    options = parser(__doc__)
    options.add_argument("--comparison", help="Default: the first.")
    options.add_argument("--sides", nargs=2, help="Compare these first, and show that comparison.")
    given = options.parse_args()
    with warehouse(given.corpus) as original, tempfile.TemporaryDirectory() as scratch:
        copy_warehouse(original.path, Path(scratch, "copy.duckdb"))
        wh = lexhouse.open(Path(scratch, "copy.duckdb"))
        name, trend = prepare(wh, given, Path(scratch))
        wanted = pages(wh, name, trend)
        header("Page", "Target, s", "Median, s", "Slowest, s", "Median until the app answers, s")
        with new_tab() as tab:
            started = time.perf_counter()
            with served(wh.path) as address:
                visit(tab, address)
                row("Start to the home page", 2, time.perf_counter() - started, "", "")
                for label, target, paths in wanted:
                    report(label, target, [partial(visit, tab, address + path) for path in paths])
                for label, action in actions(wh, name, tab, address).items():
                    report(label, "", [lambda action=action: (action(),)] * ROUNDS)


if __name__ == "__main__":
    main()
