"""Where well-known exports and scrapers keep an article's parts. A new one is an entry in `LAYOUTS`."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from lexhouse.etl.readers.columns import Columns, folded


@dataclass(frozen=True)
class Layout:
    """One kind of record, in JSON or in a table.

    Attributes:
        name: What the load calls it.
        marks: A record is of this kind if it has all the keys of any one of these.
        fields: For each of our fields, the paths to try in turn. A dot leads into an object.
        renamed: Keys that would be taken for what they are not, with the names that they get.
        blanks: What stands for no text.
        inside: The key under which the record itself is.
    """

    name: str
    marks: tuple[str, ...]
    fields: dict[str, str]
    renamed: dict[str, str] = field(default_factory=dict)
    blanks: tuple[str, ...] = ()
    inside: str | None = None


_REDDIT = {"text": "selftext body", "source": "subreddit", "date": "created_utc"}
_DELETED = ("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]")
_TWEET = {
    "text": "retweeted_status.extended_tweet.full_text retweeted_status.full_text retweeted_status.text "
    "extended_tweet.full_text note_tweet.text full_text text",
    "source": "user.screen_name author.username screen_name",
    "date": "created_at",
    "id": "id_str id",
}
_TWEET_MARKS = (
    "retweet_count created_at", "truncated created_at", "id_str created_at", "edit_history_tweet_ids",
    "author_id conversation_id", "author_id created_at text", "public_metrics text", "referenced_tweets text",
)  # fmt: skip
LAYOUTS = [
    Layout(
        "Reddit", ("subreddit selftext", "subreddit body", "subreddit created_utc"), _REDDIT, blanks=_DELETED
    ),
    Layout("Reddit", ("kind data",), _REDDIT, blanks=_DELETED, inside="data"),
    Layout("Twitter", _TWEET_MARKS, _TWEET, {"source": "app"}),
    Layout("Twitter", ("tweet",), _TWEET, {"source": "app"}, inside="tweet"),
    Layout("Twitter", ("data includes", "data matching_rules"), _TWEET, {"source": "app"}, inside="data"),
    Layout(
        "trafilatura",
        ("hostname raw_text", "hostname source-hostname", "hostname fingerprint"),
        {"text": "text raw_text", "source": "hostname source-hostname"},
        {"source": "url"},
    ),
    Layout(
        "news-please",
        ("source_domain date_publish", "source_domain maintext"),
        {"text": "maintext text", "source": "source_domain", "date": "date_publish"},
    ),
    Layout("the Guardian's API", ("webTitle fields",), {"text": "fields.bodyText fields.body"}),
]


def laid_out(record: dict[str, Any], columns: Columns) -> tuple[dict[str, Any], str | None]:
    """The record with our names for its parts, and its layout's name; or as it is, with None.

    A role for which an option names the column is left alone.
    """
    if (layout := _layout_of(record)) is None:
        return record, None
    inner = record[layout.inside] if layout.inside else record
    named = {folded(name) for name in columns.given.values() if name}
    renamed = {key: new for key, new in layout.renamed.items() if folded(key) not in named}
    fields = {renamed.get(key, key): value for key, value in inner.items()}
    for role, paths in layout.fields.items():
        found = [path for path in paths.split() if _at(inner, path) is not None]
        if columns.given[role] or not found:
            continue
        path = next((path for path in found if _at(inner, path) != ""), found[0])
        if folded(path) not in named:
            fields.pop(path, None)
        fields[role] = _at(inner, path)
    blank = {key: None for key in ("text", "title") if fields.get(key) in layout.blanks}
    return fields | blank, layout.name


def is_known(record: dict[str, Any]) -> bool:
    return _layout_of(record) is not None


def _layout_of(record: dict[str, Any]) -> Layout | None:
    layout = _layout(tuple(record))
    if layout and layout.inside:
        inner = record[layout.inside]
        return layout if isinstance(inner, dict) and _layout(tuple(inner)) else None
    return layout


@lru_cache(1000)
def _layout(keys: tuple[str, ...]) -> Layout | None:
    present = set(keys)
    return next(
        (each for each in LAYOUTS if any(present.issuperset(mark.split()) for mark in each.marks)), None
    )


def _at(record: Any, path: str) -> Any:
    if path in record:  # a flattened table has the dots in its header
        return record[path]
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record
