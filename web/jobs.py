"""A comparison in a process of its own, so that the app stays quick and gets its memory back.

Run as a module, this is that process. It reads its task as JSON, and writes a line of JSON for each thing that happens.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from threading import Thread
from typing import Any

from lexhouse.errors import LexhouseError
from lexhouse.runtime.resources import Limits, limited
from lexhouse.verbs.descriptions import Parameter


class Job:
    """`command` repeats it. Once it has ended, `name` is the comparison's, or None with the cause in `notes`."""

    def __init__(
        self, path: Path, sides: list[str], chosen: list[tuple[Parameter, Any]], limits: Limits
    ) -> None:
        self.sides, self.command = sides, _command(path, sides, chosen)
        self.step, self.share, self.is_running = "Starting", 0.0, True
        self.name: str | None = None
        self.notes: list[str] = []
        options = {parameter.name: value for parameter, value in chosen}
        task = [str(path), sides, options, limits.threads, limits.memory]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", __name__],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace",
        )  # fmt: skip
        self._follower = Thread(target=self._follow, args=(json.dumps(task),), daemon=True)
        self._follower.start()

    def _follow(self, task: str) -> None:
        with self._process as process:
            assert process.stdin and process.stdout
            process.stdin.write(task)
            process.stdin.close()
            for line in process.stdout:
                if line.startswith(_EVENT):
                    vars(self).update(json.loads(line.removeprefix(_EVENT)))
                elif line.strip():
                    self.notes.append(line.rstrip())
        self.is_running = False

    def stop(self) -> None:
        """An open transaction dies with the process, so nothing is half done."""
        if self.is_running:
            self.notes.append("It was stopped.")
            self._process.terminate()
            self._follower.join()


# Notes have their control characters spelled out, so none can pass for an event.
_EVENT = "\x1e"


def _command(path: Path, sides: list[str], chosen: list[tuple[Parameter, Any]]) -> str:
    options = ["-w", str(path)]
    for parameter, value in chosen:
        flag = parameter.flags[0]
        options += [flag] if value is True else [f"--no-{flag[2:]}"] if value is False else [flag, value]
    is_like_option = any(side.startswith("-") for side in sides)
    return shlex.join(
        ["lexhouse", "compare", *([*options, "--", *sides] if is_like_option else sides + options)]
    )


def _work() -> None:
    from lexhouse.api import Warehouse
    from lexhouse.runtime.messages import note

    def tell(**event: Any) -> None:
        print(_EVENT + json.dumps(event), flush=True)

    path, sides, options, threads, memory = json.load(sys.stdin)
    warehouse = Warehouse(path, progress=lambda step, share: tell(step=step, share=share))
    try:
        with limited(threads, memory):  # as options, they would be settings that the command lacks
            tell(name=warehouse.compare(*sides, **options).attrs["name"])
    except LexhouseError as error:
        note(str(error))


if __name__ == "__main__":
    _work()
