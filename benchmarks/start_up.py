"""Time `countercase --help` against an empty Typer program, and a new runner up to its first Python result."""

import os
import statistics
import subprocess
import sys
import time

from countercase.judging.runner import Runner
from countercase.problem.model import Limits, Program

ROUNDS = 15
EMPTY = "import typer; app = typer.Typer(); app.command()(lambda: None); app()"


def show_help(*words):
    # Typer's own modules were compiled when they were installed, so ours may be too.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    subprocess.run([sys.executable, *words, "--help"], stdout=subprocess.DEVNULL, env=environment, check=True)


def first_result():
    with Runner() as runner:
        assert runner.run(Program("print(1)", ".py"), b"", Limits()).output == b"1\n"


def milliseconds(work):
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def main():
    works = (lambda: show_help("-m", "countercase"), lambda: show_help("-c", EMPTY), first_result)
    rounds = [list(map(milliseconds, works)) for _ in range(ROUNDS)]
    ours, empty, runner = map(statistics.median, zip(*rounds, strict=True))
    print(f"--help: {ours:.0f} ms, against {empty:.0f} ms for an empty Typer program: {ours / empty:.2f} x (aim 1.5 x)")
    print(f"a runner started, used once and closed: {runner:.0f} ms")


if __name__ == "__main__":
    main()
