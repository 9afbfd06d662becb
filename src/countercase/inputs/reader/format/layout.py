"""The format of an input, however the statement gave it: fields, loops and typed rows."""

from collections.abc import Iterable, Iterator
from copy import replace
from dataclasses import dataclass, field
from itertools import islice

from countercase.inputs.reader.format.identifiers import Identifiers
from countercase.inputs.reader.sentences.expression import ONE, Expr, name, plus

type Place = tuple[int, int]
"""A sentence of the input section, and a piece of it."""
DEEPEST_LOOP = 5
MOST_FIELDS = 120
FIELD_OPS = ("value", "length", "item", "all", "members", "previous")


class Unreadable(Exception):
    """This reading of the statement does not hold together."""


@dataclass(eq=False)
class Field:
    """One token each time that its place in the format is reached."""

    label: Expr
    """Its name in the statement, such as `a_i`."""
    kind: str = ""
    """`int`, `real` or `text`: at first what the statement says, then what the samples show."""
    origin: Place = (-1, -1)
    length: Expr | None = None
    """For a row of characters that the statement names one by one, how many there are."""
    length_name: Expr | None = None
    """What the statement calls its length, when the input does not give that."""
    whole_line: bool = False
    ends_line: bool = False
    follows_empty_line: bool = False
    is_called_number: bool = False
    is_numeral: bool = False
    """Whether it is an integer of so many digits that it is read as a text."""
    padding: int = 0
    """The width of an integer that is written with leading zeros."""
    ident: str = ""
    scope: Scope = ()
    seen: list[str] = field(default_factory=list)
    """Its values in the samples."""
    never_above: set[str] = field(default_factory=set)
    """The earlier integers that its value, or its length, does not exceed anywhere in the samples."""
    always_as_long: set[str] = field(default_factory=set)
    """The earlier integers that always equal its length."""

    @property
    def loops(self) -> list[Loop]:
        return [outer for outer in self.scope if isinstance(outer, Loop)]

    @property
    def loop(self) -> Loop | None:
        """The loop that repeats it within one test case."""
        return next((loop for loop in reversed(self.loops) if not loop.cases), None)

    @property
    def sample_lists(self) -> list[list[str]]:
        """Its values in the samples, for each run of its loop."""
        values = iter(self.seen)
        return [list(islice(values, count)) for count in self.loop.rounds] if self.loop else []

    @property
    def value(self) -> Expr:
        return Expr("value", text=self.ident)

    @property
    def term(self) -> Expr:
        """The number that bounds apply to: its value, or the length of a text."""
        return Expr("length" if self.kind == "text" else "value", text=self.ident)

    def runs(self, subscript: Expr) -> bool:
        """Whether a subscript of its label stands for a loop's index."""
        symbols = {"i", "j", "k", *(loop.symbol for loop in self.loops)}
        return bool(self.loops or self.length) and any(
            part.text in symbols or part.text[0] == "#" for part in subscript.names()
        )


@dataclass(eq=False)
class Loop:
    count: Expr | None
    """None: until the input ends."""
    body: list[Node]
    first: Expr = ONE
    """The statement's number for the first round."""
    symbol: str = "i"
    across_lines: bool = True
    ends_line: bool = True
    cases: bool = False
    sentinel: str = ""
    """The line that follows the last round."""
    size: Field | None = None
    """For a JSON list, its length: the field before it, which the brackets give instead of a token."""
    ident: str = ""
    scope: Scope = ()
    rounds: list[int] = field(default_factory=list)
    """How many times it ran, each time that a sample reached it."""

    @property
    def index(self) -> Expr:
        """The statement's index."""
        return plus(self.counter, self.first)

    @property
    def fields(self) -> list[Field]:
        return [node for node in self.body if isinstance(node, Field)]

    @property
    def counter(self) -> Expr:
        """The spec's index, which counts from 0."""
        return Expr("index", text=self.ident)

    @property
    def columns(self) -> list[Field]:
        """The fields that every round has."""
        return [node.tag if isinstance(node, Switch) else node for node in self.body if not isinstance(node, Loop)]


@dataclass(eq=False)
class Branch:
    tag: str
    body: list[Node]


@dataclass(eq=False)
class Switch:
    """A row whose first token says what follows."""

    tag: Field
    branches: list[Branch]
    ends_line: bool = True


type Node = Field | Loop | Switch
type Scope = tuple[Loop | Branch, ...]


def encloses(outer: Scope, inner: Scope) -> bool:
    return inner[: len(outer)] == outer


def as_row_of_characters(loop: Loop) -> Field:
    cell = loop.fields[0]
    return Field(cell.label, "text", cell.origin, length=loop.count, ends_line=loop.ends_line)


class Layout:
    """Gives every field and loop its identifier and scope, and ties each count to the fields that set it."""

    def __init__(
        self, body: list[Node], *, is_json: bool = False, after: Layout | None = None, scope: Scope = ()
    ) -> None:
        """An output's layout comes `after` the input's, within a `scope` of that."""
        self.body, self.is_json = body, is_json
        self.fields: list[Field] = list(after.fields) if after else []
        self.loops: list[Loop] = list(after.loops) if after else []
        self.switches: list[Switch] = list(after.switches) if after else []
        self._names = Identifiers(after.by_ident if after else ())
        self._place(body, scope)
        if not 0 < len(self.fields) <= MOST_FIELDS:
            raise Unreadable
        self.by_ident: dict[str, Field] = {found.ident: found for found in self.fields}

    @property
    def counters(self) -> set[Field]:
        """The fields whose values say how many rounds or characters follow."""
        sizes = filter(None, [*(loop.count for loop in self.loops), *(found.length for found in self.fields)])
        return {self.by_ident[part.text] for size in sizes for part in size.walk() if part.op == "value"}

    def find(self, reference: Expr) -> list[Field]:
        """The fields that a name can mean: `a_j` means `a_i`, and `t_i` means all of `t_1`, `t_2` and `t_3`."""
        if exact := [found for found in self.fields if found.label == reference]:
            return exact
        same = [found for found in self.fields if found.label.text == reference.text != ""]
        if matching := [found for found in same if _subscripts_match(found, reference)]:
            return matching
        if reference.args and all(subscript.op == "number" for subscript in reference.args):
            return [found for found in same if found.kind == "text" or (found.loop and not found.label.args)]
        return [found for found in same if found.label.args] or same

    def fields_in(self, expr: Expr) -> list[Field]:
        """The fields that a bound expression uses."""
        return [self.by_ident[part.text] for part in expr.walk() if part.op in FIELD_OPS]

    def last(self, fields: Iterable[Field]) -> Field | None:
        return max(fields, key=self.fields.index, default=None)

    def owner(self, expr: Expr) -> Field | None:
        """The last of the fields that a bound expression uses."""
        return self.last(self.fields_in(expr))

    def precede(self, found: Field, *exprs: Expr) -> bool:
        """Whether the expressions are known before the field's loop starts."""
        scope = found.loop.scope if found.loop else found.scope
        used = [other for expr in exprs for other in self.fields_in(expr)]
        return all(encloses(other.scope, scope) and self.last((other, found)) is not other for other in used)

    def _place(self, body: list[Node], scope: Scope) -> None:
        if len(scope) > DEEPEST_LOOP:
            raise Unreadable
        for node in body:
            if isinstance(node, Loop):
                node.scope, node.first = scope, self._bind(node.first, scope)
                node.count = node.count and _whole(self._bind(node.count, scope))
                outer = {found.ident for found in scope if isinstance(found, Loop)}
                node.ident = next(ident for ident in ("i", "j", "i2", "j2", "i3", "j3") if ident not in outer)
                self.loops.append(node)
                self._place(node.body, (*scope, node))
            elif isinstance(node, Switch):
                self.switches.append(node)
                self._place([node.tag], scope)
                for branch in node.branches:
                    self._place(branch.body, (*scope, branch))
            else:
                node.scope, node.length = scope, node.length and self._bind(node.length, scope)
                node.ident = self._names.fresh("_".join(_spelling(node)))
                self.fields.append(node)

    def _bind(self, count: Expr, scope: Scope) -> Expr:
        def bound(part: Expr) -> Expr | None:
            if part.op not in ("name", "abs"):
                return None
            wanted = part.args[0] if part.op == "abs" and not self.find(part) else part
            candidates = self.find(wanted) or self.find(replace(wanted, text=wanted.text.swapcase()))
            if visible := [found for found in candidates if encloses(found.scope, scope)]:
                return Expr("value" if wanted is part else "length", text=visible[-1].ident)
            for loop in reversed(scope):
                if isinstance(loop, Loop) and name(loop.symbol) == part:
                    return loop.index
            if len(part.text) == 2:
                return Expr("×", tuple(self._bind(name(letter), scope) for letter in part.text))
            raise Unreadable

        return count.replace(bound)


def _subscripts_match(found: Field, reference: Expr) -> bool:
    declared = found.label.args
    return len(declared) == len(reference.args) and all(
        found.runs(mine) or mine == theirs for mine, theirs in zip(declared, reference.args, strict=True)
    )


def _spelling(found: Field) -> Iterator[str]:
    label = found.label
    if label.op == "abs":
        yield from (label.args[0].text, "length")
        return
    yield {"i": "ii", "j": "jj"}.get(label.text, label.text)
    for subscript in label.args:
        if not found.runs(subscript):
            yield subscript.text or str(subscript.value)


def _whole(count: Expr) -> Expr:
    """`n / 2` lines are a whole number of lines."""
    if any(part.op in ("min", "max") and len(part.args) == 1 for part in count.walk()):
        raise Unreadable
    return Expr("floor", (count,)) if count.op != "floor" and any(part.op == "/" for part in count.walk()) else count
