"""`codes import`: reading coded lines from a spreadsheet or a delimited file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers import tables
from lexhouse.etl.readers.columns import folded
from lexhouse.etl.readers.files import InputFile, find_files
from lexhouse.etl.readers.formats import workbooks
from lexhouse.etl.readers.rows import Row
from lexhouse.runtime.messages import counted, note
from lexhouse.settings import Loading
from lexhouse.warehouse import codes, runs
from lexhouse.warehouse.codes import Code
from lexhouse.warehouse.database import Database

FIRST_SCHEME = "codes"
MISSING = ("NA", "NaN", "nan", "#N/A")  # as R, pandas and spreadsheets write an empty cell
# In order of preference, without case, accents, spaces or underscores.
HEADINGS = {
    "article_id": ("articleid", "article"),
    "position": ("position",),
    "code": ("code", "category", "label", "codice", "categoria", "kod", "kategorie"),
    "coder": ("coder", "annotator", "rater", "codificatore", "koder"),
    "scheme": ("scheme", "schema"),
    "keyword": ("keyword",),
}
_CODERS_OWN = re.compile(r"code[\s_:-]+(\S.*)", re.IGNORECASE)  # code_anna
_WHOLE_NUMBER = re.compile(r"(\d{1,9}|\d{1,3}(?:[,.\s]\d{3}){1,2})(?:[.,]0{1,2})?")  # 1234, 1,234 or 1234.0


def import_codes(
    database: Database, path: Path, scheme: str | None, coder: str | None, replace: bool
) -> pd.DataFrame:
    """Store the file's codes, all or none. Returns how many were added, changed and already there."""
    files = find_files([path], Loading())
    if len(files) != 1:
        raise LexhouseError(f"{path} should be one file.")
    with database.read() as session:
        known = codes.schemes(session)
    found = list(_codes(files[0], scheme, coder, known))
    if not found:
        raise LexhouseError(f'{files[0].name} has no line with a code. Fill in its column "code".')
    with database.write() as session:
        stored = codes.store(session, found, may_change=replace)
        runs.record(
            session, "codes import", {"file": str(path), "scheme": scheme, "coder": coder, "replace": replace}
        )
    tally = Counter((code.scheme, code.coder, outcome) for code, outcome in stored)
    outcomes = ["added", "changed", "already_there"]
    rows = [[*who, *(tally[*who, each] for each in outcomes)] for who in sorted({key[:2] for key in tally})]
    return pd.DataFrame(rows, columns=["scheme", "coder", *outcomes])


def _roles(headings: Sequence[str]) -> dict[str, str]:
    by_folded = {folded(each): each for each in reversed(headings)}
    found = {
        role: [by_folded[name] for name in names if name in by_folded] for role, names in HEADINGS.items()
    }
    return {role: names[0] for role, names in found.items() if names}


def _fit(row: Sequence[str]) -> int:
    return len(_roles(row))


def _sheets(file: InputFile) -> dict[str, list[Row]]:
    """The rows of each sheet that has lines. A file's only one is called after the file."""
    if file.ending in workbooks.ENDINGS:
        cells = {name: iter(rows) for name, rows in workbooks.sheets(file)[0].items()}
    else:
        cells = {"": tables.delimited_cells(file, lambda rows: max(map(_fit, rows), default=0))}
    sheets = {name: list(tables.under_header(each, _fit)) for name, each in cells.items()}
    for row in (row for rows in sheets.values() for row in rows if row.fault and len(sheets) == 1):
        raise LexhouseError(f"{file.name}, row {row.number}: {row.fault} Nothing was imported.")
    with_lines = {
        name: rows
        for name, rows in sheets.items()
        if any({"article_id", "position"} <= _roles(list(row.fields)).keys() for row in rows)
    }
    if not with_lines:
        raise LexhouseError(
            f"{file.name} has no rows under the headings article_id and position, which say what was coded. "
            'Start from `lexhouse kwic WORD --format csv`, and add a column "code".'
        )
    if len(with_lines) == 1:
        return {Path(file.name).stem: next(iter(with_lines.values()))}
    return with_lines


def _codes(
    file: InputFile, scheme: str | None, coder: str | None, known_schemes: list[str]
) -> Iterator[Code]:
    sheets, uncoded, missing = _sheets(file), 0, set()
    for sheet, rows in sheets.items():
        place = f'{file.name}, sheet "{sheet}"' if len(sheets) > 1 else file.name
        roles = _roles(list(rows[0].fields))
        columns = _code_columns(list(rows[0].fields), roles, place)
        if "coder" not in roles and not coder and "" in columns:
            note(f'{place} names no coder, so these are the codes of "{sheet}". --coder gives another name.')
        for row in rows:
            origin = f"{place}, row {row.number}"
            if row.fault:
                raise LexhouseError(f"{origin}: {row.fault} Nothing was imported.")
            cells = {role: _text(row.fields.get(heading)) for role, heading in roles.items()}
            labels = {
                owner: label
                for owner, heading in columns.items()
                if (label := _text(row.fields.get(heading)))
            }
            for owner, label in list(labels.items()):
                if label in MISSING:
                    missing.add(labels.pop(owner))
            uncoded += not labels
            for owner, label in labels.items():
                yield Code(
                    _named("scheme", cells, scheme, origin) or _only_scheme(known_schemes),
                    owner or _named("coder", cells, coder, origin) or sheet,
                    _whole_number(cells, "article_id", origin),
                    _whole_number(cells, "position", origin),
                    label,
                    cells.get("keyword", ""),
                    origin,
                )
    for mark in sorted(missing):
        note(f'{file.name}: "{mark}" was taken for no code. If it is a category, give it another name.')
    if uncoded:
        note(f"{file.name}: {counted(uncoded, 'line')} without a code left out.")


def _code_columns(headings: list[str], roles: dict[str, str], place: str) -> dict[str, str]:
    """The headings of the columns with codes, by the coder whom they name, or "" for none."""
    own = {found[1]: each for each in headings if (found := _CODERS_OWN.fullmatch(each))}
    if "code" in roles and own:
        raise LexhouseError(
            f'{place} has both "{roles["code"]}" and "{next(iter(own.values()))}". Keep one column "code", or give '
            "each coder's a name, such as code_anna."
        )
    if "code" not in roles and not own:
        raise LexhouseError(f'{place} has no column "code"; it has: {", ".join(headings[:20])}.')
    return own or {"": roles["code"]}


def _text(cell: str | None) -> str:
    """Without the apostrophe by which `export` keeps a spreadsheet from running a cell."""
    return re.sub(r"^'(?=[=+\-@])", "", (cell or "").strip())


def _named(role: str, cells: dict[str, str], option: str | None, origin: str) -> str | None:
    """The row's own scheme or coder, or else the option's."""
    own = cells.get(role)
    if own and option and own.casefold() != option.casefold():
        raise LexhouseError(f'{origin} has the {role} "{own}", and --{role} says "{option}". Leave out one.')
    if own == "" and not option:
        raise LexhouseError(f"{origin} has a code but no {role}. Fill that in, or pass --{role}.")
    return own or option


def _only_scheme(known: list[str]) -> str:
    if len(known) > 1:
        raise LexhouseError(f"Name the scheme with --scheme: {', '.join(known)}, or a new one.")
    return known[0] if known else FIRST_SCHEME


def _whole_number(cells: dict[str, str], role: str, origin: str) -> int:
    if not (found := _WHOLE_NUMBER.fullmatch(cells[role])):
        raise LexhouseError(
            f'{origin}: the {role} "{cells[role][:40]}" is not a whole number, as `kwic` gives. Nothing was imported.'
        )
    return int(re.sub(r"\D", "", found[1]))
