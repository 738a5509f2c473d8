import pytest
from corpora import write_jsonl

import lexhouse
from lexhouse.etl import marks
from lexhouse.warehouse.database import Database

# The words in capitals are the quoted ones.
CASES = {
    "en": [
        'she said "NOT NOW," and left.',
        "“WE WON,” he said, “AND ‘FAIRLY’ TOO.” then he left.",
        "\"'NEVER,' SHE TOLD ME,\" he said. \"HE SAID 'GO.' \" and went.",
        "they call it 'THE WALL' in the workers' clubs of the '90s.",
        "'THE WORKERS' CLUBS ARE SHUT,' she said.",
        "rock 'til dawn, said the boys' mother of the players' friends.",
        'a 12" record and a 7" one, for a man of 5\'10" or so.',
        '"I BOUGHT A 12" RECORD THERE," he said.',
        "“FIRST PART.\n“SECOND PART.\n“THE END.” so he spoke.",
        "he wrote: ‘FIRST PART.\n‘THE END.’ so he did.",
        "“FIRST PART.\n2 MORE PARTS FOLLOW.” so he spoke.",
        'he said "THIS NEVER CLOSES.\n2 lines follow. they say "YES" here.',
        'a stray" mark changes nothing for "THE NEXT" one.',
        "“AND THEN—” he stopped—“NO MORE”—and (“WHY?”) left.",
        "he said ``OLD STYLE'' and left.",
        'he said "IT RUNS ON. ' + "and on " * 90 + "to the end.",
    ],
    "it": [
        "ha detto: «NON È “VERO” AFFATTO», e basta.",
        "il giallo dell'\"ORARIO DIURNO\" e l’“ANNO NUOVO” di un po' di gente.",
        "l'uomo dell'anno e' in citta' dagli anni '80, perche' puo'.",
        "il ministro: 'L'ITALIA E' UN PO' STANCA', dice la 'ndrangheta.",
        "al ''GEMELLI'' e <<ALTROVE>> ancora.",
        "« CON GLI SPAZI » e «MISTE” pure.",
        "leggi tutto » e torna qui.",
    ],
    "cs": [
        "řekl: „TO JE ‚PRAVDA‘ A BASTA,“ a šel.",
        "slovo ‚ZKOUŠKY‘ a »JINÉ SLOVO« a »TŘETÍ« tady.",
        "děl : „ POJĎ ! “ a pad ' na zem . „ NE , “ řek ' on .",
        'děl : " POJĎ " , a šel . " NE " řekl .',
        "napsal ,,DVĚ ČÁRKY“ a šel.",
        "„PRVNÍ SLOKA.\nDRUHÁ SLOKA.“ a konec.",
    ],
}
ALL = [(lang, text) for lang, texts in CASES.items() for text in texts]


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    folder = tmp_path_factory.mktemp("voice")
    wh = lexhouse.open(folder / "voice.duckdb")
    for lang, texts in CASES.items():
        wh.load(write_jsonl(folder / f"{lang}.jsonl", [{"text": text} for text in texts]), lang=lang)
    return wh.sql(
        r"""select text, form, is_quoted from words join articles using (article_id)
            where regexp_matches(form, '\pL') order by article_id, position"""
    )


@pytest.mark.parametrize(("lang", "text"), ALL)
def test_the_words_inside_quotation_marks_are_quoted(words, lang, text):
    own = words[words["text"] == text]
    assert len(own) > 0
    assert own[own["is_quoted"]]["form"].tolist() == [form for form in own["form"] if form.isupper()]


def test_a_span_holds_its_marks_and_stays_within_the_title(empty):
    empty.load(
        write_jsonl("t.jsonl", [{"title": "He: “No more", "text": "It ended.” So “a ‘b’” c"}]), lang="en"
    )
    assert empty.sql(
        "select first_position, last_position from quoted_spans order by 1"
    ).to_numpy().tolist() == [
        [2, 4],
        [10, 15],
    ]


def test_completing_a_warehouse_marks_its_voice_and_keeps_its_boilerplate(empty):
    empty.load(write_jsonl("t.jsonl", [{"text": "He said “no” twice."}]), lang="en")
    with Database(empty.path).write() as session:
        session.execute("delete from quoted_spans")
        session.execute("insert into boilerplate_spans values (1, 0, 1, 'shape', 'old')")
        marks.complete(session)
        assert session.column("select word from words where is_quoted order by position") == ["“", "no", "”"]
        assert session.column("select pattern from boilerplate_spans") == ["old"]


def test_completing_a_warehouse_passes_over_articles_whose_tokens_are_damaged(empty):
    empty.load(
        write_jsonl("t.jsonl", [{"text": f"He said “{word}”."} for word in ("one", "two", "six")]), lang="en"
    )
    with Database(empty.path).write() as session:
        session.execute("delete from tokens where article_id = 1")
        session.execute("update articles set n_tokens = 2 where article_id = 3")
        marks.complete(session)
        assert session.column("select article_id from quoted_spans") == [2]
