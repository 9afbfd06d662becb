"""Values, rows and characters that all differ; permutations."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.comparisons import ANY, BoundComparison, Unbound
from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import rows, sequence_meant, things
from countercase.inputs.reader.conditions.vocabulary import PLACES, POINTS
from countercase.inputs.reader.format.layout import Field, Loop
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, number, plus
from countercase.inputs.reader.sentences.tokens import word_set
from countercase.inputs.reader.spec.arrays import ArrayWriter
from countercase.inputs.reader.spec.code import Option, call
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python
from countercase.inputs.reader.spec.values import ValueWriter


class Distinct(NamedTuple):
    """No two rounds of the loop give these fields the same values."""

    loop: Loop
    fields: tuple[Field, ...]
    unordered: bool = False

    @property
    def synonyms(self) -> frozenset[str]:
        return word_set("distinct different unique permutation")

    def describe(self) -> str:
        return (
            "distinct" if len(self.loop.body) == 1 else f"distinct ({', '.join(found.ident for found in self.fields)})"
        )


class DistinctSymbols(NamedTuple):
    field: Field

    def describe(self) -> str:
        return "no character twice"


_MOST_PAIRWISE = 30


def distinct(clause: Clause, *_: object) -> bool:
    # "No two have the same parity" says more than that they differ.
    trait = clause.words[-1].removesuffix("s") if clause.words[-2:-1] == ["same"] else "value"
    if trait not in clause.context.nouns and trait not in (*PLACES, "value", "number"):
        return False
    if not clause.linked or clause.sentence.section == "story":
        if count := clause.sentence.amount(clause.start - 1):
            return _counted_things(clause, count)
        if {*POINTS, *PLACES, "pair", "pairs"} & set(clause.words):
            rows(clause)
    if clause.linked and clause.part == "all":
        return clause.say(map(DistinctSymbols, clause.texts()))
    if clause.linked and all(item.op == "tuple" for item in clause.subject):
        return _distinct_tuples(clause)
    fields = sequence_meant(clause)
    is_row = len(fields) > 1 and len({found.scope for found in fields}) == 1
    is_of_all = all(ANY in item.args for item in clause.subject) or {"integers", "numbers"} & set(clause.before(9))
    if (len(fields) > 1 and fields[0].loop and is_of_all) or (len(fields) == 1 and _is_whole_matrix(clause, fields[0])):
        # No value may occur twice anywhere, which is more than we can enforce.
        clause.hints += [Distinct(found.loop, (found,)) for found in fields if found.loop]
        return False
    if clause.linked and 1 < len(clause.subject) < len(fields):
        return all(clause.compare([one], "≠", other) for one, other in combinations(clause.subject, 2))
    if all(found.loop for found in fields) and (not is_row or {"all", "values"} & set(clause.before(8))):
        return clause.say(Distinct(found.loop, (found,)) for found in fields if found.loop)
    pairs = combinations(fields if is_row and len(fields) < _MOST_PAIRWISE else [], 2)
    return clause.say(Condition(Expr("≠", (later.value, earlier.value))) for earlier, later in pairs)


def distinct_tuples(clause: Clause, *values: object) -> bool:
    """As in "the positions of the n towers, (x_i, y_i), are distinct"."""
    named = next(value for value in values if isinstance(value, Expr))
    return things(clause, [named]) and _distinct_tuples(clause)


def distinct_things(clause: Clause, *_: object) -> bool:
    """As in "no two planets coincide", where each row is one value or one place, and its sentence speaks of planets."""
    nouns = {word.removesuffix("s") for word in clause.words if word.endswith("s")} - {"coordinate", "value", "number"}
    orders = [one.order for one in clause.context.sentences if nouns & {word.removesuffix("s") for word in one.words}]
    fields = [found for found in clause.declared("int", "text") if found.loop and found.origin[0] in orders]
    labels = "".join(found.label.text for found in fields).lower()
    loop = fields[0].loop if fields else None
    is_clear = labels in ("xy", "xyz", "rc") or len(fields) == 1
    return loop is not None and is_clear and fields == loop.body and clause.say([Distinct(loop, tuple(fields))])


def distinct_named(clause: Clause, _: None, named: list[Expr]) -> bool:
    return len(named) == 2 and clause.compare(named[:1], "≠", named[1])


def _is_whole_matrix(clause: Clause, found: Field) -> bool:
    """As opposed to each of its rows, as in "a_{i,1}, …, a_{i,m} are distinct"."""
    loops = [loop for loop in found.loops if not loop.cases]
    words = set(clause.sentence.words)
    is_of_all = (clause.strict or "all" in words) and not words & {"row", "rows", "line", "each"}
    if len(loops) != 2 or loops[0].body != [loops[1]] or not is_of_all:
        return False
    return all(ANY not in item.args or set(item.args) == {ANY} for item in clause.subject)


def _counted_things(clause: Clause, count: Expr) -> bool:
    """As in "n distinct points", where n counts a loop."""
    loop = next((loop for loop in clause.layout.loops if loop.count == clause.binder.value(count)), None)
    width = len(loop.fields) if loop else 0
    is_of_values = "different" not in clause.words or bool({"integers", "numbers", "strings"} & set(clause.after(2)))
    is_clear = (width == 1 and is_of_values) or (
        width in (2, 3) and bool({*POINTS, "segments", "pairs"} & set(clause.after(3)))
    )
    return loop is not None and is_clear and clause.say([Distinct(loop, tuple(loop.fields[:2]))])


def _distinct_tuples(clause: Clause) -> bool:
    if len(clause.subject) > 1:
        return all(clause.compare([one], "≠", other) for one, other in combinations(clause.subject, 2))
    fields = clause.fields()
    loop = fields[0].loop if fields else None
    is_unordered = "unordered" in clause.sentence.words
    is_one_row = all(found.loop is loop for found in fields)
    return loop is not None and is_one_row and clause.say([Distinct(loop, tuple(fields), is_unordered)])


def permutation(clause: Clause, *_: object) -> bool:
    if not sequence_meant(clause) and (following := clause.sentence.formula(clause.end)):
        things(clause, [following])
    fields = [found for found in sequence_meant(clause) if found.kind == "int"]
    is_ordinary = "of" not in clause.after(1) or not clause.strict
    for found in fields if is_ordinary else ():
        first = ZERO if any("0" in other.seen for other in fields) else ONE
        count = found.loop.count if found.loop else number(len(fields))
        if not count or count == ONE:
            return False
        limits = (first, found.value), (found.value, plus(count, plus(first, -1)))
        clause.say(Condition(Expr("≤", pair)) for pair in limits)
        earlier = [Condition(Expr("≠", (found.value, other.value))) for other in fields[: fields.index(found)]]
        clause.say([Distinct(found.loop, (found,))] if found.loop else earlier)
    return bool(clause.facts)


def _apart(comparison: BoundComparison, fields: tuple[Field, ...]) -> Fact:
    """`a_i ≠ b_j`: no element of the later list is in the earlier."""
    earlier = [found for found in fields if found is not comparison.owner]
    if len(fields) != 2 or earlier[0].loop is comparison.owner.loop:
        raise Unbound
    return Condition(Expr("∉", (comparison.owner.value, Expr("members", text=earlier[0].ident))))


def _from_comparison(comparison: BoundComparison, left: Expr, sign: str, right: Expr) -> Fact | None:
    """`a_i ≠ a_j`, `(x_i, y_i) ≠ (x_j, y_j)` and `a_i ≠ b_j`."""
    pair, owner = comparison.two_rounds(left, right), comparison.owner
    if not pair or not owner.loop or sign != "≠":
        return None
    if set(pair.ones) != set(pair.others):
        return _apart(comparison, pair.ones + pair.others) if pair.is_any_two else None
    fields = tuple(sorted(pair.ones, key=comparison.layout.fields.index))
    return Distinct(owner.loop, fields, left.op == "set" or pair.ones != pair.others) if pair.is_any_two else None


def _prepare(plan: Plan) -> None:
    for fact in sorted(plan.ledger.facts(Distinct), key=lambda fact: len(fact.fields)):
        plan.keys[fact.loop].append(fact.fields)
        plan.apart.append((fact.loop, fact.fields))


def _options(writer: ValueWriter, found: Field, method: str) -> dict[str, Option]:
    if method == "ints":
        return {"distinct": bool(writer.ledger.take(Distinct, found.loops[-1]))}
    return {"distinct": bool(writer.ledger.take(DistinctSymbols, found))} if method == "string" else {}


def _row_options(writer: ValueWriter, loop: Loop) -> dict[str, Option]:
    key = writer.plan.key(loop)
    facts = [fact for fact in writer.ledger.facts(Distinct, loop) if key and set(key) <= set(fact.fields)]
    writer.ledger.enforce(*facts)
    pair, is_unordered = ", ".join(found.ident for found in key), any(f.unordered and f.fields == key for f in facts)
    return {"distinct": bool(facts), "returns": is_unordered and f"min({pair}), max({pair})"}


def _other_columns(writer: ValueWriter, loop: Loop) -> list[Distinct]:
    """The engine keeps rows apart by one key. Any other distinct column needs a check of its own."""
    facts = [fact for fact in writer.ledger.facts(Distinct, loop) if len(fact.fields) == 1 and len(loop.body) > 1]
    spare = [fact for fact in facts if fact.fields != writer.plan.key(loop) and fact.fields[0] in loop.fields]
    return [] if loop in writer.plan.drawings else list(dict.fromkeys(spare))


def _checks(writer: ValueWriter, found: Field, _: str) -> Iterator[str]:
    for fact in _other_columns(writer, found.loop) if found.loop else ():
        if fact.fields == (found,):
            writer.ledger.enforce(fact)
            row = fact.loop.ident
            yield call("require", f"{found.ident}_row.setdefault({found.ident}, {row}) == {row}", '"values differ"')


def _with_memories(writer: ValueWriter, loop: Loop, lines: list[str]) -> list[str]:
    return [*(f"{fact.fields[0].ident}_row = {{}}" for fact in _other_columns(writer, loop)), *lines]


def _permutation_call(array: ArrayWriter) -> str | None:
    if array.options == {"distinct": True} and tuple(map(python, array.values.limits(array.field))) == (
        "1",
        array.count,
    ):
        return call("permutation", array.label, array.count, sep=array.separator)
    return None


_PHRASES: dict[str, Meaning] = {
    "$distinct|(no|without) (duplicates|repetitions|repeats)|no [@gap] (twice|more than once)": distinct,
    "no two [@gap] (same|equal|identical|coincide) [@word]": distinct,
    "[the] [@gap] [,] @tuple [,] $be $distinct": distinct_tuples,
    "any two [@word] (differ|are $distinct)|cannot be two [@gap] (at|in) (one|the same) @word": distinct,
    "no [two] @noun (coincide|are (equal|the same))": distinct_things,
    "(all|the) [the] [given] [@word] @noun $be $distinct": distinct_things,
    "two (distinct|different) @word @things": distinct_named,
    "no pair (appears|occurs) (twice|more than once) as @tuple": distinct_tuples,
    "permutation* of (length|size) @value": permutation,
    "permutation* [of [the] [set|$numbers] (@whole|[from] @value (to|through) @value)]": permutation,
    "(obtained by (permuting|rearranging)|rearrangement of) @whole": permutation,
    "each $numbers (between|from) @value (and|to) @value (occurs|appears) [in @things] [exactly] once": permutation,
    "contain* each [of] [$numbers] @whole exactly once": permutation,
}
KIND = ConditionKind(
    _PHRASES,
    rank=39,
    from_comparison=_from_comparison,
    prepares=_prepare,
    options=_options,
    checks=_checks,
    wraps=_with_memories,
    reads_array=_permutation_call,
    row_options=_row_options,
)
