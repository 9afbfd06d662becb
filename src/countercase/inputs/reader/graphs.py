"""Recognises the rows that list a graph's edges, and decides what kind of graph the spec should draw."""

from typing import NamedTuple

from countercase.inputs.reader.expression import ONE, ZERO, Expr, minus, plus
from countercase.inputs.reader.facts import Condition, Distinct, Fact, Ledger, Shape
from countercase.inputs.reader.layout import Field, Layout, Loop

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
    flags: dict[str, bool]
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
        is_directed = "directed" in self.flags and "acyclic" not in self.flags
        other = fewer if "loops" not in self.flags else self.size if is_directed else plus(self.size, 1)
        pairs = Expr("×", (self.size, other))
        return [*found, Expr("≤", (edges, pairs if is_directed else Expr("/", (pairs, plus(ONE, 1)))))]


def plan_graph(loop: Loop, ledger: Ledger, layout: Layout, directed: bool) -> Graph | None:
    """None when plain rows can draw all that is asked."""
    if not (pair := ends(loop)):
        return None
    u, v = pair[0].term, pair[1].term
    shapes = ledger.facts(Shape, loop)
    repeats = [fact for fact in ledger.facts(Distinct, loop) if fact.fields == pair]
    about = [fact for fact in ledger.facts(Condition) if {u, v} & set(fact.expr.walk()) and not fact.guard]
    about = [fact for fact in about if max(layout.fields_in(fact.expr), key=layout.fields.index) in pair]
    between = {_sign_between(fact.expr, u, v): fact for fact in about}
    limits = [_limit(fact.expr, u, v) for fact in about if not _sign_between(fact.expr, u, v)]
    lows = {limit[1] for limit in limits if limit and limit[0] == "low"}
    highs = {limit[1] for limit in limits if limit and limit[0] == "high"}
    qualities = {shape.quality for shape in shapes}
    if not limits and qualities and (size := vertex_count(loop) or _first_size(loop, layout)):
        lows = {ZERO if "0" in pair[0].seen + pair[1].seen else ONE}
        highs = {plus(plus(size, min(lows)), -1)}
    if (
        None in limits
        or len(lows) != 1
        or len(highs) != 1
        or not lows <= {ZERO, ONE}
        or between.keys() - {"", "<", "≠"}
    ):
        return None
    size = plus(minus(min(highs), min(lows)), 1)
    is_loopless = bool(between.keys() & {"<", "≠"}) or bool(qualities & {"no loops", "acyclic"})
    if not shapes and not (repeats and is_loopless and size.op == "value"):
        return None
    is_unordered = "<" in between or any(fact.unordered for fact in repeats)
    is_directed = (
        not is_unordered
        and "connected" not in qualities
        and (directed or (bool(repeats) and not qualities & {"no multi", "acyclic"}))
    )
    flags = {
        "directed": is_directed,
        "loops": not is_loopless,
        "multi": not repeats and "no multi" not in qualities and (is_directed or "acyclic" not in qualities),
        "connected": "connected" in qualities,
        "acyclic": "acyclic" in qualities,
        "ordered": "<" in between,
    }
    return Graph(size, min(lows), {flag: True for flag, is_on in flags.items() if is_on}, [*shapes, *repeats, *about])


def _first_size(loop: Loop, layout: Layout) -> Expr | None:
    """Without stated bounds, the vertices are counted by the number that comes before the count of edges."""
    earlier = [found.term for found in layout.fields if found.scope == loop.scope and found.kind == "int"]
    return earlier[earlier.index(loop.count) - 1] if loop.count in earlier[1:] else None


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
