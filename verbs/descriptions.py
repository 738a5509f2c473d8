"""A verb as the command line and the manual describe it, read from its signature and its docstring."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from lexhouse import settings

# Parameters whose flag is not their name with hyphens.
_FLAGS = {"output": ("--output", "-o"), "k": ("-k",), "subcorpus": ("--in",), "where": ("--where",)}
# Verbs that are subcommands of a group.
_GROUPED = {"export_vectors": "vectors export", "import_vectors": "vectors import"}
_GROUPS = ("codes",)


@dataclass(frozen=True)
class Parameter:
    """`flags` is empty for an argument. `type` is of one value, and `default` is `...` if there is none."""

    name: str
    flags: tuple[str, ...]
    type: type
    is_list: bool
    default: Any
    help: str
    among: list[str]


@dataclass(frozen=True)
class Verb:
    name: str
    command: str
    text: str
    example: str
    parameters: list[Parameter]
    rest: str | None  # the parameter that takes all further arguments

    @property
    def summary(self) -> str:
        return self.text.split("\n")[0]


def describe(method: Callable[..., Any]) -> Verb:
    text, *parts = re.split(r"\n\n(Args|Returns|Example):\n", inspect.cleandoc(method.__doc__ or ""))
    named = dict(zip(parts[::2], parts[1::2], strict=True))
    meanings = dict(re.findall(r"^    (\w+): (.*(?:\n        .*)*)", named.get("Args", ""), re.MULTILINE))
    _, *declared = inspect.signature(method).parameters.values()
    name = method.__name__
    group, _, inside = name.partition("_")
    return Verb(
        name=name,
        command=_GROUPED.get(name, f"{group} {inside}" if group in _GROUPS else name),
        text=text,
        example=named["Example"].strip(),
        parameters=[_parameter(each, " ".join(meanings[each.name].split())) for each in declared],
        rest=next((each.name for each in declared if each.kind == each.VAR_POSITIONAL), None),
    )


def _parameter(declared: inspect.Parameter, meaning: str) -> Parameter:
    name, written, is_rest = declared.name, str(declared.annotation), declared.kind == declared.VAR_POSITIONAL
    default = declared.default if declared.default is not declared.empty else () if is_rest else ...
    flags: tuple[str, ...] = ()
    if declared.kind == declared.KEYWORD_ONLY or name in ("output", "where"):
        flags = _FLAGS.get(name, (settings.flag(name),))
    kind = {"bool": bool, "int": int, "float": float}.get(written.split(" |")[0], str)
    if shown := "" if kind is bool else _shown_default(name, default):
        meaning += f" Default: {shown}."
    return Parameter(
        name, flags, kind, is_rest or "Names" in written, default, meaning, _choices().get(name, [])
    )


def _shown_default(name: str, default: Any) -> str:
    """The signature's own, or for None those of the methods that have the option."""
    if default is not None:
        return "" if default in (..., (), "") else str(default)
    kinds = {"words": settings.Words, "alignment": settings.Alignment, **settings.METHODS}
    defaults = {method: getattr(kind, name) for method, kind in kinds.items() if hasattr(kind, name)}
    if len(set(defaults.values())) > 1:
        return ", ".join(
            f"{method} {'none' if value is None else value}" for method, value in defaults.items()
        )
    return str(next(iter(defaults.values()), ""))


@cache
def _choices() -> dict[str, list[str]]:
    """Per setting's name, the values that it is limited to."""
    return {each.name: each.metadata["among"] for kind in _all_settings()[::-1] for each in fields(kind)}


def _all_settings(base: Any = settings.Settings) -> list[Any]:
    return [each for child in base.__subclasses__() for each in (child, *_all_settings(child))]


def by_task(warehouse: type) -> dict[str, list[Verb]]:
    """The verbs of `Warehouse`, under the name of each one's task."""
    return {
        "Try it" if kind is warehouse else str(kind.__doc__): [
            describe(method) for name, method in vars(kind).items() if not name.startswith("_")
        ]
        for kind in (warehouse, *warehouse.__bases__)
    }
