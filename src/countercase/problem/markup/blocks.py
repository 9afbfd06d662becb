"""What is left of a page once its markup is gone."""

from typing import Literal, NamedTuple


class Block(NamedTuple):
    kind: Literal["heading", "paragraph", "code", "line"]
    """A `line` comes from text with no markup: it may be prose, part of a format or part of a sample."""
    text: str


def tidy(text: str) -> str:
    """On one line, with every kind of space made a single plain one."""
    return " ".join(text.replace("\u200b", "").split())
