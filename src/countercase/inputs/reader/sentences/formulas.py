"""Parses formulas by precedence climbing.

    formula    = list (COMPARISON list)+ | expression ("," expression)* "…" ("," expression)* | expression
    list       = expression ("," expression)*
    expression = product (("+" | "-") product)*
    product    = unary (("×" | "*" | "/" | "mod") unary | unary that touches the last)*
    unary      = "-" unary | atom ("^" script)?
    atom       = NUMBER | NAME subscripts | FUNCTION "(" list ")" | "(" list ")" | "{" list "}" | "[" list "]"
               | "|" expression "|" | "⌊" expression "⌋" | "⌈" expression "⌉" | "⁄" script script | "√" script
               | "∑" limits product | "…"

A comma either continues a list (`1 ≤ a, b ≤ n`) or starts the next relation (`1 ≤ a ≤ n, a ≠ b`); `_chains` decides.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from countercase.inputs.reader.sentences.expression import COMPARISONS, DOTS, Expr, apply, name, number
from countercase.inputs.reader.sentences.tokens import FUNCTIONS, Token

DEEPEST = 12
LONGEST = 250
"""Tokens in one formula."""
_RELATIONS = (*COMPARISONS, "∈", "∉")
_BRACKETS = {"(": ")", "{": "}", "[": "]", "|": "|", "⌊": "⌋", "⌈": "⌉"}
_SYNONYMS = {"len": "abs", "length": "abs", "dbinom": "binom", "|": "abs", "⌊": "floor", "⌈": "ceil"}
_END = Token("end", "", 0, 0, True)


class _NoFormula(Exception):
    pass


def parse_formula(tokens: Sequence[Token], start: int, *, flattened: bool = False) -> tuple[Expr, int] | None:
    """The longest formula at `start`, and where it ends. With `flattened`, a bound such as `105` is read as `10^5`.

    Relations come as `relations(chain, ...)`. A `chain` holds a `list` for each side, and its signs as its text.
    """
    parser = _Parser(tokens[start : start + LONGEST], flattened)
    formula = parser.attempt(parser.formula)
    return (formula, start + parser.position) if formula else None


def parse_name(tokens: Sequence[Token], start: int) -> tuple[Expr, int] | None:
    parser = _Parser(tokens[start : start + LONGEST], False)
    found = parser.attempt(parser.atom)
    return (found, start + parser.position) if found else None


class _Parser:
    def __init__(self, tokens: Sequence[Token], flattened: bool) -> None:
        self.tokens = list(tokens)
        self.flattened = flattened
        self.position = 0
        self.open: list[str] = []
        self.compares = False

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if 0 <= position < len(self.tokens) else _END

    def take(self, *texts: str) -> str:
        text = self.peek().text
        if text not in texts:
            return ""
        self.position += 1
        return text

    def attempt(self, rule: Callable[[], Expr]) -> Expr | None:
        position, depth = self.position, len(self.open)
        try:
            return rule()
        except _NoFormula:
            self.position = position
            del self.open[depth:]
            return None

    def after(self, rule: Callable[[], Expr], *signs: str) -> tuple[str, Expr] | None:
        """One of the signs followed by the rule, or nothing consumed."""
        if not (sign := self.take(*signs)):
            return None
        if operand := self.attempt(rule):
            return sign, operand
        self.position -= 1
        return None

    def formula(self) -> Expr:
        groups, signs = [self.items()], ""
        while (sign := self.peek().text) in _RELATIONS and (group := self.side()):
            groups.append(group)
            signs += sign
        sides = [[item for item, _ in group] for group in groups]
        if not signs or not _is_subject_list(sides[0], sides[1]):
            return self.enumeration(groups[0][:-1] if signs else groups[0])
        if len(sides[-1]) > 1 and not _continues(sides[-2][0], signs[-1], sides[-1]):
            sides[-1] = sides[-1][:1]
        self.position = groups[-1][len(sides[-1]) - 1][1]
        return Expr("relations", tuple(_chains(sides, signs)))

    def side(self) -> list[tuple[Expr, int]]:
        """A comparison sign and the list after it, or nothing consumed."""
        position, self.compares = self.position, True
        try:
            self.position += 1
            self.take(",")
            return self.items()
        except _NoFormula:
            self.position = position
            self.open.clear()
            return []

    def items(self) -> list[tuple[Expr, int]]:
        """Expressions between commas, each with where it ends. Around dots the comma is optional."""
        found = [(self.element(), self.position)]
        while True:
            position = self.position
            beside_dots = found[-1][0] == DOTS or self.peek().text == "…" or self.is_sibling(found[-1][0])
            if not self.take(",") and not beside_dots:
                return found
            if found[-1][0] == DOTS:
                self.take("and")
            if not (item := self.attempt(self.element)):
                self.position = position
                return found
            found.append((item, self.position))

    def is_sibling(self, previous: Expr) -> bool:
        return bool(previous.args) and self.peek().text == previous.text and self.peek(1).text == "_"

    def element(self) -> Expr:
        if self.peek().kind == "quoted" and self.peek(-1).text in ("=", "≠"):
            return self.atom()
        return self.expression()

    def enumeration(self, items: list[tuple[Expr, int]]) -> Expr:
        """`a_1, a_2, …, a_n` is one formula; other lists are left to the sentence."""
        values = [item for item, _ in items]
        if DOTS in values[1:]:
            last = min(values.index(DOTS, 1) + 1, len(values) - 1)
            if values[0].op == "number" or len({value.text for value in values[: last + 1] if value != DOTS}) == 1:
                while last + 1 < len(values) and values[last + 1].text == values[0].text != "":
                    last += 1
                self.position = items[last][1]
                return Expr("list", tuple(values[: last + 1]))
        self.position = items[0][1]
        return values[0]

    def expression(self) -> Expr:
        result = self.product()
        while step := self.after(self.product, "+", "-"):
            result = apply(step[0], result, step[1])
        return result

    def product(self) -> Expr:
        result = self.unary()
        while True:
            if step := self.after(self.unary, "×", "*", "/", "mod", "%"):
                result = apply({"*": "×", "%": "mod"}.get(step[0], step[0]), result, step[1])
            elif self.peek().text == "x" and result.op == "number" and self.peek(1).text == "10":
                self.position += 1
                result = apply("×", result, self.unary())
            elif result != DOTS and self.touches() and (factor := self.attempt(self.unary)):
                result = apply("×", result, factor)
            else:
                return result

    def touches(self) -> bool:
        """Whether a factor follows with no sign. Across a space, only in a bound such as `H W` or `n (n - 1)`."""
        token, before = self.peek(), self.peek(-1)
        if token.spaced:
            is_pair = (
                token.kind == "name" and len(token.text + before.text) == 2 and (token.text + before.text).isupper()
            )
            is_bracket = token.text == "(" and self.peek(1).text == before.text
            is_multiple = before.text in "23456789" and token.kind == "name" and len(token.text) == 1
            return self.compares and (is_multiple or (before.kind == "name" and (is_pair or is_bracket)))
        return token.kind == "name" or token.text in ("(", "√", "⁄") or (token.text == "|" and "|" not in self.open)

    def unary(self) -> Expr:
        if self.take("-"):
            return apply("negate", self.power())
        return self.power()

    def power(self) -> Expr:
        base = self.atom()
        step = self.after(self.script, "^")
        return apply("^", base, step[1]) if step else base

    def script(self) -> Expr:
        sign = self.take("-")
        operand = self.atom() if self.peek().kind != "name" else name(self.letters(1))
        return apply("negate", operand) if sign else operand

    def letters(self, count: int) -> str:
        """The first letters of the next word, as TeX takes them; the rest stays to be read."""
        token = self.peek()
        if len(token.text) > count:
            rest = token._replace(text=token.text[count:], spaced=False)
            self.tokens[self.position] = rest
        else:
            self.position += 1
        return token.text[:count]

    def atom(self) -> Expr:
        token = self.peek()
        if len(self.open) > DEEPEST:
            raise _NoFormula
        if token.kind == "name":
            return self.call() if token.text in FUNCTIONS and self.peek(1).text in ("(", "{") else self.variable()
        self.position += 1
        if token.kind == "number":
            return self.number(token.text)
        if token.kind == "quoted" and ("{" in self.open or self.peek(-2).text in ("=", "≠")):
            return Expr("quoted", text=token.text[1:-1])
        if token.text == "…":
            return DOTS
        if token.text in _BRACKETS:
            return self.bracket(token.text)
        self.open.append(token.text)
        result = self.operator(token.text)
        self.open.pop()
        return result

    def operator(self, sign: str) -> Expr:
        if sign == "⁄":
            return apply("/", self.script(), self.script())
        if sign == "√":
            return Expr("sqrt", (self.script(),))
        if sign != "∑":
            raise _NoFormula
        while self.take("_", "^"):
            if not self.take("{"):
                self.script()
                continue
            depth = 1
            while depth and self.peek() != _END:
                depth += {"{": 1, "}": -1}.get(self.peek().text, 0)
                self.position += 1
        return Expr("sum", (self.product(),))

    def number(self, digits: str) -> Expr:
        before, after = self.peek(-2).text, self.peek().text
        if self.flattened and after != "^" and before not in ("^", "_", "{"):
            if re.fullmatch(r"10([3-9]|1[0-8]|[1-9]00+)", digits):
                return apply("^", number(10), number(int(digits[2:])))
            if re.fullmatch(r"2(20|3[0-2]|[456]0|6[1-4])", digits) and (before == "<" or after == "-"):
                return apply("^", number(2), number(int(digits[1:])))
        return number(Fraction(digits))

    def inside(self, opening: str) -> list[Expr]:
        self.open.append(opening)
        items = [item for item, _ in self.items()]
        self.open.pop()
        if not self.take(_BRACKETS[opening]):
            raise _NoFormula
        return items

    def bracket(self, opening: str) -> Expr:
        items = self.inside(opening)
        if len(items) == 1:
            return apply(_SYNONYMS[opening], items[0]) if opening in _SYNONYMS else items[0]
        if opening in _SYNONYMS or (opening == "[" and len(items) > 2 and DOTS not in items):
            raise _NoFormula
        return Expr({"(": "tuple", "{": "set", "[": "range" if len(items) == 2 else "tuple"}[opening], tuple(items))

    def call(self) -> Expr:
        function = self.peek().text
        self.position += 1
        function = _SYNONYMS.get(function, function)
        arguments = self.inside(self.take("(", "{"))
        if [argument.op for argument in arguments] == ["tuple"]:
            arguments = list(arguments[0].args)
        if function == "binom" and self.take("{"):
            arguments += self.inside("{")
        several = function in ("min", "max", "gcd", "binom")
        if (len(arguments) > 1 and not several) or (function == "binom" and len(arguments) != 2):
            raise _NoFormula
        return apply(function, *arguments) if len(arguments) > 1 or not several else Expr(function, (*arguments,))

    def variable(self) -> Expr:
        text = self.peek().text
        self.position += 1
        subscripts: list[Expr] = []
        if self.peek().kind == "number" and not self.peek().spaced and self.peek().text.isdigit():
            subscripts.append(number(int(self.peek().text)))
            self.position += 1
        while not self.peek().spaced:
            if self.take("'"):
                text += "p"
            elif step := self.after(self.subscript, "_") or self.after(lambda: self.subscript("["), "["):
                subscripts += step[1].args
            else:
                break
        if not subscripts and (lost := re.fullmatch(r"([A-Za-z][xy]?)(ij|ji|i|j)", text)):
            return name(lost[1], *map(name, lost[2]))
        return name(text, *subscripts)

    def subscript(self, opening: str = "") -> Expr:
        token = self.peek()
        if opening := opening or self.take("{", "("):
            items = self.inside(opening)
        elif token.kind == "name":
            items = [name(self.letters(1 if self.peek(1).text == "_" else len(token.text)))]
        elif token.kind == "number":
            items = [self.atom()]
        else:
            raise _NoFormula
        return Expr("list", tuple(index for item in items for index in _indices(item)))


def _indices(subscript: Expr) -> list[Expr]:
    """`ij`, `im` and `i1` are two indices each."""
    if subscript.text == "i" and [part.op for part in subscript.args] == ["number"]:
        return [name("i"), *subscript.args]
    letters = subscript.text + "".join(part.text for part in subscript.args)
    return [*map(name, letters)] if re.fullmatch("[ijkrc]{2,3}|i[mn]", letters) else [subscript]


def _is_variable(expr: Expr) -> bool:
    if expr.op == "×":
        return all(part.op == "name" for part in expr.args)
    return expr.op in ("name", "dots") or (expr.op == "abs" and bool(expr.names()))


def _is_subject_list(first: list[Expr], second: list[Expr]) -> bool:
    """Whether all of `first` is compared, as in `a, b ≤ 5`, and not only its end, as in `n, 1 ≤ n`."""
    return len(first) == 1 or (all(map(_is_variable, first)) and first[-1] not in first[:-1] and second[0] not in first)


def _continues(left: Expr, sign: str, items: list[Expr]) -> bool:
    """Whether a list that ends a relation belongs to it, as in `1 ≤ a, b` and `i = 1, 2, …, n`."""
    if sign == "=":
        return DOTS in items or all(item.op == "number" for item in items)
    return left.op == "number" and all(map(_is_variable, items))


def _chains(groups: list[list[Expr]], signs: str) -> list[Expr]:
    chains: list[Expr] = []
    sides: list[list[Expr]] = [groups[0]]
    used = ""
    for position, group in enumerate(groups[1:], 1):
        used += signs[position - 1]
        if position == len(signs) or _is_one_side(sides, group, used[-1] + signs[position]):
            sides.append(group)
            continue
        cut = max(group.index(DOTS) + 2, 1) if DOTS in group[:-2] else 1
        chains.append(Expr("chain", tuple(Expr("list", tuple(side)) for side in [*sides, group[:cut]]), used))
        sides, used = [group[cut:]], ""
    return [*chains, Expr("chain", tuple(Expr("list", tuple(side)) for side in sides), used)]


def _is_one_side(earlier: list[list[Expr]], group: list[Expr], signs: str) -> bool:
    if len(group) == 1:
        return True
    same_direction = set(signs) <= set("<≤") or set(signs) <= set(">≥")
    is_new = not any(item in side for side in earlier for item in group if item != DOTS)
    return same_direction and is_new and all(map(_is_variable, group)) and not all(map(_is_variable, earlier[0]))
