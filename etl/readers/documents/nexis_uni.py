"""The layout of Nexis Uni, Lexis Advance and Lexis+, which ends each article with "End of Document"."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from lexhouse.etl.readers.columns import folded
from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.documents.news_fields import (
    Fields,
    add_field,
    date_of,
    is_copyright,
    miscount,
    year_of,
)
from lexhouse.etl.readers.documents.nexis_fields import (
    CORRECTED,
    START,
    is_closing,
    is_heading,
    is_length,
    labelled,
    nexis_row,
    take_fields,
)
from lexhouse.etl.readers.documents.paragraphs import Gathered
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import Row

_END = re.compile(
    r"(?i)end of document|ende des dokumente?s|dokumentende|fin d[ue] document|fine? (del )?documento"
    r"|einde (van )?(het )?document|fim do documento|konec dokumentu"
)
_BODY = re.compile(r"Body|Text|Textkörper|Haupttext|Corps|Texte|Corpo|Testo|Cuerpo|Texto|Hoofdtekst|Tekst")
_EDITION = re.compile(r"(?s)(?:(?<=[^\W\d]), |\n)(\D.*)")  # after the year: " Friday, Late Edition"
_STATED = re.compile(r"[^\W\d]+ ?\((\d{1,3}(?:[,.]?\d{3})?)\)")  # Documents (10)
_JOB = re.compile(r"[^:\d]{3,30}:\s*\d{6,12}")


def is_uni(lines: list[str]) -> bool:
    """Whether a file's first lines are this layout's cover, or the top of one of its articles."""
    if stated_on_cover(lines) is not None:
        return True
    marks = [at for at, line in enumerate(lines[:25]) if line == "Body" or ":\xa0" in line or is_length(line)]
    if not marks or any(map(START.fullmatch, lines[: marks[0]])):
        return False
    signs = (
        any(map(is_length, lines[:25])),
        any(map(_BODY.fullmatch, lines[:25])),
        any(":\xa0" in lines[at] for at in marks),
        any(map(_END.fullmatch, lines)),
    )
    return sum(signs) >= 3 or (sum(signs) == 2 and any(map(date_of, lines[1 : marks[-1]])))


def stated_on_cover(lines: list[str]) -> int | None:
    """The number of articles on a cover page, which stands under the job number."""
    for at, line in enumerate(lines[:8]):
        if (match := _STATED.fullmatch(line)) and any(map(_JOB.fullmatch, lines[:at])):
            return int(re.sub(r"\D", "", match[1]))
    return None


def uni_rows(file: InputFile, paragraphs: Iterable[str], stated: int | None) -> Iterator[Row]:
    """The articles in the file's paragraphs, and a bad row if they are not as many as `stated`."""
    number = 0
    if stated is not None and "_doclist" in file.plain_name.name.lower():
        return  # the cover of a download that has a file for each article
    for number, article in enumerate(_articles(file, paragraphs), 1):
        yield _row(number, article)
    if stated not in (None, number):
        yield miscount(stated or 0, number)


def _articles(file: InputFile, paragraphs: Iterable[str]) -> Iterator[list[str]]:
    """Each article's paragraphs, without its end mark."""
    article, has_ended, last = Gathered(file), False, ""
    for paragraph in paragraphs:
        if not (text := paragraph.strip()):
            continue
        last = paragraph
        if len(text) < 30 and _END.fullmatch(text):
            yield article
            article, has_ended = Gathered(file), True
        else:
            article.add(text)
    if not article:
        return
    # In a language that is not listed, the end mark is the last paragraph, which starts with a line break.
    mark = article[-1]
    if has_ended or len(mark) > 30 or ":" in mark or not (last[0] == "\n" or article.count(mark) > 1):
        raise checks.cut_short(file, 'its last article has no "End of Document"')
    yield from (list(each) for is_mark, each in groupby(article, mark.__eq__) if not is_mark)


def _row(number: int, article: list[str]) -> Row:
    """Title, source, date, copyright, fields, "Body", the text, and then headings and more fields."""
    length = next((at for at, each in enumerate(article) if is_length(each)), None)
    body = _body_mark(article, length)
    if not body or length == 0:
        return Row(number, {"text": "\n\n".join(article)}, fault='the article has no length and no "Body".')
    above = article[: body if length is None else min(length, body)]
    dated = _date_line(above)
    notices = _first_notice(above) if dated is None else dated + 1
    fields = _title_and_source(above[: dated or notices])
    if dated:
        fields["date"] = date_of(above[dated]) or year_of(above[dated]) or ""
        edition = _EDITION.search(above[dated].partition(fields["date"][:4])[2])
        add_field(fields, "edition", edition[1] if edition else "")
    take_fields(fields, article[notices:body], "edition")
    has_mark = body < len(article) and len(article[body].split()) <= 2 and article[body][-1].isalpha()
    text = article[body + has_mark :]
    end = _text_end(text, int(re.sub(r"\D", "", fields.get("length", ""))[:9] or 0))
    take_fields(fields, text[end:])
    return nexis_row(number, fields, text[:end])


def _title_and_source(lines: list[str]) -> Fields:
    """From all that stands above the date. A source may have a second line, such as a blog's name."""
    start = 0
    if len(lines) > 4:  # after a cover, whose list of articles starts with this one's title
        listed = next((folded(line[2:])[:20] for line in lines if line.startswith("1.")), None)
        start = len(lines) - (3 if folded(lines[-3])[:20] == listed or lines[-1][0] == "(" else 2)
    lines = [" ".join(line.split()) for line in lines[start:]]
    while len(lines) > 2 and lines[0].endswith(";"):  # saved as text, a title's lines are paragraphs
        lines[:2] = [" ".join(lines[:2])]
    title, source, *more = lines if len(lines) > 1 else ["", *lines]
    return {"title": title, "source": source, "source_detail": " ".join(more).strip("()")}


def _body_mark(article: list[str], length: int | None) -> int | None:
    """Where "Body" stands. In a language that is not listed, it is what follows the fields."""
    if length is None:
        return next((at for at, each in enumerate(article) if at > 1 and _BODY.fullmatch(each)), None)
    after = range(length + 1, min(len(article), length + 20))
    unlabelled = next((at for at in after if not labelled(article[at])), len(article))
    if "Body" in article[after.start : after.stop]:  # a highlight may have several paragraphs
        return article.index("Body", after.start)
    return unlabelled


def _date_line(above: list[str]) -> int | None:
    """Sought upwards from the fields, since a cover and a title may have dates too."""
    near = range(len(above) - 1, max(0, len(above) - 10), -1)
    places = [at for at in near if not labelled(above[at]) and not is_copyright(above[at])]
    return next((at for test in (date_of, year_of) for at in places if test(above[at])), None)


def _first_notice(above: list[str]) -> int:
    """Where the copyright and the fields start, in an article that has no date line."""
    at = len(above)
    while at > 2 and (labelled(line := above[at - 1]) or is_copyright(line) or line == CORRECTED):
        at -= 1
    return at


def _text_end(text: list[str], stated_words: int) -> int:
    """Where the text ends: at the first heading of what follows it, or at the fields that end the article."""
    end = len(text)
    while end and labelled(text[end - 1]) and is_closing(text[end - 1]):
        end -= 1
    if len(text) - end > 1 and end > 1 and text[end - 1].isalpha():  # "Classification", in any language
        end -= 1
    for at in range(end):
        # "Graphic" may also stand for a picture in the middle of a text.
        if is_heading(text[at]) and (end - at <= 6 or len(" ".join(text[:at]).split()) > 0.7 * stated_words):
            return at
    return end
