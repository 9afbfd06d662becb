"""Write the report of a run, or of one command's result."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from countercase.commands.workspace import check_counts
from countercase.errors import UserError
from countercase.experiments.folder import RunFolder
from countercase.reporting import page, tables

_FORMS = (".html", ".csv", ".json")


@dataclass(frozen=True)
class ReportResult:
    path: Path
    command: str = "report"


def report(
    source: str | os.PathLike[str], *, out: str | os.PathLike[str], items: bool = False, details: int = 200
) -> ReportResult:
    """`source` is a run's folder, or a file that holds what a command printed with `--json`.

    The ending of `out` chooses HTML, CSV or JSON. The last two hold the scores, or with `items` a row for each record.
    The page shows the first `details` records in full.
    """
    source, out = Path(source), Path(out)
    form = out.suffix.lower()
    if form not in _FORMS:
        raise UserError(f"--out must end in one of {', '.join(_FORMS)}")
    check_counts(0, details=details)
    if source.is_dir():
        text = _run_report(RunFolder(source), out, items, details)
    else:
        result = _read_result(source)
        if form != ".html":
            raise UserError("CSV and JSON are for runs: a single result is reported as .html")
        text = page.result_page(result, source.name)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise UserError(f"cannot write {out}: {error.strerror}") from error
    return ReportResult(out)


def _run_report(folder: RunFolder, out: Path, items: bool, details: int) -> str:
    if folder.owns(out):
        raise UserError(f"{out} is part of the run: choose another name")
    match out.suffix.lower():
        case ".html":
            return page.run_page(folder, details)
        case ".csv":
            return tables.as_csv(tables.item_rows(folder) if items else tables.score_rows(folder))
        case _:
            return tables.as_json(folder, items)


def _read_result(path: Path) -> dict[str, Any]:
    try:
        result = json.loads(path.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except ValueError, RecursionError:
        result = None
    if not isinstance(result, dict) or result.get("command") not in page.REPORTED_COMMANDS:
        raise UserError(f"{path} is neither a run's folder nor the --json of {', '.join(page.REPORTED_COMMANDS)}")
    return result
