"""Folders, archives and plain text."""

import io
import os
import tarfile
from pathlib import Path

import pytest
from reading import read, saved, texts

from lexhouse.errors import LexhouseError


def packed(names, mode="w:gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = 4
            archive.addfile(member, io.BytesIO(b"text"))
    return stream.getvalue()


@pytest.mark.parametrize("name", ["a.tar.gz", "a.tgz"])
def test_a_tar_archive_is_a_folder_and_unpacks_nothing(name):
    Path("inner").mkdir()
    articles = read(saved(f"inner/{name}", packed(["./news/post/1.txt", "../news/times/2.txt"])))
    assert [(a.source, a.external_id) for a in articles] == [("post", "1.txt"), ("times", "2.txt")]
    assert [path.name for path in Path().rglob("*") if path.is_file()] == [name]


@pytest.mark.parametrize(
    ("name", "mode", "length"), [("a.tar", "w", 1024), ("a.tar", "w", 1100), ("a.tgz", "w:gz", -4)]
)
def test_a_tar_archive_that_is_cut_short_is_refused(name, mode, length):
    with pytest.raises(LexhouseError, match="damaged"):
        read(saved(name, packed(["1.txt", "2.txt"], mode)[:length]))


def test_a_linked_subfolder_is_read_and_a_loop_ends():
    for folder in ("news", "elsewhere"):
        Path(folder).mkdir()
    saved("elsewhere/1.txt", "one")
    os.symlink("../elsewhere", "news/post")
    os.symlink("../news", "elsewhere/back")
    assert [(a.source, a.text) for a in read("news")] == [("post", "one")]


def test_wrapped_prose_is_one_article_and_a_sentence_a_line_is_many():
    wrapped = "The ferry left the harbour at\ndawn, and the crew said that\nit would be back by night.\n"
    assert texts("a.txt", wrapped) == [" ".join(wrapped.split())]
    lines = [
        "the ferry left the harbour at dawn",
        "a crew was hired",
        "nobody knew when it would be back",
        "rain",
    ]
    assert texts("a.txt", "\n".join(lines)) == lines


def test_text_without_spaces_is_refused_with_a_way_out():
    with pytest.raises(LexhouseError, match=r"no spaces.*segmenter"):
        texts("a.txt", "渡轮在黎明时分离开了港口，船员说晚上就会回来。")
    assert texts("a.txt", "渡轮 在 黎明 离开 了 港口", lang="zh") == ["渡轮 在 黎明 离开 了 港口"]
