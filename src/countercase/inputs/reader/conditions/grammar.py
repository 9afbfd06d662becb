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
    PREMISE = auto()
    """The next relation says where the others hold."""
    REMARK = auto()
    """What follows restricts nothing."""
    HARMLESS = auto()
    """The phrase itself lifts a restriction or speaks of notation. It says nothing for the rest of its sentence."""
    IDLE = auto()
    """The phrase only joins others."""


_TURNS = {
    "guaranteed|(may|can) [safely] assume|it is (assured|ensured|promised)": Steer.PROMISE,
    "we guarantee|it is given that|additional constraint*": Steer.PROMISE,
    "in other words|(that|this) is (,|:)|i.e.|[more] formally|namely|more (precisely|specifically)": Steer.RESTATEMENT,
    "there (is|exist*) (at least one|an|a|some|@index) [integer|index] [@index] [LEFT <relations> RIGHT] $such_that": (
        Steer.EXISTENCE
    ),
    "for (some|at least one) [integer|index] @index": Steer.EXISTENCE,
    "(this|which) means": Steer.RESTATEMENT,
    "for (every|all|each|any) [$queries] [@index] [LEFT <relations> RIGHT] $such_that": Steer.PREMISE,
    "(can be|is) (proved|proven|shown)|(we can|one can|possible to) (show|prove)": Steer.REMARK,
    "[so [,]] for (example|instance)|e.g.": Steer.REMARK,
    "it is [also] (possible|allowed) (that|for|to have)|may or may not": Steer.REMARK,
    "constraints [of this problem] guarantee|under the [given|problem] constraints": Steer.REMARK,
    "[please] [,] [do] not (use|write) [@gap] (specif*|lld)": Steer.REMARK,
    "it is (pref*|recommended) to use|[please] [,] use fast (input|i)": Steer.REMARK,
    "pretests|you will get @value points|[this problem] not have subproblems|not [@gap] guaranteed": Steer.REMARK,
    "(in|for) hacks [,] (it is allowed|you)|hacks are (disabled|forbidden|not)|pretest @value is": Steer.REMARK,
    "there $be no (limit*|constraints|restrictions) (on|to) the sum": Steer.REMARK,
    "[please] (note|notice) [,] [that] the answer [@gap] (will|may|might|can) not fit": Steer.REMARK,
    "pay attention [that]|remember that|notice that": Steer.IDLE,
    "[,] [so] [(a|an|the|each) $link] [@things] can be (used|travelled|traveled|traversed|passed) in $both_ways": (
        Steer.HARMLESS
    ),
    "(is|are) (given|measured|specified) in (meters|kilometers|millimeters|seconds|minutes|degrees|percents)": (
        Steer.HARMLESS
    ),
    "[please] (see|refer to|look at) [the] (sample*|example*|note*)": Steer.REMARK,
    "[where] @lengths ($be|denote*|represent*|means) the length* of $all [$text] @things [RIGHT]": Steer.HARMLESS,
    "not (necessarily|have to|need to|required to) [be] $freedom {$also $freedom}": Steer.HARMLESS,
    "[(some|several|multiple|two|different|the same) [of] [@gap]] $may $freedoms [$where @gap]": Steer.HARMLESS,
    "$may [@gap] [the same @word] more than once": Steer.HARMLESS,
    "[[$be] @gap] case sensitive|[all of them] $be (one|two) way [$link]": Steer.HARMLESS,
    "not (contain|have) any other $units": Steer.HARMLESS,
    "$be not (bounded|limited)|as described in the [problem] statement": Steer.HARMLESS,
    "if [an|any|a|the|such a] @word [@word] exists [,] [then] there (is|exists)": Steer.REMARK,
    "[the answer] [may|might] not fit (in|into)|to get [the] full (points|score)": Steer.REMARK,
    "($freedom {$also $freedom}|$link @gap) $be [also] (allowed|possible)": Steer.HARMLESS,
    "(may|might) (not [be]|contain no|have no) (@word|@symbol)|no other (constraints|conditions)": Steer.HARMLESS,
    "(in|within) [an|the] (arbitrary|any|no particular) order|not have any other @word": Steer.HARMLESS,
    "(vertex|node) [number] @value is the root|root [of the tree] is [the] [vertex|node] @value": Steer.HARMLESS,
    "[is] rooted at [the] [@word] @value|in [the] decimal (notation|system)": Steer.HARMLESS,
    "[$be] $numbered": Steer.HARMLESS,
    "[the] [optimal] answer is always [an] integer|(answer|solution) always exists": Steer.HARMLESS,
    "not (contain|consist of|have) [any] (extra|unnecessary|leading|trailing) [or trailing] spaces": Steer.HARMLESS,
    "[we] (consider|assume) [that] [@gap] $numbered [in some way]": Steer.HARMLESS,
    "$be @value (indexed|based)": Steer.HARMLESS,
    "[may|can] (have|has|$be) [of] one of [the] [following] [@value] (forms|formats|types|kinds)": Steer.HARMLESS,
    "$be (independent|bidirectional|undirected|mutual)": Steer.HARMLESS,
    "[in] [the] (traditional|usual|standard) notation [of $numbers]": Steer.HARMLESS,
    "[with|have|contain] [the] leading zero*": Steer.HARMLESS,
    "not separated|(no|without) [any|the] (spaces|quotes|separators)": Steer.HARMLESS,
    "(multiple|several|one or more|one or several) [independent] ($cases|lines|$queries)": Steer.HARMLESS,
    "for (every|all|each|any) [pair|valid] @index|(length|size) of [the] permutation": Steer.IDLE,
    "(over|across|among|in|for|of|on|from) all [the] [@value] [input] ($cases|inputs)": Steer.IDLE,
    "(over|across) [the] $cases|(in|for|within|per) (one|a single|a|each) (input|test) [file]": Steer.IDLE,
    "(by|in) [their|its] (absolute value*|magnitude)|by modul*|[the] (absolute value*|magnitude*) [of]": Steer.IDLE,
    "(integer|integers) [,] except [for] @things|in the (whole|entire) grid|(in|for) each $queries": Steer.IDLE,
}
_PARTS = {
    "both_ways": "[the] (both|either|any) direction*",
    "may": "(may|might|can|could|possibly|allowed to) {also|be|contain|have|exist|appear|occur}",
    "freedoms": "[located|placed|situated|become|lie|stand] [at|in] [exactly] $freedom {$also $freedom}",
    "where": "point|cell|position|place|$numbers|from|between|where|of the|in the",
    "also": "(,|and|or) [and|or] {be|contain|have}",
    "numbered": (
        "(numbered|indexed|enumerated|numerated) [starting] [(by|with) [consecutive] $numbers] [in some way]"
        " [[from|with] @value [(to|through) @value]]"
        " [,] [from (left to right|top to bottom|bottom to top)] [in some (order|way)] [from @value to @value]"
    ),
    "freedom": (
        "(equal|identical|different) [@word]|[the] same|any number of @word|positive|degenerate [to @word]|"
        "distinct|unique|sorted|connected|negative|zero|empty|arbitrary|"
        "[very] (large|big)|repeat*|coincide|overlap|intersect|touch|duplicate*|disconnected|$defect|leading zero*|"
        "(multiple|several|many|more than one) @word [(between|connect*) @gap]|more than once|"
        "(exceed|$greater than) @value [percent]|share [the same|a] @word|(start|begin) with @value"
    ),
}


@cache
def restrictions() -> Grammar[Meaning | Steer]:
    rules: dict[str, Meaning | Steer] = {**_TURNS, **subjects.RULES}
    slots = dict(SLOTS)
    for kind in all_kinds():
        rules |= kind.phrases
        slots |= kind.slots
    return Grammar(rules, PARTS | _PARTS, slots)
