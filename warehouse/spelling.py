"""From a word as the user types it to the word as a stored result has it."""

import unicodedata
from collections.abc import Sequence

from lexhouse.errors import unknown
from lexhouse.runtime.messages import note
from lexhouse.warehouse.accents import with_accent
from lexhouse.warehouse.records import Comparison, StoredSpace
from lexhouse.warehouse.session import Session


def spellings(session: Session, typed: Sequence[str], unit: str | None) -> dict[str, list[str]]:
    """What to try for each typed word: as it stands, then in lower case, then its lemmas, commonest first."""
    found = {}
    for word in typed:
        plain = "_".join(unicodedata.normalize("NFC", word).split())
        found[word] = [plain, plain.lower().replace("’", "'")]
        found[word].append(with_accent(found[word][1]))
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


def find_word(session: Session, typed: str, where: Comparison | StoredSpace) -> str:
    """The word as that space or comparison has it."""
    kind, table = where.kind.name, "vectors" if isinstance(where, StoredSpace) else "comparison_counts"
    query = f"select word from {table} where {kind} = ?"
    for unit in dict.fromkeys([None, where.unit]):  # looking for lemmas reads the tokens, so it comes last
        tries = spellings(session, [typed], unit)[typed]
        present = session.column(f"{query} and word in ?", where.name, tries)
        if present:
            word: str = min(present, key=tries.index)
            if unit == "lemma":
                note(f'Taking the lemma "{word}" for "{typed}".')
            return word
    near = session.column(
        f"{query} order by jaro_winkler_similarity(word, ?) desc limit 30", where.name, tries[1]
    )
    raise unknown("word", typed, near, f" in the {where}")
