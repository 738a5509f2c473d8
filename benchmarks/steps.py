"""What speed.py times: each verb, with the same question put to SQL, the app, a plain script and a peer."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from plain import field_and_values

from lexhouse.settings import flag

_COMMANDS = {
    "codes_import": ["codes", "import"], "codes_agreement": ["codes", "agreement"],
    "export_vectors": ["vectors", "export"], "import_vectors": ["vectors", "import"],
}  # fmt: skip
READS, WRITES, IS_UNDONE = "reads", "writes", "writes, and is undone afterwards"


@dataclass(frozen=True)
class Corpus:
    """A table of corpora.toml, and the corpus's files."""

    files: list[str]
    lang: str
    word: str
    pairs: list[list[str]]
    expressions: list[str]
    poles: list[str]
    by: str
    every: str
    test: str | None = None
    drifting: list[str] | None = None
    source: str | None = None


@dataclass(frozen=True)
class Step:
    """A call of a verb. `plain` is a script with its step and arguments, and `needs` names earlier steps."""

    name: str
    verb: str
    arguments: list = field(default_factory=list)
    options: dict = field(default_factory=dict)
    effect: str = READS
    needs: tuple[str, ...] = ()
    query: str | None = None
    page: str | None = None
    plain: list | None = None
    has_peer: bool = False  # peer.py has a step like the plain one

    def command_line(self):
        words = [*_COMMANDS.get(self.verb, [self.verb]), *self.arguments]
        for name, value in self.options.items():
            if isinstance(value, bool):
                words.append(flag(name if value else f"no_{name}"))
                continue
            for each in value if isinstance(value, list) else [value]:
                words += [flag(name), each]
        return words


def side_name(side):
    """What lexhouse calls a side: one with several values is a saved subcorpus."""
    return "-".join(field_and_values(side)[1]) if "," in side else side


def saving_steps(sides):
    """The names of the steps that save these sides."""
    return tuple(f"save-{side_name(side)}" for side in sides if "," in side)


def comparing_name(number):
    """That of the step that compares the pair of this number, from 0."""
    return f"compare-{number + 1}" if number else "compare"


def _saving(step, name, side, effect):
    column, values = field_and_values(side)
    where = f"{column} in ({', '.join(map(repr, values))})"
    return Step(
        step, "subcorpus", [name], {"where": where}, effect, plain=["plain_chores", "subcorpus", side]
    )


def _page(path, **values):
    return f"{path}?{urlencode(values)}"


# fmt: off
def _corpus_steps(corpus, folder):
    word, every = corpus.word, corpus.every
    counts, pairs = (f"from {view} where word = '{word}'" for view in ("frequencies", "cooccurrences"))
    sides = dict.fromkeys(side for pair in [*corpus.pairs, corpus.drifting or []] for side in pair if "," in side)
    coded = f"""select article_id, position, 'c' || position % 3 as code_anna, 'c' || position % 6 % 4 as code_ben
                from query_hits('{word}') order by all limit 200"""
    return [
        Step("load", "load", corpus.files, {}, WRITES, plain=["plain", "load", corpus.lang, *corpus.files]),
        *(_saving(*saving_steps([side]), side_name(side), side, WRITES) for side in sides),
        _saving("subcorpus", "saved", corpus.pairs[0][0], IS_UNDONE),
        Step("stats", "stats", query="from corpus_stats", plain=["plain", "stats"]),
        Step("frequency", "sql", [counts], query=counts, page=_page("concordance", q=word, by="source"),
             plain=["plain", "frequency", word]),
        Step("cooccurrences", "sql", [pairs], query=pairs, plain=["plain", "cooccurrences", word]),
        Step("kwic", "kwic", [word], query=f"from kwic('{word}', 8)", page=_page("concordance", q=word),
             plain=["plain", "kwic", word]),
        Step("show", "show", ["1"], query="from articles where article_id = 1", page="article/1",
             plain=["plain_chores", "show"]),
        Step("export", "export", ["frequencies"], {"output": folder / "f.csv"}, plain=["plain", "export"]),
        Step("boilerplate", "boilerplate", query="from boilerplate", plain=["plain_chores", "boilerplate"]),
        Step("phrases", "phrases", plain=["plain_analyses", "phrases"]),
        Step("timeline", "plot", ["timeline"], {"query": [word], "every": every, "output": folder / "t.png"},
             query=f"from timeline('{word}', '{every}')", page=_page("concordance", q=word, every=every),
             plain=["plain_analyses", "timeline", word, every], has_peer=True),
        Step("lines-to-code", "export", [coded], {"output": folder / "codes.csv"}),
        Step("codes-import", "codes_import", [folder / "codes.csv"], {"scheme": "stance"}, WRITES, ("lines-to-code",),
             plain=["plain_chores", "codes_import", folder / "codes.csv"]),
        Step("codes-agreement", "codes_agreement", needs=("codes-import",), page="codes",
             plain=["plain_chores", "codes_agreement"]),
    ]


def _comparing_steps(corpus, folder):
    """`findings` and `keywords` are one command, without and with the pooled space of an earlier comparison."""
    word, pair = corpus.word, corpus.pairs[0]
    sides, saved, chosen = list(map(side_name, pair)), saving_steps(pair), {"comparison": "main"}
    compared, found = ("compare",), ("compare", "findings")
    return [
        Step("align", "align", sides, {}, IS_UNDONE, saved, plain=["plain", "align", *pair]),
        Step("findings", "compare", sides, {"shift": False}, IS_UNDONE, saved,
             plain=["plain_analyses", "findings", *pair]),
        Step("compare", "compare", sides, {"name": "main"}, WRITES, saved, plain=["plain", "compare", *pair]),
        Step("keywords", "compare", sides, {"shift": False}, IS_UNDONE, compared,
             plain=["plain_analyses", "keywords", *pair], has_peer=True),
        Step("procrustes", "compare", sides, {"name": "main", "measure": "procrustes"}, WRITES, compared,
             plain=["plain", "procrustes"]),
        Step("other-measures", "compare", sides, {"name": "main", "measure": "all"}, WRITES, ("procrustes",)),
        Step("calibrate", "calibrate", [], {"rounds": 1}, WRITES, compared),
        Step("distances", "distances", needs=compared, query="from word_distances", plain=["plain", "distances"]),
        Step("explain", "explain", [word], needs=compared, query=f"from typical_lines('main', ['{word}'])",
             page=_page("word", word=word, **chosen), plain=["plain_analyses", "explain", *pair, word], has_peer=True),
        Step("classify", "classify", [], {}, WRITES, compared, plain=["plain", "classify"]),
        Step("choices", "choices", needs=found, query="from choice_lines('main')",
             plain=["plain_analyses", "stored_choices"]),
        Step("alternatives", "choices", corpus.expressions, needs=compared,
             plain=["plain_analyses", "alternatives", *pair, *corpus.expressions]),
        Step("axis", "axis", [word], {"pole": corpus.poles}, WRITES, found,
             plain=["plain_analyses", "axis", *pair, word, *corpus.poles]),
        Step("slant", "slant", [], {"by": corpus.by}, WRITES, compared,
             plain=["plain_analyses", "slant", *pair, corpus.by]),
        Step("plot", "plot", ["differences"], {"output": folder / "f.png"}, needs=found,
             plain=["plain_analyses", "plot"]),
        Step("report", "report", [], {"output": folder / "r.html"} | chosen, needs=compared,
             page=_page("comparison", name="main")),
        *(Step(comparing_name(number), "compare", list(map(side_name, other)), {}, IS_UNDONE, saving_steps(other),
               plain=["plain", "compare", *other])
          for number, other in enumerate(corpus.pairs[1:], 1)),
    ]


def _time_steps(corpus):
    every = corpus.every
    yield Step("trend", "trend", [], {"every": every, "name": "all"}, WRITES, query="from changed_words",
               page=_page("trend", name="all"), plain=["plain_analyses", "trend", every])
    if pair := corpus.drifting:
        yield Step("polarization", "trend", list(map(side_name, pair)), {"every": every}, IS_UNDONE, saving_steps(pair),
                   plain=["plain_analyses", "polarization", *pair, every], has_peer=True)


def _space_steps(corpus, folder, epochs):
    word, trained, test = corpus.word, ("skipgram",), corpus.test or str(folder / "pairs.tsv")
    near = f"from neighbors('{{}}', '{word}', 10)".format
    return [
        Step("skipgram", "train", ["skipgram"], {"epochs": epochs}, WRITES, plain=["plain", "skipgram", epochs]),
        Step("neighbors", "neighbors", [word], {"space": "skipgram"}, needs=trained, query=near("skipgram"),
             plain=["plain", "neighbors", word]),
        Step("expand", "expand", [word], {"space": "skipgram"}, needs=trained, plain=["plain", "neighbors", word]),
        Step("evaluate", "evaluate", ["skipgram"], {"test": test}, WRITES, trained,
             plain=["plain", "evaluate", folder / "pairs.tsv"]),
        Step("vectors-export", "export_vectors", ["skipgram", folder / "v.bin"], needs=trained,
             plain=["plain", "export_vectors"]),
        Step("vectors-import", "import_vectors", ["imported", folder / "v.bin"], {}, IS_UNDONE, ("vectors-export",),
             plain=["plain", "import_vectors"]),
        *(Step(method, "train", [method], {}, IS_UNDONE, plain=["plain", "counted", method])
          for method in ("coals", "ppmi")),
        Step("lsa", "train", ["lsa"], {}, IS_UNDONE, plain=["plain", "lsa"]),
        Step("grid", "grid", [], {"config": folder / "grid.toml", "test": test}, IS_UNDONE,
             plain=["plain", "grid"]),
        Step("hal", "train", ["hal"], {}, WRITES, plain=["plain", "counted", "hal"]),
        Step("sparse-neighbors", "neighbors", [word], {"space": "hal"}, needs=("hal",), query=near("hal"),
             plain=["plain", "sparse_neighbors"]),
    ]


def _housekeeping_steps(corpus, folder):
    yield Step("runs", "runs", query="from runs", page="")
    yield Step("override", "override", [], {"lemmas": folder / "lemmas.csv", "lang": corpus.lang}, IS_UNDONE,
               plain=["plain_chores", "override", corpus.word, "other"])
    if source := corpus.source:
        yield Step("rename", "rename", [source, "new"], {}, IS_UNDONE, plain=["plain_chores", "rename", source, "new"])
        yield Step("drop", "drop", [source], {"force": True}, IS_UNDONE, plain=["plain_chores", "drop", source])
    yield Step("compact", "compact", [], {}, IS_UNDONE)
# fmt: on


def all_steps(corpus, folder, epochs):
    """Every step in its order, with its files in `folder`. Those that make the warehouse large come last."""
    return [
        *_corpus_steps(corpus, folder),
        *_comparing_steps(corpus, folder),
        *_time_steps(corpus),
        *_housekeeping_steps(corpus, folder),
        *_space_steps(corpus, folder, epochs),
    ]


def chosen_steps(steps, only, skip):
    """Those named in `only`, or all but those in `skip`; with `load` and whatever else they need."""
    wanted = {
        "load",
        *(step.name for step in steps if step.name not in skip and (not only or step.name in only)),
    }
    for step in reversed(steps):
        if step.name in wanted:
            wanted.update(step.needs)
    return [step for step in steps if step.name in wanted]
