"""The app as a process of its own, and Chromium to open its pages. It needs the extra `dev`."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from common import timed

NAMES = ["chromium", "chromium-browser", "google-chrome"]
FLAGS = ["--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def served(path):
    """The address of the app on this warehouse."""
    command = [sys.executable, "-P", "-m", "lexhouse", "serve", "-w", path, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            if not (address := server.stdout.readline().strip()):
                raise RuntimeError(f"`lexhouse serve` did not start on {path}.")
            yield address
        finally:
            server.terminate()


@contextmanager
def new_tab():
    """A Playwright page, in the Chromium on PATH or else in Playwright's own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, NAMES)), None)
        tab = playwright.chromium.launch(executable_path=program, args=FLAGS).new_page()
        tab.set_default_timeout(120_000)
        yield tab


def visit(tab, address):
    """Seconds until a page has loaded with its scripts, and those until the app began to answer.

    Figures further down load when they are scrolled to, so they are not counted.
    """
    tab.goto("about:blank")
    seconds, response = timed(lambda: tab.goto(address))
    if not response.ok:
        raise RuntimeError(f"{address} gave the status {response.status}.")
    timing = response.request.timing
    return seconds, (timing["responseStart"] - timing["requestStart"]) / 1000
