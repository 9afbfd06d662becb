"""Finding the program, or the JSON, in a reply's text."""

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any

from countercase.llm.model import Reply
from countercase.problem.model import Program

_FENCED = re.compile(
    r"^[^\n`~]*+(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<label>[\w+#-]*+)[^\n`]*+\n"
    r"(?P<code>.*?)(?:(?P<closed>(?P=fence))[`~]{0,9}[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_THINKING = re.compile(r"\s*+(?:<(?:think|thinking|reasoning)>)?(.*)</(?:think|thinking|reasoning)>", re.DOTALL)
_UNFINISHED_THINKING = re.compile(r"\s*<(?:think|thinking|reasoning)>(.*)", re.DOTALL)
_LABELS = {
    ".py": {"python", "python3", "py", "py3", "pypy", "pypy3"},
    ".cpp": {"cpp", "c++", "cc", "cxx", "c"},
    ".rs": {"rust", "rs"},
    ".js": {"javascript", "js"},
}
_READS = re.compile(r"\b(?:input\s*\(|stdin|open\s*\(\s*0|os\.read|fileinput|cin\b|scanf|getchar|fread|System\.in)")
_WRITES = re.compile(r"\b(?:print|stdout|os\.write|cout|puts|putchar|fwrite|System\.out|console\.log)")
_FAKES_INPUT = re.compile(r"stdin\s*=[^=]|cin\.rdbuf\s*\(\s*\w|\bsubprocess\b|\bunittest\b|\bpatch\s*\(")
_MAIN = re.compile(r"\bmain\s*\(")


def split_reasoning(content: str) -> tuple[str, str]:
    """The reasoning in think tags, and the rest. Some chat templates put the opening tag in the prompt."""
    found = _THINKING.match(content) or _UNFINISHED_THINKING.match(content)
    return (found[1].strip(), content[found.end() :].strip()) if found else ("", content)


def extract_program(text: str, suffix: str = ".py", *, defines: str | None = None) -> Program | None:
    """The solution among drafts, fragments and demos: the last of the blocks that look most like a whole one.

    `defines` names the function or class that is asked for, where it is not a program that reads its input.
    """
    answer = split_reasoning(text.replace("\r\n", "\n"))[1]
    labels = _LABELS.get(suffix, {suffix[1:]})
    blocks = [
        (label in labels, textwrap.dedent(code))
        for label, code in fenced_blocks(answer)
        if code.strip() and (label in labels or not label)
    ]
    if "```" not in answer and not blocks:
        blocks = [(False, answer)]
    ranked = [
        (likeness, labelled, position, code)
        for position, (labelled, code) in enumerate(blocks)
        if any(likeness := _likeness(code, suffix, defines)) or labelled
    ]
    if not ranked:
        return None
    source = max(ranked)[-1]
    if source is answer and not _is_whole(source, suffix):
        return None
    # JSON can carry half of a surrogate pair, which no file can hold.
    return Program(source.strip("\n").encode(errors="replace").decode() + "\n", suffix)


def program_in(reply: Reply, suffix: str = ".py", *, defines: str | None = None) -> Program | None:
    """A reply's program. The reasoning counts only when a finished reply has none outside it."""
    program = extract_program(reply.text, suffix, defines=defines)
    if program or reply.truncated:
        return program
    return extract_program(reply.reasoning, suffix, defines=defines)


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a text, in order, fenced or not."""
    decoder = json.JSONDecoder(strict=False)
    end = 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() >= end:
            try:
                found, end = decoder.raw_decode(text, opening.start())
            except ValueError, RecursionError:
                continue
            yield found


def fenced_blocks(text: str) -> list[tuple[str, str]]:
    """The label and the content of each finished code block."""
    return [
        (found["label"].lower(), found["code"].rstrip(" \t")) for found in _FENCED.finditer(text) if found["closed"]
    ]


def _likeness(code: str, suffix: str, defines: str | None) -> tuple[bool, ...]:
    """What a solution has, the most telling first. All are false for prose and for sample data."""
    if defines:
        name = re.escape(defines)
        present = bool(re.search(rf"\b(?:def|class)\s+{name}\b|\b{name}\s*\(.{{0,500}}\)\s*\{{", code))
        return present, present and (suffix != ".py" or _is_whole(code, suffix))
    reads = bool(_READS.search(code)) and not _FAKES_INPUT.search(code)
    writes = bool(_WRITES.search(code))
    return reads and writes, (reads or writes) and _is_whole(code, suffix), reads, writes


def _is_whole(code: str, suffix: str) -> bool:
    if suffix != ".py":
        return bool(_MAIN.search(code))
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(code)
        except SyntaxError, ValueError, RecursionError, MemoryError:
            return False
    return True
