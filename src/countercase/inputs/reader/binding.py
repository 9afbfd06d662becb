"""Turns relations between the statement's names into facts about a layout's fields."""

import string
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, product

from countercase.inputs.reader.expression import (
    DOTS,
    MIRRORED,
    ONE,
    ZERO,
    Expr,
    apply,
    minus,
    name,
    number,
    plus,
    terms,
)
from countercase.inputs.reader.facts import Alphabet, Condition, Distinct, Fact, Options, Ordered, Pinned, Total
from countercase.inputs.reader.layout import Field, Layout, Loop, encloses

ANY = name("#")
"""As a subscript: every element."""
_MOST_EXPANSIONS = 400


class Unbound(Exception):
    """The relation is about something that the layout does not have, or says what no fact can."""


def pointer(found: Field) -> Expr:
    """A name that can only mean this field."""
    return name("@" + found.ident)


def chain(*parts: Expr | str) -> Expr:
    sides = tuple(Expr("list", (part,)) for part in parts if isinstance(part, Expr))
    return Expr("chain", sides, "".join(part for part in parts if isinstance(part, str)))


class Binder:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.aliases: dict[Expr, Expr] = {}
        """Names that are not in the input but stand for something that is, such as a string's length."""
        self.allowed: set[Field] = set(layout.fields)
        """Where two fields have one name, those that the present sentence can mean."""
        self.over_cases = False

    def find(self, reference: Expr) -> list[Field]:
        if reference.text.startswith("@"):
            return [self.layout.by_ident[reference.text[1:]]]
        found = self.layout.find(reference)
        return [candidate for candidate in found if candidate in self.allowed] or found

    def is_known(self, expr: Expr) -> bool:
        return all(self.find(reference) for reference in self.simplify(expr).names())

    def is_quantifier(self, relation: Expr, indices: set[str]) -> bool:
        """Whether it only gives the range of an index, as `1 ≤ i ≤ n` does."""
        names = relation.names()
        free = [found for found in names if not found.args and found.text in indices | {"i", "j"}]
        is_free = any(not any(field.label == found for field in self.find(found)) for found in free)
        subscripts = {part.text for found in names for subscript in found.args for part in subscript.names()}
        bounded_free = any(side.args[0] in free for side in relation.args[1:-1])
        return is_free and (
            bounded_free
            and len(relation.args) > 2
            and not subscripts & {f.text for f in free if f in relation.args[1].args}
            or not subscripts
        )

    def simplify(self, expr: Expr) -> Expr:
        """Spells out aliases, products written as one word, and enumerations with dots."""

        def change(part: Expr) -> Expr | None:
            if part in self.aliases:
                return self.aliases[part]
            if part.op == "abs" and (exact := self.layout.find(part)):
                return pointer(exact[0])
            if part.op == "name" and not self.find(part):
                return self.respelled(part)
            if part.op in ("+", "×") and DOTS in part.walk():
                return self.series(part)
            if part.op in ("list", "tuple", "max", "min") and DOTS in part.args and part.args[0].args:
                element = _generic(part.args[0], part.args[-1])
                return Expr("every", (element,), part.op) if part.op in ("max", "min") else Expr("list", (element,))
            return None

        return expr.replace(change)

    def respelled(self, unknown: Expr) -> Expr:
        letters = [name(letter) for letter in unknown.text]
        if len(letters) in (2, 3) and not unknown.args and all(map(self.find, letters)):
            result = letters[0]
            for letter in letters[1:]:
                result = apply("×", result, letter)
            return result
        other_case = unknown._replace(text=unknown.text.swapcase())
        return other_case if unknown.text not in "ijIJ" and self.find(other_case) else unknown

    def series(self, expr: Expr) -> Expr:
        parts = [part for part in terms(expr) if part != DOTS]
        if expr.op != "+" or len({tuple(found.text for found in part.names()) for part in parts}) != 1:
            raise Unbound
        return Expr(
            "sum", (parts[0].replace(lambda p: p._replace(args=(*p.args[:-1], ANY)) if p.op == "name" else None),)
        )

    def relation(self, relation: Expr) -> Iterator[Fact | None]:
        """A fact for each comparison in a chain, or None for one that cannot be bound."""
        try:
            sides = [
                [self.simplify(item) for item in self.simplify(side).args]
                if DOTS in side.args[1:]
                else [*map(self.simplify, side.args)]
                for side in relation.args
            ]
            signs = list(relation.text)
            if [DOTS] in sides:
                yield from self.monotone(sides, signs)
            elif alphabet := self.digit_range(sides, signs):
                yield from alphabet
                return
        except Unbound:
            yield None
            return
        for (lefts, rights), sign in zip(pairwise(sides), signs, strict=True):
            for left, right in product(lefts, rights) if sign else ():
                try:
                    yield from self.comparison(left, sign, right)
                except Unbound:
                    yield None

    def monotone(self, sides: list[list[Expr]], signs: list[str]) -> Iterator[Fact]:
        """Takes `a_1 < … < a_n` out of a chain, and leaves its ends to be compared with their neighbours."""
        at = sides.index([DOTS])
        if not 0 < at < len(signs) or len(fields := self.find(sides[at - 1][0])) != 1 or not fields[0].loop:
            raise Unbound
        start, end = at - 1, at + 1
        while start and sides[start - 1][0].args and self.find(sides[start - 1][0]) == fields:
            start -= 1
        while end < len(signs) and sides[end + 1][0].args and self.find(sides[end + 1][0]) == fields:
            end += 1
        yield Ordered(fields[0], signs[at])
        element = _generic(sides[start][0], sides[end][0])
        for position, outer in ((start, start - 1), (end, end)):
            if 0 <= outer < len(signs) and signs[outer] == "=":
                yield Pinned(fields[0], position == end, self.value(sides[outer + (position == end)][0]))
                signs[outer] = "≤" if signs[at] in "<≤" else "≥"
            sides[position] = [element]
        signs[start:end] = [""] * (end - start)

    def digit_range(self, sides: list[list[Expr]], signs: list[str]) -> list[Fact]:
        """`0 ≤ a_{i,j} ≤ 1`, for cells that are written without spaces."""
        if len(sides) != 3 or signs != ["≤", "≤"] or not sides[0][0].op == sides[2][0].op == "number":
            return []
        fields = [found for item in sides[1] for found in self.find(item) if is_character(item, found)]
        digits = "".join(digit for digit in string.digits if sides[0][0].value <= int(digit) <= sides[2][0].value)
        return [Alphabet(found, digits) for found in fields if digits]

    def value(self, expr: Expr) -> Expr:
        """An expression over fields that each occur once."""
        expr = self.simplify(expr)
        chosen = {reference: self.find(reference)[-1:] for reference in expr.names()}
        if not all(chosen.values()):
            raise Unbound
        return _Instance({reference: fields[0] for reference, fields in chosen.items()}, self.layout).bind(expr)

    def comparison(self, left: Expr, sign: str, right: Expr) -> Iterator[Fact]:
        if sign == "∈":
            yield from self.membership(left, right)
            return
        whole = Expr(sign, (left, right))
        references = [
            found for found in dict.fromkeys(whole.names()) if self.find(found) or not _is_index(found, whole)
        ]
        if not references:
            if whole.names():
                raise Unbound
            return
        instances = [
            _Instance(dict(zip(references, fields, strict=True)), self.layout)
            for fields in islice(product(*map(self.find, references)), _MOST_EXPANSIONS)
        ]
        if not (instances := [instance for instance in instances if instance.is_coherent()]):
            raise Unbound
        if any(part.op == "sum" for part in whole.walk()) and len(instances) > 1 and not instances[0].owner.loops:
            yield from self.comparison(*self.spelled_sums(left, right, sign))
            return
        for instance in instances:
            yield instance.fact(whole, self.over_cases)

    def spelled_sums(self, left: Expr, right: Expr, sign: str) -> tuple[Expr, str, Expr]:
        def spell(part: Expr) -> Expr | None:
            if part.op != "sum":
                return None
            result = ZERO
            for found in self.find(part.args[0]):
                result = plus(result, pointer(found))
            if result == ZERO:
                raise Unbound
            return result

        return left.replace(spell), sign, right.replace(spell)

    def membership(self, element: Expr, options: Expr) -> Iterator[Fact]:
        items = options.args if options.op in ("set", "range") else (options,)
        if options.op == "range" or DOTS in items:
            yield from self.comparison(items[0], "≤", element)
            yield from self.comparison(element, "≤", items[-1])
            return
        if not self.find(element) or any(item.op not in ("number", "quoted", "name") or item.args for item in items):
            raise Unbound
        values = tuple(str(item.value) if item.op == "number" else item.text for item in items)
        for found in self.find(element):
            yield Alphabet(found, "".join(values)) if is_character(element, found) else Options(found, values)


def is_character(reference: Expr, found: Field) -> bool:
    """Whether the name means one character of a text."""
    extra = len(reference.args) - len(found.label.args)
    return (
        found.kind == "text"
        and reference.op == "name"
        and (extra > 0 or (extra == 0 and found.length is not None and bool(reference.args)))
    )


def _generic(head: Expr, tail: Expr) -> Expr:
    differing = [one != other for one, other in zip(head.args, tail.args, strict=False)]
    return head._replace(
        args=tuple(ANY if differs else part for part, differs in zip(head.args, differing, strict=False))
    )


def _is_index(reference: Expr, whole: Expr) -> bool:
    used = {part for found in whole.names() for subscript in found.args for part in subscript.names()}
    return reference in used or reference == name("i")


class _Instance:
    """One comparison with a field chosen for each of its names."""

    def __init__(self, chosen: dict[Expr, Field], layout: Layout) -> None:
        self.chosen, self.layout = chosen, layout
        self.owner = max(chosen.values(), key=layout.fields.index, default=layout.fields[0])
        self.looks_back = False
        own = [self.position(reference) for reference, found in chosen.items() if found is self.owner]
        self.here = max((place for place in own if place and place[0]), default=None, key=lambda place: place[1])

    def position(self, reference: Expr) -> tuple[Expr | None, int] | None:
        """For an element of a loop, its index as a free symbol plus an offset, or (None, 0) if it is fixed."""
        found = self.chosen[reference]
        running = [theirs for mine, theirs in zip(found.label.args, reference.args, strict=False) if found.runs(mine)]
        if not found.loop or not (running := running or list(reference.args[len(found.label.args) :])):
            return None
        parts = terms(running[-1])
        offset = parts.pop(ONE, 0)
        symbol = next(iter(parts), None)
        is_field = (
            symbol is not None
            and symbol.text not in "ijk"
            and any(f.label == symbol and not f.loop for f in self.layout.fields)
        )
        return (symbol, int(offset)) if len(parts) == 1 and not is_field else (None, 0)

    def is_coherent(self) -> bool:
        for (one, first), (other, second) in product(self.chosen.items(), repeat=2):
            if [s for s in first.scope if not isinstance(s, Loop)] not in (
                [],
                [s for s in second.scope if not isinstance(s, Loop)],
            ) and any(not isinstance(s, Loop) for s in second.scope):
                return False
            is_family = (
                one != first.label
                and other != second.label
                and one.args
                and other.args
                and not first.runs(first.label.args[0] if first.label.args else ANY)
            )
            if (
                is_family
                and first.label.args
                and second.label.args
                and (one.args == other.args) != (first.label.args == second.label.args)
            ):
                return False
        return True

    def fact(self, whole: Expr, over_cases: bool) -> Fact:
        left, right = whole.args
        if special := self.between_rounds(left, whole.op, right) or self.pinned(left, whole.op, right):
            return special
        if right.op == "sum" and whole.op in MIRRORED:
            left, right, whole = right, left, Expr(MIRRORED[whole.op], (right, left))
        if left.op == "sum" and whole.op in "≤<" and (total := self.total(left.args[0], whole.op, right, over_cases)):
            return total
        if whole.op in "=≠" and all(side in self.chosen and self.is_whole_text(side) for side in whole.args):
            return Condition(Expr(whole.op, tuple(Expr("value", text=self.chosen[side].ident) for side in whole.args)))
        bound = Expr(whole.op, (self.bind(left), self.bind(right)))
        loop = self.owner.loop
        return Condition(bound, Expr(">", (Expr("index", text=loop.ident), ZERO)) if self.looks_back and loop else None)

    def is_whole_text(self, reference: Expr) -> bool:
        found = self.chosen[reference]
        return found.kind == "text" and not is_character(reference, found) and encloses(found.scope, self.owner.scope)

    def between_rounds(self, left: Expr, sign: str, right: Expr) -> Fact | None:
        """`a_i ≠ a_j`, `(x_i, y_i) ≠ (x_j, y_j)` and `a_i < a_{i+1}`."""
        lefts, rights = (side.args if side.op in ("tuple", "set") else (side,) for side in (left, right))
        if not all(item in self.chosen for item in (*lefts, *rights)) or not self.owner.loop:
            return None
        ones, others = (tuple(self.chosen[item] for item in side) for side in (lefts, rights))
        first, second = self.position(lefts[0]), self.position(rights[0])
        if set(ones) != set(others) or not first or not second or not first[0] or not second[0] or first == second:
            return None
        if any(is_character(item, self.chosen[item]) for item in lefts) or any(
            found.loop is not self.owner.loop for found in ones
        ):
            raise Unbound
        if first[0] != second[0] and sign == "≠":
            return Distinct(
                self.owner.loop, tuple(sorted(ones, key=self.layout.fields.index)), left.op == "set" or ones != others
            )
        if len(ones) == 1 and sign in "<≤≥>":
            ascending = (first[0].text, first[1]) < (second[0].text, second[1])
            return Ordered(self.owner, sign if ascending else MIRRORED[sign])
        return None

    def pinned(self, left: Expr, sign: str, right: Expr) -> Fact | None:
        loop = self.owner.loop
        if (
            sign != "="
            or self.chosen.get(left) is not self.owner
            or not loop
            or not loop.count
            or self.position(left) != (None, 0)
            or self.owner.kind != "int"
        ):
            return None
        offset = minus(self.subscript(left.args[-1]), loop.first)
        return Pinned(self.owner, offset != ZERO, self.bind(right)) if offset in (ZERO, plus(loop.count, -1)) else None

    def total(self, amount: Expr, sign: str, limit: Expr, over_cases: bool) -> Total | None:
        """A sum over everything, as opposed to one within a test case."""
        loops = self.owner.loops
        is_array = len(loops) == 1 and len(loops[0].body) == 1 and self.owner.kind != "text" and not loops[0].cases
        if limit.names() or is_array or not (over_cases or len(loops) == 1 or not any(loop.cases for loop in loops)):
            return None
        return Total(self.bind(amount), limit if sign == "≤" else plus(limit, -1)) if loops else None

    def subscript(self, expr: Expr) -> Expr:
        fields = {reference: self.layout.find(reference)[:1] for reference in expr.names()}
        if not all(fields.values()):
            raise Unbound
        return expr.replace(lambda part: fields[part][0].term if part in fields else None)

    def bind(self, expr: Expr) -> Expr:
        return expr.replace(self.bound_part)

    def bound_part(self, part: Expr) -> Expr | None:
        if part.op in ("sum", "every") or (part.op in ("min", "max") and len(part.args) == 1):
            found = self.chosen.get(part.args[0].args[0] if part.args[0].op == "abs" else part.args[0])
            if not found or not found.loop or (part.args[0].op == "abs") != (found.kind == "text"):
                raise Unbound
            values = Expr("all", text=found.ident)
            return Expr(part.text or part.op, (Expr("lengths", (values,)) if found.kind == "text" else values,))
        if part.op == "abs" and part.args[0] in self.chosen and self.chosen[part.args[0]].kind == "text":
            found = self.chosen[part.args[0]]
            if not encloses(found.scope, self.owner.scope):
                raise Unbound
            return found.term
        if part.op == "name":
            return self.element(part) if part in self.chosen else self.index(part)
        if part.op in ("dots", "quoted", "list", "set", "range"):
            raise Unbound
        return None

    def index(self, symbol: Expr) -> Expr:
        loop = self.owner.loop
        for reference, found in self.chosen.items():
            if found is self.owner and symbol in reference.args[:-1] and len(found.loops) > 1:
                return found.loops[-2].index
        if not loop or (self.here and self.here[0] not in (symbol, ANY) and len(self.owner.loops) < 2):
            raise Unbound
        if self.here and self.here[0] not in (symbol, ANY):
            return self.owner.loops[-2].index
        return plus(loop.index, -self.here[1] if self.here else 0)

    def element(self, reference: Expr) -> Expr:
        found, place, loop = self.chosen[reference], self.position(reference), self.owner.loop
        if found.kind == "text":
            raise Unbound
        if place and found.loop and place[0] is None:
            return Expr("item", (minus(self.subscript(reference.args[-1]), found.loop.first),), found.ident)
        is_same_round = (
            not place
            or not self.here
            or place == self.here
            or found.loop is not loop
            or ANY in (place[0], self.here[0])
        )
        if encloses(found.scope, self.owner.scope) and is_same_round:
            return found.term
        if not (place and self.here and loop and found.loop and place[0] == self.here[0]):
            raise Unbound
        if found.loop is loop and place[1] == self.here[1] - 1:
            self.looks_back = True
            return Expr("previous", (Expr("index", text=loop.ident),), found.ident)
        if found.loop.count != loop.count or place[1] != self.here[1] or found.loop.scope != loop.scope:
            raise Unbound
        return Expr("item", (Expr("index", text=loop.ident),), found.ident)


def pairwise_different(fields: Sequence[Field]) -> list[Fact]:
    values = [Expr("value", text=found.ident) for found in fields]
    return [Condition(Expr("≠", (later, earlier))) for at, later in enumerate(values) for earlier in values[:at]]
