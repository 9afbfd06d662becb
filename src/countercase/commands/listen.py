"""Receive problems from the Competitive Companion browser extension."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from countercase.problem.listener import Listener
from countercase.progress import Progress, silent


@dataclass(frozen=True)
class ListenResult:
    folders: list[Path]
    port: int
    command: str = "listen"


def listen(
    folder: str | os.PathLike[str] = ".", *, port: int | None = None, forever: bool = False, progress: Progress = silent
) -> ListenResult:
    """Make a plain folder for each problem that is sent, until one problem or contest has come, or until Ctrl-C."""
    folders: list[Path] = []
    received = Counter[str]()
    with Listener(Path(folder), port, progress) as listener, suppress(KeyboardInterrupt):
        progress(f"Listening on port {listener.server_port}. Click Competitive Companion's green plus.")
        for task, saved in listener.problems():
            folders.append(saved)
            progress(f"{saved}: {len(task.tests)} samples")
            received[task.batch.id] += 1
            if not forever and received[task.batch.id] >= task.batch.size:
                break
    return ListenResult(folders, listener.server_port)
