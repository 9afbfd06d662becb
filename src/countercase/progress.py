"""How long work tells its caller what it is doing."""

from collections.abc import Callable

type Progress = Callable[[str], None]
"""Receives one line of plain text that replaces the previous one."""


def silent(_line: str) -> None:
    """The `Progress` of a caller who does not watch."""
