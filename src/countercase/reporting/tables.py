"""A run as CSV or JSON."""

import csv
import io
from dataclasses import asdict
from typing import Any

from countercase.experiments.folder import RunFolder
from countercase.experiments.metrics import METRICS
from countercase.experiments.summary import summarise
from countercase.serial import to_json

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def score_rows(folder: RunFolder) -> list[dict[str, Any]]:
    summary = summarise(folder)
    return [asdict(score) for score in summary.scores + summary.comparisons]


def item_rows(folder: RunFolder) -> list[dict[str, Any]]:
    measured = {metric for record in folder.records() for metric in record.counts}
    metrics = [metric for metric in METRICS if metric in measured]
    return [
        {name: getattr(record, name) for name in ("item", "problem", "split", "method", "seed", "summary")}
        | {metric: _ratio(*record.counts.get(metric, (0, 0))) for metric in metrics}
        for record in folder.records()
    ]


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def as_json(folder: RunFolder, items: bool) -> str:
    document = asdict(summarise(folder)) | folder.header().model_dump(mode="json")
    return to_json(document | {"items": item_rows(folder)} if items else document) + "\n"


def as_csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]) if rows else [])
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run a data set's id that looks like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
