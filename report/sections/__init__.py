"""What is said about each kind of result, in the terminal, the report and the app alike.

Every module here is found by itself, so it imports nothing heavy. It may define any of these:

- `PLACE`: its place among the others, which is last without one.
- `PRINTED`: for a verb's name, `function(session, what the verb returned)` that gives the lines to print.
- `REFERENCES`: the `Reference`s that its methods cite. Those that a page's methods do cite are listed there.

For a comparison:

- `sections(session, comparison)`: its `Section`s on the page. With None, those of results that need no comparison.
- `methods(session, comparison)`: its paragraphs of the page's methods, on the same terms.
- `in_summary(session, comparison)`: the lines that it adds to what `compare` prints.
- `about_words(session, comparison, words)`: pairs of a word and a `Section` about it, for `explain` and its page.
- `word_columns(session, comparison)`: the `WordColumn`s that it adds to the list of words.

For a trend, which is a `warehouse.results.Result`. Its page lists its words by itself:

- `trend_summary(session, trend)`: the sentences at the head of its page, the verdict first.
- `trend_sections(session, trend)`, `trend_methods(session, trend)`: as for a comparison.
- `about_words_in_trend(session, trend, words)`: the same for a trend, which may not have tested the words.

A word's page waits for the hooks about it, so they should take a few milliseconds. The report calls them with its
leading words and those that a table of a section names, which are hundreds: read for all of them at once.

On a page, `backticks` in a text mark code, every table and picture can be downloaded, and a long table is folded. Some
columns are known by their headings:

- `word`, `word_a` and `word_b` link to the word's page.
- `q`, and a heading that ends in `_q` or ` q`, is written by `q_text`. Leave its values unrounded.
- A table with `left_context`, `keyword` and `right_context` is shown as lines. With `article_id` and `position` too,
  each is cited and opens its article. Its other columns label the line.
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
    """`tables` are by caption. For `explain`, `part` names the frame that holds the first of them.

    A section that is `beside_list` is as much a finding as the list of words, and stands with it at the top.
    """

    title: str
    texts: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    tables: dict[str, Listing] = field(default_factory=dict)
    is_stale: bool = False
    part: str | None = None
    beside_list: bool = False


@dataclass
class WordColumn:
    """A short text for some of the words, such as "senses differ". `meaning` is a sentence that explains it."""

    heading: str
    meaning: str
    by_word: dict[str, str]


@dataclass(frozen=True)
class Reference:
    """A published work. A text cites it by its first author's surname followed by the year: "Gonen et al. 2020".

    `authors` starts with that surname and a comma: "Gonen, H., Jawahar, G., Seddah, D. and Goldberg, Y.".
    """

    authors: str
    year: int
    title: str
    venue: str


def _offered(name: str) -> Iterator[Any]:
    modules = sorted(modules_of(__name__), key=lambda module: getattr(module, "PLACE", 100))
    return (getattr(module, name) for module in modules if hasattr(module, name))


def gather(hook: str, *arguments: Any) -> list[Any]:
    """All that the modules give for one of the functions above, in order."""
    return [each for function in _offered(hook) for each in function(*arguments)]


def printer(verb: str) -> Callable[..., list[str]] | None:
    return next((table[verb] for table in _offered("PRINTED") if verb in table), None)


def offered_references() -> list[Reference]:
    return [each for references in _offered("REFERENCES") for each in references]
