"""All the phrases together, with those that steer the reading of a sentence and those that say nothing."""

from enum import Enum, auto
from functools import cache

from countercase.inputs.reader.conditions import subjects
from countercase.inputs.reader.conditions.clause import Meaning
from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.conditions.vocabulary import PARTS, SLOTS
from countercase.inputs.reader.sentences.phrases import Grammar


class Steer(Enum):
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
    "guaranteed|(may|can) [safely] assume|it is (assured|ensured|promised)": Steer.PROMISE,
    "we guarantee|additional constraint*": Steer.PROMISE,
    "in other words|(that|this) is (,|:)|i.e.|[more] formally|namely|more (precisely|specifically)": Steer.RESTATEMENT,
    "there (is|exist*) (at least one|an|a|some|@index) [integer|index] [@index] [LEFT <relations> RIGHT] $such_that": (
        Steer.EXISTENCE
    ),
    "for (some|at least one) [integer|index] @index": Steer.EXISTENCE,
    "(this|which) means": Steer.RESTATEMENT,
    "(can be|is) (proved|proven|shown)|we can (show|prove)|for (example|instance)|e.g.": Steer.REMARK,
    "constraints [of this problem] guarantee|under the [given] constraints": Steer.REMARK,
    "[do] not use [@gap] (specif*|lld)|pretests|you will get @value points|not have [@gap] subproblems": Steer.REMARK,
    "[where] @lengths (is|are|denote*|represent*|means) the length* of $all [$text] @things [RIGHT]": Steer.IDLE,
    "not [@gap] (necessarily|guaranteed)": Steer.REMARK,
    "(may|might) (not|contain no|have no)|not have (to|any other)|no other (constraints|conditions)": Steer.REMARK,
    "[the] [optimal] answer is always [an] integer|always exists": Steer.IDLE,
    "not (contain|consist of|consist|have) [any] (extra|unnecessary|leading|trailing) [or trailing] spaces": Steer.IDLE,
    "a (distinct|unique) [integer] (identifier|id|label) (between|from) @value (and|to) @value": Steer.IDLE,
    "for (every|all|each|any) [pair] @index|different from|(length|size) of [the] permutation": Steer.IDLE,
    "(the|a) number of ($distinct|even|odd|prime|connected|correct|valid)": Steer.IDLE,
    "[with|have|contain] leading zero*|not separated|no spaces|multiple ($cases|lines|$queries)": Steer.IDLE,
    "(over|across|among|in|for|of) all [the] [@value] $cases": Steer.IDLE,
    "(over|across) [the] $cases|(in|for|within|per) (one|a single|a|each) (input|test) [file]": Steer.IDLE,
    "(by|in) [their|its] (absolute value*|magnitude)|by modul*|[the] (absolute value*|magnitude*) [of]": Steer.IDLE,
    "(integer|integers) [,] except [for] @things|in the (whole|entire) grid|(in|for) each $queries": Steer.IDLE,
}


@cache
def restrictions() -> Grammar[Meaning | Steer]:
    rules: dict[str, Meaning | Steer] = {**_TURNS, **subjects.RULES}
    slots = dict(SLOTS)
    for kind in all_kinds():
        rules |= kind.phrases
        slots |= kind.slots
    return Grammar(rules, PARTS, slots)
