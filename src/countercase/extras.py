"""Optional dependencies."""

import importlib.util

from countercase.errors import UserError


def require_extra(module: str, extra: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise UserError(f"{purpose} needs {module}: in countercase's folder, run `pip install '.[{extra}]'`")
