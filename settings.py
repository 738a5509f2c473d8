"""Every setting's default and limits, stated once for the CLI and Python. The verbs say what each means.

The defaults are the papers'. This module imports nothing heavy, because `--help` reads it.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, get_origin

from lexhouse.errors import LexhouseError, unknown

MAX_Q = 0.05  # a finding has a q under this

MIN_ARTICLES, MIN_GROUPS = 10, 5  # on each side, for a word to be tested


def option(default: Any, *, within: tuple[float, float] | None = None, among: str = "") -> Any:
    return field(default=default, metadata={"within": within, "among": among.split()})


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
            kind: Any = get_origin(each.type) if each.type == Sequence[str] else each.type
            if not isinstance(value, kind) and not (isinstance(value, int) and isinstance(0.5, kind)):
                raise LexhouseError(f"{flag(each.name)} cannot be {value!r}.")
            if among and value not in among:
                raise LexhouseError(f'{flag(each.name)} is one of {", ".join(among)}, not "{value}".')
            if within and not within[0] <= value <= within[1]:
                low, high = (f"{end:,}" for end in within)
                raise LexhouseError(f"{flag(each.name)} must be from {low} to {high}, not {value}.")


def take[S: Settings](kind: type[S], *layers: Mapping[str, Any]) -> S:
    """The settings of `kind` from mappings of options, of which a later one wins. None stands for not given."""
    names = [each.name for each in fields(kind)]
    return kind(
        **{name: plain(layer[name]) for layer in layers for name in names if layer.get(name) is not None}
    )


def listed(value: Any) -> list[Any]:
    """An option that may repeat, as a list: from one value, several or None."""
    return [value] if isinstance(value, str | os.PathLike) else [] if value is None else list(value)


def split_at_commas(value: Any) -> list[str]:
    """Like `listed`, for an option whose values may also be joined by commas."""
    return list(
        dict.fromkeys(part.strip() for each in listed(value) for part in each.split(",") if part.strip())
    )


def refuse_others(options: Mapping[str, Any], command: str, *kinds: type[Settings]) -> None:
    """Refuse any option that belongs to none of `kinds`."""
    known = [each.name for kind in kinds for each in fields(kind)]
    for name, value in options.items():
        if value is not None and name not in known:
            raise unknown("option", flag(name), map(flag, known), f" for {command}")


def only[S: Settings](kind: type[S], options: Mapping[str, Any], command: str) -> S:
    refuse_others(options, command, kind)
    return take(kind, options)


COUNT, WINDOW, DIMENSIONS, EPOCHS = (1, 10**9), (1, 100), (1, 4096), (1, 10_000)
POWER, SEED, WEIGHTS = (-2, 2), (0, 2**31 - 1), "linear flat"


@dataclass(frozen=True)
class Loading(Settings):
    source: str | None = option(None)
    lang: str | None = option(None)
    text_column: str | None = option(None)
    title_column: str | None = option(None)
    source_column: str | None = option(None)
    date_column: str | None = option(None)
    id_column: str | None = option(None)
    metadata: str | None = option(None)
    metadata_id_column: str | None = option(None)
    name_pattern: str | None = option(None)
    article_element: str | None = option(None)
    vertical_cells: str | None = option(None)
    input_format: str | None = option(None)
    encoding: str | None = option(None)
    date_order: str | None = option(None, among="dmy mdy ymd")
    skip_bad_rows: bool = option(False)
    on_changed: str = option("stop", among="stop replace keep add")
    tagger: str | None = option(None)


@dataclass(frozen=True)
class Words(Settings):
    """What counts as a word."""

    unit: str = option("form", among="form lemma")
    keep_case: bool = option(False)
    open_class: bool = option(False)


@dataclass(frozen=True)
class Alignment(Settings):
    days: int = option(3, within=(0, 36_500))
    threshold: float = option(0.185, within=(0.01, 1))
    short_threshold: float = option(
        0.5, within=(0.01, 1)
    )  # for headlines; a threshold that is given holds for all


@dataclass(frozen=True)
class Seeded(Settings):
    seed: int = option(1, within=SEED)


@dataclass(frozen=True)
class SkipGram(Seeded):
    min_count: int = option(3, within=COUNT)
    window: int = option(5, within=WINDOW)
    dimensions: int = option(128, within=DIMENSIONS)
    epochs: int = option(15, within=EPOCHS)
    negatives: int = option(5, within=(1, 100))
    sample: float = option(1e-4, within=(0, 1))
    rate: float = option(0.05, within=(1e-4, 0.5))
    engine: str = option("native", among="native gensim")


@dataclass(frozen=True)
class Hal(Settings):
    min_count: int = option(2, within=COUNT)
    window: int = option(5, within=WINDOW)
    weights: str = option("linear", among=WEIGHTS)
    columns: int | None = option(None, within=COUNT)


@dataclass(frozen=True)
class Coals(Seeded):
    min_count: int = option(2, within=COUNT)
    window: int = option(4, within=WINDOW)
    weights: str = option("linear", among=WEIGHTS)
    columns: int = option(14_000, within=COUNT)
    dimensions: int | None = option(None, within=DIMENSIONS)
    power: float = option(0.0, within=POWER)


@dataclass(frozen=True)
class Lsa(Seeded):
    min_count: int = option(2, within=COUNT)
    dimensions: int = option(300, within=DIMENSIONS)
    power: float = option(1.0, within=POWER)


@dataclass(frozen=True)
class Ppmi(Seeded):
    min_count: int = option(2, within=COUNT)
    window: int = option(5, within=WINDOW)
    weights: str = option("linear", among=WEIGHTS)
    smoothing: float = option(0.75, within=(0, 1))
    columns: int | None = option(None, within=COUNT)
    dimensions: int | None = option(None, within=DIMENSIONS)
    power: float = option(0.5, within=POWER)


Method = SkipGram | Hal | Coals | Lsa | Ppmi
METHODS: dict[str, type[Method]] = {
    "skipgram": SkipGram,
    "hal": Hal,
    "coals": Coals,
    "lsa": Lsa,
    "ppmi": Ppmi,
}


@dataclass(frozen=True)
class Evidence(Settings):
    """What counts as evidence: the options of a design."""

    group_by: str | None = option(None)
    control: Sequence[str] = option(())
    voice: str = option("all", among="all own quoted")
    keep_boilerplate: bool = option(False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "control", tuple(split_at_commas(self.control)))
        super().__post_init__()


@dataclass(frozen=True)
class Comparing(Settings):
    align: bool | None = option(None)
    shift: bool = option(True)
    update_epochs: int = option(5, within=EPOCHS)


@dataclass(frozen=True)
class Calibration(Seeded):
    rounds: int = option(4, within=(1, 1000))


@dataclass(frozen=True)
class Classification(Seeded):
    folds: int = option(10, within=(2, 100))
    group_by: str | None = option(None)


@dataclass(frozen=True)
class Periods(Settings):
    every: str | None = option(None, among="decade year quarter month")


RG_CS_LABEL = (
    "rg-cs is the Czech study's 55 pairs, completed by model translation, with the English raters' scores. "
    "No Czech raters scored it."
)
