"""The Flask application: its routes, its templates, and the pages for what goes wrong."""

from typing import Any

from flask import Blueprint, Flask, jsonify, render_template, request
from werkzeug.exceptions import HTTPException

from lexhouse.errors import LexhouseError
from lexhouse.report.page import rendering
from lexhouse.runtime.resources import limits
from lexhouse.warehouse.database import Busy, Database
from lexhouse.web import coding, comparing, reading, results
from lexhouse.web.context import AppLinks, here


def create_app(database: Database) -> Flask:
    """Each request opens the warehouse, under the limits that are in force now, and closes it again."""
    app = Flask(__name__)
    app.config.update(DATABASE=database, LIMITS=limits(), JOBS=[])
    shared = Blueprint(
        "page",
        rendering.__name__,
        template_folder="templates",
        static_folder="static",
        static_url_path="/page",
    )
    for routes in (shared, results.routes, reading.routes, coding.routes, comparing.routes):
        app.register_blueprint(routes)
    rendering.prepare(app.jinja_env)
    app.jinja_env.globals |= {"here": here, "warehouse": database.path.name}
    app.context_processor(lambda: {"links": AppLinks(), "cited": {}})
    for kind in (LexhouseError, HTTPException):
        app.register_error_handler(kind, _explain)
    return app


def _explain(error: Any) -> tuple[Any, int]:
    if isinstance(error, Busy):
        status, title = 503, "A command is writing to the warehouse"
    elif isinstance(error, HTTPException):
        status, title = error.code or 500, error.name
    else:
        status, title = 400, "That cannot be done"
    message = getattr(error, "description", str(error))
    if request.is_json:
        return jsonify(message=message), status
    return render_template("problem.html", title=title, message=message, is_busy=status == 503), status
