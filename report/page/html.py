"""`report`: one HTML page that needs no network and can run no script but its own.

Each word's details are rendered as in the app, and packed in blocks that the page unpacks when it needs them.
"""

import gzip
import hashlib
import json
import os
import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lexhouse.errors import LexhouseError
from lexhouse.report.figures.canvas import rendered
from lexhouse.report.figures.plots import read_drawing
from lexhouse.report.page import contents, untested
from lexhouse.report.page.contents import Page
from lexhouse.report.page.rendering import WORD_COLUMNS, asset, data_address, environment, table_file
from lexhouse.report.page.word_details import Detail, read_details
from lexhouse.report.page.word_list import lemmas_of_forms
from lexhouse.report.sections import Picture, gather
from lexhouse.runtime.atomic import replacing
from lexhouse.runtime.messages import note
from lexhouse.warehouse import results
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.queries.words import words_of
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.session import Listing, Session
from lexhouse.warehouse.spelling import spellings
from lexhouse.warehouse.trends import find_trend

# Beyond the findings and the named words, so many leading words get lines, sections and figures of their own.
WITH_EVIDENCE, WITH_SECTIONS, WITH_FIGURES = 1500, 200, 20
BLOCK = 100  # words
SCRIPTS = ("plot.js", "packed.js", "words.js")
# Numbers and addresses can identify people, so the page's vocabulary has none. `static/packed.js` says so.
_PLAIN_WORD = re.compile(r"[^\d@/]+")


class _InFile:
    """The report's `Links`. Its figures are read while the warehouse is open, and drawn once it is closed."""

    def __init__(self, session: Session, page: Page, pictures: list[Picture]) -> None:
        self._has_words = page.words is not None
        self._drawings = {id(each): read_drawing(session, each.kind, **each.choices) for each in pictures}

    def word(self, word: str) -> str | None:
        return f"#word={quote(word, safe='')}" if self._has_words else None

    def article(self, line: dict[str, Any]) -> None:
        return None

    def concordance(self, word: str, subcorpus: str | None) -> None:
        return None

    def figure(self, picture: Picture) -> dict[str, str]:
        drawing = self._drawings.get(id(picture))
        return {"svg": data_address("image/svg+xml", rendered(drawing, "svg", dpi=300))} if drawing else {}


def write_report(
    database: Database,
    path: Path,
    comparison: str | None,
    trend: str | None = None,
    words: Sequence[str] = (),
) -> Path:
    """`words` get their evidence in the page, whatever was found for them."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise LexhouseError(f"The report is a web page, and {path} does not end in .html.")
    database.refuse_as_target(path)
    with database.read() as session:
        page = _read_page(session, comparison, trend)
        named = _spelled(session, page, _listed(session, words))
        details = _read_details(session, page, named)
        shown = [each for at, each in enumerate(details) if at < WITH_FIGURES or each.word in named]
        sections = page.sections + [section for each in shown for section in each.sections]
        links = _InFile(session, page, [picture for section in sections for picture in section.pictures])
        sections = page.sections + [section for each in details for section in each.sections]
        cited = contents.cited(session, sections, [line for each in details for line in each.lines])
        vocabulary = _vocabulary(session, page)
    html = _html(page, details, vocabulary, {"links": links, "cited": cited})
    with replacing(path) as draft:
        draft.write_bytes(html.encode())
    return path


def _read_page(session: Session, comparison: str | None, trend: str | None) -> Page:
    """Of the result that is named. Otherwise of the comparison, or else the trend, or else what there is."""
    if comparison is not None and trend is not None:
        raise LexhouseError(
            "A report is of one comparison or one trend. Give --comparison or --trend, not both."
        )
    stored = {result.kind.name for result in results.live(session)}
    if trend is not None or (comparison is None and "trend" in stored and "comparison" not in stored):
        return contents.of_trend(session, find_trend(session, trend))
    if comparison is None and "comparison" not in stored and gather("sections", session, None):
        return contents.of_other_results(session)
    page = contents.of_comparison(session, find_comparison(session, comparison))
    if comparison is None and (trends := results.live(session, "kind = 'trend'")):
        note(
            f"This is the comparison's report. A trend has its own: lexhouse report --trend {trends[0].name}"
        )
    return page


def _listed(session: Session, words: Sequence[str]) -> Sequence[str]:
    """The words themselves, or those of the one file that is named."""
    if len(words) == 1 and Path(words[0]).suffix and os.path.isfile(words[0]):
        from lexhouse.etl.readers.lists import read_words
        from lexhouse.etl.user_words import main_language

        return read_words(words[0], main_language(session))
    return words


def _spelled(session: Session, page: Page, typed: Sequence[str]) -> list[str]:
    """The words that were named, now or when the result was made, as it has them."""
    if page.result is None or page.words is None:
        return []
    settings = page.result.settings
    known = set(session.column(*words_of(page.result)))
    tries = spellings(session, [*typed, *(settings.get("words") or ())], settings.get("unit"))
    found = {word: next(filter(known.__contains__, each), None) for word, each in tries.items()}
    if missing := [word for word in typed if found[word] is None]:
        note(f"The {page.result} has no evidence on: {', '.join(missing)}.")
    return list(filter(None, found.values()))


def _read_details(session: Session, page: Page, named: list[str]) -> list[Detail]:
    if page.result is None or page.words is None:
        return []
    tested = [word["word"] for word in page.words.words]
    found = [word["word"] for word in page.words.words if word["group"] != "none"]
    mentioned = contents.column_values(page.sections, *WORD_COLUMNS)
    mentioned += [word for column in page.words.added for word in column.by_word]
    mentioned = list(filter(set(tested).__contains__, dict.fromkeys(mentioned)))
    with_sections = {*named, *tested[:WITH_SECTIONS], *mentioned[:WITH_SECTIONS]}
    if not isinstance(page.result, Comparison):  # all of a trend's evidence is in sections
        with_sections.update(found)
    with_evidence = {*with_sections, *found, *mentioned, *tested[:WITH_EVIDENCE]}
    return read_details(
        session, page.result, list(dict.fromkeys(tested + named)), with_evidence, with_sections
    )


def _vocabulary(session: Session, page: Page) -> dict[str, Any]:
    """What the page can say of the words that are not in its list: each reason with its words, and their forms."""
    if not isinstance(page.result, Comparison) or page.words is None:
        return {"reasons": [], "lemmas": [], "otherwise": untested.NOT_FOLLOWED}
    reasons, by_reason = untested.reasons(session, page.result), defaultdict(list)
    plain = set(filter(_PLAIN_WORD.fullmatch, reasons))
    for word in sorted(plain):
        by_reason[reasons[word]].append(word)
    lemmas = [pair for pair in lemmas_of_forms(session, page.result) if pair[1] in plain]
    return {"reasons": list(by_reason.items()), "lemmas": lemmas, "otherwise": untested.absent(page.result)}


def _html(page: Page, details: list[Detail], vocabulary: dict[str, Any], context: dict[str, Any]) -> str:
    parts: Any = environment().get_template("parts.html").make_module(context)
    blocks = [details[first : first + BLOCK] for first in range(0, len(details), BLOCK)]
    packed = page.words and {
        "blocks": [
            [[each.word for each in block], _packed([parts.word_details(each, page.sides) for each in block])]
            for block in blocks
        ],
        "vocabulary": _packed(vocabulary),
        "table": _packed(table_file(_rounded(page.words.table), "csv").decode()),
    }
    style = asset("page.css")
    script = "\n".join(map(asset, ["figures.js", *(SCRIPTS if packed else ())]))
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    template = environment().get_template("report.html")
    return template.render(context, page=page, packed=packed, policy=policy, style=style, script=script)


def _rounded(table: Listing) -> Listing:
    """Six digits take a third of the room. q keeps all, since rounding could put it on the threshold."""
    rows = [
        tuple(
            float(f"{value:.6g}") if isinstance(value, float) and heading != "q" else value
            for heading, value in zip(table.columns, row, strict=True)
        )
        for row in table.rows
    ]
    return Listing(table.columns, rows)


def _packed(value: Any) -> str:
    return b64encode(gzip.compress(json.dumps(value, ensure_ascii=False).encode(), 6, mtime=0)).decode()


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
