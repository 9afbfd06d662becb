"""Points with no three on a line, convex polygons, and segments of a line that do not meet.

They are kept by rejection, so the inputs are those that chance gives: for polygons and segments, small ones.
"""

from functools import partial

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import holds
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import number

_HELPERS = {
    "is_in_general_position": """\
def is_in_general_position(xs, ys):
    points = list(zip(xs, ys))
    for at, (x, y) in enumerate(points if len(points) <= 3000 else []):
        steps = [max((u - x, v - y), (x - u, y - v)) for u, v in points[:at]]
        if (0, 0) in steps or len({(a // (g := math.gcd(a, b)), b // g) for a, b in steps}) < at:
            return False
    return len(points) <= 3000""",
    "is_convex": """\
def is_convex(xs, ys, turn):
    steps = [(xs[at] - xs[at - 1], ys[at] - ys[at - 1]) for at in range(len(xs))]
    corners = list(zip(steps, steps[1:] + steps[:1]))
    rounds = sum((one > (0, 0)) > (other > (0, 0)) for one, other in corners)
    return rounds == 1 and all(turn * (a * d - b * c) > 0 for (a, b), (c, d) in corners)""",
    "is_disjoint": """\
def is_disjoint(lefts, rights):
    return all(one[1] < other[0] for one, other in itertools.pairwise(sorted(zip(lefts, rights))))""",
}


def _columns(clause: Clause, *names: str) -> list[Field]:
    """Of the one list whose rows begin with two such integers."""
    rows = [loop.fields for loop in clause.layout.loops if not loop.cases]
    named = [row for row in rows if "".join(found.label.text for found in row[:2]).lower() in names]
    return named[0][:2] if len(named) == 1 and all(found.kind == "int" for found in named[0][:2]) else []


def _no_three(clause: Clause, *_: object) -> bool:
    points = _columns(clause, "xy")
    return bool(points) and clause.say([holds("is_in_general_position", *points)])


def _convex(turn: int, clause: Clause, *_: object) -> bool:
    """Only a hint: few statements say whether a corner may be flat, or promise nothing else."""
    points, words = _columns(clause, "xy"), clause.context.story.lower()
    if points and "convex" in words and "polygon" in words:
        clause.hints.append(holds("is_convex", *points, number(turn)))
    return False


def _disjoint(clause: Clause, *_: object) -> bool:
    segments = _columns(clause, "lr", "xx")
    if not segments or len(segments[0].loops[-1].body) > 2:
        return False
    fact = holds("is_disjoint", *segments)
    if {"touch", "touching", "common"} & set(clause.words):
        return clause.say([fact])
    # Whether they may touch is not said.
    clause.hints.append(fact)
    return False


_ON_A_LINE = "(collinear|[lie|lying|located] [on] (the same|one|a single|a) [straight] line)"
_SEGMENTS = "[distinct|different] (segments|intervals)"
_MEET = "(intersect*|overlap*|touch*|nest*|(share|have) [any|a] common point*)"
_PHRASES: dict[str, Meaning] = {
    f"no three [distinct|different] (points|of them|@noun [@noun]) [that] [are] {_ON_A_LINE}": _no_three,
    "no three collinear points": _no_three,
    "(counter clockwise|counterclockwise|anticlockwise) order": partial(_convex, 1),
    "clockwise order": lambda clause: clause.before(1) != ["counter"] and _convex(-1, clause),
    f"(no two {_SEGMENTS}|{_SEGMENTS} do not) [are] {_MEET} {{(,|or|and) [or] {_MEET}}} [each other]": _disjoint,
}
KIND = ConditionKind(_PHRASES, rank=15, helpers=_HELPERS)
