"""Plain text and Markdown.

A Markdown parser would take the `_`, `*` and `\\` of bare formulas for markup, and would reflow format blocks and
samples that have no fence. So both are read line by line.
"""

import html
import re

from countercase.problem.markup.blocks import Block

_FENCE = re.compile(r"( *)(`{3,}|~{3,})[\w+ -]*")
_HEADING = re.compile(r"#{1,6} ++(.*\w\w.*)")
_ENTITY = re.compile(r"&#?\w{1,32};")
_INLINE_MARKUP = (
    (r"<sub>(.{1,200}?)</sub>", r"_{\1}"),
    (r"<sup>(.{1,200}?)</sup>", r"^{\1}"),
    (r"</?(?:code|tt)>", "`"),
    (r"</?(?:var|em|strong|span|div|center|pre|br|img)\b[^<>]{0,500}>|</?[bipu]>", ""),
    (r"!\[[^\[\]]{0,300}\]\([^()]{0,500}\)", ""),
    (r"\[([^\[\]]{1,300})\]\(https?:[^()]{0,500}\)", r"\1"),
    (r"(?<![\w*)])(\*\*|__)(?=[^\s*_])(.{1,300}?)(?<=[^\s*_])\1(?![\w*])", r"\2"),
    (r"(?<![^\s(])\*([A-Za-z](?:[\w ]{0,100}\w)?)\*(?![\w*])", r"\1"),
    (r"(?<!\\)\\([_*<>])", r"\1"),
    (r"^(\s*)[*+] (?=.*\w)", r"\1- "),
)


def text_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    lines = iter(text.split("\n"))
    for line in lines:
        if fence := _FENCE.fullmatch(line.rstrip()):
            code = []
            for inner in lines:
                if inner.strip().startswith(fence[2]):
                    break
                code.append(inner.removeprefix(fence[1]))
            blocks.append(Block("code", "\n".join(code)))
        elif heading := _HEADING.fullmatch(line):
            blocks.append(Block("heading", heading[1].rstrip("# ")))
        else:
            blocks.append(Block("line", line))
    return blocks


def without_markdown(prose: str) -> str:
    """For prose only: in a sample, the same characters are data."""
    for pattern, replacement in _INLINE_MARKUP:
        prose = re.sub(pattern, replacement, prose)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), prose)
