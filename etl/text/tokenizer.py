"""The one rule for cutting text into tokens. docs/input.md states it in words.

No token holds a space, so a text is cut at spaces first and each distinct chunk is tokenised once.
"""

import unicodedata
from functools import cache, lru_cache

import regex

from lexhouse.warehouse.accents import with_accent

_LETTER = r"[\p{L}\p{N}\p{M}]"
_END = rf"(?!{_LETTER})"
_ABBREVIATIONS = {
    "en": "Mr|Mrs|Ms|Dr|Prof|Sen|Sens|Rep|Reps|Gov|Gen|Lt|Col|Sgt|Rev|St|Jr|Sr|Inc|Corp|vs",
    "it": "[Ss]ig|[Dd]ott|[Pp]rof|[Aa]vv",
    "cs": "tzv|např|atd|apod|tj|resp|Ing|Mgr|MUDr|JUDr|PhDr",
}
# Italian words whose apostrophe always stands for an accent, though some are words without one too.
_ACCENTED = ("e", "perche", "poiche", "piu", "gia", "puo", "pero", "cosi", "cioe", "caffe")
# A language's own tokens, tried first; and what may follow an apostrophe or hyphen inside its words.
_OWN = {
    "en": rf"(?<={_LETTER}|\.)['’](?i:s|re|ve|ll|d|m){_END}",
    "it": rf"(?i:po|mo|be|{'|'.join(_ACCENTED)})['’]{_END}"
    rf"|(?!O['’]\p{{Lu}})\p{{L}}+['’](?={_LETTER})"
    # Before a quote or a space, only these: in 'ciao'" the apostrophe is a closing quote.
    rf"|(?i:[cdl]|un|(?:de|a|da|ne|su|co|que)ll|quest|nessun|senz|tutt|anch|sant)['’]",
    "fr": rf"(?i:[cdjlmnst]|\p{{L}}*qu)['’](?={_LETTER})",
    "cs": rf"(?<={_LETTER})-li{_END}",
}
_JOINERS = {
    "en": rf"[-‐‑&_]|['’](?!(?i:s|re|ve|ll|d|m){_END})",
    "cs": rf"[-‐‑](?!li{_END})|['’&_]",
}
_ALWAYS_ACCENTED = regex.compile("(([ielrt]|on|es)tà|edì|ché)$")  # the dictionary lacks most of these
# Control characters part words, except those that are Windows quotes and dashes read as Latin-1.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0x200B], " ")
_CONTROLS |= {byte: bytes([byte]).decode("cp1252") for byte in range(0x91, 0x98)}
# Joiners and variation selectors are part of emoji and of some scripts' spelling, and unseen elsewhere.
_INVISIBLE = regex.compile(
    r"[\p{Cc}\p{Cf}--[\u200c\u200d\U000e0020-\U000e007f]]"
    r"|(?<=^|[\p{Latin}\p{Cyrillic}\p{Greek}\p{P}])[\u200c\u200d\ufe0f]++(?!\u20e3)",
    regex.V1,
)
# Ligatures, and letters in full width or in a mathematical font.
_STYLED = regex.compile(r"[\ufb00-\ufb06ĳĲ０-９Ａ-Ｚａ-ｚ\U0001d400-\U0001d7ff]")
_CLOSING = frozenset(',;:!?)"”“»')
_HAS_LETTER = regex.compile(r"[\p{L}\p{N}]")


@cache
def _pattern(lang: str) -> regex.Pattern[str]:
    joiner = _JOINERS.get(lang, "[-‐‑'’&_]")
    kinds = [
        # The last kind would find these signs too, but only after all the others had been tried.
        r"""(?:[,;:!?()"“”—]|\.(?!\.))(?![^ -~“”’])""",
        r"(?:https?://|www\.|pic\.twitter\.com/)\S*[\w/]|\w[\w.+-]{0,63}@\w[\w-]*(?:\.\w+)+|[@#]\p{L}\w*",
        _OWN.get(lang),
        rf"(?:{_ABBREVIATIONS[lang]})\." if lang in _ABBREVIATIONS else None,
        rf"(?:\p{{L}}\.){{2,}}|\p{{L}}(?:\.\p{{L}})+{_END}",
        rf"{_LETTER}++(?:(?:{joiner}|(?<=\d)[.,:](?=\d)|\.(?=(?:com|org|net|gov|it|cz){_END})){_LETTER}++)*+",
        r"\.{2,}|-{2,}|\X",
    ]
    return regex.compile("|".join(kind for kind in kinds if kind))


def chunks_of(text: str) -> list[str]:
    """The stretches between spaces, of which the zero-width space is one."""
    return text.translate(_CONTROLS).split()


def _plain(chunk: str) -> str:
    """Without unseen characters, and with ligatures spelled out."""
    if chunk.isprintable() and unicodedata.is_normalized("NFKC", chunk) and "\ufe0f" not in chunk:
        return chunk
    chunk = _INVISIBLE.sub("", chunk, concurrent=False)
    return _STYLED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), chunk, concurrent=False)


def split_chunk(chunk: str, lang: str) -> list[str]:
    """The tokens of a stretch of NFC text without spaces."""
    visible = _plain(chunk)
    if visible.isalnum():
        return [visible]
    if visible[-1:] in _CLOSING and visible[:-1].isalpha():  # the commonest case, without the pattern's cost
        return [visible[:-1], visible[-1]]
    # Letting go of the GIL would cost more than a chunk does.
    tokens = _pattern(lang).findall(visible, concurrent=False)
    # Citta' is one token, unless the apostrophe closes a quote that opened here.
    at = next((at for at, token in enumerate(tokens) if token in "'’‘"), 0) if lang == "it" else 0
    if at and tokens[at] != "‘" and _with_accent(tokens[at - 1] + "'"):
        tokens[at - 1 : at + 1] = [tokens[at - 1] + tokens[at]]
    return tokens


@lru_cache(10_000)
def _with_accent(form: str) -> str | None:
    """The Italian word whose last accent is typed as an apostrophe, unless it is a word without it too."""
    word, accented = form.lower(), with_accent(form.lower())
    if word[:-1] in _ACCENTED:
        return accented
    if not regex.fullmatch(r"\p{L}{2,}[aeiou]'", word):
        return None
    from simplemma import is_known

    if is_known(form[:-1], "it"):
        return None
    return accented if _ALWAYS_ACCENTED.search(accented) or is_known(accented, "it") else None


def normalised(form: str, lang: str) -> str:
    """The word for a form: lower-cased, with one apostrophe and one hyphen, and Italian E' as è."""
    if form.isalpha() and unicodedata.is_normalized("NFKC", form):
        return form.lower()
    word = (_plain(form) or form).lower().replace("’", "'").replace("‐", "-").replace("‑", "-")
    return (lang == "it" and word.endswith("'") and _with_accent(word)) or word


def is_punctuation(form: str) -> bool:
    return not form.isalpha() and not _HAS_LETTER.search(form)


def split_text(text: str, lang: str) -> list[str]:
    return [
        token for chunk in chunks_of(unicodedata.normalize("NFC", text)) for token in split_chunk(chunk, lang)
    ]


def words_of(text: str, lang: str) -> list[str]:
    """A query or a phrase as the words that the corpus would have for it. * counts as a letter."""
    stand_in = "ǂ"
    for short in filter(str.isalpha, _ABBREVIATIONS.get(lang, "").split("|")):  # results print "mr."
        text = regex.sub(rf"(?i)\b{short}\.", f"{short}.", text) if "." in text else text
    return [
        normalised(token, lang).replace(stand_in, "*")
        for token in split_text(text.replace("*", stand_in), lang)
    ]
