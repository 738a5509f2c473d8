"""What is said about each kind of result, in the terminal, the report and the app alike.

Every module here is found by itself, so it imports nothing heavy. It may define any of these:

- `PLACE`: its place among the others, which is last without one.
- `PRINTED`: for a verb's name, `function(session, what the verb returned)` that gives the lines to print.
- `sections(session, comparison)`: its `Section`s in the report. `comparison` is None where there is none.
- `methods(session, comparison)`: its paragraphs of the report's methods, on the same terms.
- `in_summary(session, comparison)`: the lines that it adds to what `compare` prints.
- `about_word(session, comparison, word)`: its `Section`s about one word, for `explain`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from lexhouse.runtime.discovery import modules_of
from lexhouse.warehouse.session import Listing


@dataclass
class Picture:
    """A figure, as `plot` would be asked for it."""

    kind: str
    choices: dict[str, Any]


@dataclass
class Section:
    """`tables` are by caption. For `explain`, `part` names the frame that holds the first of them."""

    title: str
    texts: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    tables: dict[str, Listing] = field(default_factory=dict)
    is_stale: bool = False
    part: str | None = None


def _offered(name: str) -> Iterator[Any]:
    modules = sorted(modules_of(__name__), key=lambda module: getattr(module, "PLACE", 100))
    return (getattr(module, name) for module in modules if hasattr(module, name))


def gather(hook: str, *arguments: Any) -> list[Any]:
    """All that the modules give for one of the functions above, in order."""
    return [each for function in _offered(hook) for each in function(*arguments)]


def printer(verb: str) -> Callable[..., list[str]] | None:
    return next((table[verb] for table in _offered("PRINTED") if verb in table), None)
