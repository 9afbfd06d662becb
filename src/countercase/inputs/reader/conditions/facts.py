"""What a statement can say about the fields of a layout."""

from typing import Any, NamedTuple, Protocol

from countercase.inputs.reader.format.layout import Field, Loop
from countercase.inputs.reader.sentences.expression import Expr
from countercase.inputs.reader.spec.printing import python


class Condition(NamedTuple):
    """Holds each time that the last of its fields has been read, if the guard does."""

    expr: Expr
    guard: Expr | None = None

    @property
    def whole(self) -> Expr:
        """Every part of it, to look through."""
        return Expr("and", (self.expr, self.guard)) if self.guard else self.expr

    def describe(self) -> str:
        return python(self.expr) + (f" if {python(self.guard)}" if self.guard else "")


def holds(helper: str, *arguments: Field | Expr) -> Condition:
    """That one of a kind's helpers is true. A field stands for the list of its values."""
    lists = (Expr("all", text=one.ident) if isinstance(one, Field) else one for one in arguments)
    return Condition(Expr("holds", tuple(lists), helper))


class Fact(Protocol):
    """A named tuple that starts with what it is about. Each kind of condition has its own."""

    def __getitem__(self, position: int, /) -> Any: ...

    def describe(self) -> str:
        """A few words for the reading at the top of the spec."""


class Assertion(NamedTuple):
    fact: Fact
    source: str
    """The sentence that makes it."""
    hint: bool = False
    """Only suggested, by the story or by a sentence read in part: it narrows what is drawn if the samples agree."""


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

    def enforced(self) -> list[Fact]:
        return [self._claims[position].fact for position in sorted(self._enforced)]
