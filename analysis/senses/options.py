"""The settings of `senses`. This module imports nothing heavy, because `--help` reads it."""

from dataclasses import dataclass

from lexhouse.settings import MIN_ARTICLES, Seeded, option

TOP = 30  # words of the main list, where none are given


@dataclass(frozen=True)
class Sensing(Seeded):
    uses: int = option(50, within=(MIN_ARTICLES, 500))
