"""Prompts, from the template files in `prompts/`.

Whatever we did not write goes through the `data` filter: `{{ candidate.source | data("program") }}`.
`{{ output | clip }}` shortens a text, and `{% include "problem.j2" %}` shows the variable `problem`.
"""

import hashlib
from functools import cache
from typing import TYPE_CHECKING

from countercase.llm.model import Message
from countercase.problem.model import Data, read_data
from countercase.serial import as_text

if TYPE_CHECKING:
    from jinja2 import Environment

SHOWN_CHARACTERS = 4000


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values).strip()


def prompt(template: str, /, **values: object) -> list[Message]:
    """The opening of a conversation: the rule about marked data, then the template."""
    return [{"role": "system", "content": render("system")}, user(render(template, **values))]


def user(text: str) -> Message:
    return {"role": "user", "content": text}


def clip(content: str | Data, limit: int = SHOWN_CHARACTERS) -> str:
    """The start and the end of a long text, with the count of what was dropped between them."""
    text = _text(content)
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[{len(text) - 2 * half} characters dropped]\n{text[-half:]}"


def _text(content: str | Data) -> str:
    return content if isinstance(content, str) else as_text(read_data(content))


def _marked(content: str | Data, name: str) -> str:
    # The tag holds a hash of the text, so the text cannot contain its own closing tag.
    text = _text(content).removesuffix("\n")
    tag = "data-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
    return f'<{tag} name="{name}">\n{text}\n</{tag}>'


@cache
def _environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("countercase.llm", "prompts")
    environment = Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters.update(data=_marked, clip=clip)
    return environment
