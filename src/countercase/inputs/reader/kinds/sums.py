"""Bounds on the sum of an array, and on a sum over the whole input."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import NamedTuple

from countercase.inputs.reader.conditions.binding import pointer
from countercase.inputs.reader.conditions.clause import Clause, Meaning, length
from countercase.inputs.reader.conditions.comparisons import BoundComparison, Unbound
from countercase.inputs.reader.conditions.facts import Assertion, Condition
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import length_of, things
from countercase.inputs.reader.format.layout import Field, Layout
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.expression import MIRRORED, Expr, apply, number, plus
from countercase.inputs.reader.spec.bounds import BoundSolver
from countercase.inputs.reader.spec.code import Option, call
from countercase.inputs.reader.spec.intervals import interval
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import is_printable, python, quote
from countercase.inputs.reader.spec.values import ValueWriter

_SAYS_SUM = re.compile(r"\b(?:sum|total)(?: sum)?\b|\b(?:separately|respectively)\b|∑", re.IGNORECASE)
_MEASURES = "number|length|size"
_OVER = (
    "((over|across|among|overall|in|for|of) all [the] [given] [@value] (@noun|$cases) [cases]"
    "|throughout the (test|input)|in the (testcases|input)|in input)"
)
_NOT_SUMMED = ("/", "mod", "sqrt", "gcd", "binom", "item", "all", "previous")


class Total(NamedTuple):
    """The sum of `amount` over the whole input is at most `limit`."""

    amount: Expr
    limit: Expr

    def describe(self) -> str:
        return f"sum {'' if self.amount.text else f'of {python(self.amount)} '}at most {python(self.limit)}"


def sum_of(clause: Clause, named: list[Expr] | None = None) -> bool:
    earlier = [
        item for item in clause.subject if item.op == "sum" and {"and", "nor", ",", "as"} & set(clause.before(2))
    ]
    if not (things(clause, named) if named else clause.words[-1].endswith("s") and clause.about(clause.latest("int"))):
        return False
    if len(clause.subject) > 1 and not any(found.loops for found in clause.fields()):
        return clause.about([reduce(plus, clause.subject)])
    return clause.about([*earlier, *(Expr("sum", (item,)) for item in clause.subject)])


def number_of(clause: Clause, *_: object) -> bool:
    """As in "the total number of towers", where a declaration has said "n — the number of towers"."""
    counts = [found for found in clause.declared("int") if found.loops and found.origin[0] >= 0]
    measure, noun = "number" if "number" in clause.words else "(?:length|size)", clause.words[-1].removesuffix("s")
    for sentence in clause.context.sentences:
        fields = [found for found in counts if found.origin[0] == sentence.order]
        explained = re.findall(rf"({_MEASURES}) of (?:the )?(?:\S+ <th> )?(\w+)", " ".join(sentence.words))
        fields = fields if len(fields) == len(explained) else [one for one in fields if one in clause.layout.counters]
        meant = [re.fullmatch(measure, what) is not None and one.removesuffix("s") == noun for what, one in explained]
        if len(meant) == len(fields) and sum(meant) == 1:
            return clause.about([Expr("sum", (pointer(fields[meant.index(True)]),))])
    return False


def over_all(clause: Clause, *_: object) -> bool:
    """Whatever the statement calls the things that a sum runs over, it has a term for each value."""
    is_sum = clause.linked and clause.awaits_predicate and all(item.op == "sum" for item in clause.subject)
    return is_sum and all(found.loops for found in clause.fields())


def sum_of_lengths(clause: Clause, named: list[Expr] | None = None) -> bool:
    if named and clause.words[-2] == "in":
        named = None
    is_bare = not named and clause.words[-1] not in ("of", "in", "the", "all")
    is_known = clause.about(map(length, clause.texts())) if is_bare else length_of(clause, named)
    return is_known and clause.about([Expr("sum", (item,)) for item in clause.subject])


def _total(comparison: BoundComparison, left: Expr, sign: str, limit: Expr) -> Total | None:
    """A sum over the whole input, as opposed to one within an array or a test case."""
    loops = comparison.owner.loops
    if left.op != "sum" or sign not in "≤<" or limit.names() or not loops:
        return None
    is_array = len(loops) == len(loops[0].body) == 1 and comparison.owner.kind != "text" and not loops[0].cases
    if is_array or (loops[0].cases and len(loops) > 1 and not comparison.over_cases):
        return None
    amount = comparison.bind(left.args[0])
    if not is_printable(limit, {}) or any(part.op in _NOT_SUMMED for part in amount.walk()):
        raise Unbound
    return Total(amount, limit if sign == "≤" else plus(limit, -1))


def _sum_needs(
    limit: tuple[str, Expr] | None, count: Expr, least: Fraction | float, most: Fraction | float
) -> Iterator[Expr]:
    if limit and limit[0] in "≤=" and math.isfinite(least):
        yield Expr("≤", (apply("×", number(Fraction(least)), count), limit[1]))
    if limit and limit[0] in "≥=" and math.isfinite(most):
        yield Expr("≤", (limit[1], apply("×", number(Fraction(most)), count)))


def sum_limit(condition: Condition, found: Field) -> tuple[str, Expr] | None:
    """For `sum(a) ≤ x` and the like, the sign and `x`."""
    total, expr = Expr("sum", (Expr("all", text=found.ident),)), condition.expr
    if condition.guard or total not in expr.args or expr.op not in "<≤=≥>" or found.kind != "int":
        return None
    sign, limit = (expr.op, expr.args[1]) if expr.args[0] == total else (MIRRORED[expr.op], expr.args[0])
    if any(part.text == found.ident for part in limit.walk()):
        return None
    return {"<": ("≤", plus(limit, -1)), ">": ("≥", plus(limit, 1))}.get(sign, (sign, limit))


def _shares(_: Document, __: Layout, assertions: list[Assertion]) -> Iterator[Total]:
    """Whether "the sum of n and m" bounds each sum or both together, a share of the limit for each is legal."""
    totals = [(one.source, one.fact) for one in assertions if isinstance(one.fact, Total) and not one.hint]
    for source, total in totals:
        sharing = {other.amount for said, other in totals if said == source and other.limit == total.limit}
        if len(sharing) > 1 and total.limit.op == "number" and len(_SAYS_SUM.findall(source)) == 1:
            yield Total(total.amount, number(total.limit.value // len(sharing)))


def _prepare(plan: Plan) -> None:
    plan.stated += [Condition(Expr("≤", (total.amount, total.limit))) for total in plan.ledger.facts(Total)]


def _refine(plan: Plan, first: BoundSolver) -> None:
    for total in plan.ledger.facts(Total):
        least, owner = interval(total.amount, first.intervals).low, plan.layout.owner(total.amount)
        for loop in owner.loops[:1] if owner and 0 < least < math.inf else ():
            if loop.count and loop not in plan.drawings:
                plan.needed.append(
                    (Expr("≤", (apply("×", loop.count, number(Fraction(least))), total.limit)), loop.scope)
                )
    for loop, conditions in plan.afterwards.items():
        for found, condition in product(loop.fields, conditions):
            (least, most), limit = first.intervals[found.term], sum_limit(condition, found)
            plan.needed += (
                [(need, loop.scope) for need in _sum_needs(limit, loop.count, least, most)] if loop.count else []
            )
            # A value with no upper bound of its own is at most the limit on its sum, if none is negative.
            if limit and limit[0] in "≤=" and plan.layout.precede(found, limit[1]) and least >= 0 and most == math.inf:
                plan.given.append(Condition(Expr("≤", (found.term, limit[1]))))


def _options(writer: ValueWriter, found: Field, method: str) -> dict[str, Option]:
    if method == "ints":
        return {"sum": _sum_range(writer, found)}
    totals = [total for total in writer.ledger.facts(Total) if total.amount == found.term]
    if not totals or method not in ("size", "int", "string"):
        return {}
    writer.ledger.enforce(*totals)
    return {"total": python(min((total.limit for total in totals), key=lambda limit: limit.value))}


def _sum_range(writer: ValueWriter, found: Field) -> str | None:
    later = writer.plan.afterwards[found.loops[-1]]
    limits = {condition: limit for condition in later if (limit := sum_limit(condition, found))}
    least, most = ([python(value) for sign, value in limits.values() if sign in signs] for signs in ("≥=", "≤="))
    if not limits or len(least) > 1 or len(most) > 1:
        return None
    writer.absorbed.update(limits)
    return f"({[*least, None][0]}, {[*most, None][0]})"


def _checks(writer: ValueWriter, found: Field, method: str) -> Iterator[str]:
    for total in writer.ledger.facts(Total):
        is_option = total.amount == found.term and method in ("size", "string")
        if writer.layout.owner(total.amount) is found and not is_option:
            writer.ledger.enforce(total)
            yield call("total", quote(python(total.amount)), python(total.amount), python(total.limit))


_PHRASES: dict[str, Meaning] = {
    "[the] [total] (sum|sums|total) [value] of $all [$numbers [of]] $all [@things]|(sum|total) @things": sum_of,
    "[the] $total_length [of|in] $all [$text] [in] [@things]": sum_of_lengths,
    "[the] (total number|$total_length) of $all @word": number_of,
    f"{_OVER} {{{_OVER}|(of|in) [all|one|the] (input [data]|test|$cases)}}": over_all,
}
KIND = ConditionKind(
    _PHRASES,
    rank=45,
    from_comparison=_total,
    suggests=_shares,
    prepares=_prepare,
    refines=_refine,
    options=_options,
    checks=_checks,
)
