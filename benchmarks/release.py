"""`load` and `compare` with their defaults, here and in another checkout, on the same libraries.

    git worktree add ../release COMMIT
    python benchmarks/release.py --release ../release --corpus allsides/*.gz --sides side=left side=right

Each checkout has its own warehouse, and they take turns. Second comparisons, without the shift, are timed only here.
"""

import tempfile
from functools import partial
from pathlib import Path

from common import PACKAGE, attempt, command, copy_warehouse, header, parser, ratio, row, typical


class Checkout:
    """A folder of lexhouse's code, with a warehouse in a scratch folder."""

    def __init__(self, code, scratch):
        self.code, self.scratch = code.resolve(), scratch
        scratch.mkdir()
        (scratch / "lexhouse").symlink_to(self.code)  # the package is found by its folder's name

    def run(self, *arguments):
        """The typical (seconds, peak GiB) of a command, whose result stays in the warehouse."""
        path, before = self.scratch / "corpus.duckdb", self.scratch / "before.duckdb"
        copy_warehouse(path, before)
        work = partial(command, path, *arguments, environment={"PYTHONPATH": str(self.scratch)})
        return attempt(lambda: typical(work, partial(copy_warehouse, before, path), self.code)) or (
            "failed",
            "",
        )


def main():
    options = parser(__doc__)
    options.add_argument("--release", type=Path, required=True, help="The other checkout's folder.")
    options.add_argument("--sides", nargs=2, help="Compare these too.")
    options.add_argument("--rounds", type=int, default=1, help="Do it all so many times, to see the noise.")
    given = options.parse_args()
    if not (given.release / "__main__.py").exists():
        options.error(f"{given.release} is not a checkout of lexhouse.")
    header("Command", "Here, s", "GiB", "Release, s", "GiB", "Times as fast", "Times as long")
    for _ in range(given.rounds):
        with tempfile.TemporaryDirectory() as scratch:
            here, release = (
                Checkout(PACKAGE, Path(scratch, "here")),
                Checkout(given.release, Path(scratch, "other")),
            )
            both = {f"load {Path(given.corpus[0]).name}": ["load", *given.corpus]}
            if given.sides:
                both[f"compare {' '.join(given.sides)}"] = ["compare", *given.sides]
            for label, arguments in both.items():
                ours, theirs = here.run(*arguments), release.run(*arguments)
                row(label, *ours, *theirs, ratio(theirs[:1], ours[0]), ratio(ours[:1], theirs[0]))
            if given.sides:
                for name, more in {"second": [], "third": ["--control", "none"]}.items():
                    cells = here.run("compare", *given.sides, "--name", name, "--no-shift", *more)
                    row(" ".join(["again, --no-shift", *more]), *cells, "", "", "", "")


if __name__ == "__main__":
    main()
