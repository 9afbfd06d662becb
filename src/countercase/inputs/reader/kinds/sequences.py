"""Phrases about a sequence as a whole: distinct, sorted, a permutation."""

from itertools import combinations

from countercase.inputs.reader.conditions.binding import pointer
from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.comparisons import ANY
from countercase.inputs.reader.conditions.existence import for_some
from countercase.inputs.reader.conditions.facts import Condition, Distinct, DistinctSymbols, Ordered, Unique
from countercase.inputs.reader.conditions.subjects import rows, things
from countercase.inputs.reader.conditions.vocabulary import PLACES, POINTS
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, number, plus

_MOST_PAIRWISE = 30


def _sequence(clause: Clause) -> list[Field]:
    """The fields that a phrase is about, even from within the explanation of an array."""
    latest = clause.latest("int", "real", "text") if clause.sentence.section == "input" else []
    # A later sentence about rows of several values could mean any of them.
    clear = [found for found in latest if found.loop and (clause.is_declaring or len(found.loop.body) == 1)]
    return clause.fields() or (clear if len(latest) == 1 else [])


def distinct(clause: Clause, *_: object) -> bool:
    if not clause.linked or clause.sentence.section == "story":
        if count := clause.sentence.amount(clause.start - 1):
            return _counted_things(clause, count)
        if {*POINTS, *PLACES, "pair", "pairs"} & set(clause.words):
            rows(clause)
        if not clause.linked and clause.words[:2] == ["no", "two"] and clause.sentence.section != "input":
            _about_what_differs(clause)
    if clause.linked and clause.part == "all":
        return clause.say(map(DistinctSymbols, clause.texts()))
    if clause.linked and all(item.op == "tuple" for item in clause.subject):
        return _distinct_tuples(clause)
    fields = _sequence(clause)
    if clause.linked and len(fields) > 1 and all(ANY in item.args for item in clause.subject):
        return _distinct_together(clause, fields)
    if clause.linked and 1 < len(clause.subject) < len(fields):
        return all(clause.compare([one], "≠", other) for one, other in combinations(clause.subject, 2))
    if len(fields) == 1 and _is_whole_matrix(clause, fields[0]):
        return clause.say([Unique(fields[0].loops[-2], (fields[0],))])
    is_row = len(fields) > 1 and len({found.scope for found in fields}) == 1
    if all(found.loop for found in fields) and (not is_row or {"all", "values"} & set(clause.before(8))):
        return clause.say(Distinct(found.loop, (found,)) for found in fields if found.loop)
    pairs = combinations(fields if is_row and len(fields) < _MOST_PAIRWISE else [], 2)
    return clause.say(Condition(Expr("≠", (later.value, earlier.value))) for earlier, later in pairs)


def _about_what_differs(clause: Clause) -> None:
    """The subject of "no two sticks have the same length", or of "no two requests are the same"."""
    loops = list(dict.fromkeys(found.loop for found in clause.declared("int", "real", "text") if found.loop))
    if len(loops) != 1:
        return
    is_whole_row = clause.words[-1] in ("same", "equal", "identical", "coincide")
    is_described = len(loops[0].body) == 1 and clause.words[-1] in clause.context.nouns
    if (is_whole_row or is_described) and len(loops[0].body) == len(loops[0].fields):
        clause.about([Expr("tuple", tuple(map(pointer, loops[0].fields)))])


def distinct_tuples(clause: Clause, *values: object) -> bool:
    """As in "the positions of the n towers, (x_i, y_i), are distinct"."""
    named = next(value for value in values if isinstance(value, Expr))
    return things(clause, [named]) and _distinct_tuples(clause)


def distinct_named(clause: Clause, _: None, named: list[Expr]) -> bool:
    return len(named) == 2 and clause.compare(named[:1], "≠", named[1])


def ascending(clause: Clause) -> bool:
    fields = [found for found in _sequence(clause) if found.loop and found.kind != "text"]
    return len(fields) == 1 and clause.say([Ordered(fields[0], "≤")])


def left_to_right(clause: Clause) -> bool:
    """Positions that are listed so are sorted. Heights are not."""
    fields = [found for found in _sequence(clause) if found.loop and found.kind != "text"]
    if {"positions", "coordinates"} & set(clause.sentence.words) and len(fields) == 1:
        clause.hints.append(Ordered(fields[0], "<"))
    return False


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
    is_clear = width == 1 or (width in (2, 3) and bool(POINTS & set(clause.after(3))))
    return loop is not None and is_clear and clause.say([Distinct(loop, tuple(loop.fields[:2]))])


def _distinct_together(clause: Clause, fields: list[Field]) -> bool:
    """As in "a_1, …, a_n, b_1, …, b_n are all distinct"."""
    if not any(found.loop for found in fields):
        return clause.say(Condition(Expr("≠", (b.value, a.value))) for a, b in combinations(fields, 2))
    each = [Distinct(found.loop, (found,)) for found in fields if found.loop]
    if (loop := fields[0].loop) and all(found.loop is loop for found in fields):
        return clause.say([Unique(loop, tuple(fields))])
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
    is_each = clause.linked and 1 < len(fields) == len({found.loop for found in fields})
    if (len(fields) != 1 and not is_each) or (clause.after(1) == ["of"] and len(fields[0].loops[-1].body) > 1):
        return False
    # "Increasing" may or may not allow equal neighbours, so they are drawn only if a sample has some.
    clause.hints += [] if word.startswith("non") else [Ordered(found, strict) for found in fields]
    return clause.say(Ordered(found, strict if "strictly" in clause.words else loose) for found in fields)


def _array(clause: Clause) -> Field | None:
    """The one array of integers that a phrase can be about."""
    named = [found for found in clause.fields() if found.loop]
    arrays = named or [found for found in clause.latest("int", "real", "text") if found.loop]
    return arrays[0] if len(arrays) == 1 and arrays[0].kind == "int" else None


def some(clause: Clause, *values: object) -> bool:
    """As in "at least one negative number" and "at least one of them is 1"."""
    if not (array := _array(clause)):
        return False
    element, parity = array.value, Expr("mod", (array.value, number(2)))
    traits = {"positive": (">", element), "than": (">", element), "negative": ("<", element)}
    traits |= {"nonzero": ("≠", element), "not": ("≠", element), "even": ("=", parity), "odd": ("≠", parity)}
    sign, subject = next((traits[word] for word in reversed(clause.words) if word in traits), ("=", element))
    value = next((clause.binder.value(value) for value in values if isinstance(value, Expr)), ZERO)
    return clause.say(filter(None, [for_some(Expr(sign, (subject, value)), clause.layout)]))


def not_all_equal(clause: Clause, *values: object) -> bool:
    if named := next((value for value in values if isinstance(value, list)), None):
        things(clause, named)
    if not (array := _array(clause)):
        return False
    every = (Expr("all", text=array.ident),)
    return clause.say([Condition(Expr("<", (Expr("min", every), Expr("max", every))))])


RULES: dict[str, Meaning] = {
    "$distinct|(no|without) (duplicates|repetitions|repeats)|no [@gap] (twice|more than once)": distinct,
    "no two [@gap] (same|equal|identical|coincide) [@word]": distinct,
    "[the] [@gap] [,] @tuple [,] $be $distinct": distinct_tuples,
    "any two [@word] (differ|are $distinct)|cannot be two [@gap] (at|in) (one|the same) @word": distinct,
    "two (distinct|different) @word @things": distinct_named,
    "from [the] smallest to [the] largest": ascending,
    "from left to right": left_to_right,
    "no pair (appears|occurs) (twice|more than once) as @tuple": distinct_tuples,
    "permutation* of (length|size) @value": permutation,
    "permutation* [of [the] [set|$numbers] (@whole|[from] @value (to|through) @value)]": permutation,
    "(obtained by (permuting|rearranging)|rearrangement of) @whole": permutation,
    "contain* each [of] [$numbers] @whole exactly once": permutation,
    "[each] [sorted|given|listed] [in] [the] [strictly] $direction [order]": in_order,
    "at least one [of] [@gap] $be ($trait|not zero|$greater than @value|[equal to] @value)": some,
    "at least one ($trait $numbers|[$numbers] [equal to] @value) [among (them|these)]": some,
    "at least two (distinct|different) $numbers": not_all_equal,
    "not [the case that] all [of] [the] [them|$numbers] [@things] are (equal|the same)|not all (equal|the same)": (
        not_all_equal
    ),
}
