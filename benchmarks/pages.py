"""How long the app takes to start, and to answer each kind of page.

python benchmarks/pages.py --corpus news.duckdb [--comparison NAME]
"""

import statistics
import subprocess
import sys
import time
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil
from common import header, parser, row, warehouse

ROUNDS = 5
fetch = build_opener(ProxyHandler({})).open


def pages(wh, name):
    """Each page's label, target in seconds, and addresses. Words and articles differ from round to round."""
    name = name or wh.sql("select min(comparison) from comparisons").iloc[0, 0]
    counts = wh.sql("select comparison, word, q, n_a + n_b as n from comparison_counts left join differences "
                    "using (comparison, word) where is_content").query("comparison == @name")  # fmt: skip
    tested, rare = counts.nsmallest(ROUNDS, "q"), counts[counts["q"].isna()].nlargest(ROUNDS, "n")
    articles = wh.sql(f"select article_id from articles order by hash(article_id) limit {ROUNDS}")[
        "article_id"
    ]
    commonest = wh.sql("select word from frequencies_in(null) limit 1").iloc[0, 0]

    def words(some):
        return [f"word?{urlencode({'comparison': name, 'word': word})}" for word in some["word"]]

    def lines(**options):
        return [f"concordance?{urlencode({'q': commonest} | options)}"] * ROUNDS

    return [
        ("A tested word", 0.3, words(tested)),
        ("An untested word", 0.3, words(rare)),
        ("An article", 0.3, [f"article/{each}?at=5" for each in articles]),
        ("Concordance of a tested word", 1, [lines(q=word)[0] for word in tested["word"]]),
        (f"Concordance of *{commonest}*", 1, lines()),
        ("The same, sorted by the left", "", lines(sort="left")),
        ("The same, counted by source", "", lines(by="source")),
        ("The comparison", "", [f"comparison?{urlencode({'name': name})}"] * ROUNDS),
    ]


def main():
    options = parser(__doc__)
    options.add_argument("--comparison", help="Default: the first. Give a warehouse that has one.")
    given = options.parse_args()
    with warehouse(given.corpus) as wh:
        wanted = pages(wh, given.comparison)
        command = [sys.executable, "-m", "lexhouse", "serve", "-w", wh.path, "--port", "0", "--no-browser"]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address, process = server.stdout.readline().strip(), psutil.Process(server.pid)

                def clocks():
                    return time.perf_counter(), sum(process.cpu_times()[:2])

                def timed(path):
                    before = clocks()
                    fetch(address + path).read()
                    return [after - first for first, after in zip(before, clocks(), strict=True)]

                timed("")
                now, cpu = clocks()
                header("Page", "Target, s", "Median, s", "Slowest, s", "Median CPU, s")
                row("Start to the home page", 2, now - started, "", cpu)
                for label, target, paths in wanted:
                    walls, cpus = zip(*map(timed, paths), strict=True)
                    row(label, target, statistics.median(walls), max(walls), statistics.median(cpus))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
