"""Verbs for reading articles, and for coding lines."""

from __future__ import annotations

from lexhouse.verbs.base import Verbs


class BrowsingVerbs(Verbs):
    """Browse and code the evidence"""
