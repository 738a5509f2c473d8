"""Starting a comparison from a form, and following it."""

from threading import Lock
from typing import Any

from flask import Blueprint, abort, current_app, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from lexhouse.errors import LexhouseError
from lexhouse.verbs.comparing import ComparingVerbs
from lexhouse.verbs.descriptions import Parameter, describe
from lexhouse.warehouse import subcorpora
from lexhouse.web.context import opened, text
from lexhouse.web.jobs import Job
from lexhouse.web.reading import suggestions

routes = Blueprint("comparing", __name__)
# The options of `compare` that the form has, with their labels. The rest is in its docstring.
OFFERED = {
    "subcorpus": "Only in", "group_by": "Unit of evidence", "control": "Hold equal", "unit": "Count",
    "voice": "Voice", "name": "Name", "align": "Align by story", "shift": "The paper's shift", "replace": "Replace",
}  # fmt: skip
_starting = Lock()


def _parameters() -> list[Parameter]:
    declared = {each.name: each for each in describe(ComparingVerbs.compare).parameters}
    return [declared[name] for name in OFFERED if name in declared]


def _chosen() -> list[tuple[Parameter, Any]]:
    """The options that the form has set to other than their defaults."""
    chosen: list[tuple[Parameter, Any]] = []
    for each in _parameters():
        if each.type is bool and (each.name in request.form) != bool(each.default):
            chosen.append((each, each.name in request.form))
        elif each.type is not bool and text(each.name) not in (None, each.default):
            chosen.append((each, text(each.name)))
    return chosen


@routes.route("/compare", methods=["GET", "POST"])
def form() -> ResponseReturnValue:
    jobs, problem = current_app.config["JOBS"], None
    with opened() as session, _starting:
        if request.method == "POST":
            try:
                if any(job.is_running for job in jobs):
                    raise LexhouseError("A comparison is under way. Wait for it, or stop it.")
                sides = subcorpora.resolve_sides(session, [side for name in "ab" if (side := text(name))])
                jobs.append(
                    Job(current_app.config["DATABASE"].path, sides, _chosen(), current_app.config["LIMITS"])
                )
                return redirect(url_for(".job", number=len(jobs)), 303)
            except LexhouseError as error:
                problem = str(error)
        offered = suggestions(session)
    content = {"parameters": _parameters(), "labels": OFFERED, "problem": problem, "jobs": jobs}
    return render_template("compare.html", **content, **offered), 400 if problem else 200


@routes.route("/job/<int:number>", methods=["GET", "POST"])
def job(number: int) -> ResponseReturnValue:
    """It never opens the warehouse, which the job may hold. A POST stops the job."""
    jobs = current_app.config["JOBS"]
    if not 1 <= number <= len(jobs):
        abort(404, "That comparison was not started since the app was. Finished ones are on the home page.")
    own = jobs[number - 1]
    if request.method == "POST":
        own.stop()
        return redirect(url_for(".job", number=number), 303)
    if text("format") == "json":
        return jsonify(is_running=own.is_running, step=own.step, share=own.share)
    return render_template("job.html", job=own)
