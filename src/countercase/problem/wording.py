"""A statement as sentences, for the rules that look for what it says."""

import re
from collections.abc import Sequence

from countercase.problem.model import Statement

PRINT = r"\b(?:print|output|report|return)(?:s|ed|t?ing|ted)?\b"

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!i\.e\.)(?<!e\.g\.)\s+(?=[A-Z(])|[。\n]")
_LAYOUT = re.compile(r"\\(?:text|math)[a-z]*|\\[,;! ]|[${}`]")
_SIGNS = str.maketrans("−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹’", "---0123456789'")
_LONGEST_SENTENCE = 1000


def sentences(statement: Statement, *sections: str) -> list[str]:
    """In lower case, without the braces and dollars of formulas."""
    return [sentence.lower() for sentence in written_sentences(statement, *sections)]


def written_sentences(statement: Statement, *sections: str) -> list[str]:
    """As `sentences`, with their capitals, to be quoted."""
    text = "\n".join(statement.sections.get(section, "") for section in sections)
    found = _SENTENCE_END.split(_LAYOUT.sub("", text).translate(_SIGNS))
    return [sentence[:_LONGEST_SENTENCE] for sentence in found if sentence]


def either(*patterns: str) -> str:
    return "|".join(patterns)


def says(said: Sequence[str], pattern: str, *, unless: str | None = None) -> bool:
    """Whether one of the sentences has the pattern, and not the exception."""
    return any(re.search(pattern, sentence) and not (unless and re.search(unless, sentence)) for sentence in said)


def is_interactive(statement: Statement) -> bool:
    declared = either(
        r"\b(?:is an interactive (?:problem|task)|(?:problem|task) is interactive)\b",
        "インタラクティブ[な形問]|интерактивная задача",
    )
    return "interaction" in statement.sections or says(sentences(statement, "story", "input", "output"), declared)
