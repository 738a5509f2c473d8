"""What differs by language: function words, and telling which language a text is in."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.text.tokenizer import words_of

MAIN = ("en", "it", "cs")
# Tried only when a text fits none of the main ones, since each dictionary takes time to load.
OTHERS = ("de", "fr", "es", "pt", "nl", "sk", "pl", "ru")
NAMES = {"en": "English", "it": "Italian", "cs": "Czech"}
_SPELLINGS = {"english": "en", "eng": "en", "italian": "it", "italiano": "it", "ita": "it", "czech": "cs"}
_SPELLINGS |= {"cz": "cs", "ces": "cs", "cze": "cs", "čeština": "cs"}


def code(name: str) -> str:
    """The language code for `it`, `IT`, `it-IT` or `Italian`."""
    short = name.strip().lower().replace("_", "-").split("-")[0]
    short = _SPELLINGS.get(short, short)
    if short not in SUPPORTED_LANGUAGES:
        raise unknown("language", name, sorted(SUPPORTED_LANGUAGES))
    return short


@cache
def function_words(lang: str) -> frozenset[str]:
    if lang not in MAIN:
        return frozenset()
    lines = files(__package__).joinpath(f"function_words/{lang}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def identify(texts: Sequence[str], given: str | None) -> str:
    """The language of a sample of texts. A `given` language is refused only if another plainly fits."""
    words = [word for text in texts for word in words_of(text[:600], "it") if word.isalpha()]
    words = words[:: max(1, len(words) // 1500)]

    @cache
    def known(lang: str) -> float:
        return sum(simplemma.is_known(word, lang) for word in words) / max(1, len(words))

    if given and (len(words) < 15 or known(given) >= 0.7):
        return given
    best = max(MAIN, key=lambda lang: sum(word in function_words(lang) for word in words))
    if known(best) < 0.8:
        best = max(MAIN, key=known)
    if known(best) < 0.75 and len(words) >= 15:
        best = max(MAIN + OTHERS, key=known)
    if given:
        if known(best) >= 0.7 and known(best) > known(given) + 0.2:
            raise LexhouseError(
                f"the text looks like {NAMES.get(best, best)}, not {NAMES.get(given, given)}, and would get "
                f"wrong lemmas. Pass --lang {best}."
            )
        return given
    if known(best) < 0.55:
        raise LexhouseError("the language cannot be told from the text. Pass --lang, such as --lang en.")
    return best


def stray_language(text: str, lang: str) -> str:
    """`lang`, unless the function words of this one article are plainly another main language's."""
    for length in (200, 800):  # the start settles most
        words = text[:length].lower().split()
        if lang not in MAIN or len(function_words(lang).intersection(words)) > 6:
            return lang
    if len(words) < 25:
        return lang
    found = {each: len(function_words(each).intersection(words)) for each in MAIN}
    best = max(found, key=found.__getitem__)
    return best if found[best] >= max(8, 3 * found[lang]) else lang
