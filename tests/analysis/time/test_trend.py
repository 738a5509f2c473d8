import shutil
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from corpora import TOPICS, write_jsonl
from dated import OUTLETS, dated_articles, many_courses, shifting_mix

import lexhouse
from lexhouse.analysis.time import changes, course, drift, polarization, scale, slants
from lexhouse.analysis.time.periods import read_months
from lexhouse.analysis.time.sample import stored_dated
from lexhouse.errors import LexhouseError
from lexhouse.report.sections import gather, printer
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.tokens import member_ids
from lexhouse.warehouse.trends import find_trend

PARTISANS = [f"paper-{letter}" for letter in "abcdefghijkl"]
B_WORDS = ["levy", "alien", "scheme", "regime", "mob", "hoax"]


@pytest.fixture(autouse=True, scope="module")
def _few_relabellings():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(changes, "MOST", 300)
        yield


def _loaded(folder, templates, rows):
    wh = lexhouse.open(shutil.copy(templates("empty"), folder / "dated.duckdb"))
    wh.load(write_jsonl(folder / "dated.jsonl", rows), lang="en")
    return wh


@pytest.fixture(scope="module")
def one(tmp_path_factory, templates):
    rows = dated_articles(many_courses, shifting_mix)
    rows += [
        rows[0] | {"date": None, "text": "Acre bank."},
        rows[0] | {"date": "2050-01-01", "text": "Bank acre."},
    ]
    wh = _loaded(tmp_path_factory.mktemp("one"), templates, rows)
    wh.trend()
    return wh


@pytest.fixture(scope="module")
def two(tmp_path_factory, templates):
    """From 2014 team b has words of its own, and "bank" in another topic. So has "guest", which is in neither team."""

    def homes(outlet, year):
        is_apart = year >= 2014 and outlet in [*PARTISANS[1::2], "guest"]
        return {"bank": int(is_apart)} | (dict(zip(B_WORDS, range(2, 8), strict=True)) if is_apart else {})

    rows = dated_articles(homes, lambda *_: 4, outlets=[*PARTISANS, "guest"])
    rows = [row | {"team": "none"} if row["source"] == "guest" else row for row in rows]
    wh = _loaded(tmp_path_factory.mktemp("two"), templates, rows)
    wh.trend("team=a", "team=b", name="teams")
    wh.compare("team=a", "team=b", name="teams", shift=False)
    wh.slant()
    return wh


def printed(wh, verb, result):
    with wh._reading() as session:
        return "\n".join(printer(verb)(session, result))


def test_changes_are_dated_and_told_from_bursts_frequency_one_outlet_and_the_mix_of_outlets(one):
    found = one.sql(
        "select word, pattern, year(turning_point), year(returned) from changed_words where rank <= 3"
    )
    assert {word: rest for word, *rest in found.fillna(0).itertuples(index=False)} == {
        "bank": ["lasting", 2014, 0],
        "storm": ["burst", 2013, 2014],
        "mask": ["recent", 2017, 0],
    }
    others = one.sql("from changes where word in ('coin', 'whim', 'habit')").set_index("word")
    assert len(others) == 3 and others["q"].min() > 0.05
    assert others.loc["coin", "per_million_after"] > 1.2 * others.loc["coin", "per_million_before"]


def test_a_word_has_its_course_and_its_collocates_and_lines_before_and_after(one):
    parts = one.explain("Bank")
    before, after = parts["course"][:4], parts["course"][4:]
    assert before["high"].max() < after["low"].min() and abs(before["distance"].mean()) < 0.05
    near = parts["change_collocates"].groupby("stage")["collocate"].agg(set)
    assert near["before"] <= set(TOPICS[0]) | {"habit"} and near["after"] <= set(TOPICS[1])
    lines = parts["change_lines"]
    assert ((lines["published"].dt.year >= 2014) == (lines["stage"] == "after")).all()
    assert set(lines["keyword"].str.lower()) == {"bank"}
    assert "from 2017: too recent to call lasting" in printed(one, "explain", one.explain("mask"))
    with pytest.raises(LexhouseError, match="20 occurrences"):
        one.explain("bnak")


def test_the_summary_names_the_periods_and_what_was_left_out(one):
    text = printed(one, "trend", one.trend())
    assert "288 articles" in text and "8 periods by year, from 2010 to 2017" in text
    assert "2 articles without a usable date" in text and "in 2013" in text


def test_a_trend_is_stored_with_its_design_and_goes_whole_when_dropped(one):
    wh = lexhouse.open(shutil.copy(one.path, "copy.duckdb"))
    with wh._reading() as session:
        sample, periods = stored_dated(session, find_trend(session, None))
    assert sample.pooled is not None and sample.design.group_by == "source"
    assert np.unique(periods).tolist() == [date(year, 1, 1) for year in range(2010, 2018)]
    wh.drop("all")
    for table in ("designs", "pooled_vectors", "changes", "trajectories", "trend_periods"):
        assert wh.sql(f"from {table}").empty


def test_without_groups_sources_are_still_compared_with_themselves_and_a_list_limits_the_test(one):
    wh = lexhouse.open(shutil.copy(one.path, "copy.duckdb"))
    Path("words.txt").write_text("bank\nhabit\n")
    found = wh.trend(group_by="article", control="team", words="words.txt", name="listed").set_index("word")
    assert (found["q"] < 0.05).to_dict() == {"bank": True, "habit": False}


def test_a_control_removes_a_change_that_is_only_in_the_mix_of_its_values(one, templates, tmp_path):
    rows = dated_articles(many_courses, shifting_mix)
    rows = [row | {"source": "one", "desk": row["source"] in OUTLETS[:4]} for row in rows]
    wh = _loaded(tmp_path, templates, rows)
    Path("words.txt").write_text("habit\n")
    assert (
        wh.trend(words="words.txt")["q"][0]
        < 0.05
        < wh.trend(words="words.txt", control="desk", name="x")["q"][0]
    )


@pytest.mark.parametrize(
    ("sides", "options", "message"),
    [
        ((), {"control": "year"}, "cannot hold the year equal"),
        ((), {"every": "decade"}, "needs 3 periods"),
        ((), {"every": "week"}, "one of decade"),
        (OUTLETS[:3], {}, "one subcorpus or two"),
        (OUTLETS[:1], {"subcorpus": OUTLETS[1]}, "has no article in"),
        (("team=a", "team=b"), {"group_by": "source"}, "--group-by article"),
    ],
)
def test_what_cannot_be_followed_is_refused_with_the_cause(one, sides, options, message):
    with pytest.raises(LexhouseError, match=message):
        one.trend(*sides, name="other", **options)


def test_polarisation_is_at_chance_until_the_sides_part_and_names_the_words(two):
    values = two.trend("team=a", "team=b", name="teams")
    assert (
        (values["low"][:4] < 0.5).all()
        and (values["high"][:4] > 0.5).all()
        and (values["low"][4:] > 0.5).all()
    )
    assert "drifted apart" in printed(two, "trend", values)
    carriers = two.sql(
        "select term from polarizing_terms where side = 'b' and rank <= 2 and year(period) >= 2014"
    )
    assert set(carriers["term"]) <= set(B_WORDS)


def test_explain_shows_the_gap_over_time_beside_the_comparison(two):
    parts = two.explain("bank")
    gaps = parts["course"]["distance"]
    assert gaps[:4].abs().max() < 0.2 < gaps[4:].min()
    text = printed(two, "explain", parts)
    assert text.index("Its contexts differ") < text.index("bank, over time in team=a (A) and team=b (B)")
    assert "overview" not in two.explain("bank", trend="teams")


def test_a_choice_is_followed_on_each_side(two):
    shares = two.sql("from choice_course('teams', 'levy', 'bank')").set_index(["side", "period"])["share"]
    assert (
        (shares["a"] == 0).all()
        and (shares["b"][:4] == 0).all()
        and shares["b"][4:].between(0.25, 0.75).all()
    )


def test_slants_part_the_sides_and_place_a_group_that_was_on_neither(two):
    placed = two.slant().set_index("value")
    assert placed["score"][PARTISANS[::2]].max() < 0 < placed["score"][PARTISANS[1::2]].min()
    assert placed["low"]["guest"] > placed["score"][PARTISANS[::2]].max()
    assert placed["side"].isna().tolist() == list(placed.index == "guest")
    assert "in 100% of pairs (6 on A, 6 on B)" in printed(two, "slant", two.slant())


def test_a_value_that_is_a_whole_side_is_not_placed_by_its_own_words(two, capsys):
    wh = lexhouse.open(shutil.copy(two.path, "copy.duckdb"))
    assert wh.slant(by="team")["value"].tolist() == ["none"]
    assert '"a" is not placed' in capsys.readouterr().err


def test_a_timeline_counts_the_hits_of_each_period(empty):
    rows = dated_articles(lambda *_: {}, lambda *_: 1, outlets=["x"])
    wh = empty
    wh.load(write_jsonl("plain.jsonl", rows), lang="en")
    counts = [row["text"].lower().replace(".", "").split().count("the") for row in rows]
    found = wh.sql("from timeline_by('the', 'year', 'source')")
    assert found["n"].tolist() == counts and found["per_million"].tolist() == [1e6 * n / 140 for n in counts]
    (line,) = wh.plot("timeline", query="the").axes[0].lines
    assert list(line.get_ydata()) == found["per_million"].tolist()


def test_figures_draw_the_stored_values(one, two):
    use, _ = one.plot("course", words="bank").axes
    assert list(use.lines[1].get_ydata()) == one.explain("bank")["course"]["distance"].tolist()
    assert use.lines[-1].get_xdata()[0] == date(2014, 1, 1)
    values = two.sql("from polarization order by period")["value"].tolist()
    assert list(two.plot("polarization").axes[0].lines[1].get_ydata()) == values
    labels = [each.get_text() for each in two.plot("slants").axes[0].get_yticklabels()]
    assert labels == two.slant()["value"].tolist()[::-1]
    assert len(two.plot("course", query=["levy", "bank"]).axes[0].collections) == 2
    with pytest.raises(LexhouseError, match="takes two"):
        one.plot("polarization")


def test_the_methods_give_the_constants_that_were_used(one, two):
    with one._reading() as session:
        text = " ".join(gather("trend_methods", session, find_trend(session, None)))
    for said in (
        f"at least {changes.FEWEST} times",
        f"more than {changes.TESTED_PERIODS} periods",
        f"up to {drift.MOST_DIRECTIONS} directions",
        f"beyond {changes.BEYOND} times",
        f"had {course.RETURNS} times",
    ):
        assert said in text
    assert f"up to {polarization.BATCHES} batches" in two.report("trend.html", trend="teams").read_text(
        "utf-8"
    )
    with two._reading() as session:
        text = " ".join(gather("methods", session, find_comparison(session, None)))
    assert f"up to {scale.THEMES} main" in text and f"into {slants.FOLDS} folds" in text


@pytest.mark.parametrize(
    ("dates", "every"),
    [
        ([f"{2000 + at % 3}-01-01" for at in range(18)], "year"),
        ([f"2020-{1 + at % 8:02}-15" for at in range(48)], "month"),
        ([f"{1900 + at * 2}-03-04" for at in range(50)], "decade"),
    ],
)
def test_periods_suit_the_dates(empty, dates, every):
    rows = [{"source": "one", "date": day, "text": f"Text {at}."} for at, day in enumerate(dates)]
    empty.load(write_jsonl("few.jsonl", rows), lang="en")
    with empty._reading() as session:
        assert read_months(session, member_ids(session, None), None)[0] == every
