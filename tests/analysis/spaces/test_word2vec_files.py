from pathlib import Path

import numpy as np
import pytest

from lexhouse import LexhouseError


@pytest.mark.parametrize("file", ["v.bin", "v.txt", "v.vec.gz"])
def test_a_space_survives_export_and_import(loaded, file):
    loaded.train("lsa", dimensions=8)
    loaded.import_vectors("back", loaded.export_vectors("lsa", file))
    both = loaded.sql(
        "select a.vector as a, b.vector as b from vectors a join vectors b using (word) where a.space > b.space"
    )
    assert len(both) == loaded.sql("select min(words) from spaces").iloc[0, 0] > 200
    assert np.array_equal(np.stack(both["a"]), np.stack(both["b"]))


def test_pretrained_vectors_can_be_queried(empty):
    Path("v.txt").write_text("3 2\nžena 1 0\nMuž 0.6 0.8\npes 0 1\n", encoding="utf-8")
    empty.import_vectors("given", "v.txt")
    near = empty.neighbors("žena")
    assert near["word"].tolist() == ["Muž", "pes"]
    assert near["similarity"].tolist() == pytest.approx([0.6, 0])


@pytest.mark.parametrize(
    "content", ["", "some prose here\nand more\n", "2 2\na 1 2\n", "1 2\na nan 1\n", "1 1\na 0.5 0.5\n"]
)
def test_a_file_in_another_format_is_refused(empty, content):
    Path("v.txt").write_text(content)
    with pytest.raises(LexhouseError, match=r"v\.txt"):
        empty.import_vectors("given", "v.txt")


@pytest.mark.parametrize("file", ["v.bin", "v.txt"])
def test_files_are_exchanged_with_gensim(empty, file):
    keyed = pytest.importorskip("gensim.models").KeyedVectors
    theirs = keyed(3)
    theirs.add_vectors(["žena", "pes"], np.array([[1 / 3, 2, -1e-9], [0, 32, 0.1]], np.float32))
    theirs.save_word2vec_format(file, binary=file == "v.bin")
    empty.import_vectors("given", file)
    back = keyed.load_word2vec_format(str(empty.export_vectors("given", file)), binary=file == "v.bin")
    assert np.array_equal(back[["žena", "pes"]], theirs.vectors)


def test_a_few_odd_words_do_not_cost_the_rest(empty, capsys):
    Path("v.txt").write_bytes(b"\xef\xbb\xbfsun 1 0\r\nna\xefve 1 1\r\nnew york 0 1\r\n\r\n")
    empty.import_vectors("given", "v.txt")
    assert set(empty.sql("from vectors")["word"]) == {"sun", "new_york"}
    assert "left out 1 entry" in capsys.readouterr().err


def test_a_fasttext_model_is_refused_as_such(empty):
    Path("v.bin").write_bytes(bytes.fromhex("ba164f2f0c000000"))
    with pytest.raises(LexhouseError, match=r"fastText model.*\.vec"):
        empty.import_vectors("given", "v.bin")
