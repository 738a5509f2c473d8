"""Keeping other sites and other local users out: every address starts with a secret key.

A cookie would not do, since a browser sends it to every port of the machine, whoever listens there.
"""

import secrets
from collections.abc import Iterable
from typing import Any

from flask import Flask
from werkzeug import Request, Response

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data:; style-src 'self'; script-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# The browser's storage belongs to one port. `static/app.js` leaves the key there, so that a bookmark from an earlier
# start works again once the new address has been opened.
_RETRY = """const key = localStorage.getItem("key"), [, given, ...rest] = location.pathname.split("/");
if (key && key !== given) location.replace(["", key, ...rest].join("/") + location.search + location.hash);"""
_REFUSAL = """<!doctype html><html lang="en"><title>lexhouse</title><script src="/retry.js"></script>
<p>This address lacks the app's key. Open the one that <code>lexhouse serve</code> printed, and then try again.</p>"""


class Gate:
    """A WSGI application that passes a request on to `app` if it has the key, and comes from no other site."""

    def __init__(self, app: Flask) -> None:
        self._app, self.key = app, secrets.token_urlsafe(16)

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        def with_headers(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
            own = [(name, value) for name, value in headers if name not in HEADERS]
            return start_response(status, [*own, *HEADERS.items()], *rest)

        return self._answering(environ)(environ, with_headers)

    def _answering(self, environ: dict[str, Any]) -> Flask | Response:
        request = Request(environ)
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        # Any port will do, for the sake of an SSH tunnel.
        if host.partition(":")[0] not in (LOOPBACK, "localhost") or origin not in (None, f"http://{host}"):
            return Response("The app answers only its own pages, on this machine.", 403)
        given, slash, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if given == "retry.js":
            return Response(_RETRY, mimetype="text/javascript")
        if not secrets.compare_digest(given.encode(), self.key.encode()):
            return Response(_REFUSAL, 403, mimetype="text/html")
        environ["SCRIPT_NAME"], environ["PATH_INFO"] = f"/{self.key}", slash + rest
        return self._app
