"""Verbs that follow words and sides through time."""

from __future__ import annotations

from lexhouse.verbs.base import Verbs


class TimeVerbs(Verbs):
    """Follow words through time"""
