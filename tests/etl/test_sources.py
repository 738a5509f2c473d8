from corpora import write_jsonl

from lexhouse.etl.sources import lookalikes


def test_names_that_differ_in_case_or_spacing_or_contain_one_another_are_paired():
    names = ["Il Giornale", "Italy - Il Giornale", "Fox News", "foxnews", "RT", "Sport", "Il Post"]
    assert lookalikes(names) == [("Il Giornale", "Italy - Il Giornale"), ("foxnews", "Fox News")]


def test_a_merged_source_stays_merged_when_its_file_is_loaded_again(empty, capsys):
    rows = [
        {"source": "CNN", "text": "one"},
        {"source": "cnn", "text": "two"},
        {"source": "cnn", "text": "one"},
    ]
    empty.load(write_jsonl("a.jsonl", rows), lang="en")
    assert '"CNN" (1) and "cnn" (2)' in capsys.readouterr().err
    assert empty.rename("cnn", "CNN").values.tolist() == [["CNN", 2, 3]]
    assert "1 article twice" in capsys.readouterr().err
    assert empty.load("a.jsonl", lang="en").added[0] == 0
