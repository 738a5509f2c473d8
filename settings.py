"""Every setting, with its default and help, stated once for the CLI and Python.

The defaults are the papers'. This module imports nothing heavy, because `--help` reads it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from lexhouse.errors import LexhouseError, unknown

S = TypeVar("S", bound="Settings")


def option(default: Any, help: str, *, within: tuple[float, float] | None = None, among: str = "") -> Any:
    return field(default=default, metadata={"help": help, "within": within, "among": among.split()})


def plain(value: Any) -> Any:
    """A numpy scalar, such as a data frame hands back, as Python's own. Anything else as it is."""
    return value.item() if getattr(value, "shape", None) == () else value


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Settings:
    def __post_init__(self) -> None:
        for each in fields(self):
            value, within, among = getattr(self, each.name), each.metadata["within"], each.metadata["among"]
            if value is None:
                continue
            kind: Any = each.type
            if not isinstance(value, kind) and not (isinstance(value, int) and isinstance(0.5, kind)):
                raise LexhouseError(f"{flag(each.name)} cannot be {value!r}. {each.metadata['help']}")
            if among and value not in among:
                raise LexhouseError(f'{flag(each.name)} is one of {", ".join(among)}, not "{value}".')
            if within and not within[0] <= value <= within[1]:
                low, high = (f"{end:,}" for end in within)
                raise LexhouseError(f"{flag(each.name)} must be from {low} to {high}, not {value}.")


def take(kind: type[S], options: Mapping[str, Any]) -> S:
    """The settings from those of `options` that belong to `kind`. None stands for the default."""
    return kind(
        **{
            each.name: plain(options[each.name])
            for each in fields(kind)
            if options.get(each.name) is not None
        }
    )


def refuse_others(options: Mapping[str, Any], command: str, *kinds: type[Settings]) -> None:
    """Refuse any option that belongs to none of `kinds`."""
    known = [each.name for kind in kinds for each in fields(kind)]
    for name, value in options.items():
        if value is not None and name not in known:
            raise unknown("option", flag(name), map(flag, known), f" for {command}")


def only(kind: type[S], options: Mapping[str, Any], command: str) -> S:
    refuse_others(options, command, kind)
    return take(kind, options)


@dataclass(frozen=True)
class Words(Settings):
    """What counts as a word."""

    unit: str = option("form", "Count forms or lemmas.", among="form lemma")
    keep_case: bool = option(False, "Keep Stato apart from stato.")
    open_class: bool = option(False, "Drop function words and punctuation.")


@dataclass(frozen=True)
class Alignment(Settings):
    days: int = option(3, "Most days between two paired articles.", within=(0, 36_500))
    threshold: float = option(0.185, "Lowest tf-idf cosine for a pair.", within=(0.01, 1))


MIN_COUNT: dict[str, Any] = {"help": "Fewest occurrences for a word to get a vector.", "within": (1, 10**9)}
WINDOW: dict[str, Any] = {"help": "Context words on each side.", "within": (1, 100)}
DIMENSIONS: dict[str, Any] = {
    "help": "Length of the vectors; a count space is reduced by SVD.",
    "within": (1, 4096),
}
COLUMNS: dict[str, Any] = {"help": "Context columns to keep.", "within": (1, 10**9)}
WEIGHTS: dict[str, Any] = {"help": "Whether nearer words weigh more.", "among": "linear flat"}
POWER: dict[str, Any] = {"help": "Power of the singular values.", "within": (-2, 2)}
SEED: dict[str, Any] = {"help": "Seed of the random numbers.", "within": (0, 2**31 - 1)}


@dataclass(frozen=True)
class SkipGram(Settings):
    min_count: int = option(3, **MIN_COUNT)
    window: int = option(5, **WINDOW)
    dimensions: int = option(128, **DIMENSIONS)
    epochs: int = option(15, "Passes over the text.", within=(1, 10_000))
    negatives: int = option(5, "Negative samples.", within=(1, 100))
    sample: float = option(1e-4, "Subsampling threshold; 0 keeps every token.", within=(0, 1))
    rate: float = option(0.05, "First learning rate.", within=(1e-4, 0.5))
    engine: str = option("native", "Our kernel, or the paper's reference.", among="native gensim")
    seed: int = option(1, **SEED)


@dataclass(frozen=True)
class Hal(Settings):
    min_count: int = option(2, **MIN_COUNT)
    window: int = option(5, **WINDOW)
    weights: str = option("linear", **WEIGHTS)
    columns: int | None = option(None, **COLUMNS)


@dataclass(frozen=True)
class Coals(Settings):
    min_count: int = option(2, **MIN_COUNT)
    window: int = option(4, **WINDOW)
    weights: str = option("linear", **WEIGHTS)
    columns: int = option(14_000, **COLUMNS)
    dimensions: int | None = option(None, **DIMENSIONS)
    power: float = option(0.0, **POWER)
    seed: int = option(1, **SEED)


@dataclass(frozen=True)
class Lsa(Settings):
    min_count: int = option(2, **MIN_COUNT)
    dimensions: int = option(300, **DIMENSIONS)
    power: float = option(1.0, **POWER)
    seed: int = option(1, **SEED)


@dataclass(frozen=True)
class Ppmi(Settings):
    min_count: int = option(2, **MIN_COUNT)
    window: int = option(5, **WINDOW)
    weights: str = option("linear", **WEIGHTS)
    smoothing: float = option(0.75, "Power of the context counts.", within=(0, 1))
    columns: int | None = option(None, **COLUMNS)
    dimensions: int | None = option(None, **DIMENSIONS)
    power: float = option(0.5, **POWER)
    seed: int = option(1, **SEED)


Method = SkipGram | Hal | Coals | Lsa | Ppmi
METHODS: dict[str, type[Method]] = {
    "skipgram": SkipGram,
    "hal": Hal,
    "coals": Coals,
    "lsa": Lsa,
    "ppmi": Ppmi,
}


@dataclass(frozen=True)
class Comparing(Settings):
    align: bool | None = option(
        None, "Use only aligned articles. Default: for two sides, if 10% of each pairs up."
    )
    update_epochs: int = option(5, "Passes over B.", within=(1, 10_000))
    group_by: str | None = option(None, "A field, such as speaker, whose values are the unit of evidence.")
    keep_boilerplate: bool = option(False, "Do not leave out captions, credits and other page furniture.")


@dataclass(frozen=True)
class Calibration(Settings):
    rounds: int = option(
        4, "Shuffles, each run once as it is and once with planted changes.", within=(1, 1000)
    )
    seed: int = option(1, **SEED)


@dataclass(frozen=True)
class Classification(Settings):
    folds: int = option(10, "Folds of the cross-validation.", within=(2, 100))
    group_by: str | None = option(None, "A field whose groups stay in one fold. Default: the comparison's.")
    seed: int = option(1, **SEED)


COMPARE = (Comparing, Alignment, Words, SkipGram)
MEASURES = ("procrustes", "local", "rsa", "overlap")
PLOTS = (
    *("differences", "cloud-a", "cloud-b", "gap-shift", "hotspots"),
    *("distances-before", "distances-after", "distances-difference", "sources", "omissions", "pairs"),
)


def measures(asked: Sequence[str]) -> list[str]:
    names = [name.strip().lower() for each in asked for name in each.split(",")]
    for name in names:
        if name not in (*MEASURES, "all"):
            raise unknown("measure", name, MEASURES)
    return list(MEASURES) if "all" in names else names


RG_CS_LABEL = (
    "rg-cs is the Czech study's 55 pairs, completed by model translation, with the English raters' scores. "
    "No Czech raters scored it."
)
