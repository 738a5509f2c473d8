"""Verbs about what one side says where the other says something else."""

from __future__ import annotations

from lexhouse.verbs.base import Verbs


class WordingVerbs(Verbs):
    """Compare wording"""
