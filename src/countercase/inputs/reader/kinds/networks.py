"""Phrases that say what kind of graph the input lists."""

from functools import partial

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Condition, Shape
from countercase.inputs.reader.format.layout import Loop
from countercase.inputs.reader.kinds.graphs import TREE, ends, vertex_count
from countercase.inputs.reader.sentences.expression import Expr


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
    if clause.explaining:
        clause.hints += shapes
        return True
    return clause.say(shapes)


def graph(clause: Clause) -> bool:
    words = set(clause.words)
    joins_two = not words & {"graph", "tree"} and clause.after(1) in (["by"], ["to"], ["with"], ["via"])
    if {"not", "strongly"} & set(clause.before(3)) or joins_two:
        return False
    if "tree" in words:
        return shape(TREE, clause) or not {"a", "an", "is"} & set(clause.before(2))
    cues = {"connected": {"connected"}, "acyclic": {"acyclic", "forest", "dag"}}
    cues |= {key: {"simple"} for key in ("no loops", "no multi")}
    qualities = tuple(quality for quality, cue in cues.items() if cue & words)
    return not qualities or shape(qualities, clause)


def defects(clause: Clause) -> bool:
    words = " ".join(clause.words)
    cues = {"no loops": ("loop",), "no multi": ("edge", "road"), "acyclic": ("cycle",)}
    return shape(tuple(quality for quality, stems in cues.items() if any(stem in words for stem in stems)), clause)


def two_distinct(clause: Clause, *_: object) -> bool:
    """As in "p, q and c, the numbers of two different people and a cost"."""
    loop = next((found.loop for found in clause.latest("int") if found.origin[0] == clause.place[0]), None)
    if not loop or not (pair := ends(loop)) or clause.after(1) == ["<formula>"]:
        return False
    return clause.say([Condition(Expr("≠", (pair[0].value, pair[1].value)))])


_SINGLE_EDGES = (
    "($upper|only) one [@gap] $link [@gap] (between|connect*|join*|from) [@gap]",
    "(between|for) [@gap] ($upper|only) one [@gap]",
    "(each|every|any) [@gap] (connected|joined|linked) [directly] (by|with) $upper one [@gap]",
    "no (two|pair of) [@gap] ((connect*|join*|link*) [@gap] same|more than one) [@gap]",
    "(each|every|any) [unordered] (pair|$link) [@gap] (at most|no more than|exactly|only) once [@gap]",
    "no [unordered] (pair|$link) [@gap] (twice|more than once) [@gap]",
)
_NO_LOOPS = (
    "(no|nobody|never|cannot|not (connect*|join*|link*|lead*|go)) [@gap] (itself|themselves|himself|herself|oneself)",
    "(each|every|any|all) $link (connect*|join*|link*) [exactly] [two|a pair of] (distinct|different) @word",
)
_CONNECTED = (
    "(reach*|get|travel|go|move|path|way|route|walk) [@gap] (any|every|each|all) [@gap] (any|every|each|all) [@gap]",
    "(any|every|each|all) [@gap] (reachable|reached) from [@gap]",
    "reach* (any|every|each|all) [@gap] from [@gap]",
    "(travel|go|move|get) between any (two|pair) [@gap]",
    "any two [@gap] connected (through|via) [@gap]",
    "[at least one] (path|route) between (any|every|each) [@gap]",
    "from (any|every|each) [@gap] (reach|get|travel|go) [@gap] (any|every|each|all) [@gap]",
)
RULES: dict[str, Meaning] = {
    "{$kind} (graph|tree|forest|dag)|$be {$kind|a|an} (connected|simple|acyclic)": graph,
    "(no|not|without|neither) {contain*|have|has|any|be} $defect {(,|and|or|nor) {and|or|no|any} $defect}": defects,
    "(exactly one|a unique) [simple] (path|route|way) [@gap] (any|every|each) [@gap]": partial(shape, TREE),
    "|".join(_SINGLE_EDGES): partial(shape, ("no multi",)),
    "|".join(_NO_LOOPS): partial(shape, ("no loops",)),
    "of two (distinct|different) @word": two_distinct,
    "|".join(_CONNECTED): partial(shape, ("connected",)),
}
