"""The folder in which a verifier's commands run."""

import shutil
import tempfile
import weakref
from collections.abc import Mapping
from copy import replace
from pathlib import Path

from countercase.judging.execution import inside
from countercase.judging.runner import Runner
from countercase.problem.model import Limits, read_data
from countercase.serial import as_text

COMMAND_LIMITS = Limits(time=30.0, memory=2048, output=16)


class Scratch:
    """A folder that lasts between commands.

    We write to it once, before any command has run, and never read it: a command may leave links to anywhere.
    """

    def __init__(self, runner: Runner, files: Mapping[str, bytes]) -> None:
        self._runner = runner
        self._folder = Path(tempfile.mkdtemp(prefix="countercase-episode-"))
        self.remove = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        for name, content in files.items():
            path = self._folder / inside(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def python(self, code: str, seconds: float) -> str:
        return self._run("exec python3 - 2>&1", code, seconds)

    def bash(self, command: str, seconds: float) -> str:
        return self._run('exec 2>&1; eval "$(cat)"', command, seconds)

    def _run(self, launcher: str, script: str, seconds: float) -> str:
        # The script goes through standard input, because an argument's length is limited.
        limits = replace(COMMAND_LIMITS, time=min(seconds, COMMAND_LIMITS.time))
        run = self._runner.shell(["bash", "-c", launcher], self._folder, limits, input=script.encode())
        ending = f"\n[{run.detail or run.failure}]" if run.failure else ""
        # The folder's random name, which tracebacks show, would keep later turns from replaying out of the cache.
        output = (as_text(read_data(run.output)) + run.stderr).replace(str(self._folder.resolve()), ".")
        return output.rstrip("\n") + ending or "[no output]"
