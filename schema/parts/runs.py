"""What was run, and the format of the file."""

from lexhouse.schema.definitions import BOOL, DOUBLE, INT, JSON, TEXT, TEXTS, TIME, table

table(
    "runs", [],
    "One row per command that wrote something.",
    run_id=INT, command=TEXT, settings=JSON, versions=JSON, started=TIME, seconds=DOUBLE, is_stale=BOOL,
    kind=TEXT, name=TEXT, is_dropped=BOOL, inputs=JSON, fingerprint=TEXT,
    owner=(INT, "The run of the result that this one is part of, and goes with."),
    method_version=(INT, "The version of the method; null counts as 1."),
)  # fmt: skip
table(
    "lexhouse_format", [],
    "One row: the version of the file's format.",
    version=INT, digest=(TEXT, "Hash of the definitions that were last installed."),
    names=(TEXTS, "The tables and views that are lexhouse's own."),
)  # fmt: skip
