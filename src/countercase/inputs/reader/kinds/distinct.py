"""Values, rows and characters that all differ; permutations."""

import re
from itertools import combinations
from typing import NamedTuple

from countercase.inputs.reader.conditions.binding import pointer
from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.comparisons import ANY, BoundComparison, Unbound
from countercase.inputs.reader.conditions.facts import Assertion, Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import rows, sequence_meant, things
from countercase.inputs.reader.conditions.vocabulary import PLACES, POINTS
from countercase.inputs.reader.format.layout import Field, Layout, Loop
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, number, plus
from countercase.inputs.reader.sentences.tokens import word_set
from countercase.inputs.reader.spec.arrays import ArrayWriter
from countercase.inputs.reader.spec.code import Option, call, indent
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote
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


class Unique(NamedTuple):
    """No value occurs twice among all these fields, in all the rounds of the loop."""

    loop: Loop
    fields: tuple[Field, ...]

    def describe(self) -> str:
        return f"no value twice among all {', '.join(found.ident for found in self.fields)}"


class DistinctSymbols(NamedTuple):
    field: Field

    def describe(self) -> str:
        return "no character twice"


_MOST_CELLS_ONE_BY_ONE = 400
_MOST_PAIRWISE = 30
_TEXTS = word_set("name handle word")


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
        if not clause.linked and clause.words[:2] == ["no", "two"] and clause.sentence.section != "input":
            _about_what_differs(clause)
    if clause.linked and clause.part == "all":
        return clause.say(map(DistinctSymbols, clause.texts()))
    if clause.linked and all(item.op == "tuple" for item in clause.subject):
        return _distinct_tuples(clause)
    fields = sequence_meant(clause)
    if clause.linked and len(fields) > 1 and all(ANY in item.args for item in clause.subject):
        return _distinct_together(clause, fields)
    if clause.linked and 1 < len(clause.subject) < len(fields):
        return all(clause.compare([one], "≠", other) for one, other in combinations(clause.subject, 2))
    if len(fields) == 1 and _is_whole_matrix(clause, fields[0]):
        return clause.say([Unique(fields[0].loops[-2], (fields[0],))])
    is_row = len(fields) > 1 and len({found.scope for found in fields}) == 1
    if is_row and fields[0].loop and re.search(r"all (\w+ )?(integers|numbers) (?!<)", " ".join(clause.before(9))):
        return clause.say([Unique(fields[0].loop, tuple(fields))])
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


def distinct_things(clause: Clause, *_: object) -> bool:
    """As in "no two planets coincide", where each row is one value or one place, and its sentence speaks of planets."""
    nouns = {word.removesuffix("s") for word in clause.words if word.endswith("s")} - {"value", "number", *PLACES}
    orders = [one.order for one in clause.context.sentences if nouns & {word.removesuffix("s") for word in one.words}]
    fields = [found for found in clause.declared("int", "text") if found.loop and found.origin[0] in orders]
    labels, loop = "".join(found.label.text for found in fields).lower(), fields[0].loop if fields else None
    if not loop or fields != loop.body:
        return False
    if clause.words[-1].removesuffix("s") in (*PLACES, "cell", "square"):
        # The place of a thing is its leading values, if they are named as axes.
        axes = re.match("xyz|xy|rc|x|.$", labels)
        return axes is not None and clause.say([Distinct(loop, tuple(fields[: axes.end()]))])
    is_clear = labels in ("xy", "xyz", "rc", "lr") or len(fields) == 1
    return is_clear and clause.say([Distinct(loop, tuple(fields))])


def distinct_rows(clause: Clause, *_: object) -> bool:
    """As in "each cell is listed at most once" and "all m pairs are distinct", where one list has such rows."""
    nouns = {word.removesuffix("s") for word in clause.words}
    loops = list(dict.fromkeys(found.loop for found in clause.declared("int", "text") if found.loop))
    if nouns & _TEXTS:
        texts = [found for loop in loops for found in loop.fields if found.kind == "text"]
        return len(texts) == 1 and not clause.is_declaring and clause.say([Distinct(texts[0].loops[-1], (*texts,))])
    pairs = [loop for loop in loops if len(loop.body) == len(loop.fields) == 2]
    if len(pairs) != 1 or any(len(loop.body) > 2 for loop in loops):
        return False
    fact = Distinct(pairs[0], tuple(pairs[0].fields), "unordered" in nouns)
    if "pair" in nouns and "ordered" not in nouns:
        # Pairs may be meant to differ in whichever order they are written.
        clause.hints.append(fact._replace(unordered=True))
    return clause.say([fact])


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


def _columns_apart(layout: Layout, _: list[Assertion], text: str) -> list[Fact]:
    """Where it is unclear which values differ, those do that never repeat in a sample."""
    columns: list[Distinct] = []
    for loop in layout.loops if re.search(r"\b(are|is) (all |pairwise )*(distinct|different|unique)\b", text) else ():
        for found in loop.fields if not loop.cases and max(loop.rounds, default=0) > 1 else ():
            if all(len(set(values)) == len(values) for values in found.sample_lists):
                columns.append(Distinct(loop, (found,)))
    names = [column for column in columns if column.fields[0].kind == "text"]
    return [*(names or columns)]


def _apart(comparison: BoundComparison, fields: tuple[Field, ...]) -> Fact:
    """`a_i ≠ b_j`: no element of the later list is in the earlier."""
    earlier = [found for found in fields if found is not comparison.owner]
    if len(fields) != 2 or earlier[0].loop is comparison.owner.loop:
        raise Unbound
    return Condition(Expr("∉", (comparison.owner.value, Expr("members", text=earlier[0].ident))))


def _from_comparison(comparison: BoundComparison, left: Expr, sign: str, right: Expr) -> Fact | None:
    """`a_i ≠ a_j`, `(x_i, y_i) ≠ (x_j, y_j)` and `a_i ≠ b_j`."""
    pair, owner = comparison.two_rounds(left, right), comparison.owner
    if not pair or not owner.loop or sign != "≠" or pair.is_mirrored:
        return None
    if set(pair.ones) != set(pair.others):
        return _apart(comparison, pair.ones + pair.others) if pair.is_any_two else None
    if len(pair.ones) == 1 and len(left.args) == 2 and not set(left.args) & set(right.args):
        return Unique(owner.loops[-2:][0], pair.ones)
    fields = tuple(sorted(pair.ones, key=comparison.layout.fields.index))
    return Distinct(owner.loop, fields, left.op == "set" or pair.ones != pair.others) if pair.is_any_two else None


def _prepare(plan: Plan) -> None:
    for fact in sorted(plan.ledger.facts(Distinct), key=lambda fact: len(fact.fields)):
        plan.keys[fact.loop].append(fact.fields)
        plan.apart.append((fact.loop, fact.fields))


def _keep_apart(plan: Plan) -> None:
    for fact in plan.ledger.facts(Distinct):
        is_spare = not set(plan.key(fact.loop)) <= set(fact.fields)
        if is_spare and len(fact.fields) == 1 and fact.fields[0] in fact.loop.fields:
            _remember(plan, fact, Unique(fact.loop, fact.fields))
    for unique in plan.ledger.facts(Unique):
        _remember(plan, unique, unique)


def _remember(plan: Plan, stated: Fact, unique: Unique) -> None:
    """Makes the spec keep a set of the values so far, unless it has another for the same field."""
    pool = unique.loop, unique.fields
    is_taken = any(set(other[1]) & set(unique.fields) for other in plan.pools if other != pool)
    if unique.loop in plan.drawings or is_taken:
        return
    plan.ledger.enforce(stated)
    if pool not in plan.pools:
        plan.pools.append(pool)
        for position, found in enumerate(unique.fields):
            tests = [Expr("∉", (found.value, Expr("members", text=unique.fields[0].ident)))]
            tests += [Expr("≠", (found.value, earlier.value)) for earlier in unique.fields[:position]]
            plan.solver.ranges[found].filters += map(Condition, tests)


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


def _permutation_call(array: ArrayWriter) -> str | None:
    if array.options == {"distinct": True} and tuple(map(python, array.values.limits(array.field))) == (
        "1",
        array.count,
    ):
        return call("permutation", array.label, array.count, sep=array.separator)
    return None


def _with_stripes(writer: ValueWriter, loop: Loop, lines: list[str]) -> list[str]:
    """Finding an unused value for each cell is slow, so each row of a large matrix draws from its own remainder."""
    whole = [outer for outer, fields in writer.plan.pools if list(fields) == loop.body and outer != loop]
    if not whole or not whole[0].count or not loop.count or loop.size or loop.fields[0].kind != "int":
        return lines
    cell, limits = loop.fields[0], writer.limits(loop.fields[0])
    parts = [part for expr in (*limits, loop.count) for part in expr.walk()]
    varies = any(part.op == "index" or any(used.loop for used in writer.plan.layout.fields_in(part)) for part in parts)
    if varies or writer.filters(cell)[1:] or writer.options(cell, "int") or writer.plan.is_kept(cell):
        return lines
    low, cells = python(plus(limits[0], whole[0].counter)), python(Expr("×", (whole[0].count, loop.count)))
    stripe = call(
        "ints",
        quote(cell.ident),
        python(loop.count),
        low,
        python(limits[1]),
        step=python(whole[0].count),
        distinct=True,
    )
    return [f"if s.guess({cells} > {_MOST_CELLS_ONE_BY_ONE}, False):", *indent([stripe]), "else:", *indent(lines)]


_ROWS = "(pair|pairs|tuple|cell|cells|pixel|pixels|name|names|handles|words)"
_IN_LIST = "in (the|this) (input|list)"
_LISTED = f"[will] (occur*|appear*|$be (listed|present|described|given|mentioned)) [{_IN_LIST}]"
_PHRASES: dict[str, Meaning] = {
    "$distinct|(no|without) (duplicates|repetitions|repeats)|no [@gap] (twice|more than once)": distinct,
    "no two [@gap] (same|equal|identical|coincide) [@word]": distinct,
    "[the] [@gap] [,] @tuple [,] $be $distinct": distinct_tuples,
    "any two [@word] (differ|are $distinct)|cannot be two [@gap] (at|in) (one|the same) @word": distinct,
    "no [two] @noun (coincide|are (equal|the same))": distinct_things,
    "(all|the) [the] [given] [@word] @noun ($be $distinct|$stand $distinct $spot)": distinct_things,
    "no two [@word] @noun [of [the] @word] [can|will] ($stand the same|share (a|the same)) $spot": distinct_things,
    f"all [of] [the] [given] [@value] [@noun] {_ROWS} [@tuple] [of @noun] $be $distinct": distinct_rows,
    f"(each|every) [@noun] {_ROWS} [@things] [of @noun] {_LISTED} ($upper|only) once [{_IN_LIST}]": distinct_rows,
    f"no {_ROWS} [@things] ({_LISTED} (twice|more than once)|will repeat|repeats) [{_IN_LIST}]": distinct_rows,
    "two (distinct|different) @word @things": distinct_named,
    "no pair (appears|occurs) (twice|more than once) as @tuple": distinct_tuples,
    "permutation* of (length|size) @value": permutation,
    "permutation* [of [the] [set|$numbers] (@whole|[from] @value (to|through) @value)]": permutation,
    "(obtained by (permuting|rearranging)|rearrangement of) @whole": permutation,
    "(each|every) $numbers (between|from) @value (and|to) @value $occurs [in @things] [exactly] once": permutation,
    "contain* each [of] [$numbers] @whole exactly once": permutation,
}
KIND = ConditionKind(
    _PHRASES,
    rank=39,
    from_comparison=_from_comparison,
    precautions=_columns_apart,
    prepares=_prepare,
    finishes=_keep_apart,
    options=_options,
    reads_array=_permutation_call,
    row_options=_row_options,
    wraps=_with_stripes,
)
