"""Lemmas and word classes, from the dictionary or from a file's own tags."""

import re
from functools import lru_cache
from typing import NamedTuple

import simplemma

from lexhouse.etl.text.languages import function_words
from lexhouse.etl.text.tokenizer import is_punctuation, normalised

UNIVERSAL = set("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
CLOSED = {"ADP", "CCONJ", "CONJ", "DET", "INTJ", "PART", "PRON", "PUNCT", "SCONJ"}
_PRAGUE = {"N": "NOUN", "A": "ADJ", "P": "PRON", "C": "NUM", "V": "VERB", "D": "ADV"}
_PRAGUE |= {"R": "ADP", "J": "CCONJ", "T": "PART", "I": "INTJ", "Z": "PUNCT"}
_PRAGUE_TAG = re.compile(r"[A-Z]\S{9}[AN-]\S{4,5}")
# Prague lemmas carry a sense number and notes: stát-1_^(státní_útvar).
_PRAGUE_NOTES = re.compile(r"(?<=\w)(-\d+)?([_`][:;,^\d].*)?$")
_NEGATING = ("cs", "sk")  # languages whose lemmatisers strip ne-
# Nouns that the Italian dictionary, having no context, always takes for verbs.
_CAPITALISED_NOUNS = {("it", "Stato"): "stato", ("it", "Stati"): "stato", ("it", "Usa"): "Usa"}


class Token(NamedTuple):
    """A token with whatever its file or tagger says of it."""

    form: str
    lemma: str | None = None
    pos: str | None = None
    tag: str | None = None
    is_negated: bool = False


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
    lemma, pos, is_negated = token.lemma, token.pos, token.is_negated
    if token.tag and (prague := _prague(token.tag)):
        pos, is_negated = pos or prague[0], is_negated or prague[1]
        if (
            lemma and not lemma.isalpha() and not re.search(r"\d|_", token.form)
        ):  # covid-19 has no sense number
            lemma = _PRAGUE_NOTES.sub("", lemma, count=1)
    elif pos is None and token.tag in UNIVERSAL:
        pos = token.tag
    if lemma is None:
        lemma = token.form if punctuation else _dictionary_lemma(token.form, word, lang)
    elif lang in _NEGATING and is_negated and pos in ("ADJ", "ADV", "NOUN"):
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
def _prague(tag: str) -> tuple[str, bool] | None:
    """The word class of a Prague tag, and whether it says negated."""
    if not _PRAGUE_TAG.fullmatch(tag):
        return None
    return "SCONJ" if tag[:2] == "J," else _PRAGUE.get(tag[0], "X"), tag[10] == "N"


def _dictionary_lemma(form: str, word: str, lang: str) -> str:
    if (lang, form) in _CAPITALISED_NOUNS:
        return _CAPITALISED_NOUNS[lang, form]
    if word.endswith("n't"):  # the dictionary would merge it with its opposite
        return word
    lemma = simplemma.lemmatize(form if form.lower() == word else word, lang)
    # Verbs keep the dictionary's lemma, as in the treebanks: nebyl is a form of být.
    is_verb = lemma.endswith(("t", "ci")) and not lemma.endswith("ost")
    return _with_negation(word, lemma) if lang in _NEGATING and not is_verb else lemma


def _with_negation(word: str, lemma: str) -> str:
    """`lemma`, with ne- put back if `word` starts with more of them, after a superlative's nej-."""
    plain = lemma.lower()
    # nejasný is ne-jasný; nejjasnější and nejnejasnější are superlatives.
    if word.startswith("nej") and (not plain.startswith("j") or word.startswith(("nejj", "nejne"))):
        word = word[3:]
    is_lost = any(word.startswith(prefix) and not plain.startswith(prefix) for prefix in ("ne", "nene"))
    return "ne" + lemma if is_lost else lemma
