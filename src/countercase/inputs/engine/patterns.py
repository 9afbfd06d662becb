"""Strings that match a regular expression."""

import importlib
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

_PRINTABLE = "".join(map(chr, range(33, 127))) + " "
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "WORD": r"\w", "NOT_WORD": r"\W", "SPACE": " ", "NOT_SPACE": r"\S"}
_INNER_REPEATS = 6

Node = tuple[Any, ...]


def expand(regex: str, length: int, pick: Callable[[int], int]) -> str:
    """A match of about this length. `pick(n)` chooses one of n ways on."""
    pieces: list[str] = []

    def write(nodes: list[Node], after: int, last: bool) -> None:
        """`after` characters must follow; `last` says that no open-ended repeat encloses or follows these nodes."""
        for position, (kind, *parts) in enumerate(nodes):
            later = nodes[position + 1 :]
            reserve, final = after + _shortest(later), last and not any(map(_open_ended, later))
            if kind == "letters":
                pieces.append(parts[0][pick(len(parts[0]))])
            elif kind == "either":
                write(parts[0][pick(len(parts[0]))], reserve, final)
            else:
                least, most, body = parts
                each = max(1, _shortest(body))
                wanted = most if final else least + pick(min(most - least, _INNER_REPEATS) + 1)
                for done in range(wanted):
                    if (done >= least and len(pieces) + each + reserve > length) or done > length + least:
                        break
                    write(body, reserve + each * max(0, least - done - 1), final and done + 1 == most)

    write(_nodes(regex), 0, True)
    return "".join(pieces)


def _shortest(nodes: list[Node]) -> int:
    total = 0
    for kind, *parts in nodes:
        if kind == "repeat":
            total += parts[0] * _shortest(parts[2])
        else:
            total += 1 if kind == "letters" else min(map(_shortest, parts[0]))
    return total


def _open_ended(node: Node) -> bool:
    return bool(node[0] == "repeat" and node[2] - node[1] > _INNER_REPEATS)


@lru_cache(maxsize=64)
def _nodes(regex: str) -> list[Node]:
    # The standard library has no public parser for its own regular expressions.
    return _simplified(importlib.import_module("re._parser").parse(regex))


def _simplified(parsed: Any) -> list[Node]:
    nodes: list[Node] = []
    for code, argument in parsed:
        match code.name:
            case "LITERAL":
                nodes.append(("letters", chr(argument)))
            case "NOT_LITERAL":
                nodes.append(("letters", _PRINTABLE.replace(chr(argument), "")))
            case "ANY":
                nodes.append(("letters", _PRINTABLE))
            case "IN":
                nodes.append(("letters", _members(argument)))
            case "BRANCH":
                nodes.append(("either", [_simplified(branch) for branch in argument[1]]))
            case "SUBPATTERN":
                nodes += _simplified(argument[3])
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                nodes.append(("repeat", argument[0], int(argument[1]), _simplified(argument[2])))
            case "AT" | "ASSERT" | "ASSERT_NOT":
                pass  # They add no characters, and the finished string is checked against the whole expression.
            case _:
                raise ValueError("s.pattern takes classes, groups, | and repeats only")
    return nodes


def _members(items: Any) -> str:
    letters = ""
    for code, argument in items:
        if code.name == "LITERAL":
            letters += chr(argument)
        elif code.name == "RANGE":
            letters += "".join(map(chr, range(argument[0], argument[1] + 1)))
        elif code.name == "CATEGORY":
            letters += "".join(re.findall(_CATEGORIES[argument.name.removeprefix("CATEGORY_")], _PRINTABLE))
    negated = items[0][0].name == "NEGATE"
    return "".join(letter for letter in _PRINTABLE if letter not in letters) if negated else letters
