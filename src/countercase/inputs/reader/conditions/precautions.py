"""Narrows what is drawn, so that a sentence that cannot be enforced is less likely to be broken.

A precaution says nothing about what is legal: the spec still accepts all that it would without it.
"""

import re
from collections import Counter
from itertools import islice

from countercase.inputs.reader.conditions.facts import Assertion, Condition, Distinct, Fact, Occurs, OneOf, Shape
from countercase.inputs.reader.format.layout import Layout
from countercase.inputs.reader.kinds.graphs import ends
from countercase.inputs.reader.sentences.expression import ONE, Expr, plus
from countercase.inputs.reader.sentences.sentence import ORDINALS

_TYPE = re.compile(r"(first|second|third|fourth|fifth)[- ](?:type|kind)|type[- ]“?(\d)", re.IGNORECASE)
_COVERS = re.compile(
    r"\b(each|every|all)\b.{0,80}\b(appears?|occurs?|is present|there is an? |at least (one|once))"
    r"|exactly (twice|\w+ times)",
    re.IGNORECASE,
)
_CONSISTENCY = re.compile(r"consistent|contradict|bipartite|cactus|planar|at most one (simple )?cycle")


def with_precautions(claims: list[Assertion], layout: Layout, skipped: list[str]) -> list[Assertion] | None:
    """The claims to draw by, or None if there is no precaution to take."""
    text = " ".join(skipped)
    risky = {ORDINALS.get(word.lower(), digit) for word, digit in _TYPE.findall(text)}
    facts = [
        *_other_queries(layout, risky),
        *_forest(layout, text),
        *_covering(claims, layout, text),
        *_landmarks(layout, text),
        *_columns_apart(layout, text),
    ]
    possible = [claim for claim in claims if not _demands(claim.fact, risky)]
    return [*possible, *(Assertion(fact, "", hint=True) for fact in facts)] if facts else None


def _demands(fact: Fact, tags: set[str]) -> bool:
    return isinstance(fact, Condition) and fact.expr.op == "∈" and str(fact.expr.args[0].value) in tags


def _other_queries(layout: Layout, risky: set[str]) -> list[Fact]:
    """Leaves out the types of query that are legal only in some states."""
    safe = {switch: [branch.tag for branch in switch.branches if branch.tag not in risky] for switch in layout.switches}
    return [OneOf(switch.tag, tuple(tags)) for switch, tags in safe.items() if 0 < len(tags) < len(switch.branches)]


def _covering(claims: list[Assertion], layout: Layout, text: str) -> list[Fact]:
    """If every value from 1 to m must occur in an array, it starts with them."""
    limits = [claim.fact.expr for claim in claims if isinstance(claim.fact, Condition) and _COVERS.search(text)]
    for limit in limits:
        if limit.op == "≤" and limit.args[0].op == limit.args[1].op == "value":
            element, most = (layout.by_ident[side.text] for side in limit.args)
            if (loop := element.loop) and loop.count and len(loop.body) == 1 and not most.loop:
                is_early = Expr("<", (loop.counter, most.value))
                in_turn = Expr("=", (element.value, plus(Expr("mod", (loop.counter, most.value)), 1)))
                return [
                    Condition(in_turn, None if "exactly" in text else is_early),
                    Condition(Expr("≤", (most.value, loop.count))),
                ]
    return []


def _forest(layout: Layout, text: str) -> list[Fact]:
    """Relations between pairs cannot contradict each other unless they close a cycle."""
    loops = [loop for loop in layout.loops if ends(loop)] if _CONSISTENCY.search(text) else []
    return [Shape(loop, quality) for loop in loops[:1] for quality in ("acyclic", "no loops", "no multi")]


def _landmarks(layout: Layout, text: str) -> list[Fact]:
    """A symbol that every sample grid has exactly once, such as a start, is drawn exactly once."""
    facts: list[Fact] = []
    for found in layout.fields if re.search(r"exactly (one|once)|only one|a single|unique", text) else ():
        if found.kind == "text" and found.loop and found.loop.rounds:
            rows = iter(found.seen)
            grids = [Counter("".join(islice(rows, height))) for height in found.loop.rounds]
            once = [symbol for symbol in grids[0] if all(grid[symbol] == 1 for grid in grids)]
            facts += [Occurs(found, symbol, ONE, ONE) for symbol in once if symbol not in ".#"]
    return facts


def _columns_apart(layout: Layout, text: str) -> list[Fact]:
    """Where it is unclear which values differ, those do that never repeat in a sample."""
    columns: list[Distinct] = []
    for loop in layout.loops if re.search(r"\b(are|is) (all |pairwise )*(distinct|different|unique)\b", text) else ():
        for found in loop.fields if not loop.cases and max(loop.rounds, default=0) > 1 else ():
            values = iter(found.seen)
            if all(len(set(islice(values, count))) == count for count in loop.rounds):
                columns.append(Distinct(loop, (found,)))
    names = [column for column in columns if column.fields[0].kind == "text"]
    return [*(names or columns)]
