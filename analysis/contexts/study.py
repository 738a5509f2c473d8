"""Running the comparisons of two or more subcorpora, and the distances between them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from lexhouse.analysis.contexts import comparison
from lexhouse.analysis.contexts.comparison import Material, Outcome, Recipe
from lexhouse.runtime.jobs import run_jobs
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import limited
from lexhouse.warehouse import runs
from lexhouse.warehouse.alignments import Aligned
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.subcorpora import token_count


@dataclass
class Pair:
    run: runs.Run
    align: Callable[[], Aligned] | None


def compare_pairs(database: Database, pairs: Sequence[Pair], recipe: Recipe, scheduler: str | None) -> None:
    """Make and store each comparison that is not there yet, one transaction each."""
    with database.read() as session:
        wanted = [pair for pair in pairs if not pair.run.is_done(session)]
        tokens = [sum(token_count(session, pair.run.settings[side]) for side in "ab") for pair in wanted]

    def jobs() -> Iterator[tuple[Any, tuple[Material, Recipe]]]:
        for pair in wanted:
            aligned = pair.align() if pair.align else None
            with database.read() as session:
                sides, is_aligned, why = comparison.select_articles(session, pair.run, aligned)
                material = comparison.read_material(session, sides, recipe)
            yield (pair.run, aligned, is_aligned, why), (material, recipe)

    is_single = len(pairs) == 1 and scheduler is None
    if is_single:
        outcomes = ((key, comparison.compute(*arguments)) for key, arguments in jobs())
    else:
        outcomes = run_jobs(_on_one_thread, jobs(), scheduler, 20 * max(tokens, default=0) + 2**29)  # type: ignore[assignment]
    with nullcontext(lambda _: None) if is_single else progress("Comparing pairs", len(wanted)) as advance:
        for (run, aligned, is_aligned, why), outcome in outcomes:
            with database.write() as session:
                comparison.store(session, run, aligned, outcome, is_aligned, why)
            advance(1)


def _on_one_thread(material: Material, recipe: Recipe) -> Outcome:
    """So that a pair comes out the same wherever it runs."""
    with limited(threads=1):
        return comparison.compute(material, recipe)


def store_distances(database: Database, name: str, comparisons: Sequence[str]) -> None:
    """The distance of two sources is their mean effect over the content words that every pair tested."""
    with database.write() as session:
        parents = session.column("select run_id from comparisons where comparison in ?", list(comparisons))
        earlier = runs.find(session, "study", name)
        if earlier and not earlier["is_stale"] and sorted(earlier["inputs"].parents) == sorted(parents):
            return
        settings = {"comparisons": list(comparisons)}
        runs.Run("compare", settings, "study", name, runs.Inputs(parents=parents), replace=True).record(
            session
        )
        session.execute(
            """insert into source_distances by name
               with own as (select * from differences where comparison in $2),
               shared as (select word from own where kind = 'word' group by all having count(*) = len($2)),
               pairs as (
                   select comparison, a, b, avg(effect) filter (s.word is not null) as distance,
                          count(s.word) as words, count(*) filter (q < 0.05) as findings
                   from comparisons left join own using (comparison) left join shared s on s.word = own.word
                   where comparison in $2 group by all
               )
               select $1 as study, * from (from pairs union all select * replace (b as a, a as b) from pairs)""",
            name,
            list(comparisons),
        )
