"""Finding a space or a comparison by name, and a typed word in either."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import note
from lexhouse.warehouse import runs
from lexhouse.warehouse.session import Session


def describe_space(session: Session, name: str | None) -> dict[str, Any]:
    """The row of `spaces`, for a space that has its vectors."""
    stored = session.column("select space from spaces where has_vectors")
    if name is None and stored:
        if len(stored) > 1:
            raise LexhouseError(f"Name the space with --space. Choose from: {', '.join(stored)}.")
        name = stored[0]
    run = runs.choose(session, "space", name)
    if run["name"] not in stored:
        raise LexhouseError(
            f'The grid kept only the scores of "{run["name"]}". '
            "Repeat it with --keep-vectors, or train that space."
        )
    return session.records("select * from spaces where space = ?", run["name"])[0]


def describe_comparison(session: Session, name: str | None) -> dict[str, Any]:
    """The row of `comparisons`, with its run's settings and staleness."""
    run = runs.choose(session, "comparison", name)
    about = session.records("select * from comparisons where comparison = ?", run["name"])[0]
    return about | {"settings": run["settings"], "is_stale": run["is_stale"]}


def spellings(session: Session, typed: Sequence[str], unit: str | None) -> dict[str, list[str]]:
    """What to try for each typed word: as it stands, then in lower case, then its lemmas, commonest first."""
    found = {}
    for word in typed:
        plain = "_".join(unicodedata.normalize("NFC", word).split())
        found[word] = [plain, plain.lower().replace("’", "'")]
        if found[word][1].endswith("'"):  # Italian accents, as in citta'
            found[word] += [
                unicodedata.normalize("NFC", found[word][1][:-1] + mark) for mark in "\u0300\u0301"
            ]
    if unit == "lemma":
        lemmas: dict[str, list[str]] = {}
        for word, *lemma in session.rows(
            """select word, lemma, lemma_word from lexicon join tokens using (form_id)
               where word in (select unnest(?::varchar[])) group by all order by count(*) desc, lemma""",
            [each for tries in found.values() for each in tries[1:]],
        ):
            lemmas.setdefault(word, []).extend(lemma)
        found = {
            word: tries + [lemma for each in tries[1:] for lemma in lemmas.get(each, [])]
            for word, tries in found.items()
        }
    return found


def find_word(session: Session, typed: str, about: dict[str, Any]) -> str:
    """The word as the space or comparison described by `about` has it."""
    kind, table = ("space", "vectors") if "space" in about else ("comparison", "comparison_counts")
    query = f"select word from {table} where {kind} = ?"
    for unit in dict.fromkeys([None, about["unit"]]):  # looking for lemmas reads the tokens, so it comes last
        tries = spellings(session, [typed], unit)[typed]
        present = session.column(f"{query} and word in ?", about[kind], tries)
        if present:
            word: str = min(present, key=tries.index)
            if unit == "lemma":
                note(f'Taking the lemma "{word}" for "{typed}".')
            return word
    near = session.column(
        f"{query} order by jaro_winkler_similarity(word, ?) desc limit 30", about[kind], tries[1]
    )
    raise unknown("word", typed, near, f' in the {kind} "{about[kind]}"')


def refuse_owned_space(session: Session, name: str, advice: str) -> None:
    """A comparison's two spaces change only with it."""
    query = "select comparison from comparisons where ? in (space_before, space_after)"
    if owner := session.value(query, name):
        raise LexhouseError(f'The space "{name}" is part of the comparison "{owner}". {advice}')
