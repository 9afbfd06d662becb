"""What a checked build says against a program."""

import re

from countercase.problem.model import Program

# A checked build needs more stack than the normal one, so running out of it says nothing.
_SANITIZER = re.compile(
    r"runtime error: .*|AddressSanitizer: (?!stack-overflow|DEADLY)[\w-]+|Error: .*(?:\n[a-z].*)?|Assertion .* failed"
)
_SOURCE_LINE = re.compile(r"(?<![\w/.+-])(?:\S*/)?main\.\w+:(\d+)")


def sanitizer_complaint(stderr: str, program: Program) -> str | None:
    found = _SANITIZER.search(stderr)
    if not found:
        return None
    complaint = " ".join(re.sub(r"^(?:runtime error|Error): ", "", found[0]).split())[:200]
    line = _SOURCE_LINE.search(stderr)
    return f"{complaint}, at {quoted_line(program, int(line[1]))}" if line else complaint


def quoted_line(program: Program, number: int) -> str:
    text = "".join(program.source.split("\n")[number - 1 : number]).strip()[:120]
    return f"line {number}: {text}" if text else f"line {number}"
