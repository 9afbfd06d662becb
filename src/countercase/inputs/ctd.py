"""A spec from a Checktestdata validator, which spells out the input's format. The validator still decides legality."""

import itertools
from collections import deque

from checktestdata.parser import ParserException, parse_string
from checktestdata.tokenizer import Token, TokenType, UnknownTokenException, tokenize

_OPERATORS = {"^": "**", "/": "//", "&&": "and", "||": "or", "!": "not"}
_VALUES = ("INT", "FLOAT", "FLOATP", "REGEX", "STRING")
_OPENERS = ("REP", "REPI", "IF")
_DECIMALS = 3
_LONGEST_MATCH = 10**6


class _Untranslatable(Exception):
    pass


def spec_from_ctd(script: bytes) -> str | None:
    """None if it has a loop or a test with no counterpart in a spec."""
    try:
        translation = _Translation(script)
        body = translation.block()
    except _Untranslatable, ParserException, UnknownTokenException, IndexError, ValueError, RecursionError:
        return None
    head = ["# From the problem's validator.", f"SKIPPED = {translation.skipped!r}", "", "", "def spec(s):"]
    return "\n".join([*head, *_indented(["v = {}", *body]), ""])


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines or ["pass"]]


class _Translation:
    def __init__(self, script: bytes) -> None:
        self._tokens, stream = deque[Token](), tokenize(script)
        while not stream.empty():
            self._tokens.append(stream.pop())
        words = [token.text() for token in self._tokens]
        loops = (words[at:] for at, word in enumerate(words) if word in ("REP", "REPI"))
        self._counts = {word for rest in loops for word in itertools.takewhile(lambda word: word != ")", rest)}
        self._serial = itertools.count(1)
        self.skipped: list[str] = []

    def block(self) -> list[str]:
        lines, previous = list[str](), ""
        while self._tokens and self._tokens[0].text() not in ("END", "ELSE"):
            command = self._tokens.popleft().text()
            if command in _VALUES and previous in _VALUES:
                lines.append("s.glue()")
            arguments, previous = self._arguments(), command
            lines += self._nested(command, arguments) if command in _OPENERS else self._plain(command, arguments)
        return lines

    def _nested(self, command: str, arguments: list[str]) -> list[str]:
        body = self.block()
        if command == "IF":
            lines = [f"if {_checked(arguments[0])}:", *_indented(body)]
            if self._tokens.popleft().text() == "ELSE":
                lines += ["else:", *_indented(self.block())]
                self._tokens.popleft()
            return lines
        self._tokens.popleft()
        counter = [f"{arguments.pop(0)} = index"] if command == "REPI" else []
        name, ends_lines = f"row{next(self._serial)}", "NEWLINE" in arguments or body[-1:] == ["s.newline()"]
        separator = "" if ends_lines else ', sep=" "'
        rows = f"s.rows({_checked(arguments[0])}, {name}{separator})"
        return [f"def {name}(index):", *_indented(counter + body), rows]

    def _plain(self, command: str, arguments: list[str]) -> list[str]:
        match command, arguments:
            case "SPACE" | "EOF" | "UNSET", _:
                return []
            case "NEWLINE", _:
                return ["s.newline()"]
            case "SET", _:
                return list(map(_checked, arguments))
            case "ASSERT", [condition] if "UNIQUE" in condition or "INARRAY" in condition:
                self.skipped.append("The validator asks that some values be distinct, or among others.")
                return []
            case "ASSERT", [condition]:
                return [f"s.require({_checked(condition)})"]
            case "STRING", [text]:
                return [f"s.literal({text})"]
            case "REGEX", [pattern, *target]:
                return self._drawn("pattern", f"{pattern}, 1, {_LONGEST_MATCH}", target)
            case "INT", [lo, hi, *target]:
                is_count = bool(target) and target[0][3:-2] in self._counts
                return self._drawn("size" if is_count else "int", f"{lo}, {hi}", target)
            case ("FLOAT", [lo, hi, *target]) | ("FLOATP", [lo, hi, _, _, *target]):
                decimals = f"{arguments[3]}, exact=True" if command == "FLOATP" else _DECIMALS
                return self._drawn("real", f"{lo}, {hi}, {decimals}", target)
        raise _Untranslatable

    def _drawn(self, method: str, bounds: str, target: list[str]) -> list[str]:
        name = target[0].split("'")[1] if target else f"value{next(self._serial)}"
        return [f"{f'{target[0]} = ' if target else ''}s.{method}({name!r}, {_checked(bounds)})"]

    def _arguments(self) -> list[str]:
        """Each as a Python expression, in which the variables are items of `v`."""
        if not self._tokens or self._tokens[0].text() != "(":
            return []
        self._tokens.popleft()
        return self._listed(")")

    def _listed(self, closer: str) -> list[str]:
        items: list[list[str]] = [[]]
        while (token := self._tokens.popleft()).text() != closer:
            text = token.text()
            if text == ",":
                items.append([])
            elif text == "(":
                items[-1].append(f"({', '.join(self._listed(')'))})")
            elif token.type == TokenType.VARNAME:
                indices = self._listed("]") if self._tokens[0].text() == "[" and self._tokens.popleft() else []
                items[-1].append(f"v[{', '.join([repr(text), *indices])}]")
            elif token.type == TokenType.STRING:
                items[-1].append(repr(parse_string(token).decode()))
            else:
                items[-1].append("len" if text == "STRLEN" else _OPERATORS.get(text, text))
        return [" ".join(item) for item in items]


def _checked(expression: str) -> str:
    if {"ISEOF", "MATCH", "UNIQUE", "INARRAY"} & set(expression.replace("(", " ").replace(")", " ").split()):
        raise _Untranslatable
    return expression
