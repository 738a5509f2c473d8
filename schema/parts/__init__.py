"""The schema by topic: NAME.py declares kinds of result and tables, and NAME.sql views and macros.

Every file here is found by itself. In SQL:

- Lines that start with `--:` are the stored comment of the view or macro below. A macro without one is internal.
- `$MAX_Q` stands for the threshold of a finding.
- Write `case`, never the function `if`, which DuckDB 1.4 cannot read back from a file that 2.0 wrote.
- Qualify columns inside macros, because a bare name means the parameter.
"""

# The scripts that others build on, in the order in which they are run. The rest follow by name.
CORPUS_SCRIPTS = ("corpus", "concordance", "marks", "counts")
FIRST_SCRIPTS = (*CORPUS_SCRIPTS, "spaces", "comparisons", "shifts")
