"""Languages: their codes and function words, and telling which one a text is in."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import regex
import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.text.tokenizer import words_of

MAIN = ("en", "it", "cs")  # those with a list of function words
NAMES = {"en": "English", "it": "Italian", "cs": "Czech"}
SURE = 0.9  # the classifier's probability that settles a text's language
LONG = 25  # words in a text that may overrule --lang
_FILLER = "la"  # what lorem ipsum passes for
_SAME = {"cz": "cs", "no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs", "fil": "tl"}
_NOT_STATED = regex.compile(r"und|zxx|mul|mis|art|q[a-t][a-z]|unknown|none|null|nan|n/?a|un|\W*", regex.I)
_WORD = re.compile(r"[^\W\d_]{2,}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+")


def with_dictionary() -> tuple[str, ...]:
    return tuple(sorted(SUPPORTED_LANGUAGES))


def has_dictionary(lang: str) -> bool:
    return lang in SUPPORTED_LANGUAGES


@lru_cache(1000)
def code(name: str) -> str:
    """The language code for `it`, `IT`, `it-IT`, `ita`, `Italian` or `italiano`."""
    short = regex.split(r"[-_]|\s*[(;,]", name.strip().lower())[0]
    if not has_dictionary(short):
        short = _SAME.get(short) or _codes().get(short, "")
    if not short:
        raise unknown("language", name, with_dictionary())
    return _SAME.get(short, short)


def usual_encodings(lang: str | None) -> list[str] | None:
    """What a file in this language may be in besides UTF-8, or None for anything."""
    pages = {"cs": "cp1250 iso8859-2 mac-latin2 cp852", "it": "cp1252 mac-roman", "en": "cp1252 mac-roman"}
    return f"{pages[lang]} utf-16 utf-16-le utf-16-be utf-32".split() if lang in pages else None


def stated(name: str | None) -> str | None:
    """The code in a file's own field, or None for the likes of `und`."""
    return None if not name or _NOT_STATED.fullmatch(name) else code(name)


@cache
def _codes() -> dict[str, str]:
    """By a language's codes, and by its names in English, Italian, Czech and itself."""
    from babel import Locale, localedata
    from babel.core import get_global

    names = [pair for lang in MAIN for pair in Locale(lang).languages.items() if "_" not in pair[0]]
    names += [(lang, Locale(lang).language_name) for lang in with_dictionary() if localedata.exists(lang)]
    older = {old: new.partition("_")[0] for old, new in get_global("language_aliases").items()}
    return {name.lower(): lang for lang, name in names if name} | {lang: lang for lang, _ in names} | older


@cache
def function_words(lang: str) -> frozenset[str]:
    if lang not in MAIN:
        return frozenset()
    lines = files(__package__).joinpath(f"function_words/{lang}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def refuse_unspaced(texts: Sequence[str]) -> None:
    sample = " ".join(texts)[:20_000]
    if sum(len(run) for run in _UNSPACED.findall(sample) if len(run) > 7) * 3 > len(sample):
        raise LexhouseError(
            "the text has no spaces between its words, so each clause would count as one. Put spaces in with a "
            "word segmenter, load it as CoNLL-U, or pass a tagger, such as --tagger spacy:zh_core_web_sm."
        )


def identify(texts: Sequence[str], given: str | None) -> str:
    """The commonest language in a sample of texts. A `given` one is refused only if another plainly fits."""
    for each in [given] if given else MAIN:
        if sum(_is_plainly(text, each) for text in texts) * 2 > len(texts):
            return each
    words = [word for text in texts for word in words_of(text[:600], "it") if word.isalpha()]
    words = words[:: max(1, len(words) // 1500)]

    def known(lang: str) -> float:
        return sum(_is_known(word, lang) for word in words) / max(1, len(words))

    best = given or max(MAIN, key=lambda lang: sum(word in function_words(lang) for word in words))
    fit = known(best)
    if fit >= (0.7 if given else 0.85) or (given and (len(words) < 15 or not has_dictionary(given))):
        return best
    votes = Counter(lang for text in texts if (lang := _sure_of(text)))
    other = votes.most_common(1)[0][0] if votes else _sure_of(" ".join(words))
    if given and other and other != _FILLER and known(other) >= max(0.7, fit + 0.2):
        raise LexhouseError(
            f"the text looks like {NAMES.get(other, other)}, not {NAMES.get(given, given)}, and would get "
            f"wrong lemmas. Pass --lang {other}."
        )
    if given or other:
        return given or other or best
    if known(best := max(MAIN, key=known)) < 0.55:
        raise LexhouseError("the language cannot be told from the text. Pass --lang, such as --lang en.")
    return best


class Languages:
    """Tells the language of each article of a file that is mostly in `usual`.

    A text that does not settle its own language gets the likeliest of those that make up a tenth or more of
    its source. If `usual` is the user's word, only a long text overrules it.
    """

    def __init__(self, usual: str, is_given: bool) -> None:
        self.usual, self._is_given = usual, is_given
        self._seen: dict[str, Counter[str]] = defaultdict(Counter)

    def of(self, texts: Sequence[str], sources: Sequence[str]) -> list[str]:
        sure = [self._own(text) for text in texts]
        if self._is_given:
            return [lang or self.usual for lang in sure]
        for lang, source in zip(sure, sources, strict=True):
            if lang:
                self._seen[source][lang] += 1
        return [self._in_source(*each) for each in zip(sure, texts, sources, strict=True)]

    def _own(self, text: str) -> str | None:
        if _is_plainly(text, self.usual):
            return self.usual
        if self._is_given and len(text[:800].split()) < LONG:
            return None
        if _fits_dictionary(text, self.usual):
            return self.usual
        lang = _sure_of(text)
        return None if self._is_given and lang == _FILLER else lang

    def _in_source(self, lang: str | None, text: str, source: str) -> str:
        seen = self._seen[source]
        if (
            lang == self.usual and seen[lang] < seen.total() / 10
        ):  # the quick tests favour the file's language
            lang = _sure_of(text)
        if lang:
            return lang
        common = [lang for lang, number in seen.items() if number >= max(3, seen.total() / 10)]
        if len(common) < 2:
            return common[0] if common else self.usual
        ranked = (_SAME.get(lang, lang) for lang, _ in _classifier().rank(text[:800]))
        return next((lang for lang in ranked if lang in common), self.usual)


def _is_plainly(text: str, lang: str) -> bool:
    """A quick test that settles most articles, and spares them the classifier."""
    for length in (200, 800):
        words = text[:length].lower().split()
        if lang == "cs":  # Slovak shares most of its function words, but not these letters
            if sum(map(text[:length].count, "ěřů")) >= max(2, len(words) / 12):
                return True
        elif len(_telling_words(lang).intersection(words)) >= min(4, max(2, len(words) // 6)):
            return True
    return False


def _fits_dictionary(text: str, lang: str) -> bool:
    """The same for short texts. Unknown words with a capital may be names, and count less."""
    words = _WORD.findall(text[:300])
    strange = [word for word in words if not _is_known(word, lang)]
    small, strange_small = (sum(map(str.islower, each)) for each in (words, strange))
    return len(strange) + strange_small < 0.6 * len(words) or (small > 2 and not strange_small)


@lru_cache(200_000)
def _is_known(word: str, lang: str) -> bool:
    return has_dictionary(lang) and simplemma.is_known(word, lang)


@cache
def _telling_words(lang: str) -> frozenset[str]:
    """The function words, without the short ones that neighbouring languages share."""
    short = {"en": "of to it by at", "it": "il di è ed"}.get(lang, "").split()
    shared = ("con", "una", "uno", "del", "non", "per", "que", "ante", "entro", "was", "her", "for", "over")
    return frozenset(word for word in function_words(lang) if len(word) > 2 or word in short) - set(shared)


def _sure_of(text: str) -> str | None:
    """The language, if the classifier is sure. Links, handles and hashtags are in none."""
    prose = " ".join(word for word in text[:800].split() if word[0] not in "@#" and "/" not in word)
    if len(prose) < 20:
        return None
    lang, probability = _classifier().classify(prose)
    return _SAME.get(lang, lang) if probability >= SURE and lang != "zxx" else None


@cache
def _classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Its three-letter codes are mostly close kin of larger languages, such as Nigerian Pidgin and Venetian.
    classifier.set_languages([lang for lang in classifier.labels if len(lang) == 2 or lang in ("zxx", "grc")])
    return classifier
