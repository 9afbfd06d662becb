"""Cuts normalised text into tokens, and tells variables from English words."""

import re
from typing import NamedTuple

from countercase.inputs.reader.text.markup import VARIABLE


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTIONS = frozenset(("min", "max", "gcd", "abs", "sqrt", "floor", "ceil", "len", "length", "binom", "dbinom"))
_TOKEN = re.compile(
    r"(?P<quoted>“[^“”\n]*”)"
    r"|(?P<suffix>(?<=\S)(?: ?- ?th|\^\{? ?-?th\}?|-st|-nd|-rd)\b"
    r"|(?<=[\d\u2060})])(?:th|st|nd|rd)\b|'s\b|(?<=\u2060)s\b)"
    r"|(?P<number>\d{1,200}(?:\.\d{1,30})?(?:[eE]-?\d{1,2}\b)?)"
    r"|(?P<word>i\.e\.|e\.g\.|[A-Za-z]+(?:'t\b)?\u2060?)"
    r"|(?P<sign>\S)"
)
_SHORT_WORDS = "am an as at be by do go he if in is it me my no of oh on or so to up us we"
_PLAIN_WORDS = f"{_SHORT_WORDS} and are for the all any has but not that then where with when such each also mod here"
_PLAIN = frozenset(_PLAIN_WORDS.split())
_AFTER_VARIABLE = word_set("and or is are of to has in will does contains consists consisting denotes")
_OPERATORS = frozenset("≤≥<>≠=×+∈∉")
_CONTRACTIONS = {"can't": "cannot", "won't": "not", "doesn't": "not", "don't": "not", "isn't": "not", "aren't": "not"}


class Token(NamedTuple):
    kind: str
    """`word`, `name`, `number`, `quoted`, `suffix` or `sign`."""
    text: str
    start: int
    end: int
    spaced: bool
    """Whether a space comes before it."""


def tokenise(line: str, variables: frozenset[str]) -> list[Token]:
    """`variables` are the longer words that the statement uses as variables."""
    found = _cut(line)
    tokens: list[Token] = []
    for position, token in enumerate(found):
        before = tokens[-1] if tokens else None
        after = found[position + 1] if position + 1 < len(found) else None
        if token.kind == "word":
            is_name = token.text in variables or _is_variable(before, token, after)
            text = token.text.removesuffix(VARIABLE)
            token = token._replace(kind="name" if is_name else "word", text=_CONTRACTIONS.get(text, text))
        if not (token.text == "-" and before and after and _is_hyphen(before, token, after)):
            tokens.append(token)
    return tokens


def variables_in(text: str) -> frozenset[str]:
    """The words of several letters that stand between comparison signs, as in `1 ≤ len, cost ≤ n`."""
    runs = re.findall(r"[≤<] ?((?:[A-Za-z]\w* ?, ?){0,12}[A-Za-z]\w*) ?(?=[≤<])", text)
    runs += re.findall(r"\|([a-z]+)\u2060?\|", text)
    words = {word for run in runs for word in re.findall(r"\b[A-Za-z]{2,}\b", run)}
    return frozenset(words - _PLAIN - (FUNCTIONS - {"len"}))


def _cut(line: str) -> list[Token]:
    return [
        Token(
            str(found.lastgroup), found[0], found.start(), found.end(), line[found.start() - 1 : found.start()] in " "
        )
        for found in _TOKEN.finditer(line)
    ]


def _is_variable(before: Token | None, token: Token, after: Token | None) -> bool:
    text = token.text
    touches_after = after.text if after and not after.spaced else ""
    if text.endswith(VARIABLE) or touches_after == "_" or (before and before.text in "_^" and not token.spaced):
        return True
    if text in ("a", "A", "I"):
        return not _is_article(before, after)
    if len(text) == 1 or (text in FUNCTIONS and touches_after in ("(", "{")):
        return True
    if text.lower() in _PLAIN or "." in text:
        return False
    beside_operator = any(other and other.text in _OPERATORS for other in (before, after))
    return len(text) == 2 or (beside_operator and (len(text) <= 4 or text.isupper()))


def _is_article(before: Token | None, after: Token | None) -> bool:
    if after is None or (before and before.text in _OPERATORS):
        return False
    if after.kind != "word":
        return after.kind in ("number", "quoted") and after.spaced
    is_in_row_of_names = len(after.text) == 1 and (after.text in "bB" or bool(before and before.kind != "word"))
    return after.text not in _AFTER_VARIABLE and not is_in_row_of_names


def _is_hyphen(before: Token, token: Token, after: Token) -> bool:
    if token.spaced or after.spaced or after.kind != "word":
        return False
    return before.kind == "word" or (len(after.text) > 3 and not after.text.endswith(VARIABLE))
