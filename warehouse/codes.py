"""Storing users' codes and the categories of their schemes."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.anchors import Tokens, read_tokens
from lexhouse.warehouse.session import Session

MAX_NAME = 200  # characters of a scheme's, a coder's or a category's name
Line = tuple[str, str, int, int]  # scheme, coder, article and position


@dataclass(frozen=True)
class Code:
    """A coder's label for a line. `keyword` has the words that were seen there, and `origin` the file and row."""

    scheme: str
    coder: str
    article_id: int
    position: int
    code: str
    keyword: str = ""
    origin: str = "The line"

    @property
    def line(self) -> Line:
        return self.scheme, self.coder, self.article_id, self.position


class _Names:
    """One spelling for names that differ only in letter case or spaces: the first that was seen."""

    def __init__(self, what: str, known: Iterable[str]) -> None:
        self._what, self.spelled = what, {name.casefold(): name for name in known}

    def __call__(self, typed: str) -> str:
        name = " ".join(unicodedata.normalize("NFC", typed).split())
        if not 0 < len(name) <= MAX_NAME:
            raise LexhouseError(f"A {self._what}'s name has 1 to {MAX_NAME} characters, not {len(name):,}.")
        return self.spelled.setdefault(name.casefold(), name)


def schemes(session: Session) -> list[str]:
    return session.column("select scheme from code_categories union select scheme from codes order by 1")


def coders(session: Session) -> list[str]:
    return session.column("select distinct coder from codes order by 1")


def categories(session: Session, scheme: str) -> list[str]:
    """In the scheme's order, and then any that codes have besides."""
    return session.column(
        """select code from (select code, rank from code_categories where scheme = $1
                             union all select code, null from codes where scheme = $1)
           group by code order by min(rank), code""",
        scheme,
    )


def stored_names(session: Session, scheme: str, coder: str) -> tuple[str, str]:
    """The scheme and the coder, spelled as the warehouse has them."""
    return _Names("scheme", schemes(session))(scheme), _Names("coder", coders(session))(coder)


def set_categories(session: Session, scheme: str, typed: Sequence[str]) -> None:
    """Give a scheme these categories, in this order. One that is in use stays, after them."""
    used = _Names("category", session.column("select distinct code from codes where scheme = ?", scheme))
    names = dict.fromkeys(used(each) for each in typed if each.strip())
    session.execute("delete from code_categories where scheme = ?", scheme)
    rows = [{"code": name, "rank": rank} for rank, name in enumerate(names, 1)]
    session.insert("code_categories", rows, scheme=scheme)


def remove(session: Session, lines: Sequence[Line]) -> None:
    session.execute(
        """delete from codes where (scheme, coder, article_id, position) in (
               select (unnest(?::varchar[]), unnest(?::varchar[]), unnest(?::integer[]), unnest(?::integer[])))""",
        *([line[part] for line in lines] for part in range(4)),
    )


def store(session: Session, given: Sequence[Code], may_change: bool) -> list[tuple[Code, str]]:
    """Store the codes, all or none. Returns each with what became of it: added, changed or already_there."""
    codes = _one_per_line(_respelled(session, given))
    articles = read_tokens(session, [each.article_id for each in codes])
    earlier = {
        tuple(line): code
        for *line, code in session.rows("select scheme, coder, article_id, position, code from codes")
    }
    changed = [each for each in codes if earlier.get(each.line, each.code) != each.code]
    rows = [_row(each, articles.get(each.article_id)) for each in codes]
    if changed and not may_change:
        first = changed[0]
        raise LexhouseError(
            f'{first.origin}: {first.coder} has coded this line as "{earlier[first.line]}", not "{first.code}". '
            f"Pass --replace to change {counted(len(changed), 'code')}, or name another --coder or --scheme. "
            "Nothing was imported."
        )
    remove(session, [each.line for each in codes])
    session.insert("codes", rows)
    outcomes = {each.line: "changed" for each in changed}
    return [
        (each, outcomes.get(each.line, "already_there" if each.line in earlier else "added"))
        for each in codes
    ]


def _respelled(session: Session, codes: Sequence[Code]) -> Iterable[Code]:
    scheme_of, coder_of = _Names("scheme", schemes(session)), _Names("coder", coders(session))
    category_of: dict[str, _Names] = {}
    for each in codes:
        scheme = scheme_of(each.scheme)
        if scheme not in category_of:
            category_of[scheme] = _Names("category", categories(session, scheme))
        yield replace(each, scheme=scheme, coder=coder_of(each.coder), code=category_of[scheme](each.code))


def _one_per_line(codes: Iterable[Code]) -> list[Code]:
    firsts: dict[Line, Code] = {}
    for each in codes:
        if (first := firsts.setdefault(each.line, each)).code != each.code:
            raise LexhouseError(
                f'{each.origin} has "{each.code}" for the line that {first.origin} codes as "{first.code}". '
                "A coder gives a line one code in a scheme. Nothing was stored."
            )
    return list(firsts.values())


def _row(code: Code, article: Tokens | None) -> dict[str, object]:
    if article is None or not 0 <= code.position < len(article.forms):
        raise LexhouseError(
            f"{code.origin}: the warehouse has no article {code.article_id} with a position {code.position}. "
            "Take the lines from this warehouse, with `lexhouse kwic`. Nothing was stored."
        )
    length = _length(code, article)
    return dict(zip(("scheme", "coder", "article_id", "position"), code.line, strict=True)) | {
        "code": code.code,
        "length": length,
        "keyword": article.keyword(code.position, length),
        "anchor": article.anchor(code.position, length),
    }


def _length(code: Code, article: Tokens) -> int:
    """The tokens that the keyword takes up. It must stand at the code's position."""
    wanted = _letters(code.keyword)
    for length in range(1, min(len(code.keyword) + 1, len(article.forms) - code.position) + 1):
        if not wanted or _letters(article.keyword(code.position, length)) == wanted:
            return length
    raise LexhouseError(
        f'{code.origin}: article {code.article_id} has "{article.forms[code.position]}" at position {code.position}, '
        f'not "{code.keyword}". Its articles may have been loaded again since the lines were taken. '
        "Nothing was stored."
    )


def _letters(text: str) -> str:
    """What is left of a keyword whatever a spreadsheet has done to its quotes, spaces and case."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text).casefold()))
