"""What a statement can say about the fields of a layout."""

from typing import Literal, NamedTuple

from countercase.inputs.reader.format.layout import Field, Loop
from countercase.inputs.reader.sentences.expression import Expr


class Condition(NamedTuple):
    """Holds each time that the last of its fields has been read, if the guard does."""

    expr: Expr
    guard: Expr | None = None

    @property
    def whole(self) -> Expr:
        """Every part of it, to look through."""
        return Expr("and", (self.expr, self.guard)) if self.guard else self.expr


class Total(NamedTuple):
    """The sum of `amount` over the whole input is at most `limit`."""

    amount: Expr
    limit: Expr


class Distinct(NamedTuple):
    """No two rounds of the loop give these fields the same values."""

    loop: Loop
    fields: tuple[Field, ...]
    unordered: bool = False


class Unique(NamedTuple):
    """No value occurs twice among all these fields, in all the rounds of the loop."""

    loop: Loop
    fields: tuple[Field, ...]


class Ordered(NamedTuple):
    field: Field
    sign: str


class Pinned(NamedTuple):
    """The first or last element of an array has a fixed value."""

    field: Field
    last: bool
    value: Expr


class Multiple(NamedTuple):
    field: Field
    step: int
    remainder: int = 0


class OneOf(NamedTuple):
    field: Field
    values: tuple[str, ...]


class Decimals(NamedTuple):
    field: Field
    digits: int
    exact: bool


class Alphabet(NamedTuple):
    field: Field
    symbols: str
    part: Literal["all", "first", "rest", "last"] = "all"
    first: Expr | None = None
    """Only so many of the symbols, from the start."""


class Occurs(NamedTuple):
    """How often a symbol occurs in a text or in a whole grid."""

    field: Field
    symbol: str
    least: Expr
    most: Expr | None
    in_each: bool = False
    """In each row of a grid, rather than in all of them together."""


class Pattern(NamedTuple):
    field: Field
    regex: str
    is_stated: bool
    """False for a shape that only the samples suggest."""


class DistinctSymbols(NamedTuple):
    field: Field


class Filled(NamedTuple):
    """Every cell of a grid's border, or of its diagonal, has this symbol."""

    field: Field
    part: Literal["border", "diagonal"]
    symbol: str


class Balanced(NamedTuple):
    """The text is a regular sequence of round brackets."""

    field: Field


class Shape(NamedTuple):
    """A property of the graph whose edges the loop lists: `connected`, `acyclic`, `no loops` or `no multi`."""

    loop: Loop
    quality: str


Fact = (
    Condition
    | Total
    | Balanced
    | Distinct
    | Filled
    | Unique
    | Ordered
    | Pinned
    | Multiple
    | OneOf
    | Decimals
    | Alphabet
    | Occurs
    | Pattern
    | DistinctSymbols
    | Shape
)


class Assertion(NamedTuple):
    fact: Fact
    source: str
    """The sentence that makes it."""
    hint: bool = False
    """Only suggested, by the story or by a sentence read in part: kept if the samples agree, else forgotten."""


class Enforcement:
    """The claims that a spec is written from. Any that nothing has enforced by the end is reported as skipped."""

    def __init__(self, claims: list[Assertion]) -> None:
        self._claims = claims
        self._enforced: set[int] = set()
        self.notes: list[str] = []
        """What the statement leaves unsaid, and the spec has had to guess."""

    def facts[Kind: Fact](self, kind: type[Kind], about: Field | Loop | None = None) -> list[Kind]:
        found = [claim.fact for claim in self._claims if isinstance(claim.fact, kind)]
        return [fact for fact in found if about is None or fact[0] is about]

    def has(self, kind: type[Fact], about: Field | Loop) -> bool:
        return bool(self.facts(kind, about))

    def is_hint(self, fact: Fact) -> bool:
        return all(claim.hint for claim in self._claims if type(claim.fact) is type(fact) and claim.fact == fact)

    def enforce(self, *facts: Fact) -> None:
        for position, claim in enumerate(self._claims):
            if any(type(fact) is type(claim.fact) and fact == claim.fact for fact in facts):
                self._enforced.add(position)

    def take[Kind: Fact](self, kind: type[Kind], about: Field | Loop) -> list[Kind]:
        found = self.facts(kind, about)
        self.enforce(*found)
        return found

    def unenforced(self) -> list[str]:
        left = [claim for position, claim in enumerate(self._claims) if position not in self._enforced]
        return [claim.source for claim in left if not claim.hint]
