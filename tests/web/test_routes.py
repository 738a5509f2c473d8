"""The app's answers, without a browser or a socket."""

import io
import re
import shlex
import time
from html import unescape

import pandas as pd
import pytest
from corpora import write_jsonl
from werkzeug.test import Client

from lexhouse.warehouse.database import Database
from lexhouse.web.app import create_app
from lexhouse.web.gate import Gate


class Visitor:
    def __init__(self, wh):
        self.gate = Gate(create_app(Database(wh.path, patience=0)))
        self.client = Client(self.gate)

    def get(self, path, **parameters):
        return self.client.get(f"/{self.gate.key}/{path}", query_string=parameters)

    def post(self, path, **options):
        return self.client.post(f"/{self.gate.key}/{path}", **options)

    def text(self, path, **parameters):
        return " ".join(unescape(re.sub(r"<[^>]*>", "", self.get(path, **parameters).text)).split())

    def table(self, path, **parameters):
        return pd.read_csv(io.BytesIO(self.get(path, format="csv", **parameters).data))


@pytest.fixture
def visitor(hostile):
    return Visitor(hostile)


def test_only_a_request_with_the_key_from_the_apps_own_pages_is_answered(visitor):
    client, home = visitor.client, f"/{visitor.gate.key}/"
    assert client.get(home).status_code == 200
    refused = [
        *(
            client.get(path)
            for path in ("/", "/concordance?q=bank", "/other-key/", "/žluť/", "/static/app.js")
        ),
        client.get(home, headers={"Host": "example.org"}),
        client.post(home + "scheme", headers={"Origin": "http://localhost:9999"}),
    ]
    assert {each.status_code for each in refused} == {403}
    assert not any(visitor.gate.key in each.text or "north" in each.text for each in refused)
    assert "default-src 'none'" in client.get(home).headers["Content-Security-Policy"]


def test_lines_are_sorted_paged_and_counted_as_the_text_says(empty):
    texts = ["b z cat yes", "a, z cat éa. Big dog cat", "cat fox"]
    rows = [
        {"source": "xxy"[at], "date": f"{2002 - at % 2}-05-01", "text": text} for at, text in enumerate(texts)
    ]
    empty.load(write_jsonl("cats.jsonl", rows), lang="en")
    visitor = Visitor(empty)

    def places(**options):
        lines = visitor.table("concordance", q="cat", **options)
        return list(zip(lines["article_id"], lines["position"], strict=True))

    assert places(sort="left") == [(3, 0), (2, 8), (2, 3), (1, 2)]
    assert places(sort="right") == [(2, 8), (2, 3), (3, 0), (1, 2)]
    assert places(sort="date", **{"in": "x"}) == [(2, 3), (2, 8), (1, 2)]
    assert places(within="year=2002", **{"in": "x"}) == [(1, 2)]
    by_source, by_year = (
        visitor.table("concordance", q="cat", **by) for by in ({"by": "source"}, {"every": "year"})
    )
    assert by_source.values.tolist() == [["x", 3, pytest.approx(3e6 / 11), 2, 11], ["y", 1, 5e5, 1, 2]]
    assert by_year[["period", "lines", "words"]].values.tolist() == [
        ["2001-01-01", 2, 7],
        ["2002-01-01", 2, 6],
    ]
    assert visitor.get("concordance", q="cat", every="year", format="pdf").data.startswith(b"%PDF")


def test_the_pages_hold_each_line_once_and_a_sample_is_kwics(visitor, hostile):
    def places(**options):
        found = re.findall(
            r'data-article="(\d+)" data-position="(\d+)"', visitor.get("concordance", **options).text
        )
        return [(int(article), int(position)) for article, position in found]

    def of_kwic(**options):
        return sorted(map(tuple, hostile.kwic("bank", **options)[["article_id", "position"]].values))

    assert places(q="bank", sample=7, seed=3) == of_kwic(sample=7, seed=3)
    paged = [each for page in (1, 2) for each in places(q="bank", sample=70, sort="left", page=page)]
    assert sorted(paged) == of_kwic(sample=70)


def test_explain_works_without_the_shifts_spaces(hostile):
    parts = hostile.explain("bank")
    assert parts["neighbors"].empty and len(parts["lines"]) == 10


def test_a_words_page_says_whether_it_differs_is_too_rare_or_is_absent(visitor):
    assert "Its contexts differ (rank 1)" in visitor.text("word", word="BANK")
    rare = visitor.text("word", word="Aliens", comparison="a/b")
    assert "has it 1 time in A and 0 in B. Not tested" in rare and "Two aliens </script x><img" in rare
    assert "It occurs 1 time in A and 0 in B: 1 in boilerplate" in visitor.text("word", word="subscribe")
    assert "It does not occur in north or in <b>south</b>" in visitor.text("word", word="zzyzx")
    assert 'Did you mean "bank"' in visitor.text("concordance", q="bankk")
    assert len(visitor.table("word", word="bank", table="lines")) == 10


@pytest.mark.parametrize(
    ("path", "parameters", "message"),
    [
        ("concordance", {"q": "bank", "in": "nort"}, 'Did you mean "north"'),
        ("concordance", {"q": "bank", "page": "-1"}, "whole number"),
        ("concordance", {"q": "bank", "sort": "1; drop table codes"}, "sorted by one of"),
        ("concordance", {"q": "bank", "format": "exe"}, 'no format "exe"'),
        ("comparison", {"name": "gone"}, 'no comparison "gone"'),
        ("article/9999", {}, "no article 9999"),
    ],
)
def test_a_wrong_address_is_explained(visitor, path, parameters, message):
    assert visitor.get(path, **parameters).status_code in (400, 404)
    assert message in visitor.text(path, **parameters)


def test_downloaded_lines_carry_their_codes_back_through_a_spreadsheet(visitor, hostile, tmp_path):
    line = hostile.kwic("aliens").iloc[0]
    code = {"scheme": "s", "coder": "anna", "code": "=1+1", "keyword": "aliens"}
    code |= {name: int(line[name]) for name in ("article_id", "position")}
    assert visitor.post("code", json=code | {"position": 0}).status_code == 400
    assert visitor.post("code", json=code).status_code == 200
    sheet = visitor.get("concordance", q="aliens", scheme="s", coder="anna", format="csv").text
    assert '"\'=1+1"' in sheet
    assert "=1+1" not in visitor.get("concordance", q="aliens", scheme="s", coder="ben", format="csv").text
    (tmp_path / "ben.csv").write_text(sheet.replace("anna", "ben"))
    hostile.codes_import("ben.csv")
    assert hostile.sql("select coder, code from codes order by 1").values.tolist() == [
        ["anna", "=1+1"],
        ["ben", "=1+1"],
    ]


def test_the_form_starts_a_comparison_whose_command_repeats_it(visitor, hostile, cli):
    form = {"a": "north", "b": "<b>south</b>", "name": "it's mine", "unit": "form", "control": "none"}
    assert "share" in visitor.post("compare", data=form | {"b": "north"}).text
    assert visitor.post("compare", data=form).location.endswith("/job/1")
    while visitor.get("job/1", format="json").json["is_running"]:
        time.sleep(0.1)
    page = visitor.text("job/1")
    assert "Open the comparison" in page
    _, *arguments = shlex.split(page.split("The command that repeats it")[1])
    assert "--no-shift" in arguments and "Reusing the comparison" in cli(*arguments).stderr


def test_a_trend_has_a_page_and_so_has_each_of_its_words(loaded):
    loaded.trend("north", every="year", group_by="article", name="years")
    visitor = Visitor(loaded)
    assert "trend?name=years" in visitor.get("").text
    assert sorted(visitor.table("trend", name="years")["word"]) == sorted(loaded.sql("from changes")["word"])
    said = visitor.text("word", trend="years", word="Bank")
    assert "No change in its use was found" in said and "By period" in said
    assert visitor.get("word", trend="years", word="zzyzx").status_code == 404
