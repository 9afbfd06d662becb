"""Phrases about a sequence as a whole: distinct, sorted, a permutation."""

from itertools import combinations

from countercase.inputs.reader.clause import Clause, Meaning
from countercase.inputs.reader.comparisons import ANY
from countercase.inputs.reader.expression import ONE, ZERO, Expr, number, plus
from countercase.inputs.reader.facts import Condition, Distinct, DistinctSymbols, Ordered
from countercase.inputs.reader.layout import Field
from countercase.inputs.reader.meanings.subjects import rows, things
from countercase.inputs.reader.vocabulary import POINTS

_MOST_PAIRWISE = 30


def _sequence(clause: Clause) -> list[Field]:
    """The fields that a phrase is about, even from within the explanation of an array."""
    latest = clause.latest("int", "real", "text") if clause.sentence.section == "input" else []
    return clause.fields() or [found for found in latest if found.loop and len(latest) == 1]


def distinct(clause: Clause, *_: object) -> bool:
    if not clause.linked or clause.sentence.section == "story":
        if count := clause.sentence.amount(clause.start - 1):
            return _counted_things(clause, count)
        if {*POINTS, "pair", "pairs"} & set(clause.words):
            rows(clause)
    if clause.linked and clause.part == "all":
        return clause.say(map(DistinctSymbols, clause.texts()))
    if clause.linked and all(item.op == "tuple" for item in clause.subject):
        return _distinct_tuples(clause)
    fields = _sequence(clause)
    if clause.linked and len(fields) > 1 and all(ANY in item.args for item in clause.subject):
        return _distinct_together(clause, fields)
    if clause.linked and 1 < len(clause.subject) < len(fields):
        return all(clause.compare([one], "≠", other) for one, other in combinations(clause.subject, 2))
    is_row = len(fields) > 1 and len({found.scope for found in fields}) == 1
    if all(found.loop for found in fields) and (not is_row or {"all", "values"} & set(clause.before(8))):
        return clause.say(Distinct(found.loop, (found,)) for found in fields if found.loop)
    pairs = combinations(fields if is_row and len(fields) < _MOST_PAIRWISE else [], 2)
    return clause.say(Condition(Expr("≠", (later.value, earlier.value))) for earlier, later in pairs)


def _counted_things(clause: Clause, count: Expr) -> bool:
    """As in "n distinct points", where n counts a loop."""
    loop = next((loop for loop in clause.layout.loops if loop.count == clause.binder.value(count)), None)
    width = len(loop.fields) if loop else 0
    is_clear = width == 1 or (width in (2, 3) and bool(POINTS & set(clause.after(3))))
    return loop is not None and is_clear and clause.say([Distinct(loop, tuple(loop.fields[:2]))])


def _distinct_together(clause: Clause, fields: list[Field]) -> bool:
    """As in "a_1, …, a_n, b_1, …, b_n are all distinct"."""
    if not any(found.loop for found in fields):
        return clause.say(Condition(Expr("≠", (b.value, a.value))) for a, b in combinations(fields, 2))
    each = [Distinct(found.loop, (found,)) for found in fields if found.loop]
    if len({found.loop for found in fields}) < len(fields):
        clause.hints += each
        return False
    apart = [Expr("∉", (b.value, Expr("members", text=a.ident))) for a, b in combinations(fields, 2)]
    return clause.say([*each, *map(Condition, apart)])


def _distinct_tuples(clause: Clause) -> bool:
    if len(clause.subject) > 1:
        return all(clause.compare([one], "≠", other) for one, other in combinations(clause.subject, 2))
    fields = clause.fields()
    loop = fields[0].loop if fields else None
    is_unordered = "unordered" in clause.sentence.words
    is_one_row = all(found.loop is loop for found in fields)
    return loop is not None and is_one_row and clause.say([Distinct(loop, tuple(fields), is_unordered)])


def permutation(clause: Clause, *_: object) -> bool:
    if not _sequence(clause) and (following := clause.sentence.formula(clause.end)):
        things(clause, [following])
    fields = [found for found in _sequence(clause) if found.kind == "int"]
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


def in_order(clause: Clause) -> bool:
    word = next(word for word in clause.words if word.endswith(("creasing", "scending")))
    strict, loose = "<≤" if word.startswith(("inc", "asc", "nonde")) else ">≥"
    fields = [found for found in _sequence(clause) if found.loop and found.kind != "text"]
    if len(fields) != 1 or (clause.after(1) == ["of"] and len(fields[0].loops[-1].body) > 1):
        return False
    # "Increasing" may or may not allow equal neighbours, so they are drawn only if a sample has some.
    clause.hints += [] if word.startswith("non") else [Ordered(fields[0], strict)]
    return clause.say([Ordered(fields[0], strict if "strictly" in clause.words else loose)])


def some_positive(clause: Clause, *_: object) -> bool:
    fields = [found for found in clause.latest("int") if found.loop]
    totals = [Expr("max", (Expr("all", text=found.ident),)) for found in fields]
    return len(totals) == 1 and clause.say([Condition(Expr(">", (totals[0], ZERO)))])


RULES: dict[str, Meaning] = {
    "$distinct|no duplicates|no [@gap] (twice|more than once)": distinct,
    "no two [@gap] (same|equal|identical|coincide) [@word]": distinct,
    "permutation* of (length|size) @value": permutation,
    "permutation* [of [the] [set|$numbers] (@whole|[from] @value (to|through) @value)]": permutation,
    "(obtained by (permuting|rearranging)|rearrangement of) @whole": permutation,
    "contain* each [of] [$numbers] @whole exactly once": permutation,
    "[sorted|given|listed] [in] [strictly] $direction [order]": in_order,
    "at least one [of] [@gap] $be (positive|nonzero|not zero|(greater|larger|more) than (zero|@zero))": some_positive,
}
