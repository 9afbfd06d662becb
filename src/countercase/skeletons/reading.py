"""The parts of a skeleton that read named values."""

from collections.abc import Iterator, Sequence

from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.format.layout import Field, Loop, Node
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.kinds.distinct import Distinct
from countercase.inputs.reader.kinds.listed import OneOf
from countercase.inputs.reader.output.stage import OutputReading
from countercase.inputs.reader.spec.code import implication
from countercase.inputs.reader.spec.plain import fields_of
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote

_NEEDS_MEMORY = ("previous", "members", "prime")


def names_in(body: Sequence[Node]) -> list[str]:
    return [found.ident for found in fields_of(body)]


def described(body: Sequence[Node], owner: str) -> str:
    """The names as a rule uses them, with a pair of brackets for each loop that one is in."""

    def walk(nodes: Sequence[Node], depth: int) -> Iterator[str]:
        for node in nodes:
            if isinstance(node, Loop):
                yield from walk(node.body, depth + 1)
            else:
                yield from (f"{owner}.{found.ident}{'[]' * depth}" for found in fields_of([node]))

    return ", ".join(walk(body, 0))


class FormatChecks:
    """The statement's conditions on an output, as calls of a skeleton's `require`."""

    def __init__(self, reading: OutputReading) -> None:
        self._plan = Plan(reading.layout, reading.assertions, is_directed=False)

    def __call__(self, node: Node) -> list[str]:
        tests = self._of_loop(node) if isinstance(node, Loop) else self._of_field(node)
        return [f"require({test}, {quote(test)})" for test in dict.fromkeys(tests)]

    def _of_field(self, found: Node) -> Iterator[str]:
        plan = self._plan
        if not isinstance(found, Field):
            return
        for fact in [*(one for one in plan.given if found.length), *plan.ledger.enforced()]:
            is_own = isinstance(fact, Condition) and plan.layout.owner(fact.whole) is found and plan.is_local(fact)
            if isinstance(fact, Condition) and is_own and all(one.op not in _NEEDS_MEMORY for one in fact.whole.walk()):
                yield python(implication(fact))
        for listed in plan.ledger.facts(OneOf, found):
            yield f"str({found.ident}) in {list(listed.values)}"
        for letters in plan.ledger.facts(Alphabet, found):
            if letters.part == "all":
                yield f"set({found.ident}) <= set({quote(letters.symbols)})"

    def _of_loop(self, loop: Loop) -> Iterator[str]:
        for fact in self._plan.ledger.facts(Distinct, loop):
            names = [found.ident for found in fact.fields]
            yield f"len(set({names[0] if len(names) == 1 else f'zip({", ".join(names)})'})) == len({names[0]})"
