"""One call to the engine, with a spec's own mistakes turned into a message."""

import contextlib
import functools
import gc
import io
import json
import sys
import traceback
from typing import Any

from .engine import Engine
from .generator import SPEC_FILE


def describe(error: Exception) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == SPEC_FILE]
    return f"{f'line {lines[-1]}: ' if lines else ''}{type(error).__name__}: {error}"


_engine = functools.cache(Engine)


def serve() -> None:
    """Answer the request on standard input. This is the main program of a spec in the sandbox."""
    request = json.load(sys.stdin)
    # A large input is millions of objects, none of them in a cycle.
    gc.set_threshold(1_000_000)
    reply: dict[str, Any]
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            reply = {"result": getattr(_engine(request["source"]), request["method"])(*request["arguments"])}
    except Exception as error:
        reply = {"error": describe(error)}
    sys.stdout.write(json.dumps(reply))
