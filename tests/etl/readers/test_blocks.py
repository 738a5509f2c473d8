import pytest

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers import files
from lexhouse.etl.readers.ahead import read_ahead
from lexhouse.etl.readers.files import InputFile
from lexhouse.runtime.resources import limited
from lexhouse.settings import Loading


@pytest.fixture(params=["lines", "blocks"])
def lines(request):
    def read(folder, content, encoding="utf-8"):
        (folder / "a.txt").write_bytes(content)
        file = InputFile(folder / "a.txt", Loading(encoding=encoding))
        return list(file.lines()) if request.param == "lines" else "".join(file.blocks()).split("\n")[:-1]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("block", [1, 2, 3, 5, 100])
def test_lines_are_the_same_wherever_a_block_ends(lines, block, encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", block)
    content = "\ufeffžluť\r\n\r\n😀\rb\n\r\r\nend".encode(encoding)
    assert lines(tmp_path, content, encoding) == ["žluť", "", "😀", "b", "", "", "end"]


@pytest.mark.parametrize("fault", [b"\xff", b"\xc5", b"\xed\xa0\x80", b"\xc0\x80"])
def test_bytes_that_are_no_utf8_are_refused(lines, fault, tmp_path):
    with pytest.raises(LexhouseError, match="not all in the encoding utf-8"):
        lines(tmp_path, b"one\ntwo" + fault)


def test_the_limit_of_a_line_is_in_characters(lines, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 1)
    monkeypatch.setattr(files, "MAX_ARTICLE", 20)
    assert lines(tmp_path, f"a\n{'ž' * 20}\n".encode()) == ["a", "ž" * 20]
    with pytest.raises(LexhouseError, match="line 2"):
        lines(tmp_path, f"a\n{'ž' * 21}\n".encode())


@pytest.mark.parametrize("threads", [1, 2])
def test_reading_ahead_gives_an_error_after_the_items_before_it(threads):
    def items():
        yield from range(5)
        raise LexhouseError("damaged")

    found = []
    with limited(threads), pytest.raises(LexhouseError, match="damaged"):
        found.extend(read_ahead(items(), 2))
    assert found == [0, 1, 2, 3, 4]
