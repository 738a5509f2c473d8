"""The one rule for cutting text into tokens. docs/input.md states it in words.

No token holds a space, so a text is cut at spaces first and each distinct chunk is tokenised once.
"""

import unicodedata
from functools import cache, lru_cache

import regex

_LETTER = r"[\p{L}\p{N}\p{M}]"
_END = rf"(?!{_LETTER})"
_ABBREVIATIONS = {
    "en": "Mr|Mrs|Ms|Dr|Prof|Sen|Sens|Rep|Reps|Gov|Gen|Lt|Col|Sgt|Rev|St|Jr|Sr|Inc|Corp|vs",
    "it": "[Ss]ig|[Dd]ott|[Pp]rof|[Aa]vv",
    "cs": "tzv|např|atd|apod|tj|resp|Ing|Mgr|MUDr|JUDr|PhDr",
}
# A language's own tokens, tried first; and what may follow an apostrophe or hyphen inside its words.
_OWN = {
    "en": rf"(?<={_LETTER}|\.)['’](?i:s|re|ve|ll|d|m){_END}",
    "it": rf"(?i:e|po|mo|be|perche|poiche|piu|gia|puo|pero|cosi|cioe)['’]{_END}"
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
_ACCENTED = {"e'": "è", "perche'": "perché", "poiche'": "poiché", "piu'": "più", "gia'": "già"}
_ACCENTED |= {"puo'": "può", "pero'": "però", "cosi'": "così", "cioe'": "cioè", "caffe'": "caffè"}
_ALWAYS_ACCENTED = regex.compile("(([ielrt]|on|es)tà|edì|ché)$")  # the dictionary lacks most of these
_INVISIBLE = regex.compile(r"[\p{Cc}\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_HAS_LETTER = regex.compile(r"[\p{L}\p{N}]")


@cache
def _pattern(lang: str) -> regex.Pattern[str]:
    joiner = _JOINERS.get(lang, "[-‐‑'’&_]")
    kinds = [
        r"(?:https?://|www\.|pic\.twitter\.com/)\S*[\w/]|\w[\w.+-]{0,63}@\w[\w-]*(?:\.\w+)+|[@#]\p{L}\w*",
        _OWN.get(lang),
        rf"(?:{_ABBREVIATIONS[lang]})\." if lang in _ABBREVIATIONS else None,
        rf"(?:\p{{L}}\.){{2,}}|\p{{L}}(?:\.\p{{L}})+{_END}",
        rf"{_LETTER}++(?:(?:{joiner}|(?<=\d)[.,:](?=\d)|\.(?=(?:com|org|net|gov|it|cz){_END})){_LETTER}++)*+",
        r"\.{2,}|-{2,}|\X",
    ]
    return regex.compile("|".join(kind for kind in kinds if kind))


def split_chunk(chunk: str, lang: str) -> list[str]:
    """The tokens of a stretch of NFC text without spaces."""
    if chunk.isalnum():
        return [chunk]
    visible = chunk if chunk.isprintable() else _INVISIBLE.sub("", chunk)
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
    word = form.lower()
    if word in _ACCENTED or not regex.fullmatch(r"\p{L}{2,}[aeiou]'", word):
        return _ACCENTED.get(word)
    from simplemma import is_known

    if is_known(form[:-1], "it"):
        return None
    accented = unicodedata.normalize(
        "NFC", word[:-1] + ("\u0301" if word.endswith(("che'", "tre'")) else "\u0300")
    )
    return accented if _ALWAYS_ACCENTED.search(accented) or is_known(accented, "it") else None


def normalised(form: str, lang: str) -> str:
    """The word for a form: lower-cased, with one apostrophe and one hyphen, and Italian E' as è."""
    word = form.lower().replace("’", "'").replace("‐", "-").replace("‑", "-")
    return (lang == "it" and word.endswith("'") and _with_accent(word)) or word


def is_punctuation(form: str) -> bool:
    return not form.isalpha() and not _HAS_LETTER.search(form)


def split_text(text: str, lang: str) -> list[str]:
    return [
        token for chunk in unicodedata.normalize("NFC", text).split() for token in split_chunk(chunk, lang)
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
