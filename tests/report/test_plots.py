import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from corpora import articles, topic_pairs, two_sources, write_jsonl
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text
from PIL import Image

import lexhouse
from lexhouse.errors import LexhouseError
from lexhouse.report.figures.canvas import Drawing, drawn
from lexhouse.report.figures.labels import label_points
from lexhouse.report.figures.plots import read_drawing
from lexhouse.warehouse.database import Database

COMPARISON = "north-vs-south"
OF_A_COMPARISON = ["differences", "cloud-a", "cloud-b", "gap-shift", "hotspots"]
OF_A_COMPARISON += ["distances-before", "distances-after", "distances-difference"]
PLOTS = [*OF_A_COMPARISON, "sources", "omissions", "pairs"]


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    """Three sources, of which only south uses "bank" differently, and two scored spaces. Only to be read."""
    folder = tmp_path_factory.mktemp("studied")
    wh = lexhouse.open(folder / "studied.duckdb")
    wh.load(write_jsonl(folder / "news.jsonl", two_sources() + articles("Právo", 120, 3)), lang="en")
    wh.compare("north", "south", "Právo", align=False, dimensions=32, sample=0, epochs=5, threads=1)
    wh.evaluate(f"{COMPARISON}.before", f"{COMPARISON}.after", test=topic_pairs(folder / "topics.tsv"))
    return folder / "studied.duckdb"


def figure_of(path, kind, **choices):
    with Database(path).read() as session:
        return drawn(read_drawing(session, kind, **choices))


def own(tmp_path, *statements):
    with Database(tmp_path / "lexhouse.duckdb").write() as session:
        for statement in statements:
            session.execute(statement)
    return tmp_path / "lexhouse.duckdb"


@pytest.fixture
def texts(monkeypatch):
    """The texts that really get drawn, with their boxes."""

    def of(figure):
        seen, draw = {}, Text.draw

        def noting(text, renderer):
            if text.get_visible() and text.get_text().strip() and text.get_gid() != "halo":
                seen[id(text)] = text, text.get_window_extent(renderer).frozen()
            draw(text, renderer)

        figure.draw_without_rendering()
        with monkeypatch.context() as patch:
            patch.setattr(Text, "draw", noting)
            figure.draw(RendererAgg(*figure.bbox.size, figure.dpi))
        return list(seen.values())

    return of


def strings(found):
    return [text.get_text() for text, _ in found]


def assert_legible(figure, found):
    page = figure.bbox.padded(1)
    assert [text for text, box in found if page.count_contains(box.corners()) < 4] == []
    assert min(text.get_fontsize() for text, _ in found) >= 6
    clashes = [(a, b) for (a, one), (b, other) in combinations(found, 2) if one.padded(-0.3).overlaps(other)]
    assert clashes == []


@pytest.mark.parametrize("kind", [kind for kind in PLOTS if not kind.startswith("cloud")])
def test_a_figure_fits_one_column_and_no_two_texts_overlap(studied, texts, kind):
    choices = {"comparison": COMPARISON} if kind in OF_A_COMPARISON else {}
    with figure_of(studied, kind, **choices) as figure:
        assert figure.get_figwidth() == 3.4
        assert_legible(figure, found := texts(figure))
        assert "nan" not in " ".join(strings(found)).lower().split()


def test_a_cloud_has_the_top_words_larger_as_they_are_more_frequent_and_their_ink_never_meets(studied):
    query = f"select word from top_words where comparison = '{COMPARISON}' and side = 'b' order by rank"
    with figure_of(studied, "cloud-b", comparison=COMPARISON) as figure:
        words, layers = figure.axes[0].texts, 0
        assert [text.get_text() for text in words] == list(lexhouse.open(studied).sql(query)["word"])
        sizes = [text.get_fontsize() for text in words]
        assert sizes == sorted(sizes, reverse=True) and sizes[0] > 1.5 * sizes[-1] and sizes[-1] >= 5.9
        for text in words:
            text.draw(renderer := RendererAgg(*figure.bbox.size, figure.dpi))
            layers = layers + (np.asarray(renderer.buffer_rgba())[..., 3] > 0)
        assert layers.max() == 1


def test_labels_in_a_dense_crowd_do_not_overlap_and_the_first_keeps_its_place(texts):
    spots = np.random.default_rng(1).normal(size=(60, 2)) * 0.1

    def draw(figure, axes):
        axes.set(xlim=(-1, 1), ylim=(-1, 1))
        label_points(figure, axes, [(f"příliš{at}", x, y) for at, (x, y) in enumerate([(0.9, 0.9), *spots])])

    with drawn(Drawing(draw)) as figure:
        assert_legible(figure, found := texts(figure))
        assert "příliš0" in strings(found)
        assert 10 < sum(text.startswith("příliš") for text in strings(found)) < 61


def test_the_planted_word_is_named_at_its_frequency_and_effect(studied, texts):
    query = f"from differences join gaps using (comparison, word) where comparison = '{COMPARISON}'"
    bank = lexhouse.open(studied).sql(query).set_index("word").loc["bank"]
    with figure_of(studied, "differences", comparison=COMPARISON) as figure:
        assert "bank" in strings(texts(figure))
        assert [[bank["total"], bank["effect"]]] in [
            line.get_xydata().tolist() for line in figure.axes[0].lines
        ]


def test_a_heat_map_holds_the_distances_of_the_given_words_in_their_order(studied):
    words = ["Bank", "anchor", "apron"]
    cosine = (
        lexhouse.open(studied).sql(f"select similarity('{COMPARISON}.after', 'bank', 'apron')").iloc[0, 0]
    )
    with figure_of(studied, "distances-after", comparison=COMPARISON, words=words) as figure:
        axes = figure.axes[0]
        assert [label.get_text() for label in axes.get_yticklabels()] == ["bank", "anchor", "apron"]
        cells = axes.collections[0].get_array()
        assert cells[0, 2] == cells[2, 0] == pytest.approx(1 - cosine, abs=1e-5)


def test_the_sources_that_are_alike_are_nearest_in_the_heat_map(studied):
    with figure_of(studied, "sources") as figure:
        names = [label.get_text() for label in figure.axes[0].get_yticklabels()]
        cells = figure.axes[0].collections[0].get_array()
        assert {names[at] for at in np.unravel_index(cells.argmin(), (3, 3))} == {"north", "Právo"}


def scored(test, top, spaces):
    """Statements that store an evaluation of 20 pairs: space-0 is best and every cosine is 0.25."""
    return (
        "insert into runs (run_id, is_stale) values (90, false)",
        f"""insert into evaluations by name
            select 90 as run_id, 'space-' || s as space, '{test}' as test, o as omitted, 20 - o as pairs,
                   0.8 - s / 50 as pearson, pearson - 0.3 as ci_low, pearson + 0.1 as ci_high
            from range({spaces}) a(s), range(11) b(o)""",
        f"""insert into pair_scores by name
            select 90 as run_id, 'space-' || s as space, '{test}' as test, 'pobřeží' as word_1,
                   '$' || p || '^$' as word_2, (19 - p) * {top} / 19.2 as human, 0.25 as cosine
            from range({spaces}) a(s), range(20) b(p)""",
    )


def test_a_grid_of_39_spaces_names_the_leaders_and_shows_pairs_and_the_interval(empty, tmp_path, texts):
    with figure_of(own(tmp_path, *scored("rg-cs", 4, 39)), "omissions") as figure:
        assert_legible(figure, found := texts(figure))
        assert len(figure.axes[0].lines) == 39
        assert {"space-0", "33 other spaces", "Pairs left", "20"} <= set(strings(found))
        assert "model translation" in " ".join(strings(found))
        band = figure.axes[0].collections[0].get_paths()[0].vertices[:, 1]
        assert (band.min(), band.max()) == pytest.approx((0.5, 0.9))


@pytest.mark.parametrize(("top", "scaled"), [(4, 1.0), (10, 2.5)])
def test_cosines_are_scaled_to_the_tests_own_scale_in_order_of_human_score(empty, tmp_path, top, scaled):
    with figure_of(own(tmp_path, *scored("mine", top, 2)), "pairs", space=["space-1"]) as figure:
        human, model = figure.axes[0].lines
        assert list(human.get_xdata()) == sorted(human.get_xdata())
        assert list(model.get_xdata()) == [scaled] * 20


def test_each_format_is_written_with_accents_and_dollars_as_they_are(empty, tmp_path):
    own(tmp_path, *scored("mine", 4, 1))
    with Image.open(empty.plot("pairs", "pairs.PNG")) as image:
        assert image.width == 3.4 * 600
    assert "pobřeží – $3^$" in empty.plot("pairs", "pairs.svg").read_text("utf-8")
    pdf = empty.plot("pairs", "new/pairs.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf
    assert pdf == empty.plot("pairs", "again.pdf").read_bytes()


def test_a_stale_result_is_marked_on_the_figure(compared, tmp_path, texts):
    with figure_of(own(tmp_path, "update runs set is_stale = true"), "gap-shift") as figure:
        assert_legible(figure, found := texts(figure))
        assert any(text.startswith("STALE") for text in strings(found))


def test_sides_with_nothing_in_common_give_figures_that_say_so(empty, tmp_path, texts):
    rows = [{"source": "x", "text": "cat dog " * 5}, {"source": "y", "text": "sun moon " * 5}]
    empty.load(write_jsonl("tiny.jsonl", rows), lang="en")
    empty.compare("x", "y")
    for kind, message in [
        ("differences", "too small"),
        ("gap-shift", "share no word"),
        ("hotspots", "share no word"),
        ("distances-difference", "Fewer than two"),
    ]:
        with figure_of(tmp_path / "lexhouse.duckdb", kind) as figure:
            assert message in " ".join(" ".join(strings(texts(figure))).split())


@pytest.mark.parametrize(
    ("kind", "file", "choices", "message"),
    [
        ("hotspot", "x.png", {}, 'Did you mean "hotspots"'),
        ("hotspots", "x.jpg", {}, ".png, .svg or .pdf"),
        ("hotspots", "x.png", {"colour": None}, "--colour"),
        ("gap-shift", "x.png", {"words": ["bank"]}, "--words"),
        ("hotspots", "x.png", {}, "Name the comparison"),
        ("pairs", "x.png", {"space": "nowhere"}, 'no space "nowhere"'),
        ("omissions", "x.png", {"test": "rg65"}, 'no test "rg65"'),
        ("distances-after", "x.png", {"comparison": COMPARISON, "words": "bank"}, "at least two words"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(studied, tmp_path, kind, file, choices, message):
    with pytest.raises(LexhouseError, match=message):
        lexhouse.open(studied).plot(kind, file, **choices)
    assert list(tmp_path.iterdir()) == []


def test_plotting_ignores_and_keeps_the_users_matplotlib_settings(studied):
    script = f"""
import sys, matplotlib, lexhouse
matplotlib.rcParams["text.usetex"] = True
lexhouse.open({str(studied)!r}).plot("sources", "x.svg")
print(matplotlib.rcParams["text.usetex"], matplotlib.rcParams["text.parse_math"])
print("matplotlib.pyplot" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "True", "False"], done.stderr
