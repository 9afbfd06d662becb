"""Optional dependencies, and how to add them to this installation."""

import importlib.metadata
import importlib.util
import json
import shlex
import sys
from pathlib import Path

from countercase.errors import UserError

EXTRAS = {
    "data": ("huggingface_hub", "pyarrow"),
    "mcp": ("mcp",),
    "ray": ("ray",),
    "train": ("accelerate", "datasets", "torch", "transformers", "trl"),
}
_NEWEST_PYTHON_WITH_RAY = (3, 14)


def require_extra(extra: str, purpose: str) -> None:
    if missing := missing_modules(extra):
        raise UserError(f"{purpose} needs {', '.join(missing)}: {how_to_install(extra)}")


def missing_modules(extra: str) -> list[str]:
    return [module for module in EXTRAS[extra] if importlib.util.find_spec(module) is None]


def how_to_install(extra: str) -> str:
    # A tool's installer replaces its whole environment, so the extras that it has must be named again.
    wanted = [name for name in EXTRAS if name == extra or not missing_modules(name)]
    source, is_editable = _source()
    requirement = shlex.quote(f"countercase[{','.join(wanted)}] @ {source}" if source else f".[{','.join(wanted)}]")
    run, home = "run" if source else "in countercase's folder, run", Path(sys.prefix)
    if extra == "ray" and sys.version_info[:2] > _NEWEST_PYTHON_WITH_RAY:
        ours, theirs = (f"{major}.{minor}" for major, minor in (sys.version_info[:2], _NEWEST_PYTHON_WITH_RAY))
        command = f"uv tool install --force --python {theirs} {requirement}"
        return f"Ray has no build for Python {ours}, so install countercase on {theirs}: {run} `{command}`"
    python, editable = shlex.quote(sys.executable), "-e " * is_editable
    if (home / "uv-receipt.toml").exists():
        command = f"uv tool install --python {sys.version_info.major}.{sys.version_info.minor} {editable}"
    elif (home / "pipx_metadata.json").exists():
        command = "pipx install --force "
    elif importlib.util.find_spec("pip"):
        command = f"{python} -m pip install {editable}"
    else:
        command = f"uv pip install --python {python} {editable}"
    return f"{run} `{command}{requirement}`"


def _source() -> tuple[str | None, bool]:
    """Where this copy was installed from, and whether in place. The name alone would fetch a stranger's package."""
    origin = json.loads(importlib.metadata.distribution("countercase").read_text("direct_url.json") or "{}")
    url, is_editable = origin.get("url"), origin.get("dir_info", {}).get("editable", False)
    if control := origin.get("vcs_info"):
        url = f"{control['vcs']}+{url}@{control['commit_id']}"
    return url, is_editable
