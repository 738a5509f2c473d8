"""Reuse, --replace, staleness and drop."""

from pathlib import Path

import pytest
from corpora import articles, write_jsonl

from lexhouse import LexhouseError
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.runs import Run

PAIR = "north-vs-south"
QUICK = {"dimensions": 4, "epochs": 1, "update_epochs": 1}


def results(warehouse):
    query = "select kind || ' ' || name, is_stale from runs where kind != 'pooled space' and not is_dropped"
    return dict(warehouse.sql(query).values.tolist())


def add(warehouse, source):
    rows = [{"source": source, "text": "The news of the day is that a bank by the river has closed."}]
    warehouse.load(write_jsonl("more.jsonl", rows), lang="en")


def test_the_same_command_reuses_its_result_and_says_so(loaded, capsys):
    first = loaded.train("hal")
    assert loaded.train("hal", window=5).equals(first)
    assert 'Reusing the space "hal"' in capsys.readouterr().err


def test_other_settings_need_replace(loaded):
    loaded.train("hal")
    with pytest.raises(LexhouseError, match=r"--window was 5.*--replace"):
        loaded.train("hal", window=2)
    assert loaded.train("hal", window=2, replace=True)["window_size"].tolist() == [2]
    assert loaded.sql("select count(*) = count(distinct word) from vectors").iloc[0, 0]


def test_new_articles_make_stale_only_what_would_hold_them(loaded):
    for name, inside in {"n": "north", "s": "south", "all": None}.items():
        loaded.train("hal", name=name, subcorpus=inside)
    add(loaded, "north")
    assert results(loaded) == {"space n": True, "space s": False, "space all": True}
    with pytest.raises(LexhouseError, match="since changed"):
        loaded.train("hal", name="n", subcorpus="north")
    loaded.train("hal", name="n", subcorpus="north", replace=True)
    assert not results(loaded)["space n"]


def test_a_stale_result_is_marked_wherever_it_is_shown(compared, capsys):
    add(compared, "south")
    for show in (
        lambda: compared.explain("bank"),
        lambda: compared.neighbors("bank"),
        lambda: compared.distances(),
        lambda: compared.expand("bank", space=f"{PAIR}.after"),
        lambda: compared.sql("from findings"),
        lambda: compared.export("shifts", "out.csv"),
        lambda: compared.export("shifts", "out.csv", comparison=PAIR),
    ):
        capsys.readouterr()
        show()
        assert "stale" in capsys.readouterr().err.lower()
    compared.sql("from frequencies")
    assert not capsys.readouterr().err


def test_overrides_make_stale_what_used_them_until_they_are_undone(loaded):
    loaded.train("hal", name="forms")
    loaded.train("hal", name="lemmas", unit="lemma")
    Path("lemmas.csv").write_text("form,lemma\nbank,shore\n")
    loaded.override(lemmas="lemmas.csv")
    assert results(loaded) == {"space forms": False, "space lemmas": True}
    loaded.override(clear=True)
    assert results(loaded) == {"space forms": False, "space lemmas": False}


def test_the_same_text_loaded_in_another_language_does_not_revive_a_result(empty):
    file = write_jsonl("news.jsonl", [{"text": "Come a casa, come a Roma."}])
    empty.load(file, lang="en", source="all")
    empty.train("hal", unit="lemma")
    empty.drop("all", force=True)
    empty.load(file, lang="it", source="all")
    assert results(empty) == {"space hal": True}


def test_a_result_whose_inputs_changed_while_it_ran_is_stored_as_stale(loaded):
    database, run = Database(loaded.path), Run("train", SPACE, "slow", inputs=Inputs(["north"]))
    with database.read() as session:
        assert not run.reusable(session)
    add(loaded, "north")
    with database.write() as session:
        run.store(session)
    assert results(loaded) == {"space slow": True}


def test_two_runs_that_race_for_a_name_both_keep_their_result(loaded, capsys):
    database, run = Database(loaded.path), Run("train", SPACE, "hal", {"window": 1}, inputs=Inputs([None]))
    with database.read() as session:
        assert not run.reusable(session)
    loaded.train("hal")
    with database.write() as session:
        run.store(session)
    assert results(loaded) == {"space hal": False, f"space {run.name}": False}
    assert run.name != "hal" and f'This space is "{run.name}"' in capsys.readouterr().err


def test_dropping_a_comparison_removes_all_its_rows(compared):
    assert compared.drop(PAIR).values.tolist() == [["comparison", PAIR, "dropped"]]
    tables = compared.sql(
        """select distinct table_name from duckdb_columns() semi join duckdb_tables() using (table_name)
           where column_name in ('comparison', 'space', 'pooled_space', 'group_name')"""
    )["table_name"]
    assert len(tables) > 15
    assert compared.sql(" union all ".join(f"select '{name}' from {name}" for name in tables)).empty
    assert results(compared) == {}


def test_drop_first_names_what_depends_on_it_however_indirectly(compared):
    compared.train("skipgram", name="child", update=f"{PAIR}.after", epochs=1)
    for name in (PAIR, "north"):
        with pytest.raises(LexhouseError, match=r'(?s)"child" would be stale.*--force'):
            compared.drop(name)
    assert not any(results(compared).values())
    compared.drop(PAIR, force=True)
    assert results(compared) == {"space child": True}


def test_dropping_a_source_takes_force_and_removes_its_tokens(compared):
    with pytest.raises(LexhouseError, match=rf'(?s)120 articles would be deleted.*"{PAIR}" would be stale'):
        compared.drop("south")
    compared.drop("south", force=True)
    assert compared.sql("select count(distinct article_id) from tokens").iloc[0, 0] == 120
    assert results(compared)[f"comparison {PAIR}"]
    add(compared, "east")
    assert set(compared.explain("bank")["lines"]["source"]) == {"north"}


def test_a_comparisons_space_cannot_be_dropped_alone(compared):
    with pytest.raises(LexhouseError, match="part of the comparison"):
        compared.drop(f"{PAIR}.before")


def test_a_name_of_two_kinds_must_be_told_apart(loaded):
    loaded.train("hal", name="north")
    with pytest.raises(LexhouseError, match="--kind"):
        loaded.drop("north")
    loaded.drop("north", kind="space")
    assert results(loaded) == {} and loaded.stats()["articles"][0] == 240


def test_a_result_of_an_earlier_method_is_not_reused_as_the_same(loaded):
    loaded.train("hal")
    loaded.sql("update runs set method_version = 0", write=True)
    with pytest.raises(LexhouseError, match="earlier version of the method"):
        loaded.train("hal")


def test_an_option_that_a_result_lacks_counts_as_its_default(loaded, capsys):
    loaded.train("hal")
    loaded.sql("""update runs set settings = json_merge_patch(settings, '{"window": null}')""", write=True)
    loaded.train("hal")
    assert "Reusing" in capsys.readouterr().err
    with pytest.raises(LexhouseError, match="--window was 5"):
        loaded.train("hal", window=2)


def test_nothing_but_its_comparison_replaces_a_comparisons_space(compared):
    Path("own.vec").write_text("2 2\nbank 1 0\nthe 0 1\n")
    with pytest.raises(LexhouseError, match="part of the comparison"):
        compared.import_vectors(f"{PAIR}.before", "own.vec", replace=True)
    with pytest.raises(LexhouseError, match="part of the comparison"):
        compared.train("hal", name=f"{PAIR}.after", replace=True)
    assert compared.sql("select min(dimensions) from spaces").iloc[0, 0] == 32


def test_a_comparison_whose_spaces_name_is_taken_is_refused_before_it_runs(loaded):
    loaded.train("hal", name="d.before")
    with pytest.raises(LexhouseError, match=r'needs the name of the space "d.before"'):
        loaded.compare("north", "south", name="d", replace=True)


def test_a_study_keeps_its_name_and_an_alignment_joins_no_comparison_of_other_sides(empty):
    sides = ["east", "west", "north", "south"]
    empty.load(
        write_jsonl("t.jsonl", [row for n, s in enumerate(sides) for row in articles(s, 15, n)]), lang="en"
    )
    empty.compare(*sides[:3], name="s", **QUICK)
    with pytest.raises(LexhouseError, match=r'study "s" was made with other settings.*--replace'):
        empty.compare(*sides[1:], name="s", **QUICK)
    with pytest.raises(LexhouseError, match="belongs to the comparison of east and west"):
        empty.align("north", "south", name="s.east-vs-west", replace=True)
    empty.align("east", "west", name="d")
    with pytest.raises(LexhouseError, match="belongs to the alignment of east and west"):
        empty.compare("north", "south", name="d", align=False, replace=True)
    assert set(empty.sql("select a from source_distances")["a"]) == set(sides[:3])


def test_comparisons_of_the_same_articles_share_one_pooled_space(compared):
    compared.compare("north", "south", name="again", align=False, **QUICK)
    count = "select count(distinct pooled_space) from pooled_vectors"
    first, second = (
        compared.sql(f"select z from differences where comparison = '{n}' order by word")
        for n in (PAIR, "again")
    )
    assert compared.sql(count).iloc[0, 0] == 1 and first.equals(second)
    compared.drop(PAIR)
    assert compared.sql(count).iloc[0, 0] == 1
