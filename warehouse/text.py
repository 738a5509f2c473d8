"""The words of some articles as an array of ids: what every analysis starts from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit
from numpy.typing import NDArray

from lexhouse.runtime.arrays import ranges
from lexhouse.runtime.messages import counted, note
from lexhouse.settings import Words
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import NEW_LINE, SPACE, Tokens, read_tokens

# Open-class by the Czech study's rule, but they would lead every list of content words.
AUXILIARIES = {
    "en": "be have do will would shall should can cannot could may might must",
    "it": "essere avere",
    "cs": "být bývat by mít",
}


@dataclass
class Text:
    """Article `i` is `words[starts[i]:starts[i + 1]]`. Word ids run from the most to the least frequent."""

    words: NDArray[np.int32]
    starts: NDArray[np.int64]
    vocabulary: list[str]
    counts: NDArray[np.int64]
    is_lexical: NDArray[np.bool_]  # per word: not a number, a single letter or an address
    is_content: NDArray[np.bool_]  # per word: lexical, and mostly open-class and no auxiliary
    is_name: NDArray[np.bool_]  # per word: mostly capitalised inside sentences
    article_ids: NDArray[np.int32]
    token_starts: NDArray[np.int64]  # like `starts`, over all the stored tokens
    is_word: NDArray[np.uint8]  # a bit per stored token: whether a word starts there

    def __len__(self) -> int:
        return len(self.starts) - 1

    def counts_in(self, articles: NDArray[np.integer]) -> NDArray[np.int64]:
        return _count(self.words, self.starts, articles.astype(np.int64), len(self.vocabulary))

    def locate(self, places: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The article id and token position of each index into `words`."""
        article = np.searchsorted(self.starts, places, "right") - 1
        nth = places - self.starts[article]
        return self.article_ids[article], _nth_word(self.is_word, self.token_starts[article], nth)


def read_text(
    session: Session,
    article_ids: NDArray[np.int32],
    words: Words,
    *,
    punctuation: bool = False,
    boilerplate: bool = True,
    titles: bool = True,
    voice: str = "all",
    phrases: Sequence[Sequence[str]] = (),
) -> Text:
    """The articles' words, in the order given. The flags say what is kept; gaps are closed.

    Without `titles`, a title stays only where there is no body. Each phrase becomes one word, joined by _.
    """
    tokens = read_tokens(session, article_ids)
    forms = session.arrow(
        r"""select w.form_id, w.word, x.word as spelling, x.lemma_word as lemma,
                   w.is_punctuation, w.is_open_class, x.lang,
                   regexp_matches(x.form, '^\p{Lu}') as is_capital,
                   x.pos is not distinct from 'AUX' or x.word like '%n''t'
                       or list_contains(?, x.lang || ' ' || x.lemma_word) as is_auxiliary
            from form_words(?, ?) w join lexicon x using (form_id) order by form_id""",
        [f"{lang} {lemma}" for lang, lemmas in AUXILIARIES.items() for lemma in lemmas.split()],
        words.unit,
        words.keep_case,
    )

    def per_form(values: NDArray[Any]) -> NDArray[Any]:
        spread = np.zeros(np.max(forms["form_id"].to_numpy(), initial=0) + 1, values.dtype)
        spread[forms["form_id"].to_numpy()] = values
        return spread

    encoded = pc.dictionary_encode(forms["word"]).combine_chunks()
    vocabulary: list[str] = encoded.dictionary.to_pylist()
    word_of = per_form(encoded.indices.to_numpy())
    is_punctuation, is_open, is_capital, is_auxiliary = (
        per_form(forms[f"is_{name}"].to_numpy())
        for name in ("punctuation", "open_class", "capital", "auxiliary")
    )
    # German capitalises every noun, so there a capital says nothing of names.
    is_capital = np.logical_and(is_capital, per_form(pc.not_equal(forms["lang"], "de").to_numpy()))
    is_kept = is_open if words.open_class else np.logical_or(np.logical_not(is_punctuation), punctuation)
    _blank_unwanted(session, tokens, boilerplate, titles, voice)
    if phrases:
        spelling = pc.dictionary_encode(
            forms["lemma" if words.unit == "lemma" else "spelling"]
        ).combine_chunks()
        ids = {word: at for at, word in enumerate(spelling.dictionary.to_pylist())}
        if words.unit == "lemma":  # a phrase is then joined in all its inflections
            lemma_of = dict(zip(forms["spelling"].to_pylist(), forms["lemma"].to_pylist(), strict=True))
            phrases = [
                each if set(each) <= ids.keys() else [lemma_of.get(word, word) for word in each]
                for each in phrases
            ]
        joined = _join_phrases(tokens, per_form(spelling.indices.to_numpy()), ids, phrases)
        names = ["_".join(phrase) for phrase in joined]
        if absent := [" ".join(phrase) for phrase in phrases if tuple(phrase) not in joined]:
            note(
                f"{counted(len(absent), 'listed phrase')} not in this text, such as: {', '.join(absent[:5])}."
            )
        word_of = np.append(word_of, len(vocabulary) + np.arange(len(names))).astype(np.int32)
        vocabulary += names
        is_kept, is_open = (np.append(flags, np.ones(len(names), bool)) for flags in (is_kept, is_open))
        is_punctuation, is_auxiliary = (
            np.pad(flags, (0, len(names))) for flags in (is_punctuation, is_auxiliary)
        )
        is_capital = np.append(is_capital, [is_capital[first] for first in joined.values()]).astype(bool)

    n, telling, capitals = _tally(tokens.forms, tokens.spacing, is_punctuation, is_capital)

    def per_word(values: NDArray[Any]) -> NDArray[Any]:
        return np.bincount(word_of, np.where(is_kept, values, 0), len(vocabulary))

    counts = per_word(n).astype(np.int64)
    order = np.array(sorted(np.flatnonzero(counts).tolist(), key=vocabulary.__getitem__), np.int64)
    order = order[np.argsort(-counts[order], kind="stable")]
    new_id = np.full(len(vocabulary), -1, np.int32)
    new_id[order] = np.arange(len(order))
    starts, is_word = _compact(tokens.forms, tokens.starts, np.where(is_kept, new_id[word_of], np.int32(-1)))
    used = pa.array([vocabulary[at] for at in order], pa.string())
    is_lexical = pc.and_not(
        pc.match_substring_regex(used, r"^\pL.*\pL"), pc.match_substring_regex(used, r"[/@]|\.\pL{2}")
    ).to_numpy(zero_copy_only=False)
    return Text(
        words=tokens.forms[: starts[-1]],
        starts=starts,
        vocabulary=used.to_pylist(),
        counts=counts[order],
        is_lexical=is_lexical,
        is_content=is_lexical & (2 * per_word(n * (is_open > is_auxiliary)) > counts)[order],
        is_name=(2 * per_word(capitals) > per_word(telling))[order],
        article_ids=article_ids,
        token_starts=tokens.starts,
        is_word=is_word,
    )


def _blank_unwanted(session: Session, tokens: Tokens, boilerplate: bool, titles: bool, voice: str) -> None:
    """Set the forms of unwanted tokens to -1."""

    def places_in(spans: str) -> Iterator[NDArray[np.int64]]:
        query = f"""select place, first_position, last_position - first_position + 1
                    from {spans} join chosen using (article_id)"""
        for batch in session.stream(query, size=50_000):
            place, first, length = (column.to_numpy() for column in batch.columns)
            yield ranges(tokens.starts[place] + first, length)

    if voice != "all":
        is_quoted = np.zeros(len(tokens.forms), bool)
        for places in places_in("quoted_spans"):
            is_quoted[places] = True
        tokens.forms[is_quoted != (voice == "quoted")] = -1
    for places in () if boilerplate else places_in("boilerplate_spans"):
        tokens.forms[places] = -1
    if not titles:
        has_body = np.diff(tokens.starts) > tokens.title_tokens
        tokens.forms[ranges(tokens.starts[:-1], tokens.title_tokens * has_body)] = -1


def _join_phrases(
    tokens: Tokens, spelling_of: NDArray[Any], ids: dict[str, int], phrases: Sequence[Sequence[str]]
) -> dict[tuple[str, ...], int]:
    """Give each phrase a new form id after the last, longest first, and blank the rest of its tokens.

    Returns the phrases that occur, in the order of their ids, with the commonest form of their first word.
    """
    known = sorted({tuple(p) for p in phrases if all(word in ids for word in p)}, key=lambda p: (-len(p), p))
    opens = np.append(np.isin(spelling_of, [ids[phrase[0]] for phrase in known]), False)
    candidates = np.flatnonzero(opens[tokens.forms])
    spelling_of = np.concatenate([spelling_of, np.full(len(known) + 1, -1)])
    first_words = spelling_of[tokens.forms[candidates]]
    joined: dict[tuple[str, ...], int] = {}
    for phrase in known:
        at = candidates[first_words == ids[phrase[0]]]
        at = at[at + len(phrase) <= len(tokens.forms)]
        for step, word in enumerate(phrase):
            same_line = tokens.spacing[at + step] != NEW_LINE if step else True
            at = at[(spelling_of[tokens.forms[at + step]] == ids[word]) & same_line]
        at = at[np.diff(at, prepend=-len(phrase)) >= len(phrase)]
        if len(at):
            first = int(np.bincount(tokens.forms[at]).argmax())
            tokens.forms[ranges(at, np.full(len(at), len(phrase)))] = -1
            tokens.forms[at] = len(spelling_of) - len(known) - 1 + len(joined)
            joined[phrase] = first
    return joined


@njit(cache=True, nogil=True)
def _tally(
    forms: NDArray[np.int32],
    spacing: NDArray[np.int8],
    is_punctuation: NDArray[np.bool_],
    is_capital: NDArray[np.bool_],
) -> NDArray[np.int64]:
    """Per form: its occurrences, those where a capital would mark a name, and those with such a capital.

    A capital tells nothing first in a line, after punctuation, or in a line that is mostly capitalised.
    """
    tally = np.zeros((3, len(is_capital)), np.int64)
    first = 0
    while first < len(forms):
        last, words, capitals = first, 0, 0
        while last < len(forms) and (last == first or spacing[last] != NEW_LINE):
            form = forms[last]
            if form >= 0:
                tally[0, form] += 1
                words += not is_punctuation[form]
                capitals += is_capital[form]
            last += 1
        if 3 * capitals <= 2 * words:
            for at in range(first + 1, last):
                form, before = forms[at], forms[at - 1]
                if form >= 0 and before >= 0 and spacing[at] <= SPACE and not is_punctuation[before]:
                    tally[1, form] += 1
                    tally[2, form] += is_capital[form]
        first = last
    return tally


@njit(cache=True, nogil=True)
def _compact(
    forms: NDArray[np.int32], token_starts: NDArray[np.int64], word_of: NDArray[np.int32]
) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Overwrite the start of `forms` with the ids of the words that are kept."""
    starts, is_word = np.zeros(len(token_starts), np.int64), np.zeros(len(forms) // 8 + 1, np.uint8)
    n = 0
    for article in range(len(starts) - 1):
        for at in range(token_starts[article], token_starts[article + 1]):
            if forms[at] >= 0 and word_of[forms[at]] >= 0:
                forms[n] = word_of[forms[at]]
                is_word[at >> 3] |= 1 << (at & 7)
                n += 1
        starts[article + 1] = n
    return starts, is_word


@njit(cache=True, nogil=True)
def _nth_word(
    is_word: NDArray[np.uint8], firsts: NDArray[np.int64], nth: NDArray[np.int64]
) -> NDArray[np.int64]:
    positions = np.empty(len(nth), np.int64)
    for i in range(len(nth)):
        at, seen = firsts[i] - 1, -1
        while seen < nth[i]:
            at += 1
            seen += is_word[at >> 3] >> (at & 7) & 1
        positions[i] = at - firsts[i]
    return positions


@njit(cache=True, nogil=True)
def _count(
    words: NDArray[np.int32], starts: NDArray[np.int64], articles: NDArray[np.int64], size: int
) -> NDArray[np.int64]:
    counts = np.zeros(size + 1, np.int64)  # the last is for -1
    for article in articles:
        for at in range(starts[article], starts[article + 1]):
            counts[words[at]] += 1
    return counts[:size]
