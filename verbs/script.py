"""`runs --script`: the commands that rebuild a warehouse, from each run's settings and its verb's description.

A setting becomes the verb's option of the same name, so a new verb needs nothing here as long as it records its
options under their own names, its sides as `a` and `b`, and its files' `checksums`.
"""

import inspect
import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import fields
from pathlib import PurePath
from typing import Any

from lexhouse.runtime.messages import note, printable
from lexhouse.schema.definitions import kinds
from lexhouse.settings import METHODS, Words
from lexhouse.verbs.descriptions import Parameter, Verb, by_task
from lexhouse.warehouse.session import Session

Run = dict[str, Any]  # a row of `runs`, with its settings parsed
OPENING = """#!/bin/sh
# Rebuilds every current result. Run it as: sh SCRIPT [NEW_WAREHOUSE]
set -e
export LEXHOUSE_WAREHOUSE="${1:-rebuilt.duckdb}"
if [ -e "$LEXHOUSE_WAREHOUSE" ]; then echo "$LEXHOUSE_WAREHOUSE exists already." >&2; exit 1; fi
check() { printf '%s  %s\\n' "$1" "$2" | if command -v sha256sum >/dev/null; then sha256sum -c; else shasum -c; fi; }
"""


def script(session: Session, warehouse: type) -> str:
    """A shell script, in the order in which things were run. `warehouse` is the class with the verbs."""
    runs = {
        row["run_id"]: row | {"settings": json.loads(row["settings"])}
        for row in session.records("from runs order by run_id")
    }
    with_vectors = set(session.column("select space from spaces where has_vectors"))
    writer = _Writer(warehouse, runs, with_vectors)
    return "\n".join([OPENING, *(line for run in runs.values() for line in writer.lines(run))])


class _Writer:
    def __init__(self, warehouse: type, runs: dict[int, Run], with_vectors: set[str]) -> None:
        self.warehouse, self.runs, self.with_vectors = warehouse, runs, with_vectors
        self.verbs = {verb.command: verb for verbs in by_task(warehouse).values() for verb in verbs}
        self.live = {
            (run["kind"], run["name"]): run for run in runs.values() if run["kind"] and not run["is_dropped"]
        }
        studies = [run for run in self.live.values() if run["kind"] == "study" and not run["is_stale"]]
        self.in_studies = {name for run in studies for name in run["settings"]["comparisons"]}

    def lines(self, run: Run) -> Iterator[str]:
        command, settings = run["command"], run["settings"]
        if run["is_dropped"] or self._comes_with_another(run):
            return
        if run["is_stale"]:
            yield f"# Stale, and left out: the {run['kind']} {json.dumps(run['name'], ensure_ascii=False)}."
        elif why := self._obstacle(run):
            note(f"The script lacks run {run['run_id']}, because {why}.")
            yield f"# MISSING: run {run['run_id']}, because {why}."
        elif command == "load" and _is_demo(settings):
            threads = self.live.get(("comparison", "demo"), run)["settings"].get("threads")
            yield "lexhouse demo --output rebuilt-demo.html" + (
                f" --threads {int(threads)}" if threads else ""
            )
        elif command != "drop" or settings["kind"] in ("source", "subcorpus"):
            for path, checksum in settings.get("checksums", {}).items():
                yield _joined(["check", checksum, path])
            yield from self._command(self.verbs[command], self._values(run), run["run_id"])

    def _comes_with_another(self, run: Run) -> bool:
        """Whether the command for another run makes this result too."""
        if not run["kind"]:
            return False
        owner = self.runs.get(run["owner"])
        return bool(
            kinds()[run["kind"]].is_shared
            or (owner and owner["command"] == run["command"])
            or (run["kind"], run["command"]) in (("alignment", "compare"), ("space", "grid"))
            or (run["kind"] == "comparison" and run["name"] in self.in_studies)
        )

    def _obstacle(self, run: Run) -> str | None:
        settings = run["settings"]
        if run["command"] not in self.verbs:
            return "another program made that change"
        if run["command"] == "sql" and settings.keys() & {"parameters", "frames"}:
            return "its query took values from Python"
        if run["command"] == "load" and "checksums" in settings:
            from lexhouse.etl.readers.frames import NAME

            return "it loaded a data frame" if NAME in settings["paths"] else None
        return None

    def _values(self, run: Run) -> dict[str, Any]:
        """The verb's arguments, by name."""
        settings, owner = run["settings"], self.runs.get(run["owner"])
        if run["kind"] == "study":
            pairs = [self.live["comparison", name] for name in settings["comparisons"]]
            sides = dict.fromkeys(pair["settings"][side] for pair in pairs for side in "ab")
            return self._values(pairs[0]) | {"sides": list(sides), "name": run["name"]}
        values = {"name": run["name"], "space": run["name"], "force": True} | settings
        values["sides"] = [settings[side] for side in "ab" if settings.get(side)]
        values["replace"] = settings.get("replace") or self._is_taken(run)
        if owner:
            values[owner["kind"]] = owner["name"]
        if measures := [each for each in self.live.values() if each["owner"] == run["run_id"]]:
            values["measure"] = [
                each["settings"]["measure"] for each in measures if each["kind"] == "measure"
            ]
        if run["command"] == "load":
            values["paths"] = settings.get("paths") or settings["files"]
        if run["command"] == "grid":
            spaces = [self.live["space", name] for name in settings["spaces"]]
            values["config"] = [line for space in spaces for line in _grid_table(space)]
            values["subcorpus"] = spaces[0]["settings"]["subcorpus"]
            values["keep_vectors"] = self.with_vectors.issuperset(settings["spaces"])
        return values

    def _is_taken(self, run: Run) -> bool:
        """Whether an earlier command of the script has used the name: `subcorpus`, or `demo` for its comparison."""
        earlier = [each for each in self.runs.values() if each["run_id"] < run["run_id"]]
        if run["command"] == "subcorpus":
            return any(each["settings"].get("name") == run["settings"]["name"] for each in earlier)
        return run["name"] == "demo" and any(
            (each["kind"], each["name"]) == (run["kind"], "demo") for each in earlier
        )

    def _command(self, verb: Verb, values: dict[str, Any], run_id: int) -> Iterator[str]:
        """The command, after those that write the lists which it takes as files."""
        declared = inspect.signature(getattr(self.warehouse, verb.name)).parameters
        arguments, options = [], ["--write"] if verb.name == "sql" else []
        for each in verb.parameters:
            value = values.get(each.name)
            if value is None or value in ([], "") or (each.flags and value == each.default):
                continue
            is_file = "File" in str(declared[each.name].annotation)
            if is_file and isinstance(value, str):  # a setting may hold only the file's name
                value = next(
                    (path for path in values.get("checksums", ()) if PurePath(path).name == value), value
                )
            elif is_file and not each.is_list:
                rows = [row if isinstance(row, str) else " ".join(row) for row in value]
                value = f"rebuilt-{each.name}-{run_id}.{'toml' if each.name == 'config' else 'txt'}"
                yield _joined(["printf", r"%s\n", *rows]) + f" > {value}"
            if each.flags:
                options += _option(each, value)
            else:
                arguments += _texts(each, value)
        words = (
            [*options, "--", *arguments]
            if any(each.startswith("-") for each in arguments)
            else arguments + options
        )
        yield _joined(["lexhouse", *verb.command.split(), *words])


def _joined(words: list[str]) -> str:
    """For the shell. A control character would be spelled out when the script is printed, so `printf` makes it."""

    def made(found: re.Match[str]) -> str:
        octal = "".join(f"\\{byte:03o}" for byte in found[0].encode())
        return found[0] if printable(found[0]) == found[0] else f"""'"$(printf '{octal}')"'"""

    return re.sub(r"[^ -~]", made, shlex.join(words))


def _texts(parameter: Parameter, value: Any) -> list[str]:
    """One text for each time that the parameter is given. A list that is one value has commas."""
    if not isinstance(value, list):
        return [str(value)]
    texts = [",".join(map(str, each)) if isinstance(each, list) else str(each) for each in value]
    return texts if parameter.is_list else [",".join(texts)]


def _option(parameter: Parameter, value: Any) -> list[str]:
    flag = parameter.flags[0]
    if parameter.type is bool:
        return [flag] if value else [] if parameter.default is False else [f"--no-{flag[2:]}"]
    return [word for text in _texts(parameter, value) for word in (flag, text)]


def _grid_table(space: Run) -> list[str]:
    settings = space["settings"] | {"name": space["name"]}
    keys = [
        "name",
        "method",
        *(each.name for kind in (Words, METHODS[settings["method"]]) for each in fields(kind)),
    ]
    given = {key: settings[key] for key in keys if settings.get(key) is not None}
    return [
        "[[spaces]]",
        *(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in given.items()),
    ]


def _is_demo(settings: dict[str, Any]) -> bool:
    """The demo loads a file that it has written to a scratch folder."""
    files = settings.get("paths") or settings["files"]
    return [PurePath(each).name for each in files] == ["state-of-the-union.parquet"]
