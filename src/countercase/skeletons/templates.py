"""A skeleton's source, and what is left to write in it."""

from importlib.resources import files
from typing import NamedTuple, Self

import jinja2

from countercase.judging.tools import UNFINISHED


class Skeleton(NamedTuple):
    source: str
    to_do: list[str]

    @classmethod
    def of(cls, source: str) -> Self:
        return cls(source, UNFINISHED.findall(source))


def to_do(what: str) -> str:
    return f'raise NotImplementedError("TODO: {what}")'


def rendered(tool: str, **parts: object) -> str:
    text = files(__package__).joinpath(f"{tool}.py.j2").read_text(encoding="utf-8")
    template = jinja2.Template(text, trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    return str(template.render(parts))
