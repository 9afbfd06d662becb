"""Sorts a statement's blocks into its sections and its samples."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from countercase.problem.files import as_judged
from countercase.problem.headings import role_of
from countercase.problem.markup.blocks import Block, tidy
from countercase.problem.model import Statement, Test

type Clean = Callable[[str], str]

_STREAM_NAME = re.compile(r"standard (?:in|out)put|std(?:in|out)|\w+\.(?:txt|in|out)", re.I)
_RUN_IN_HEADING = re.compile(r"([*_]{0,2}[A-Z][A-Za-z\d ]{3,24}[*_]{0,2}:[*_]{0,2})\s+(\S.*)")
_RULE = re.compile(r"\s*([-=_*])\1{2,}\s*")
_INLINE_CODE = re.compile(r"^`([^`]+)`\s*$")
_LIST_ITEM = re.compile(r"[-•] |\d+[.)] ")
_WORD = re.compile(r"(?<![\w\\{])[A-Za-z][a-z]+\b(?![_{^])")
_SENTENCE = re.compile(
    r"[a-z]{2} [a-z]{2,} [a-z]+\b|[ =][^ =]{0,40}[\w)}$][.,]$|^[A-Z][a-z]+ [^#]{0,200}:$|^- .{0,200}=|\\[a-z]{2}"
)
_SHORTEST_WRAPPED_LINE = 50


@dataclass
class _Part:
    """A heading and what follows it."""

    role: str
    title: str = ""
    blocks: list[Block] = field(default_factory=list)


def outline(blocks: list[Block], clean: Clean = str) -> tuple[Statement, list[Test]]:
    """`clean` removes the markup that is left in prose."""
    sections: dict[str, list[str]] = defaultdict(list)
    shown: list[str] = []
    samples: list[Test] = []
    inputs: list[bytes] = []
    for part in _side_by_side(_parts(list(_opened_up(blocks)))):
        shown.append(part.title)
        section, prose = part.role, part.blocks
        if part.role in ("sample input", "sample output"):
            data, prose = _sample(part)
            shown.append(f"```\n{data or ''}```")
            if data is not None and part.role == "sample input":
                inputs.append(as_judged(data.encode(errors="replace")))
            elif data is not None and inputs:
                answer = as_judged(data.encode(errors="replace"))
                samples.append(Test(f"sample-{len(samples) + 1}", inputs.pop(), answer, True))
        if part.role in ("sample input", "sample output", "examples"):
            section = "notes"
        lines = _lines(prose, clean)
        shown.append("\n".join(lines))
        sections[section] += lines
    text = "\n\n".join(filter(None, shown))
    return Statement(text, {name: "\n".join(lines) for name, lines in sections.items() if lines}), samples


def _opened_up(blocks: list[Block]) -> Iterator[Block]:
    """Some sites put a sample's headings inside its code block."""
    for block in blocks:
        lines = block.text.strip().split("\n") if block.kind == "code" else []
        roles = (role_of(line.partition(":")[0]) for line in lines)
        if next(roles, None) in ("input", "sample input") and {"output", "sample output"}.intersection(roles):
            yield from (Block("line", line) for line in lines)
        else:
            yield block


def _parts(blocks: list[Block]) -> list[_Part]:
    parts = [_Part("story")]
    seen: set[str] = set()
    for block, following in zip(blocks, [*blocks[1:], Block("line", "")], strict=False):
        current = parts[-1]
        role, title, rest = _heading(block, following)
        if role is None or (rest and role in ("notes", "examples", "story") and current.role != "sample output"):
            if block.kind == "heading" and current.role == "sample output" and current.blocks:
                parts.append(_Part("notes"))
            parts[-1].blocks.append(block)
            continue
        if role in ("input", "output") and _opens_a_sample(role, title, current.role, seen):
            role = f"sample {role}"
        seen.add(role)
        parts.append(_Part(role, title, [Block(block.kind, rest)] if rest else []))
    return parts


def _heading(block: Block, following: Block) -> tuple[str | None, str, str]:
    """The role, the title, and any text that runs on after it."""
    text = block.text.strip()
    if block.kind == "code" or _LIST_ITEM.match(text):
        return None, "", ""
    rest = ""
    if run_in := block.kind != "heading" and _RUN_IN_HEADING.fullmatch(text):
        text, rest = run_in.groups()
    if text.endswith(".") and block.kind != "heading":  # The last word of a wrapped sentence.
        return None, "", ""
    if _STREAM_NAME.fullmatch(rest or following.text.strip()):
        return None, "", ""
    return role_of(text), text.strip("-=*_# "), rest


def _opens_a_sample(role: str, title: str, current: str, seen: set[str]) -> bool:
    """Whether a bare "Input" or "Output" heads a sample, and not the format's description."""
    if role == "output":
        return current == "sample input"
    described = "input" in seen and bool(seen & {"output", "interaction"})
    return described or current == "examples" or bool(re.search(r"\d", title)) or "sample input" in seen


def _side_by_side(parts: list[_Part]) -> list[_Part]:
    """In a table of samples, both headings come before both blocks."""
    for left, right in pairwise(parts):
        in_a_row = (left.role, right.role) == ("sample input", "sample output") and not left.blocks
        if in_a_row and [block.kind for block in right.blocks[:2]] == ["code", "code"]:
            left.blocks.append(right.blocks.pop(0))
    return parts


def _sample(part: _Part) -> tuple[str | None, list[Block]]:
    """A sample's text, and the explanation around it."""
    blocks = part.blocks
    if len(blocks) > 1 and _underlines(blocks[0], part.title):
        blocks = blocks[1:]
    filled = [index for index, block in enumerate(blocks) if block.kind == "code" or block.text.strip()]
    if not filled:
        return None, []
    code = next((index for index in filled if blocks[index].kind == "code"), None)
    if code is not None and (code == filled[0] or blocks[filled[0]].kind != "line"):
        return _as_file(blocks[code].text), blocks[:code] + blocks[code + 1 :]
    end = _explanation_start(blocks, filled) if part.role == "sample output" else len(blocks)
    lines = [_INLINE_CODE.sub(r"\1", block.text) for block in blocks[filled[0] : end]]
    if all(line.startswith("    ") for line in lines if line.strip()):
        lines = [line[4:] for line in lines]
    return _as_file("\n".join(lines)), blocks[end:]


def _explanation_start(blocks: list[Block], filled: list[int]) -> int:
    """With no fence around an answer, only a blank line and the look of a sentence tell it from its explanation."""
    starts = [
        index
        for index in filled
        if index == filled[0] or blocks[index].kind != "line" or not blocks[index - 1].text.strip()
    ]
    sentence = [bool(_SENTENCE.search(block.text.strip())) for block in blocks]
    paragraphs = [(start, any(sentence[start:end])) for start, end in pairwise([*starts, len(blocks)])]
    if filled[0] > 1 and paragraphs[0][1] and _is_prose(blocks[filled[0]].text, words=4):
        return filled[0]  # The blank lines above it are an empty answer.
    return next((start for start, is_prose in paragraphs[1:] if is_prose), len(blocks))


def _underlines(block: Block, title: str) -> bool:
    return block.kind == "line" and set(block.text.strip()) in ({"-"}, {"="}) and len(block.text) >= len(title)


def _as_file(text: str) -> str:
    return "".join(f"{line.rstrip()}\n" for line in text.rstrip().split("\n"))


def _is_prose(text: str, words: int) -> bool:
    return len(_WORD.findall(text[:500])) >= words


def _lines(blocks: list[Block], clean: Clean) -> list[str]:
    """One for each paragraph, list item and line of code."""
    lines: list[str] = []
    for kind, group in groupby(blocks, key=lambda block: block.kind):
        texts = [block.text for block in group]
        if kind == "code":
            lines += [line.rstrip() for text in texts for line in text.split("\n")]
        else:
            texts = [tidy(clean(text)) for text in texts if not _RULE.fullmatch(text)]
            lines += _unwrapped(texts) if kind == "line" else texts
    return list(filter(None, lines))


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Joins the lines of a sentence that an editor has wrapped."""
    paragraph: list[str] = []
    for line in lines:
        if paragraph and not (line and _is_cut_short(paragraph[-1]) and not _LIST_ITEM.match(line)):
            yield " ".join(paragraph)
            paragraph = []
        paragraph.append(line)
    yield " ".join(paragraph)


def _is_cut_short(line: str) -> bool:
    return len(line) >= _SHORTEST_WRAPPED_LINE and not line.endswith((".", ":", "?", "!")) and _is_prose(line, words=3)
