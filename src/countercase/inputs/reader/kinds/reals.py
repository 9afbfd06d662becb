"""Real numbers and their decimals."""

from fractions import Fraction
from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import Expr
from countercase.inputs.reader.spec.code import call
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter


class Decimals(NamedTuple):
    field: Field
    digits: int
    exact: bool

    def describe(self) -> str:
        return f"{'exactly' if self.exact else 'at most'} {self.digits} decimals"


def real(clause: Clause) -> bool:
    if not clause.linked or ("all" in clause.before(2) and not clause.follows_copula()):
        clause.about(clause.declared("real"))
    return True


def decimals(clause: Clause, digits: Expr) -> bool:
    fields = [found for found in clause.fields() if found.kind == "real"] or clause.declared("real")
    exact = not {"most", "up", "than"} & set(clause.words)
    is_sensible = digits.op == "number" and digits.value < 30
    return is_sensible and clause.say(Decimals(found, int(digits.value), exact) for found in fields)


def _decimal(limit: Expr) -> str:
    """A bound such as 0.001 is written as it would be in a statement."""
    written = f"{float(limit.value):.12f}" if limit.op == "number" and limit.value.denominator > 1 else ""
    return quote(written.rstrip("0")) if written and Fraction(written) == limit.value else python(limit)


def _prepare(plan: Plan) -> None:
    for found in plan.layout.fields:
        if found.kind == "real":
            seen = max((len(token.partition(".")[2]) for token in found.seen), default=1)
            plan.decimals[found] = min((fact.digits for fact in plan.ledger.facts(Decimals, found)), default=seen)


def _real(writer: ValueWriter, found: Field) -> list[str] | None:
    if found.kind != "real":
        return None
    stated, digits = writer.ledger.take(Decimals, found), str(writer.plan.decimals[found])
    if not stated:
        writer.ledger.notes.append(f"No number of decimals was found for {found.ident}.")
        digits = f"s.guess({digits}, 30)"
    limits = map(_decimal, writer.limits(found))
    return [call("real", quote(found.ident), *limits, digits, exact=any(fact.exact for fact in stated))]


_PHRASES: dict[str, Meaning] = {
    "(real|decimal|floating point) (number*|value*)": real,
    "[$upper|exactly] @value ((digit*|places) $point|decimals|decimal (place*|digits))": decimals,
}
KIND = ConditionKind(_PHRASES, rank=32, prepares=_prepare, reads=_real)
