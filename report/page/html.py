"""`report`: one HTML page that needs no network and can run no script but its own."""

import hashlib
from base64 import b64encode
from decimal import Decimal
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from lexhouse.errors import LexhouseError
from lexhouse.report import sentences
from lexhouse.report.figures.canvas import Drawing, rendered
from lexhouse.report.figures.plots import figure_kinds, read_drawing
from lexhouse.report.figures.words import EFFECT_TICKS, LINEAR_EFFECT
from lexhouse.report.page.word_details import read_words
from lexhouse.report.sections import gather
from lexhouse.runtime.atomic import replacing
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Session


def write_report(database: Database, path: Path, comparison: str | None) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise LexhouseError(f"The report is a web page, and {path} does not end in .html.")
    database.refuse_as_target(path)
    with database.read() as session:
        content = _read(session, comparison)
    with replacing(path) as draft:
        draft.write_bytes(_page(content).encode())
    return path


def _read(session: Session, name: str | None) -> dict[str, Any]:
    """The page's content. With no comparison in the warehouse, that is the sections of other results."""
    content: dict[str, Any] = {"comparison": None}
    if (
        name is not None
        or session.value("select count(*) from comparisons")
        or not gather("sections", session, None)
    ):
        comparison = find_comparison(session, name)
        content = {
            "comparison": comparison,
            "sides": sentences.sides(session, comparison),
            "verdict": sentences.verdict(session, comparison),
            "used": [
                line for line in sentences.what_was_used(session, comparison) if line != sentences.STALE
            ],
            "words": read_words(session, comparison),
        }
    content |= {hook: gather(hook, session, content["comparison"]) for hook in ("sections", "methods")}
    pictures = [picture for section in content["sections"] for picture in section.pictures]
    return content | {
        "drawings": {id(each): read_drawing(session, each.kind, **each.choices) for each in pictures}
    }


def _page(content: dict[str, Any]) -> str:
    folder = files(__package__)
    template, style, script = ((folder / f"report.{end}").read_text("utf-8") for end in ("html", "css", "js"))
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    data = None
    if content["comparison"] and content["words"].rows:
        axis = {"linear": LINEAR_EFFECT, "ticks": EFFECT_TICKS}
        data = content["words"].for_page() | {"sides": content["sides"], "axis": axis}
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    jinja.filters |= {
        "counted": counted,
        "cell": _cell,
        "picture": lambda each: _picture(content["drawings"][id(each)]),
    }
    return jinja.from_string(template).render(
        content,
        policy=policy,
        style=style,
        script=script,
        data=data,
        sentences=sentences,
        figures=figure_kinds(),
        references=sentences.references(content["methods"]),
    )


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _picture(drawing: Drawing) -> str:
    return "data:image/svg+xml;base64," + b64encode(rendered(drawing, "svg", dpi=300)).decode()


def _cell(value: Any) -> str:
    if isinstance(value, int | Decimal | float):
        return format(value, "z.3f" if isinstance(value, float) else ",").replace("-", "−")
    return "" if value is None else str(value)
