"""A query's expansion in the syntax of Lucene, Solr and Elasticsearch."""

from itertools import groupby
from operator import itemgetter

import pyarrow as pa


def lucene(expansion: pa.Table) -> str:
    """Each query word as a group of weighted alternatives; every group is required."""
    groups = []
    for _, terms in groupby(expansion.to_pylist(), itemgetter("query")):
        weights: dict[str, float] = {}
        for term in terms:
            for form in term["forms"]:
                phrase = form.replace("\\", "\\\\").replace('"', '\\"').replace("_", " ")
                weights.setdefault(phrase, term["weight"])
        groups.append(
            " OR ".join(f'"{form}"' + (f"^{w:.2f}" if w != 1 else "") for form, w in weights.items())
        )
    return " AND ".join(f"({group})" for group in groups)
