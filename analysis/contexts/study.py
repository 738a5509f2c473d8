"""`compare`: the comparisons of two or more subcorpora, and the distances between them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import combinations
from typing import Any

from lexhouse.analysis.contexts import comparison, other_measures
from lexhouse.errors import LexhouseError
from lexhouse.etl import alignment
from lexhouse.etl.readers.lists import read_words
from lexhouse.etl.user_words import AUTO, listed_phrases, main_language
from lexhouse.runtime.jobs import run_jobs
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import limited
from lexhouse.schema.parts.comparisons import STUDY
from lexhouse.settings import split_at_commas
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.session import Session

Pair = tuple[runs.Run, runs.Run | None]  # a comparison, and its alignment


def compare(database: Database, sides: Sequence[str], options: Mapping[str, Any]) -> str:
    """Compare each two of the sides under the verb's options. Returns the name of the comparison, or of the study."""
    measures, name = other_measures.known_measures(split_at_commas(options["measure"])), options["name"]
    if measures and not options["shift"]:
        raise LexhouseError("--measure builds on the shift's spaces, so it does not go with --no-shift.")
    if len(sides) > 2 and options["align"] is None:
        options = {
            **options,
            "align": False,
        }  # each pair would keep other articles, so shifts would not compare
    with database.read() as session:
        sides, within = alignment.resolve_sides(session, sides, options["subcorpus"])
        shared = {
            "subcorpus": within,
            "phrases": AUTO if options["phrases"] == AUTO else listed_phrases(session, options["phrases"]),
            "threads": options["threads"],
        }
        shared["words"] = options["words"] and sorted(
            set(read_words(options["words"], main_language(session)))
        )
        prefix, name = f"{name}." if name else "", name or alignment.default_name(sides, within)
        pairs = [
            _plan(
                session,
                name if len(sides) == 2 else prefix + alignment.default_name([a, b], within),
                shared | {"a": a, "b": b},
                options,
            )
            for a, b in combinations(sides, 2)
        ]
        if len(pairs) > 1:
            _study(name, pairs, options["replace"]).reusable(
                session, quietly=True
            )  # refuses a name that is taken
    _compare_pairs(database, pairs, options["scheduler"])
    for run, _ in pairs if measures else ():
        other_measures.add_measures(database, run.name, measures)
    return pairs[0][0].name if len(pairs) == 1 else _store_distances(database, name, pairs)


def _plan(session: Session, name: str, settings: dict[str, Any], options: Mapping[str, Any]) -> Pair:
    aligning = (
        None if options["align"] is False else alignment.plan(session, "compare", name, settings, options)
    )
    settings = settings | {key: aligning and aligning.settings[key] for key in ("days", "threshold")}
    return comparison.plan(session, name, settings, options), aligning


def _compare_pairs(database: Database, pairs: Sequence[Pair], scheduler: str | None) -> None:
    """Make and store each comparison that is not there yet, one transaction each."""
    with database.read() as session:
        wanted = [pair for pair in pairs if not pair[0].reusable(session)]
        tokens = [
            sum(subcorpora.token_count(session, run.settings[side]) for side in "ab") for run, _ in wanted
        ]

    def jobs() -> Iterator[tuple[Any, tuple[comparison.Job]]]:
        for run, aligning in wanted:
            aligned = alignment.pair_up(database, aligning) if aligning else None
            with database.read() as session:
                job = comparison.read(session, run.settings, aligned)
            yield (run, aligned), (job,)

    outcomes: Iterator[tuple[Any, comparison.Outcome]]
    if is_single := len(pairs) == 1 and scheduler is None:
        outcomes = ((key, comparison.compute(job)) for key, (job,) in jobs())
    else:
        outcomes = run_jobs(_on_one_thread, jobs(), scheduler, 20 * max(tokens, default=0) + 2**29)
    with nullcontext(lambda _: None) if is_single else progress("Comparing pairs", len(wanted)) as advance:
        for (run, aligned), outcome in outcomes:
            with database.write() as session:
                comparison.store(session, run, aligned, outcome)
            advance(1)


def _on_one_thread(job: comparison.Job) -> comparison.Outcome:
    """So that a pair comes out the same wherever it runs."""
    with limited(threads=1):
        return comparison.compute(job)


def _study(name: str, pairs: Sequence[Pair], replace: bool) -> runs.Run:
    return runs.Run("compare", STUDY, name, {"comparisons": [run.name for run, _ in pairs]}, replace=replace)


def _store_distances(database: Database, name: str, pairs: Sequence[Pair]) -> str:
    """The distance of two sources is their mean effect over the content words that every pair tested."""
    run = _study(name, pairs, pairs[0][0].replace)
    names = run.settings["comparisons"]
    with database.read() as session:
        run.inputs = Inputs(
            parents=session.column("select run_id from comparisons where comparison in ?", names)
        )
    query = """with own as (select * from differences where comparison in $1),
               shared as (select word from own where kind = 'word' group by all having count(*) = len($1)),
               pairs as (
                   select comparison, a, b, avg(effect) filter (s.word is not null) as distance,
                          count(s.word) as words, count(*) filter (is_finding(q)) as findings
                   from comparisons left join own using (comparison) left join shared s on s.word = own.word
                   where comparison in $1 group by all
               )
               from pairs union all select * replace (b as a, a as b) from pairs"""
    return runs.make(
        database, run, lambda session: {"source_distances": session.arrow(query, names)}, dict
    ).name
