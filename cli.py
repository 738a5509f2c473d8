"""The command line. Each command is made from a verb: it parses the arguments, calls the verb and prints."""

import errno
import gc
import inspect
import os
import re
import sys
import threading
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from lexhouse import __version__
from lexhouse.api import Warehouse
from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note
from lexhouse.runtime.resources import ADDRESS_ERRORS, address_advice, address_limit, few_collections
from lexhouse.verbs.descriptions import Parameter, Verb, by_task
from lexhouse.warehouse.session import as_listings

TASKS = {task: verbs for task, verbs in by_task(Warehouse).items() if verbs}
GROUPS = {
    "vectors": "Exchange spaces with other tools.",
    "codes": "Import your coding of lines, and check agreement.",
}
PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "no_args_is_help": True,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 110},
}


def _option(name: str, kind: type, help: str, *flags: str, among: str = "") -> Parameter:
    return Parameter(name, (f"--{name}", *flags), kind, False, None, help, among.split())


SHARED = [
    _option("warehouse", str, "Default: $LEXHOUSE_WAREHOUSE, else lexhouse.duckdb.", "-w"),
    _option("threads", int, "Default: all that are allowed. With 1, a seed fixes training."),
    _option("memory", str, "Such as 8GiB. Default: all that is allowed."),
]
FORMAT = _option("format", str, "How to print the result. Default: table.", among="table csv json")
# The options of printing, where they are not FORMAT alone.
PRINTING: dict[str, list[Parameter]] = {
    "explain": [
        _option(
            "part", str, "Print one table, such as collocates or lines. Default for CSV and JSON: overview."
        ),
        FORMAT,
    ],
    "expand": [_option("format", str, FORMAT.help, among="table csv json lucene")],
    **{name: [] for name in ("demo", "export", "export_vectors", "plot", "report", "serve")},
}
ON_WINDOWS = os.name == "nt"
# Parameters that a command does not take from its verb.
PYTHON_ONLY = ("arrow", "threads", "parameters", "frames")
_before_command: dict[str, Any] = {}


class _ByTask(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task, verbs in TASKS.items():
            first_words = {verb.command.split()[0]: verb.summary for verb in verbs}
            with formatter.section(task):
                formatter.write_dl(
                    [(word.ljust(11), GROUPS.get(word, summary)) for word, summary in first_words.items()]
                )


app = typer.Typer(cls=_ByTask, add_completion=False, pretty_exceptions_enable=False, **PLAIN)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lexhouse {__version__}")
        raise typer.Exit


@app.callback()
def _lexhouse(
    warehouse: Annotated[
        Path | None, Option("--warehouse", "-w", help="The file; every command takes it too.")
    ] = None,
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Which words do two sources use differently, and which semantic space fits a corpus?

    Start with `lexhouse demo`, or with `lexhouse load FILES` and `lexhouse compare A B`.
    """
    _before_command["warehouse"] = warehouse


def parameters_of(verb: Verb) -> list[Parameter]:
    """The command's arguments and options."""
    own = [each for each in verb.parameters if each.name not in PYTHON_ONLY]
    return own + PRINTING.get(verb.name, [FORMAT]) + SHARED


def _declared(each: Parameter) -> inspect.Parameter:
    """For typer. Every option with a value is taken as a list, so that none that is repeated is lost in silence."""
    kind: Any = each.type
    if not each.flags:
        kind, declaration = list[kind] if each.is_list else kind, Argument(help=each.help)
    elif kind is bool:
        flag, negated = each.flags[0], f"--no-{each.flags[0][2:]}"
        declaration = Option(f"{flag}/{negated}" if each.default is not False else flag, help=each.help)
    else:
        kind, declaration = (
            list[kind],
            Option(*each.flags, help=each.help, metavar="|".join(each.among) or None),
        )
    default = inspect.Parameter.empty if each.default is ... else None
    return inspect.Parameter(
        each.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[kind | None, declaration],
    )


def _run(verb: Verb, parsed: dict[str, Any]) -> None:
    given = {}
    for each in parameters_of(verb):
        value = parsed[each.name]
        if isinstance(value, list) and not each.is_list:
            if len(set(value)) > 1:
                raise LexhouseError(
                    f"{each.flags[0]} was given as {' and as '.join(map(str, value))}, and takes one value."
                )
            value = value[0]
        if value is not None:
            if each.name == "format" and value not in each.among:
                raise LexhouseError(f'--format is one of {", ".join(each.among)}, not "{value}".')
            given[each.name] = value
    path, threads, memory = (given.pop(each.name, _before_command.get(each.name)) for each in SHARED)
    printing = {name: given.pop(name) for name in ("format", "part") if name in given}
    if verb.name == "plot" and "output" not in given:
        raise LexhouseError("Name the figure's file with -o, such as -o figure.pdf.")
    if any(each.name == "arrow" for each in verb.parameters):
        given["arrow"] = not given.get("write")  # only a frame tells how many rows were changed
    if verb.name == "load" and ON_WINDOWS:
        given["paths"] = [path for each in given.get("paths", ()) for path in _matching(each)]
    warehouse = Warehouse(path, threads=threads, memory=memory)
    is_only_printed = FORMAT in parameters_of(verb) and printing in ({}, {"format": "table"})
    with as_listings() if is_only_printed else nullcontext():
        result = getattr(warehouse, verb.name)(*given.pop(verb.rest or "", ()), **given)
    from lexhouse.report.terminal import print_result

    print_result(warehouse.path, verb.name, result, given, **printing)


def _matching(pattern: str) -> list[str]:
    """The files that a shell would put in the place of `*.csv`. Those of Windows leave that to the program."""
    from glob import glob

    found = [] if os.path.exists(pattern) else glob(os.path.expanduser(pattern), recursive=True)
    return sorted(found) or [pattern]


def _register(verb: Verb, groups: dict[str, typer.Typer]) -> None:
    def command(**parsed: Any) -> None:
        _run(verb, parsed)

    declared = [_declared(each) for each in parameters_of(verb)]
    command.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in declared}
    group, _, name = verb.command.rpartition(" ")
    if group not in groups:
        groups[group] = typer.Typer(help=GROUPS[group], **PLAIN)
        app.add_typer(groups[group], name=group)
    groups[group].command(name, help=f"{verb.text}\n\n\b\nExample: {verb.example}", short_help=verb.summary)(
        command
    )


_groups = {"": app}
for _verb in (verb for verbs in TASKS.values() for verb in verbs):
    _register(_verb, _groups)


def _lack_of_room(error: Exception) -> str | None:
    """The message, if the error comes from too little disk or memory. Under `ulimit -v` it takes many shapes."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return "There is no room left on the disk for the output, which is incomplete. The warehouse is safe."
    if (allowed := address_limit()) and re.search(ADDRESS_ERRORS, repr(error)):
        return f"Out of memory. {address_advice(allowed)}"
    if isinstance(error, MemoryError):
        return "Out of memory. Use a smaller subcorpus, or state what there is with --memory."
    return None


def main() -> None:
    """Run the command in a second thread, so that Ctrl-C is answered even inside a long native call."""
    status: list[Any] = [1]

    def run() -> None:
        try:
            for argument in sys.argv[1:]:
                argument.encode()
            with few_collections():
                try:
                    app(prog_name="lexhouse", windows_expand_args=False)  # "migrant*" is no file
                finally:
                    gc.freeze()  # spares the interpreter a last search on its way out
        except SystemExit as leaving:
            status[0] = leaving.code or 0
        except LexhouseError as error:
            note(str(error))
        except UnicodeEncodeError as error:
            note(f"{error.object!a} is not valid text. Set the terminal's encoding to UTF-8.")
        except Exception as error:
            if not (explanation := _lack_of_room(error)):
                raise
            note(explanation)

    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    worker = threading.Thread(target=run, daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.2)
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(0)
    except OSError as error:
        if not status[0]:
            note(_lack_of_room(error) or f"The output cannot be written: {error.strerror}.")
        os._exit(1)  # the interpreter would try again
    except KeyboardInterrupt:
        from lexhouse.runtime.atomic import discard_scratch

        discard_scratch()
        show_cursor = "\n\x1b[?25h" if sys.stderr.isatty() else ""
        os.write(2, f"{show_cursor}Interrupted. Finished work is kept, and nothing is half done.\n".encode())
        os._exit(130)  # an open transaction dies with the process
    sys.exit(status[0])
