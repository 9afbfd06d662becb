"""Finding the program, or the JSON, in a reply's text."""

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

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
_BRACED_BODY = re.compile(r"\)\s*(?:const\s*)?\{|^#\s*include\s*[<\"]", re.MULTILINE)
_AS_AN_AID = re.compile(
    r"brute|naive|stress|generat|\b(?:test|check|verif|validat|compar|illustrat|demo)|equivalent|for reference",
    re.IGNORECASE,
)
_AS_THE_SOLUTION = re.compile(
    r"\b(?:final|instead|rewrit|corrected|fixed|switch|submit|wrong|too slow|fails|bug)", re.IGNORECASE
)


def split_reasoning(content: str) -> tuple[str, str]:
    """The reasoning in think tags, and the rest. Some chat templates put the opening tag in the prompt."""
    found = _THINKING.match(content) or _UNFINISHED_THINKING.match(content)
    return (found[1].strip(), content[found.end() :].strip()) if found else ("", content)


class _CodeBlock(NamedTuple):
    """A program in a reply. The greater of two is the likelier solution."""

    likeness: tuple[bool, ...]
    labelled: bool
    position: int
    code: str
    suffix: str
    introduction: str

    @property
    def program(self) -> Program:
        # JSON can carry half of a surrogate pair, which no file can hold.
        return Program(self.code.strip("\n").encode(errors="replace").decode() + "\n", self.suffix)


def extract_program(text: str, suffix: str = ".py", *, defines: str | None = None) -> Program | None:
    """The solution among drafts, fragments and demos: the last of the blocks that look most like a whole one.

    `defines` names the function or class that is asked for, where it is not a program that reads its input.
    """
    block = _best_block(text, suffix, defines)
    return block.program if block else None


def python_or_cpp(text: str, *, defines: str | None = None) -> list[Program]:
    """The solution of a reply that was free to choose. Both, if a whole Python one follows C++ and nothing says why."""
    python, cpp = (_best_block(text, suffix, defines) for suffix in (".py", ".cpp"))
    if not (python and cpp):
        return [block.program for block in (python, cpp) if block]
    if python.likeness != cpp.likeness:
        return [max(python, cpp).program]
    first, last = sorted((python, cpp), key=lambda block: block.position)
    if _AS_AN_AID.search(last.introduction) and not _AS_THE_SOLUTION.search(last.introduction):
        return [first.program]
    # People try out C++ with Python, and hardly ever the reverse.
    if last is cpp or _AS_THE_SOLUTION.search(last.introduction):
        return [last.program]
    return [cpp.program, python.program]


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


def _best_block(text: str, suffix: str, defines: str | None) -> _CodeBlock | None:
    answer = split_reasoning(text.replace("\r\n", "\n"))[1]
    labels = _LABELS.get(suffix, {suffix[1:]})
    found, end = [], 0
    for fence in _FENCED.finditer(answer):
        label, code = fence["label"].lower(), textwrap.dedent(fence["code"].rstrip(" \t"))
        if fence["closed"] and code.strip() and (label in labels if label else _may_be_in(code, suffix)):
            introduction = answer[end : fence.start("fence")].strip().rpartition("\n\n")[2]
            found.append(
                _CodeBlock(_likeness(code, suffix, defines), bool(label), fence.start(), code, suffix, introduction)
            )
        end = fence.end()
    if "```" not in answer and not found and _is_whole(answer, suffix) and _may_be_in(answer, suffix):
        found = [_CodeBlock(_likeness(answer, suffix, defines), False, 0, answer, suffix, "")]
    return max((block for block in found if any(block.likeness) or block.labelled), default=None)


def _may_be_in(code: str, suffix: str) -> bool:
    """For code with no label: Python and the languages with braces share too many words to be told apart by those."""
    has_braces = bool(_BRACED_BODY.search(code)) and not _is_whole(code, ".py")
    return not has_braces if suffix == ".py" else has_braces or not _is_whole(code, ".py")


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
