"""Users' own lemmas and word classes, laid over the forms."""

from pathlib import Path

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.lists import read_lemmas, read_words
from lexhouse.etl.text import languages
from lexhouse.etl.text.tokenizer import normalised
from lexhouse.runtime.checksums import checksums
from lexhouse.warehouse import results, runs
from lexhouse.warehouse.session import Session

File = str | Path | None


def override(
    session: Session, lang: str | None, lemmas: File, function_words: File, content_words: File, clear: bool
) -> None:
    present = session.column("select distinct lang from articles order by 1")
    if lang is None and len(present) != 1:
        raise LexhouseError(
            f"Say which language with --lang. The warehouse has: {', '.join(present) or 'none'}."
        )
    lang = languages.code(lang or present[0])
    for table in ("lemma_overrides", "class_overrides") if clear else ():
        session.execute(f"delete from {table} where lang = ?", lang)
    if lemmas:
        lemma_of: dict[str, str] = {}
        for form, lemma in read_lemmas(lemmas, lang):
            key = normalised(form, lang) if form == form.lower() else form
            if lemma_of.setdefault(key, lemma) != lemma:
                raise LexhouseError(
                    f'{Path(lemmas).name} gives "{form}" two lemmas: {lemma_of[key]} and {lemma}.'
                )
        session.execute(
            "delete from lemma_overrides where lang = ? and form in (select unnest(?::varchar[]))",
            lang,
            list(lemma_of),
        )
        words = [normalised(lemma, lang) for lemma in lemma_of.values()]
        session.insert(
            "lemma_overrides",
            {"form": list(lemma_of), "lemma": list(lemma_of.values()), "word": words},
            lang=lang,
        )
    for path, is_open in ((function_words, False), (content_words, True)):
        if path:
            words = sorted({normalised(word, lang) for word in read_words(path, lang)})
            session.execute(
                "delete from class_overrides where lang = ? and word in (select unnest(?::varchar[]))",
                lang,
                words,
            )
            session.insert("class_overrides", {"word": words}, lang=lang, is_open_class=is_open)
    files = {"lemmas": lemmas, "function_words": function_words, "content_words": content_words}
    names = {key: path and str(path) for key, path in files.items()}
    runs.record(
        session,
        "override",
        names | {"lang": lang, "clear": clear, "checksums": checksums(*filter(None, files.values()))},
    )
    results.refresh_staleness(session)
