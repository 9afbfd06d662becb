"""Recognises the rows that list a graph's edges, and decides what kind of graph the spec should draw."""

from typing import NamedTuple

from countercase.inputs.reader.conditions.facts import Condition, Distinct, Enforcement, Fact, Shape
from countercase.inputs.reader.format.layout import Field, Layout, Loop
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, minus, number, plus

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
    if not vertices or set(signs) - {"", "<", "≠"} or any(fact.guard for fact in about):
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
