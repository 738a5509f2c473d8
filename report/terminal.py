"""Printing what a verb returned."""

from pathlib import Path
from typing import Any

from lexhouse.errors import unknown
from lexhouse.report.columns import say, show
from lexhouse.report.sections import printer
from lexhouse.runtime.messages import counted, note
from lexhouse.warehouse.database import Database

BOILERPLATE_SHOWN = 40


def print_result(
    path: Path, verb: str, result: Any, given: dict[str, Any], format: str = "table", part: str | None = None
) -> None:
    """`given` has the verb's arguments. The warehouse is closed before anything is printed: a pager may wait."""
    if verb == "demo":
        from lexhouse.report.sections import comparison, trends

        with Database(path).read() as session:
            lines = [*comparison.summary(session, "demo"), "", *trends.in_brief(session, "demo-trend")]
        say(*lines, "", f"The report: {result.resolve()}")
    elif verb == "report":
        say(str(result.resolve()))
    elif verb == "export":
        note(f"Wrote {counted(result, 'row')} to {given['output']}.")
    elif isinstance(result, Path):
        note(f"Wrote {result}.")
    elif isinstance(result, str):
        say(result)
    elif format == "lucene":
        from lexhouse.report.export.lucene import lucene

        say(lucene(result))
    elif format == "table" and not part and (text := printer(verb)):
        with Database(path).read() as session:
            lines = text(session, result)
        say(*lines)
    elif result is not None:
        show(_rows(verb, result, format, part), format)


def _rows(verb: str, result: Any, format: str, part: str | None) -> Any:
    if isinstance(result, dict):
        if part is not None and part not in result:
            raise unknown("part", part, result)
        return result[part or next(iter(result))]
    if format == "table" and verb == "runs":
        return result.drop(columns=["settings", "versions"])
    if format == "table" and verb == "boilerplate" and len(result) > BOILERPLATE_SHOWN:
        note(f"The first {BOILERPLATE_SHOWN} of {len(result):,} rows. --format csv prints all.")
        return result.head(BOILERPLATE_SHOWN)
    return result
