"""What the exports of news databases have in common: labelled fields, date lines and counts."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.columns import USUAL_NAMES, folded
from lexhouse.etl.readers.rows import Row
from lexhouse.etl.text import languages
from lexhouse.etl.text.dates import DateReader
from lexhouse.runtime.messages import counted

Fields = dict[str, str]

_WORD = r"[^\W\d_]+"
_DAY = (
    rf"{_WORD}\.? \d\d?,? \d{{4}}"  # March 5, 2019
    rf"|\d\d?(?:\.|er|°|º)? (?:de )?{_WORD}\.?,? (?:de )?\d{{4}}"  # 5. März 2019, 5 de marzo de 2019
    r"|\d{4}-\d\d-\d\d"
)
_DAY_LINE = re.compile(rf"(?:{_WORD}(?:-feira)?\.?,? (?:den |le )?)??({_DAY})\b")
_NUMBERED_DAY = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_MONTH_LINE = re.compile(rf"({_WORD})(?: ?[/-] ?{_WORD})?,? (?:de )?((?:19|20)\d\d)\b")
_COPYRIGHT = re.compile(
    r"(?i)copyright\b|©|\(c\) ?\S|.{0,120}(all rights reserved|alle rechten? vo|tous droits r|tutti i diritti"
    r"|todos los derechos|reservados todos|všechna práva)"
)
_BY = re.compile(r"(?i)(?:by|von|par|door|por):? |[Dd](?-i:i):? (?=\S+ \S)")


def label_table(labels: Mapping[str, str]) -> dict[str, str]:
    """From each field's labels, between commas, to the field of each folded label."""
    return {folded(label): name for name, each in labels.items() for label in [name, *each.split(",")]}


def field_name(label: str, known: Mapping[str, str]) -> str:
    """The known name, or else the label as a name that cannot be taken for the text, source and so on."""
    name = re.sub(r"\W+", "_", label.lower()).strip("_")
    return known.get(folded(label)) or (f"{name}_in_export" if name in USUAL_NAMES else name)


def add_field(fields: Fields, name: str, value: str) -> None:
    """A field that comes twice keeps both values."""
    if value := " ".join(value.split()):
        fields[name] = f"{fields[name]} {value}" if fields.get(name, value) != value else value


def date_of(line: str) -> str | None:
    """The day, or failing that the month, with which the line starts, as 2019-03-05 or 2019-03.

    A weekday may come before it, and anything after it.
    """
    line = " ".join(line[:100].split())
    if match := _NUMBERED_DAY.match(line):
        return _iso("-".join(match.groups()))
    if (match := _DAY_LINE.match(line)) and (day := _iso(match[1])):
        return day
    return _iso(f"{match[1]} {match[2]}") if (match := _MONTH_LINE.match(line)) else None


def year_of(line: str) -> str | None:
    """The year of a short line that gives no month, such as "Spring 2019"."""
    match = re.search(r"\b(19|20)\d\d\b", line) if len(line) < 30 and not is_copyright(line) else None
    return match[0] if match else None


@lru_cache(100_000)
def _iso(written: str) -> str | None:
    with suppress(LexhouseError):
        day, precision = DateReader(None, list).read(written)
        return day.isoformat()[: 10 if precision == "day" else 7] if day else None
    return None


def is_copyright(line: str) -> bool:
    return len(line) < 600 and bool(_COPYRIGHT.match(line))


def is_byline(line: str) -> bool:
    return bool(_BY.match(line))


def language_of(name: str) -> str | None:
    """The code for a language's name, or for the first of "GERMAN; DEUTSCH" that is known."""
    for each in name.split(";"):
        with suppress(LexhouseError):
            return languages.code(each)
    return None


def article_row(number: int, fields: Fields, body: list[str]) -> Row:
    """The row of an article, with its author's name bare and its language as a code."""
    if author := fields.get("author"):
        names, _, rest = author.partition("; ")
        is_remark = rest.endswith(".") and rest.count(" ") > 4  # "…; Ann Lee reported from Rome."
        author = names if is_remark else author
        # Di and Von also start surnames.
        by = _BY.match(author)
        fields["author"] = author[by.end() :] if by and not re.match(r"\S+ \S+,", author) else author
    if lang := language_of(fields.get("stated_language", "")):
        del fields["stated_language"]
        fields["lang"] = lang
    return Row(number, {**fields, "text": "\n\n".join(body)})


def miscount(stated: int, found: int) -> Row:
    """A bad row rather than an error, since users also delete articles on purpose."""
    fault = f"the export states that it has {counted(stated, 'article')}, but it has {found:,}."
    return Row(found + 1, {}, fault=f"{fault} Download it again, unless you removed some yourself.")


def part_of_search(total: int) -> str:
    """The remark on a file with fewer articles than were found, as any one download of a large search has."""
    return f"as a part of a search that found {total:,} articles"
