"""Verbs that tell a difference of meaning from one of context."""

from __future__ import annotations

from lexhouse.verbs.base import Verbs


class MeaningVerbs(Verbs):
    """Tell senses apart"""
