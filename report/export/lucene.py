"""A query's expansion in the syntax of Lucene, Solr and Elasticsearch."""

import re
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa


def lucene(expansion: pa.Table) -> str:
    """Each query word as a group of weighted terms. Every group on one side of an OR is required."""
    sides = [
        " AND ".join(_group(typed, list(terms)) for typed, terms in groupby(side, itemgetter("query")))
        for _, side in groupby(expansion.to_pylist(), itemgetter("alternative"))
    ]
    return sides[0] if len(sides) == 1 else " OR ".join(f"({side})" for side in sides)


def _group(typed: str, terms: list[dict[str, Any]]) -> str:
    """The word as typed comes first, so that the group matches at least what the word does."""
    if "*" in typed:
        return "(" + re.sub(r'[-+&|!(){}\[\]^"~?:\\/<>=]', r"\\\g<0>", typed) + ")"
    weights = {typed: 1.0}
    for term in terms:
        for form in term["forms"]:
            weights.setdefault(form.replace("_", " "), term["weight"])
    quoted = {'"' + re.sub(r'["\\]', r"\\\g<0>", form) + '"': weight for form, weight in weights.items()}
    return "(" + " OR ".join(form + (f"^{w:.2f}" if w != 1 else "") for form, w in quoted.items()) + ")"
