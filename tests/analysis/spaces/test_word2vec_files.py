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


@pytest.mark.parametrize("content", ["", "some prose here\nand more\n", "2 2\na 1 2\n", "1 2\na nan 1\n"])
def test_a_file_in_another_format_is_refused(empty, content):
    Path("v.txt").write_text(content)
    with pytest.raises(LexhouseError, match=r"v\.txt"):
        empty.import_vectors("given", "v.txt")
