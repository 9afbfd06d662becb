"""A statement as sentences, for the rules that look for what it says."""

import re

from countercase.problem.model import Statement

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!i\.e\.)(?<!e\.g\.)\s+(?=[A-Z(])|[。\n]")
_LAYOUT = re.compile(r"\\(?:text|math)[a-z]*|\\[,;! ]|[${}`]")
_SIGNS = str.maketrans("−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹’", "---0123456789'")
_LONGEST_SENTENCE = 1000


def sentences(statement: Statement, *sections: str) -> list[str]:
    """In lower case, without the braces and dollars of formulas."""
    text = "\n".join(statement.sections.get(section, "") for section in sections)
    found = _SENTENCE_END.split(_LAYOUT.sub("", text).translate(_SIGNS))
    return [sentence[:_LONGEST_SENTENCE].lower() for sentence in found if sentence]


def is_interactive(statement: Statement) -> bool:
    declared = r"\b(?:is an interactive (?:problem|task)|(?:problem|task) is interactive)\b"
    return "interaction" in statement.sections or any(
        re.search(declared, sentence) for sentence in sentences(statement, "story", "input", "output")
    )
