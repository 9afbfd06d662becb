"""Rows that list the edges of a graph or a tree, and arrays of parents."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Assertion, Condition, Enforcement, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Field, Layout, Loop
from countercase.inputs.reader.kinds.distinct import Distinct
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, minus, number, plus
from countercase.inputs.reader.spec.arrays import ArrayWriter
from countercase.inputs.reader.spec.code import Option, call
from countercase.inputs.reader.spec.plan import LoopDrawing, Plan
from countercase.inputs.reader.spec.printing import is_printable, python
from countercase.inputs.reader.spec.values import ValueWriter


class Shape(NamedTuple):
    """A property of the graph whose edges the loop lists: `connected`, `acyclic`, `no loops` or `no multi`."""

    loop: Loop
    quality: str

    def describe(self) -> str:
        return "the parents in a tree"


TREE = ("connected", "acyclic", "no loops", "no multi")


def ends(loop: Loop) -> tuple[Field, Field] | None:
    """The two integers that start each row, if it has them."""
    leading = [node for node in loop.body[:2] if isinstance(node, Field) and node.kind == "int"]
    return (leading[0], leading[1]) if len(leading) == 2 and loop.count and not loop.cases else None


def vertex_count(loop: Loop) -> Expr | None:
    """`n`, for a loop of `n - 1` rounds."""
    size = plus(loop.count, 1) if loop.count else ONE
    return size if size.op == "value" else None


def is_tree_in_samples(loop: Loop) -> bool:
    if not (pair := ends(loop)):
        return False
    edges = iter(zip(pair[0].seen, pair[1].seen, strict=True))
    for count in loop.rounds:
        component: dict[str, set[str]] = {}
        for _ in range(count):
            one, other = (component.setdefault(vertex, {vertex}) for vertex in next(edges))
            if one is other:
                return False
            small, large = sorted((one, other), key=len)
            large |= small
            component.update(dict.fromkeys(small, large))
        if count and len(component) != count + 1:
            return False
    return True


class Graph(NamedTuple):
    size: Expr
    first: Expr
    flags: frozenset[str]
    """The keyword arguments of `s.graph` that are true."""
    facts: list[Fact]
    """What drawing it enforces."""

    def limits(self, edges: Expr) -> list[Expr]:
        """What the number of edges must satisfy for such a graph to exist."""
        fewer = plus(self.size, -1)
        found = [Expr("≥", (edges, fewer))] if "connected" in self.flags else []
        if "acyclic" in self.flags and "directed" not in self.flags:
            return [*found, Expr("≤", (edges, fewer))]
        if "multi" in self.flags:
            return found
        both_ways = "directed" in self.flags and "acyclic" not in self.flags
        pairs = Expr("×", (self.size, fewer if "loops" not in self.flags else plus(self.size, int(not both_ways))))
        return [*found, Expr("≤", (edges, pairs if both_ways else Expr("/", (pairs, number(2)))))]


def plan_graph(loop: Loop, ledger: Enforcement, layout: Layout, directed: bool) -> Graph | None:
    """None when plain rows can draw all that is asked, or when the ends have rules that a graph cannot keep."""
    if not (pair := ends(loop)):
        return None
    shapes = ledger.facts(Shape, loop)
    repeats = [fact for fact in ledger.facts(Distinct, loop) if fact.fields == pair]
    about = [fact for fact in ledger.facts(Condition) if layout.owner(fact.whole) in pair]
    signs = [_sign_between(fact.expr, pair[0].value, pair[1].value) for fact in about]
    limits = [fact for fact, sign in zip(about, signs, strict=True) if not sign]
    vertices = _stated_vertices(limits, pair) if limits else _implied_vertices(loop, layout)
    if (
        not vertices
        or not is_printable(vertices[0], {})
        or set(signs) - {"", "<", "≠"}
        or any(fact.guard for fact in about)
    ):
        return None
    if not shapes and not (repeats and any(signs) and vertices[0].op == "value"):
        return None
    flags = _flags({shape.quality for shape in shapes}, set(signs), repeats, directed)
    if directed and not vertex_count(loop):
        # Being connected when directions are ignored is less than a statement about a directed graph asks.
        shapes = [shape for shape in shapes if shape.quality != "connected"]
    return Graph(*vertices, flags, [*shapes, *repeats, *about])


def _flags(qualities: set[str], signs: set[str], repeats: list[Distinct], directed: bool) -> frozenset[str]:
    is_unordered = "<" in signs or "connected" in qualities or any(fact.unordered for fact in repeats)
    # Pairs that only differ as ordered pairs may come in both directions.
    is_directed = not is_unordered and (directed or (bool(repeats) and not qualities & {"no multi", "acyclic"}))
    flags = {
        "directed": is_directed,
        "loops": not signs & {"<", "≠"} and not qualities & {"no loops", "acyclic"},
        "multi": not repeats and "no multi" not in qualities and (is_directed or "acyclic" not in qualities),
        "connected": "connected" in qualities,
        "acyclic": "acyclic" in qualities,
        "ordered": "<" in signs,
    }
    return frozenset(flag for flag, is_on in flags.items() if is_on)


def _stated_vertices(conditions: list[Condition], pair: tuple[Field, Field]) -> tuple[Expr, Expr] | None:
    """How many vertices there are and the first one's number, if both ends have one range that starts at 0 or 1."""
    limits = {_limit(condition.expr, pair[0].value, pair[1].value) for condition in conditions}
    found = dict(filter(None, limits))
    if not len(limits) == len(found) == 2 or found["low"] not in (ZERO, ONE):
        return None
    return plus(minus(found["high"], found["low"]), 1), found["low"]


def _implied_vertices(loop: Loop, layout: Layout) -> tuple[Expr, Expr] | None:
    """Without stated bounds, the vertices are counted by the number that comes before the count of edges."""
    earlier = [found.value for found in layout.fields if found.scope == loop.scope and found.kind == "int"]
    size = vertex_count(loop) or (earlier[earlier.index(loop.count) - 1] if loop.count in earlier[1:] else None)
    return size and (size, ZERO if any("0" in end.seen for end in loop.fields[:2]) else ONE)


def _sign_between(comparison: Expr, u: Expr, v: Expr) -> str:
    if comparison.args == (u, v):
        return comparison.op
    return {"≠": "≠", ">": "<"}.get(comparison.op, "other") if comparison.args == (v, u) else ""


def _limit(comparison: Expr, u: Expr, v: Expr) -> tuple[str, Expr] | None:
    if comparison.op not in ("<", "≤", ">", "≥"):
        return None
    small, large = comparison.args if comparison.op in "<≤" else comparison.args[::-1]
    gap = int(comparison.op in "<>")
    if large in (u, v) and not {u, v} & set(small.walk()):
        return "low", plus(small, gap)
    return ("high", plus(large, -gap)) if small in (u, v) and not {u, v} & set(large.walk()) else None


def _edge_lists(clause: Clause, is_tree: bool) -> list[Loop]:
    loops = [loop for loop in clause.layout.loops if ends(loop)]
    if one_short := [loop for loop in loops if vertex_count(loop)]:
        return one_short
    if not is_tree:
        # Two lists of as many edges are two states of one network.
        return [loop for loop in loops if (loop.count, len(loop.body)) == (loops[0].count, len(loops[0].body))]
    parent_lists = [loop for loop in clause.layout.loops if vertex_count(loop) and loop.fields]
    return parent_lists[:1] or (loops[:1] if clause.strict else [])


def shape(qualities: tuple[str, ...], clause: Clause, *_: object) -> bool:
    shapes = [Shape(loop, quality) for loop in _edge_lists(clause, qualities == TREE) for quality in qualities]
    if clause.explaining and qualities != TREE:
        clause.hints += shapes
        return True
    return clause.say(shapes)


def graph(clause: Clause) -> bool:
    words = set(clause.words)
    joins_two = not words & {"graph", "tree"} and clause.after(1) in (["by"], ["to"], ["with"], ["via"])
    if {"not", "strongly"} & set(clause.before(3)) or joins_two:
        return False
    if words & {"tree", "trees"}:
        return shape(TREE, clause) or not {"a", "an", "is"} & set(clause.before(2))
    cues = {"connected": {"connected"}, "acyclic": {"acyclic", "forest", "dag"}}
    cues |= {key: {"simple"} for key in ("no loops", "no multi")}
    qualities = tuple(quality for quality, cue in cues.items() if cue & words)
    return not qualities or shape(qualities, clause)


def defects(clause: Clause) -> bool:
    words = " ".join(clause.words)
    cues = {"no loops": ("loop",), "no multi": ("edge", "road", "arc"), "acyclic": ("cycle",)}
    return shape(tuple(quality for quality, stems in cues.items() if any(stem in words for stem in stems)), clause)


def two_distinct(clause: Clause, *_: object) -> bool:
    """As in "p, q and c, the numbers of two different people and a cost"."""
    loop = next((found.loop for found in clause.latest("int") if found.origin[0] == clause.place[0]), None)
    if not loop or not (pair := ends(loop)) or clause.after(1) == ["<formula>"]:
        return False
    return clause.say([Condition(Expr("≠", (pair[0].value, pair[1].value)))])


_SINGLE_EDGES = (
    "no (two|pair of) [@gap] connected [directly] (by|with) more than one [@gap]",
    "($upper|only) one [@gap] $link [@gap] (between|connect*|join*|from) [@gap]",
    "(between|for) [@gap] ($upper|only) one [@gap]",
    "(each|every|any) [@gap] (connected|joined|linked) [directly] (by|with) $upper one [@gap]",
    "no (two|pair of) [@gap] ((connect*|join*|link*) [@gap] same|more than one) [@gap]",
    "(each|every|any) [unordered] (pair|$link) [@gap] (at most|no more than|exactly|only) once [@gap]",
    "no [unordered] (pair|$link) [@gap] (twice|more than once) [@gap]",
)
_NO_LOOPS = (
    "no @word is (connected|linked|joined) (to|with) itself [by @gap]",
    "(no|nobody|never|cannot|not (connect*|join*|link*|lead*|go)) [@gap] (itself|themselves|himself|herself|oneself)",
    "(each|every|any|all) $link (connect*|join*|link*) [exactly] [two|a pair of] (distinct|different) @word",
)
_CONNECTED = (
    "(reach*|get|travel|go|move|path|way|route|walk) [@gap] (any|every|each|all) [@gap] (any|every|each|all) [@gap]",
    "(any|every|each|all) [@gap] (reachable|reached) from [@gap]",
    "reach* (any|every|each|all) [@gap] from [@gap]",
    "(travel|go|move|get) between any (two|pair) [@gap]",
    "any two [@gap] connected (through|via) [@gap]",
    "[at least one] [valid|simple|direct or indirect] (path|route|way) between (any|every|each) [@gap]",
    "from (any|every|each) [@gap] (reach|get|travel|go) [@gap] (any|every|each|all) [@gap]",
)


def _trees_in_samples(_: Document, layout: Layout, __: list[Assertion]) -> Iterator[Fact]:
    for loop in layout.loops:
        if vertex_count(loop) and any(loop.rounds) and is_tree_in_samples(loop):
            yield from (Shape(loop, quality) for quality in TREE)


def _prepare(plan: Plan) -> None:
    for loop in plan.layout.loops:
        is_unbounded = not any(plan.layout.owner(fact.whole) in loop.fields for fact in plan.stated)
        is_parents = (
            len(loop.body) == len(loop.fields) == 1 and loop.first == number(2) and plan.ledger.has(Shape, loop)
        )
        if is_unbounded and is_parents and (size := vertex_count(loop)):
            plan.confine(loop.fields[0], ONE, size)
        if loop.count and (found := plan_graph(loop, plan.ledger, plan.layout, plan.is_directed)):
            plan.drawings[loop] = LoopDrawing(
                found.facts, found.size, _title(found, loop), partial(_edges, found, loop)
            )
            plan.needed += [(limit, loop.scope) for limit in found.limits(loop.count)]
            for end in loop.fields[:2]:
                plan.confine(end, found.first, plus(found.size, plus(found.first, -1)))


def _is_tree(graph: Graph, loop: Loop) -> bool:
    is_undirected = "directed" not in graph.flags
    return is_undirected and loop.count == plus(graph.size, -1) and bool({"connected", "acyclic"} & graph.flags)


def _title(graph: Graph, loop: Loop) -> str:
    lacks = [words for flag, words in (("loops", "no loops"), ("multi", "no edge twice")) if flag not in graph.flags]
    qualities = ["the edges of a graph", *sorted(graph.flags - {"loops", "multi"}), *lacks]
    return "the edges of a tree" if _is_tree(graph, loop) else ", ".join(qualities)


def _edges(graph: Graph, loop: Loop, count: str, rest: str | None) -> str:
    size, first = python(graph.size), "0" if graph.first == ZERO else None
    if _is_tree(graph, loop):
        return call("tree", '"edges"', size, first=first, ordered="ordered" in graph.flags, rest=rest)
    return call("graph", '"edges"', size, count, first=first, **dict.fromkeys(sorted(graph.flags), True), rest=rest)


def _parents(array: ArrayWriter) -> str | None:
    loop, found, plan = array.loop, array.field, array.plan
    size, (low, high) = plus(loop.count or ONE, 1), array.values.limits(found)
    is_ordered = minus(high, low) == loop.counter
    is_tree = plan.ledger.has(Shape, loop) and plus(minus(high, low), 1) == size
    if size.op != "value" or low not in (ZERO, ONE) or not (is_ordered or is_tree):
        return None
    if array.values.filters(found) or plan.key(loop) or array.values.options(found, "int"):
        return None
    plan.ledger.take(Shape, loop)
    first, ordered = "0" if low == ZERO else None, None if is_ordered else "False"
    return call("parents", array.label, python(size), first=first, ordered=ordered, sep=array.separator)


def _parent_rows(writer: ValueWriter, loop: Loop) -> dict[str, Option]:
    """Rows that each start with an earlier vertex always form a tree, and need no option to do so."""
    if loop.fields and loop.fields[0].kind == "int":
        low, high = writer.limits(loop.fields[0])
        if minus(high, low) == loop.counter:
            writer.ledger.take(Shape, loop)
    return {}


_PHRASES: dict[str, Meaning] = {
    "{$kind} (graph|tree|forest|dag)|graphs are trees|$be {$kind|a|an} (connected|simple|acyclic)": graph,
    "(no|not|without|neither) {contain*|have|has|any|be} $defect {(,|and|or|nor) {and|or|no|any} $defect}": defects,
    "(exactly one|a unique) [simple] (path|route|way) [@gap] (any|every|each) [@gap]": partial(shape, TREE),
    "|".join(_SINGLE_EDGES): partial(shape, ("no multi",)),
    "|".join(_NO_LOOPS): partial(shape, ("no loops",)),
    "of two (distinct|different) @word": two_distinct,
    "|".join(_CONNECTED): partial(shape, ("connected",)),
}
KIND = ConditionKind(
    _PHRASES,
    rank=20,
    suggests=_trees_in_samples,
    prepares=_prepare,
    reads_array=_parents,
    row_options=_parent_rows,
)
