"""`serve`: listening on the loopback address, and showing the user the way in."""

import gc
import logging
import socket
import webbrowser
from html import escape
from pathlib import Path
from threading import Thread

from waitress import create_server

from lexhouse.errors import LexhouseError
from lexhouse.runtime.atomic import scratch_folder
from lexhouse.warehouse.database import Database
from lexhouse.web.app import create_app
from lexhouse.web.gate import LOOPBACK, Gate

USUAL_PORT, THREADS, MAX_BODY = 8765, 8, 2**20
COLLECT_AFTER = (
    50_000  # objects. The command line hardly ever collects garbage, which does not suit a long life.
)


def serve(database: Database, port: int | None, open_browser: bool) -> None:
    """Print the app's address, and answer until interrupted."""
    app = create_app(database)
    gate, listener = Gate(app), _listen(port)
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{gate.key}/"
    server = create_server(gate, sockets=[listener], threads=THREADS, max_request_body_size=MAX_BODY)
    print(address, flush=True)
    notes = logging.getLogger("lexhouse")
    notes.warning("The app is at this address, whose key keeps others out. Ctrl-C stops it.")
    level, threshold = notes.level, gc.get_threshold()
    notes.setLevel(logging.ERROR)  # the pages say it themselves
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    gc.set_threshold(COLLECT_AFTER)
    try:
        with scratch_folder() as folder:
            if open_browser:
                Thread(target=_open, args=(address, folder), daemon=True).start()
            server.run()
    finally:
        server.close()
        notes.setLevel(level)
        gc.set_threshold(*threshold)


def _listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise LexhouseError(f"--port is from 0 to 65535, not {port}.")
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise LexhouseError(
            f"Port {port} cannot be used: {error.strerror}. Choose another, or 0 for any."
        ) from error


def _open(address: str, private_folder: Path) -> None:
    """Other users can read a browser's command line, so that names only a file, which leads on to the address."""
    page = private_folder / "open.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={escape(address)}">')
    webbrowser.open(page.as_uri())
