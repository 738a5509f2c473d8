"""Which words are meant: from those that users type or list to those of a comparison or trend."""

import re
from collections.abc import Container, Sequence

import numpy as np

from lexhouse.analysis.design.sample import Sample
from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import counted, note
from lexhouse.settings import Words
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import spellings

_TAG = re.compile(r"_(nn|vb|jj|rb|noun|verb|adj|adv)$", re.IGNORECASE)  # as in SemEval's plane_nn


def among(session: Session, typed: Sequence[str], unit: str, known: Container[str]) -> dict[str, str]:
    """The known word for each typed one that has any."""
    bare = {word: _TAG.sub("", word) for word in typed}
    tries = spellings(session, [*bare, *bare.values()], unit)
    found = {word: [each for each in tries[word] + tries[bare[word]] if each in known] for word in typed}
    return {word: own[0] for word, own in found.items() if own}


def forms_of_words(
    session: Session, sample: Sample, typed: Sequence[str], new: Sequence[str], words: Words, size: int
) -> dict[str, list[int]]:
    """Each word that is in the sample, with the ids of what counts as a use of it. `new` ones are reported if absent.

    Where forms were compared, a lemma whose own form has under `size` occurrences on a side takes in its other forms.
    """
    text, in_b = sample.text, sample.design.in_b
    forms = {word: [at] for at, word in enumerate(text.vocabulary)}
    if words.unit == "form":
        fewer = np.min([text.counts_in(np.flatnonzero(in_b == side)) for side in np.unique(in_b)], axis=0)
        query = """select l.name, list(distinct w.word order by w.word)
                   from (select form_id, word as name from form_words('lemma', $1)) l
                   join form_words('form', $1) w using (form_id) where l.name in $2 group by all"""
        tries = spellings(session, [_TAG.sub("", word) for word in typed], None).values()
        own = dict(forms)
        for lemma, spelled in session.rows(query, words.keep_case, [each for one in tries for each in one]):
            ids = [own[form][0] for form in dict.fromkeys([lemma, *spelled]) if form in own]
            if ids and (lemma not in own or fewer[own[lemma][0]] < size):
                forms[lemma] = ids
    found = among(session, typed, words.unit, forms)
    if absent := [word for word in new if word not in found]:
        if len(absent) == len(new):
            raise LexhouseError(f"None of these words is in the articles: {', '.join(absent[:5])}.")
        note(f"{counted(len(absent), 'word')} not in these articles, such as: {', '.join(absent[:5])}.")
    return {word: forms[word] for word in sorted(set(found.values()))}
