"""Fields that an article gets from outside its own record: from its file's name, and from a table of metadata."""

import re
import unicodedata
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.readers.columns import YEAR_NAMES, Columns, folded
from lexhouse.etl.readers.files import InputFile, find_files
from lexhouse.etl.readers.formats import reader_for
from lexhouse.etl.readers.rows import as_text
from lexhouse.settings import Loading

_FILE_COLUMNS = ("file", "filename", "path", "nomefile", "soubor", "textid", "document", "doc", "name")
_FIELD_PATTERNS = {
    **dict.fromkeys(YEAR_NAMES, r"\d{4}"),
    **dict.fromkeys(("date", "data", "datum"), r"\d{1,4}[-._]\d\d?[-._]\d{1,4}|\d{4}[-._]\d\d|[^/]+?"),
}


class OutsideFields:
    """What --name-pattern and --metadata add to the rows of one load."""

    def __init__(self, options: Loading) -> None:
        self._options, self._columns = options, Columns(options)
        self._pattern = _compiled(options.name_pattern) if options.name_pattern else None
        self.table = _table_file(options) if options.metadata else None
        self._by_id = self._read(self.table) if self.table else {}

    def __bool__(self) -> bool:
        return bool(self._pattern or self.table)

    def of_name(self, file: InputFile) -> dict[str, Any]:
        if self._pattern is None:
            return {}
        path = unicodedata.normalize("NFC", file.location.as_posix())
        plain = PurePosixPath(path).with_name(unicodedata.normalize("NFC", file.plain_name.name))
        tries = (str(plain.with_suffix("")), str(plain), path)
        if not (found := next(filter(None, map(self._pattern.search, tries)), None)):
            raise LexhouseError(
                f'{file.name} does not fit the --name-pattern "{self._options.name_pattern}".'
            )
        dated = self._columns.roles(tuple(found.groupdict())).get("date")
        fields = {
            name: value.replace("_", "-") if name == dated else value
            for name, value in found.groupdict().items()
        }
        return self._in_roles(fields)

    def of_id(self, own_id: str, file: InputFile | None) -> dict[str, Any] | None:
        """The table's row for an id, or None. A document, whose `file` is given, is also known by its path."""
        keys = [own_id]
        if file:
            parts = [*file.location.parent.parts[1:], file.plain_name.name]
            paths = ["/".join(parts[start:]) for start in range(len(parts))]
            keys += [key for path in paths for key in (path, path.removesuffix(file.plain_name.suffix))]
            keys.sort(key=lambda key: -key.count("/"))
        return next((self._by_id[key] for key in map(_key, keys) if key in self._by_id), None)

    def _read(self, file: InputFile) -> dict[str, dict[str, Any]]:
        reader = reader_for(file)
        if reader is None or reader.has_roles:
            raise LexhouseError(f"--metadata takes a table, such as CSV or XLSX, and {file.name} is none.")
        by_id: dict[str, dict[str, Any]] = {}
        for row in reader.rows(file):
            if row.fault:
                raise LexhouseError(f"{file.name}, row {row.number}: {row.fault}")
            key = _key(as_text(row.fields.pop(self._id_column(file, tuple(row.fields)))))
            fields = self._in_roles(row.fields)
            if key and by_id.setdefault(key, fields) != fields:
                raise LexhouseError(f'{file.name}, row {row.number}: an earlier row has the id "{key}" too.')
        return by_id

    def _id_column(self, file: InputFile, names: tuple[str, ...]) -> str:
        by_folded, given = {folded(name): name for name in names}, self._options.metadata_id_column
        if given and folded(given) not in by_folded:
            raise unknown("column", given, names, f" in {file.name}")
        usual = [*self._columns.candidates("id", names), *filter(None, map(by_folded.get, _FILE_COLUMNS))]
        if not given and not usual:
            raise LexhouseError(
                f"{file.name} has no column for the id; it has: {', '.join(names[:20])}. "
                "Name one with --metadata-id-column."
            )
        return by_folded[folded(given)] if given else usual[0]

    def _in_roles(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Without the empty ones, and with a field that has a role under the role's name. A year keeps its own."""
        renamed = {
            name: role
            for role, name in self._columns.roles(tuple(fields)).items()
            if not self._columns.given[role] and role != "text" and name.casefold() not in YEAR_NAMES
        }
        return {renamed.get(name, name): value for name, value in fields.items() if value not in (None, "")}


def merged(own: dict[str, Any], outside: dict[str, Any], columns: Columns) -> dict[str, Any]:
    """A row's fields with those from outside, which win, except as its text. A year dates an undated row."""
    roles = columns.roles(tuple(own))
    fields = own | {
        f"{name}_in_metadata" if folded(name) == "text" else name: each for name, each in outside.items()
    }
    if "text" in roles and not columns.given["text"]:
        fields = {key: each for key, each in fields.items() if key != roles["text"] or key in outside}
        fields["text"] = own[roles["text"]]
    year = next((each for name, each in outside.items() if name.casefold() in YEAR_NAMES), None)
    if year and not columns.given["date"] and not (fields.get("date") or own.get(roles.get("date", ""))):
        fields["date"] = year
    return fields


def _table_file(options: Loading) -> InputFile:
    files = find_files([options.metadata or ""], replace(options, input_format=None, encoding=None))
    if len(files) != 1:
        raise LexhouseError(f"--metadata {options.metadata} should be one file.")
    return files[0]


def _key(written: str) -> str:
    key = unicodedata.normalize("NFC", written).strip().replace("\\", "/").removeprefix("./")
    return key.removesuffix(".0") if key[:-2].isdecimal() else key


def _compiled(pattern: str) -> re.Pattern[str]:
    """{year}_{party} as a pattern for the end of a path. * stands for anything within a name."""
    pieces = re.split(r"\{([^\W\d]\w*)\}", unicodedata.normalize("NFC", pattern).replace("\\", "/"))
    names = pieces[1::2]
    if not names or len(set(names)) < len(names) or re.search("[{}]", "".join(pieces[::2])):
        raise LexhouseError(
            f'--name-pattern names each field once, as in "{{year}}_{{party}}", not "{pattern}".'
        )
    pieces[::2] = [re.escape(piece).replace(r"\*", "[^/]*") for piece in pieces[::2]]
    pieces[1::2] = [f"(?P<{name}>{_FIELD_PATTERNS.get(name.casefold(), '[^/]+?')})" for name in names]
    return re.compile(f"/{''.join(pieces)}$")
