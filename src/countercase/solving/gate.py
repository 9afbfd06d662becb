"""A further condition for admission: the user's command, such as a type checker, must accept the program."""

import os
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from countercase.errors import UserError
from countercase.judging.runner import Runner
from countercase.judging.tools import last_line
from countercase.llm.templates import render
from countercase.problem.model import Limits, Program, read_data
from countercase.serial import as_text

_LIMITS = Limits(time=120.0, memory=4096, output=16)
_MOST_LINKS = 40
# Tools count the cores and the memory before they share out their work.
_MACHINE = (Path("/proc/cpuinfo"), Path("/proc/meminfo"))
_CANNOT_START = (126, 127)


class Gate:
    def __init__(self, command: str, runner: Runner, reads: Sequence[Path | str] = ()) -> None:
        try:
            tool, *self._arguments = shlex.split(command)
        except ValueError:
            raise UserError(f"--gate must be a command with balanced quotes, not {command!r}") from None
        if not any("{}" in argument for argument in self._arguments):
            raise UserError("--gate needs {} where the program's file goes, as in --gate 'mypy --strict {}'")
        found = shutil.which(tool)
        if found is None:
            raise UserError(f"--gate names {tool!r}, which is not an installed command")
        paths = [Path(path).expanduser().absolute() for path in reads]
        if missing := [path for path in paths if not path.exists()]:
            raise UserError(f"--gate-reads names {missing[0]}, which does not exist")
        self.command = command
        self._tool = Path(found).absolute()
        self._readable = [*_installation(self._tool), *_MACHINE, *paths]
        self._runner = runner

    def complaint(self, program: Program) -> str:
        """What the command says against the program; empty when it exits with 0."""
        name = f"solution{program.suffix}"
        words = [str(self._tool), *(argument.replace("{}", name) for argument in self._arguments)]
        with tempfile.TemporaryDirectory(prefix="countercase-gate-") as folder:
            Path(folder, name).write_text(program.source, encoding="utf-8")
            run = self._runner.shell(words, Path(folder), _LIMITS, readable=self._readable)
        if not run.failure:
            return ""
        said = f"{as_text(read_data(run.output))}{run.stderr}".strip() or run.detail
        if run.exit_status in _CANNOT_START:
            raise UserError(f"--gate could not start in the sandbox ({last_line(said)}): see --gate-reads")
        return render("solve_gate", said=said)


def _installation(tool: Path) -> list[Path]:
    """The tool, and any virtual environment that it runs in. Never its whole folder, which may be the user's home."""
    needed = _links_from(tool)
    for home in [link.parent.parent for link in needed]:
        if (home / "pyvenv.cfg").is_file():
            needed += [home / "pyvenv.cfg", home / "bin", home / "lib"]
            # Python looks for its library beside each name by which it was reached.
            for link in _links_from(home / "bin" / "python"):
                base = link.parent.parent
                needed += [base / "bin", base / "lib"] if any(base.glob("lib/python3*/os.py")) else [link]
    return [path for path in dict.fromkeys(needed) if path.exists()]


def _links_from(path: Path) -> list[Path]:
    """Each name on the way to a file. A jail has only the paths that it is given, so none can be left out."""
    names = [path]
    while names[-1].is_symlink() and len(names) <= _MOST_LINKS:
        names.append(Path(os.path.normpath(names[-1].parent / names[-1].readlink())))
    return [*names, path.resolve()]
