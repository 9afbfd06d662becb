"""The report as one HTML file. It has no script and loads nothing, and its templates escape every value."""

import json
from functools import cache
from itertools import islice
from typing import Any

import jinja2

from countercase.errors import UserError
from countercase.experiments.folder import RunFolder
from countercase.experiments.metrics import METRICS
from countercase.experiments.scores import ALL
from countercase.experiments.summary import summarise
from countercase.llm.templates import clip
from countercase.reporting import charts
from countercase.reporting.diff import diff_outputs

REPORTED_COMMANDS = ("hack", "select", "repair", "solve", "contest")

# A browser drops or hides control characters, which may be just what makes an output wrong.
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}


def run_page(folder: RunFolder, details: int) -> str:
    summary = summarise(folder)
    scores = {(score.split, score.method, score.metric): score for score in summary.scores}
    measured = {score.metric for score in summary.scores}
    return _render(
        "run",
        run=summary,
        header=folder.header(),
        scores=scores,
        splits=[split for split in dict.fromkeys(score.split for score in summary.scores) if split != ALL],
        measured=[name for name in METRICS if name in measured],
        records=islice(folder.records(), details),
        details=details,
    )


def result_page(result: dict[str, Any], name: str) -> str:
    try:
        return _render("single", result=result, name=name)
    except (jinja2.UndefinedError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(f"{name} is not a whole result of {result['command']}: {error}") from error


def _render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.html").render(values).translate(_CONTROL_PICTURES)


def _arguments(call: dict[str, Any]) -> dict[str, Any]:
    """A tool call's arguments by name, or as they came if the model's JSON is broken."""
    arguments = call["function"].get("arguments")
    try:
        return dict(json.loads(arguments) if isinstance(arguments, str) else arguments)
    except ValueError, TypeError:
        return {"arguments": arguments}


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("countercase.reporting"),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(clip=clip, arguments=_arguments)
    environment.globals.update(charts=charts, diff_outputs=diff_outputs, METRICS=METRICS, ALL=ALL)
    return environment
