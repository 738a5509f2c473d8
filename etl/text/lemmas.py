"""Lemmas and word classes, from the dictionary or from a file's own tags."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import simplemma

from lexhouse.etl.text.languages import function_words, has_dictionary
from lexhouse.etl.text.tokenizer import is_punctuation, normalised

UNIVERSAL = set("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
CLOSED = {"ADP", "CCONJ", "CONJ", "DET", "INTJ", "PART", "PRON", "PUNCT", "SCONJ"}
_PRAGUE = {"N": "NOUN", "A": "ADJ", "P": "PRON", "C": "NUM", "V": "VERB", "D": "ADV"}
_PRAGUE |= {"R": "ADP", "J": "CCONJ", "T": "PART", "I": "INTJ", "Z": "PUNCT"}
_PRAGUE_TAG = re.compile(r"[A-Z]\S{9}[AN-]\S{4,5}")
_BRNO = {"1": "NOUN", "2": "ADJ", "3": "PRON", "4": "NUM", "5": "VERB", "6": "ADV", "7": "ADP"}
_BRNO |= {"8": "CCONJ", "9": "PART", "0": "INTJ", "I": "PUNCT"}
_BRNO_TAG = re.compile(r"k([\dI])(?:[a-z~][A-Z\d.,()\"~]|,k.*)*")
# Prague lemmas carry a sense number and notes: stát-1_^(státní_útvar), km`kilometr_:B.
_PRAGUE_NOTES = re.compile(r"(?<=.)(_[:;,^]|`\w).*")
_SENSE_NUMBER = re.compile(r"(?<=.)-\d+$")
_NEGATING = ("cs", "sk")  # languages whose lemmatisers strip ne-
# Nouns that the Italian dictionary, having no context, always takes for verbs.
_CAPITALISED_NOUNS = {("it", "Stato"): "stato", ("it", "Stati"): "stato", ("it", "Usa"): "Usa"}
_LEMMATIZER = simplemma.Lemmatizer(cache_max_size=0)  # each form is asked for once


class Token(NamedTuple):
    """A token with whatever its file or tagger says of it."""

    form: str
    lemma: str | None = None
    pos: str | None = None
    tag: str | None = None


def main_part(parts: Sequence[Token]) -> Token:
    """Of the words that one token stands for, the first content word, or else the first."""
    return next((part for part in parts if (part.pos or part.tag) not in CLOSED | {"AUX"}), parts[0])


class Form(NamedTuple):
    form: str
    word: str
    lemma: str
    pos: str | None
    tag: str | None
    is_punctuation: bool
    is_open_class: bool
    is_tagged: bool


def analyse(token: Token, lang: str) -> Form:
    word, punctuation = normalised(token.form, lang), is_punctuation(token.form)
    lemma, pos = token.lemma, token.pos or (_word_class(token.tag) if token.tag else None)
    if lemma is None:
        lemma = token.form if punctuation else _dictionary_lemma(token.form, word, lang)
    elif lang in _NEGATING:
        if not lemma.isalpha() and lemma != token.form:
            lemma = _without_notes(token.form, lemma)
        if pos in ("ADJ", "ADV", "NOUN") or (pos is None and not _is_verb(lemma)):
            lemma = _with_negation(word, lemma)
    if pos in (None, "X"):
        # US and WHO are not us and who.
        is_acronym = lang == "en" and token.form in ("US", "WHO")
        is_open = is_acronym or word not in function_words(lang)
    else:
        is_open = pos not in CLOSED
    is_tagged = token.lemma is not None or pos is not None or token.tag is not None
    return Form(token.form, word, lemma, pos, token.tag, punctuation, is_open and not punctuation, is_tagged)


@lru_cache(10_000)
def _word_class(tag: str) -> str | None:
    """The class that a Universal, Prague or Brno tag gives."""
    if _PRAGUE_TAG.fullmatch(tag):
        return "SCONJ" if tag[:2] == "J," else _PRAGUE.get(tag[0], "X")
    if brno := _BRNO_TAG.fullmatch(tag):
        return _BRNO[brno[1]]
    return tag if tag in UNIVERSAL else None


def _without_notes(form: str, lemma: str) -> str:
    lemma = _PRAGUE_NOTES.sub("", lemma)
    number = _SENSE_NUMBER.search(lemma)
    return lemma[: number.start()] if number and number[0] not in form else lemma  # covid-19 has none


def _is_verb(lemma: str) -> bool:
    return lemma.endswith(("t", "ci", "ť")) and not lemma.endswith(("ost", "osť"))


def _dictionary_lemma(form: str, word: str, lang: str) -> str:
    if (lang, form) in _CAPITALISED_NOUNS:
        return _CAPITALISED_NOUNS[lang, form]
    if word.endswith("n't") or not has_dictionary(lang):  # the dictionary would merge don't with do
        return word
    lemma = _LEMMATIZER.lemmatize(form if form.lower() == word else word, lang)
    # Verbs keep the dictionary's lemma, as in the treebanks: nebyl is a form of být.
    return _with_negation(word, lemma) if lang in _NEGATING and not _is_verb(lemma) else lemma


def _with_negation(word: str, lemma: str) -> str:
    """`lemma`, with ne- put back if `word` starts with more of them, after a superlative's nej-."""
    if not word.startswith("ne"):
        return lemma
    plain = lemma.lower()
    # nejasný is ne-jasný; nejjasnější and nejnejasnější are superlatives.
    if word.startswith("nej") and (not plain.startswith("j") or word.startswith(("nejj", "nejne"))):
        word = word[3:]
    is_lost = any(word.startswith(prefix) and not plain.startswith(prefix) for prefix in ("ne", "nene"))
    return "ne" + lemma if is_lost else lemma
