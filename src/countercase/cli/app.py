"""The `countercase` command."""

import importlib
import signal
import sys
import traceback

import typer

from countercase.cli.shell import printable
from countercase.errors import CountercaseError, Fault

COMMANDS = (
    *("hack", "judge", "spec", "gen", "validate", "checker", "interactor", "select", "repair", "solve", "contest"),
    *("bench", "report", "curate", "demonstrate", "train", "listen", "mcp", "doctor"),
)
"""Each is the `command` of the module with its name. Those modules import the library only when they run."""


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="Find the smallest legal input that breaks a program.")(lambda: None)
    for name in names:
        app.command(name)(importlib.import_module(f"countercase.cli.{name}").command)
    return app


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    named = tuple(word for word in sys.argv[1:2] if word in COMMANDS)
    try:
        build_app(named or COMMANDS)(prog_name="countercase")
    except CountercaseError as error:
        print(f"countercase: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.exit_status)
    except Exception:
        # Python's own status for a crash is 1, which scripts would read as `broken`.
        traceback.print_exc()
        sys.exit(Fault.exit_status)
