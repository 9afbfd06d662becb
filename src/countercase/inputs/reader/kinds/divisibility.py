"""Even and odd numbers, multiples, primes and coprime pairs."""

from collections.abc import Iterator
from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import ZERO, Expr, apply, minus, number, plus
from countercase.inputs.reader.spec.code import Option, requirement
from countercase.inputs.reader.spec.printing import python
from countercase.inputs.reader.spec.values import ValueWriter

_IS_PRIME = """\
def is_prime(n):
    passes_fermat = n > 1 and all(pow(a, n, n) == a % n for a in (2, 3, 5))
    return passes_fermat and all(n % d for d in range(2, min(math.isqrt(n), 10**6) + 1))"""


class Multiple(NamedTuple):
    field: Field
    step: int
    remainder: int = 0

    def describe(self) -> str:
        return ("even", "odd")[self.remainder] if self.step == 2 else f"a multiple of {self.step}"


def parity(clause: Clause) -> bool:
    remainder = int(clause.words[0] == "odd")
    if clause.after(1) == ["length"] and (texts := clause.texts()):
        clause.end += 1
        return clause.say(Multiple(found, 2, remainder) for found in texts)
    is_said_of_subject = clause.follows_copula() or clause.after(1)[:1] in (
        ["integer"],
        ["integers"],
        ["number"],
        ["positive"],
    )
    return is_said_of_subject and clause.after(1) != ["string"] and multiple(clause, number(2), remainder)


def multiple(clause: Clause, step: Expr, remainder: int = 0) -> bool:
    if not clause.linked or clause.part or "not" in clause.before(2):
        return False
    is_plain = all((item.args[0] if item.op == "abs" else item).op == "name" for item in clause.subject)
    if is_plain and step.op == "number" and step.value > 0 and all(found.kind != "real" for found in clause.fields()):
        return clause.say(Multiple(found, int(step.value), remainder) for found in clause.fields())
    return clause.compare([Expr("mod", (item, step)) for item in clause.subject], "=", number(remainder))


def not_multiple(clause: Clause, step: Expr) -> bool:
    return clause.linked and clause.compare([Expr("mod", (item, step)) for item in clause.subject], "≠", ZERO)


def prime(clause: Clause) -> bool:
    fields = [found for found in clause.fields() if found.kind == "int"]
    return "not" not in clause.before(2) and clause.say(Condition(Expr("prime", (found.value,))) for found in fields)


def coprime(clause: Clause) -> bool:
    is_pair = clause.linked and len(clause.subject) == 2
    return is_pair and clause.compare([Expr("gcd", tuple(clause.subject))], "=", number(1))


def _options(writer: ValueWriter, found: Field, method: str) -> dict[str, Option]:
    for fact in writer.ledger.facts(Multiple, found) if method in ("size", "int", "ints") else ():
        writer.ledger.enforce(fact)
        low = writer.limits(found)[0]
        low = plus(low, apply("mod", minus(number(fact.remainder), low), number(fact.step)))
        return {"step": str(fact.step), "lo": python(low)}
    return {}


def _checks(writer: ValueWriter, found: Field, _: str) -> Iterator[str]:
    """Of a text, it is the length that is a multiple."""
    for fact in writer.ledger.take(Multiple, found) if found.kind == "text" else ():
        yield requirement(Condition(Expr("=", (Expr("mod", (found.term, number(fact.step))), number(fact.remainder)))))


_PHRASES: dict[str, Meaning] = {
    "not (divisible by|[a] multiple of) @value": not_multiple,
    "even|odd": parity,
    "(multiple|multiples) of @value|divisible by @value": multiple,
    "prime|primes": prime,
    "coprime|relatively prime": coprime,
}
KIND = ConditionKind(_PHRASES, rank=31, options=_options, checks=_checks, helpers={"is_prime": _IS_PRIME})
