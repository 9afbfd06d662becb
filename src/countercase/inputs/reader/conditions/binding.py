"""Finds the fields that a relation is about, and breaks it into single comparisons."""

from collections.abc import Iterator
from copy import replace
from functools import partial, reduce
from itertools import islice, pairwise, product

from countercase.inputs.reader.conditions.comparisons import ANY, BoundComparison, Unbound
from countercase.inputs.reader.conditions.facts import Fact
from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.format.layout import Field, Layout
from countercase.inputs.reader.sentences.expression import DOTS, Expr, apply, name, plus, terms

_MOST_EXPANSIONS = 200
type Sides = list[list[Expr]]


def pointer(found: Field) -> Expr:
    """A name that can only mean this field."""
    return name("@" + found.ident)


def chain(left: Expr, sign: str, right: Expr) -> Expr:
    return Expr("chain", (Expr("list", (left,)), Expr("list", (right,))), sign)


class Binder:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.aliases = {
            found.length_name: Expr("abs", (pointer(found),)) for found in layout.fields if found.length_name
        }
        """Names that are not in the input but stand for something, such as a string's length or a constant."""
        self.allowed: set[Field] = set(layout.fields)
        """Where two fields have one name, those that the present sentence can mean."""
        self.over_cases = False
        """Whether the present sentence sums over all test cases."""

    def find(self, reference: Expr) -> list[Field]:
        if reference.text.startswith("@") and reference.text != "@":
            return [self.layout.by_ident[reference.text[1:]]]
        found = self.layout.find(reference)
        return [candidate for candidate in found if candidate in self.allowed] or found

    def is_known(self, expr: Expr) -> bool:
        return all(self.find(reference) for reference in self.simplify(expr).names())

    def is_quantifier(self, relation: Expr, indices: set[Expr]) -> bool:
        """Whether it only gives the range of an index, as `1 ≤ i ≤ n` and `1 ≤ j ≤ k_i` do."""
        free = (indices | {name("i"), name("j")}) - {found.label for found in self.layout.fields} - set(self.aliases)
        *inner, last = map(_untupled, relation.args)
        if any(found.args for side in inner for found in side.names()):
            return False
        return any(item in free for side in inner for item in side.args) or set(last.args) <= free

    def simplify(self, expr: Expr) -> Expr:
        """Spells out aliases, products written as one word, and enumerations with dots."""
        return expr.replace(self.simpler)

    def simpler(self, part: Expr) -> Expr | None:
        if part in self.aliases:
            return self.aliases[part]
        if part.op == "abs" and (exact := self.layout.find(part)):
            return pointer(exact[0])
        if part.op == "name":
            return part if self.find(part) else self.respelled(part)
        if part.op == "+" and DOTS in part.walk():
            return _series(part)
        if part.op in ("list", "tuple", "max", "min") and DOTS in part.args and part.args[0].args:
            return Expr(part.op if part.op in ("max", "min") else "list", (generic(part.args[0], part.args[-1]),))
        return None

    def respelled(self, unknown: Expr) -> Expr:
        letters = [name(letter) for letter in unknown.text]
        if len(letters) in (2, 3) and not unknown.args and all(map(self.find, letters)):
            return reduce(partial(apply, "×"), letters)
        other_case = replace(unknown, text=unknown.text.swapcase())
        return other_case if unknown.text not in "ijIJ" and self.find(other_case) else unknown

    def value(self, expr: Expr) -> Expr:
        """An expression over fields that each occur once."""
        expr = self.simplify(expr)
        if not self.is_known(expr):
            raise Unbound
        return BoundComparison({found: self.find(found)[-1] for found in expr.names()}, self.layout).bind(expr)

    def relation(self, relation: Expr) -> Iterator[Fact | None]:
        """A fact for each comparison in a chain, or None for one that cannot be bound."""
        signs = list(relation.text)
        try:
            self.define(relation)
            sides = [list(self.simplify(side).args) for side in relation.args]
            for kind in all_kinds():
                yield from kind.from_chain(self, sides, signs)
        except Unbound:
            yield None
            return
        if signs == ["="] and DOTS in sides[1]:
            signs, sides[1] = ["∈"], [Expr("set", tuple(sides[1]))]
        if set(signs) == {"="} and sides[-1][0].op in ("number", "quoted"):
            sides, signs = [[item for side in sides[:-1] for item in side], sides[-1]], ["="]
        steps = [*zip(pairwise(sides), signs, strict=True), *self.shortcuts(sides, signs)]
        for (lefts, rights), sign in steps:
            for left, right in product(lefts, rights) if sign else ():
                try:
                    yield from self.comparison(left, sign, right)
                except Unbound:
                    yield None

    def shortcuts(self, sides: Sides, signs: list[str]) -> list[tuple[tuple[list[Expr], list[Expr]], str]]:
        """`1 ≤ a_i ≤ b_i ≤ 9` bounds each of them on both sides, which matters when they are in different loops."""
        if len(sides) != 4 or set(signs) - {"<", "≤"}:
            return []
        ones, others = ({found.loop for found in self.find(side[0])} for side in sides[1:3])
        return [((sides[0], sides[2]), signs[1]), ((sides[1], sides[3]), signs[1])] if ones != others else []

    def define(self, relation: Expr) -> None:
        """`P = 10^9 + 7` and `n = |s|` name something, when the input has no such field."""
        for (left, right), sign in zip(pairwise(relation.args), relation.text, strict=True):
            for unknown, meaning in ((left.args[0], right.args[0]), (right.args[0], left.args[0])):
                is_free = unknown.op == "name" and not unknown.args and unknown.text not in "ijk"
                if sign == "=" and is_free and meaning.op in ("number", "abs") and not self.is_known(unknown):
                    self.aliases[unknown] = self.simplify(meaning)

    def comparison(self, left: Expr, sign: str, right: Expr) -> Iterator[Fact]:
        if sign == "∈":
            if right.op != "range" and (right.op != "set" or DOTS not in right.args):
                raise Unbound
            yield from self.comparison(right.args[0], "≤", left)
            yield from self.comparison(left, "≤", right.args[-1])
            return
        if sign == "∉":
            if right.op != "set" or DOTS not in right.args or not right.args[0].args:
                raise Unbound
            sign, right = "≠", generic(right.args[0], right.args[-1])
        left, right = left.replace(self.spelled_sum), right.replace(self.spelled_sum)
        names = [*left.names(), *right.names()]
        if left == right or not names:
            return
        indices = {name("i"), *(part for found in names for subscript in found.args for part in subscript.names())}
        references = [found for found in dict.fromkeys(names) if self.find(found) or found not in indices]
        choices = islice(product(*map(self.find, references)), _MOST_EXPANSIONS + 1) if references else ()
        candidates = [
            BoundComparison(dict(zip(references, fields, strict=True)), self.layout, self.over_cases)
            for fields in choices
        ]
        coherent = [candidate for candidate in candidates if candidate.is_coherent()]
        if not coherent or len(candidates) > _MOST_EXPANSIONS:
            raise Unbound
        for candidate in coherent:
            yield candidate.fact(left, sign, right)

    def spelled_sum(self, part: Expr) -> Expr | None:
        """The sum of `a_i`, where `a_1`, `a_2` and `a_3` are separate fields."""
        fields = self.find(part.args[0]) if part.op == "sum" else []
        is_family = len({found.label for found in fields}) > 1 and not any(found.loop for found in fields)
        return reduce(plus, map(pointer, fields)) if is_family else None


def _series(expr: Expr) -> Expr:
    """`a_1 + … + a_n`."""
    parts = [part for part in terms(expr) if part != DOTS]
    if len({tuple(found.text for found in part.names()) for part in parts}) != 1:
        raise Unbound

    def every(part: Expr) -> Expr | None:
        return replace(part, args=(*part.args[:-1], ANY)) if part.op == "name" else None

    return Expr("sum", (parts[0].replace(every),))


def generic(head: Expr, tail: Expr) -> Expr:
    pairs = zip(head.args, tail.args, strict=False)
    return replace(head, args=tuple(one if one == other else ANY for one, other in pairs))


def _untupled(side: Expr) -> Expr:
    """`(i, j)` as `i, j`."""
    return side.args[0] if len(side.args) == 1 and side.args[0].op == "tuple" else side
