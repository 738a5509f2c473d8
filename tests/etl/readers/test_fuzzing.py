"""Damaged files give articles or a clear error. LEXHOUSE_FUZZ sets the rounds for each kind of file."""

import gzip
import io
import os
import random
import tarfile
import zipfile
from contextlib import suppress

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from reading import read, saved

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.lists import read_lemmas, read_pairs, read_phrases, read_words
from lexhouse.etl.text.dates import DateReader
from lexhouse.etl.text.lemmas import analyse

ROUNDS = int(os.environ.get("LEXHOUSE_FUZZ", 150))
CSV = 'id,date,text\n1,25/3/2019,"Řekl ""ne""\na šel"\n2,5 marzo 2019 10:30,dva\n'.encode()
JSON = b'{"id": 1, "date": "2019-03-05", "source": {"name": "a"}, "text": "\\u010daj", "tags": [1.5, null]}'
NOISE = [
    *(bytes([each]) for each in b"\"',;\t|\n\r\0 #<>/=[]{}:-_.\\019\xff\xc4"),
    b"\\ud800",
    b"\xef\xbb\xbf",
]
NOISE += [
    b"text",
    b"sep=",
    b"NaN",
    b"1e999",
    b"9" * 30,
    b"<doc>",
    b"# newdoc",
    b"lang",
    b"&#0;",
    "٣²".encode(),
]


def binary(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def workbook(stream):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["one"])
    book.save(stream)


def archive(stream):
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(zipfile.ZipInfo("a/a.csv"), CSV)
        packed.writestr(zipfile.ZipInfo("a/b/c.txt"), "one", zipfile.ZIP_DEFLATED)


def tar(stream):
    with tarfile.open(fileobj=stream, mode="w") as packed:
        for name in ("a/a.csv", "a/b.csv"):
            member = tarfile.TarInfo(name)
            member.size = len(CSV)
            packed.addfile(member, io.BytesIO(CSV))


SAMPLES = {
    "a.tar": binary(tar)[:3072],
    "c.jsonl": b'{"id_str": "1", "created_at": "2019", "text": "<p>a &amp; b</p>", "user": {"screen_name": "a"}}\n'
    * 2,
    "b.vert": b"<text>\n<text_id 1>\n1\tdella\tdi|il\tADP|DET\n<g/>\n2\t-\t-\tZ\n</text_id>\n</text>\n" * 3,
    "a.csv": CSV,
    "a.tsv": CSV.replace(b",", b"\t"),
    "a.txt": CSV.decode().encode("utf-16"),
    "a.jsonl": JSON + b"\n" + JSON,
    "a.json": b"[" + JSON + b",\n" + JSON + b"]",
    "b.json": b'{"a": {"articles": [' + JSON + b"]}}",
    "a.conllu": b"# newdoc id = 1\n1-2\tnac\t_\t_\t_\t_\t_\t_\t_\t_\n1\tna\tna\tADP\t_\t_\t0\t_\t_\t_\n\n"
    * 2,
    "a.vert": b'<doc id="1" year=1900>\n<s>\nnerad\trad-1\tACYS------N----\n<g/>\n&lt;\t<\tZ\n</doc>\n',
    "a.csv.gz": gzip.compress(CSV, mtime=0),
    "a.zip": binary(archive),
    "a.xlsx": binary(workbook),
    "a.parquet": binary(lambda stream: pyarrow.parquet.write_table(pa.table({"text": ["one"]}), stream)),
}


def damaged(sample):
    draw = random.Random(0)
    yield sample
    for _ in range(ROUNDS):
        content = bytearray(sample)
        for _ in range(draw.randint(1, 4)):
            at, noise = draw.randint(0, len(content)), draw.choice(NOISE)
            content[at : at + draw.choice([0, len(noise), len(noise), draw.randrange(30)])] = noise
        yield bytes(content[: draw.choice([None, None, None, draw.randint(0, len(content))])])


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_corpus_gives_storable_articles_or_a_clear_error(name):
    found = []
    for content in damaged(SAMPLES[name]):
        with suppress(LexhouseError):
            found += read(saved(name, content), rejected=[], lang="cs")
    assert found
    for article in found:
        assert f"{article.source}{article.external_id}{article.title}{article.text}".encode()
        assert all(analyse(token, "cs").lemma for token in (article.tagged.tokens if article.tagged else []))


@pytest.mark.parametrize(
    ("sample", "reader"),
    [
        (b'# test\nword1,word2,score\ncar,auto,"3,9"\ngem,jewel,4\n', lambda *a: read_pairs(*a, None)),
        (b"a\tb\t1\t2\nc\td\t3\t4\n", lambda *a: read_pairs(*a, ["1", "2", "4"])),
        (b"My list\nform;lemma\nwas;be\n", read_lemmas),
        (b"word\nthe\nof, a\n", read_words),
        (b"New York\nWhite_House\n", read_phrases),
    ],
    ids=["pairs", "columns", "lemmas", "words", "phrases"],
)
def test_a_damaged_list_gives_entries_or_a_clear_error(sample, reader):
    found = []
    for content in damaged(sample):
        with suppress(LexhouseError):
            found += reader(saved("list.txt", content), "en")
    assert found
    assert all(found)


@pytest.mark.parametrize(
    "sample", [b"Tue, 05 Mar 2019 10:00:00 +0100", b"25/03/19 10:30", b"2019-03-05T10:00Z"]
)
def test_a_damaged_date_gives_a_date_or_a_clear_error(sample):
    precisions = set()
    for content in damaged(sample):
        with suppress(LexhouseError):
            precisions.add(DateReader(None, list).read(content.decode(errors="ignore"))[1])
    assert {"day"} <= precisions <= {"day", "month", "year", None}
