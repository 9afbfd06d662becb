"""All the phrases together, with those that steer the reading of a sentence and those that say nothing."""

from enum import Enum, auto
from functools import cache

from countercase.inputs.reader.clause import Meaning
from countercase.inputs.reader.meanings import grids, networks, quantities, sequences, subjects, texts
from countercase.inputs.reader.phrases import Grammar
from countercase.inputs.reader.vocabulary import PARTS, SLOTS


class Turn(Enum):
    PROMISE = auto()
    """What follows is promised of the input."""
    RESTATEMENT = auto()
    """What follows says the same again."""
    EXISTENCE = auto()
    """The relations hold for some index."""
    REMARK = auto()
    """What follows restricts nothing."""
    IDLE = auto()
    """The phrase itself restricts nothing, although it has words that could."""


_TURNS = {
    "guaranteed|(may|can) [safely] assume|it is (assured|ensured|promised)": Turn.PROMISE,
    "we guarantee|additional constraint*": Turn.PROMISE,
    "in other words|(that|this) is (,|:)|i.e.|[more] formally|namely|more (precisely|specifically)": Turn.RESTATEMENT,
    "there (is|exist*) (at least one|an|a|some|@index) [integer|index] [@index] [LEFT <relations> RIGHT] $such_that": (
        Turn.EXISTENCE
    ),
    "for (some|at least one) [integer|index] @index": Turn.EXISTENCE,
    "(this|which) means": Turn.RESTATEMENT,
    "(can be|is) (proved|proven|shown)|we can (show|prove)|for (example|instance)|e.g.": Turn.REMARK,
    "constraints [of this problem] guarantee|under the [given] constraints": Turn.REMARK,
    "[do] not use [@gap] (specif*|lld)|pretests|you will get @value points|not have [@gap] subproblems": Turn.REMARK,
    "[where] @lengths (is|are|denote*|represent*|means) the length* of $all [$text] @things [RIGHT]": Turn.IDLE,
    "not [@gap] (necessarily|guaranteed)": Turn.REMARK,
    "(may|might) (not|contain no|have no)|not have (to|any other)|no other (constraints|conditions)": Turn.REMARK,
    "[the] [optimal] answer is always [an] integer|always exists": Turn.IDLE,
    "not (contain|consist of|consist|have) [any] (extra|unnecessary|leading|trailing) [or trailing] spaces": Turn.IDLE,
    "a (distinct|unique) [integer] (identifier|id|label) (between|from) @value (and|to) @value": Turn.IDLE,
    "for (every|all|each|any) [pair] @index|different from|(length|size) of [the] permutation": Turn.IDLE,
    "(the|a) number of ($distinct|even|odd|prime|connected|correct|valid)": Turn.IDLE,
    "[with|have|contain] leading zero*|not separated|no spaces|multiple ($cases|lines|$queries)": Turn.IDLE,
    "(over|across|among|in|for|of) all [the] [@value] $cases": Turn.IDLE,
    "(over|across) [the] $cases|(in|for|within|per) (one|a single|a|each) (input|test) [file]": Turn.IDLE,
    "(by|in) [their|its] (absolute value*|magnitude)|by modul*|[the] (absolute value*|magnitude*) [of]": Turn.IDLE,
    "(integer|integers) [,] except [for] @things|in the (whole|entire) grid|(in|for) each $queries": Turn.IDLE,
}


@cache
def restrictions() -> Grammar[Meaning | Turn]:
    rules: dict[str, Meaning | Turn] = {**_TURNS}
    for module in (grids, networks, subjects, quantities, sequences, texts):
        rules |= module.RULES
    return Grammar(rules, PARTS, SLOTS | grids.SLOTS)
