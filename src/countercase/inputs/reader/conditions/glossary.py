"""Finds which character of a grid a statement's word stands for: “#” for "wall", “.” for "empty"."""

import re
from collections.abc import Iterable, Iterator

from countercase.inputs.reader.sentences.tokens import word_set

_VAGUE = word_set("at least most exactly one two three cell cells square squares that which is are already")


def symbol_for(words: Iterable[str], symbols: set[str], story: str) -> str | None:
    """The one symbol that the story mentions in the same clause as the last telling word."""
    word = next((word for word in reversed(list(words)) if word.isalpha() and word not in _VAGUE), None)
    found: set[str] = set()
    for clause in _clauses(story) if word else ():
        mentioned = {symbol for symbol in symbols if re.search(rf"[ “]{re.escape(symbol)}(?![\w])", clause)}
        if len(mentioned) == 1 and re.search(rf"\b{word}\b", clause):
            found |= mentioned
    return found.pop() if len(found) == 1 else None


def _clauses(story: str) -> Iterator[str]:
    for part in re.split(r"[;\n]|(?<=\w)\. |\band\b|, (?=if )", story):
        # "If it is #, it is a wall" is one clause; "a wall if it is #, a floor if it is ." is two.
        yield from [" " + part] if part.strip(" -").lower().startswith("if") else (" " + part).split(", ")
