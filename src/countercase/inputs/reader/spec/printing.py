"""Writes bound expressions as Python. Nothing but numbers, operators and our own identifiers can come out."""

import math
import string
from collections.abc import Mapping
from fractions import Fraction

from countercase.inputs.reader.sentences.expression import Expr
from countercase.inputs.reader.spec.intervals import Interval, interval

LARGEST_POWER_BITS = 700_000
"""Enough for 10**200000."""
_INFIX = {
    "or": ("or", 1),
    "and": ("and", 2),
    "+": ("+", 5),
    "-": ("-", 5),
    "×": ("*", 6),
    "mod": ("%", 6),
    **{sign: (code, 4) for sign, code in {"<": "<", "≤": "<=", "=": "==", "≠": "!=", "≥": ">=", ">": ">"}.items()},
    "∈": ("in", 4),
    "∉": ("not in", 4),
}
_CALLS = {"min": "min", "max": "max", "abs": "abs", "sum": "sum", "gcd": "math.gcd", "binom": "math.comb"}
_CALLS |= {"sqrt": "math.sqrt", "floor": "math.floor", "ceil": "math.ceil", "guess": "s.guess", "prime": "is_prime"}
_ATOM = 10
_CLASSES = ("ascii_letters", "ascii_lowercase", "ascii_uppercase", "digits")
_ACCESSES = {
    "value": "{current}",
    "index": "{current}",
    "length": "len({current})",
    "all": "{name}",
    "members": "{name}_set",
    "item": "{name}[{parts}]",
    "previous": "{name}_at[{parts}]",
    "cell": "{0}[{1}]",
    "lengths": "map(len, {parts})",
    "tuple": "({parts})",
    "entry": "entry",
    "any": "any({0} for entry in {1})",
    "sorted": "sorted({0})",
    "holds": "{name}({parts})",
}
_KNOWN = {*_INFIX, *_CALLS, *_ACCESSES, "number", "quoted", "negate", "not", "/", "^", "when"}


def is_printable(expr: Expr, intervals: Mapping[Expr, Interval]) -> bool:
    """False for what is not bound to fields, may have no value, or would take long to work out."""
    return all(part.op in _KNOWN and _has_value(part, intervals) for part in expr.walk())


def _has_value(expr: Expr, intervals: Mapping[Expr, Interval]) -> bool:
    if any(part.op == "tuple" for part in expr.args):
        return expr.op in ("=", "≠")
    if expr.op not in ("/", "mod", "sqrt", "gcd", "^", "binom"):
        return True
    first, last = interval(expr.args[0], intervals), interval(expr.args[-1], intervals)
    is_whole = all(part.op not in ("/", "sqrt") and part.value.denominator == 1 for part in expr.walk())
    if expr.op in ("/", "mod"):
        return last.low > 0 or last.high < 0
    if expr.op in ("sqrt", "gcd"):
        return is_whole and (first.low >= 0 or expr.op == "gcd")
    is_quick = math.log2(max(-first.low, first.high, 2)) * last.high <= LARGEST_POWER_BITS
    return is_quick and is_whole and last.low >= 0 and (first.low >= 0 or expr.op == "^")


def python(expr: Expr, above: int = 0, renamed: Mapping[str, str] | None = None) -> str:
    """In parentheses unless it binds more tightly than `above`."""
    code, precedence = _Printer(renamed or {}).code(expr)
    return code if precedence > above else f"({code})"


def alphabet_code(symbols: str) -> str:
    parts = []
    for title in _CLASSES:
        members = getattr(string, title)
        if set(members) <= set(symbols):
            parts.append(f"string.{title}")
            symbols = "".join(symbol for symbol in symbols if symbol not in members)
    return " + ".join([*parts, quote(symbols)] if symbols or not parts else parts)


def quote(text: str) -> str:
    code = repr(text)
    return f'"{code[1:-1]}"' if '"' not in text else code


class _Printer:
    def __init__(self, renamed: Mapping[str, str]) -> None:
        self.renamed = renamed

    def part(self, expr: Expr, above: int = 0) -> str:
        return python(expr, above, self.renamed)

    def code(self, expr: Expr) -> tuple[str, int]:
        op, args = expr.op, expr.args
        if op == "number":
            return _number(expr.value)
        if op in _INFIX:
            sign, precedence = _INFIX[op]
            return (
                f"{self.part(args[0], precedence - (precedence != 4))} {sign} {self.part(args[1], precedence)}",
                precedence,
            )
        if op in ("floor", "ceil") and args[0].op == "/":
            top, bottom = args[0].args
            if op == "floor":
                return f"{self.part(top, 5)} // {self.part(bottom, 6)}", 6
            return f"-(-{self.part(top, 7)} // {self.part(bottom, 6)})", 7
        if op in _CALLS:
            return f"{_CALLS[op]}({', '.join(map(self.part, args))})", _ATOM
        return self.special(expr)

    def special(self, expr: Expr) -> tuple[str, int]:
        args = expr.args
        match expr.op:
            case "negate":
                return f"-{self.part(args[0], 8)}", 7
            case "not":
                return f"not {self.part(args[0], 4)}", 3
            case "^":
                return f"{self.part(args[0], 8)} ** {self.part(args[1], 8)}".replace("10 ** ", "10**"), 8
            case "/":
                return f"Fraction({self.part(args[0])}) / {self.part(args[1], 6)}", 6
            case "when":
                return f"{self.part(args[1], 1)} if {self.part(args[0], 1)} else {self.part(args[2])}", 1
            case "quoted":
                return quote(expr.text), _ATOM
        parts = [self.part(argument) for argument in args]
        current = self.renamed.get(expr.text, expr.text)
        return _ACCESSES[expr.op].format(*parts, name=expr.text, current=current, parts=", ".join(parts)), _ATOM


def _number(value: Fraction) -> tuple[str, int]:
    if value.denominator != 1:
        return f"Fraction({value.numerator}, {value.denominator})", _ATOM
    size = abs(value.numerator)
    sign = "-" if value < 0 else ""
    for offset in (0, 1, -1, 2, -2, 7, 9) if size >= 9999 else ():
        digits = str(size - offset)
        head, zeros = digits.rstrip("0"), len(digits) - len(digits.rstrip("0"))
        if len(head) == 1:
            power = f"10**{zeros}" if head == "1" else f"{head} * 10**{zeros}"
        elif (size - offset).bit_count() == 1:
            power = f"2**{(size - offset).bit_length() - 1}"
        else:
            continue
        tail = f" {'+' if offset * value > 0 else '-'} {abs(offset)}" if offset else ""
        return sign + power + tail, 5 if offset else 6 if sign or " " in power else 8
    return str(value.numerator), 7 if sign else _ATOM
