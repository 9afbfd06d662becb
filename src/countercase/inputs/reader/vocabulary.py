"""The phrases in which statements restrict their input, and the words that give a restriction away."""

from collections.abc import Iterator
from functools import cache

from countercase.inputs.reader.expression import Expr
from countercase.inputs.reader.phrases import Grammar
from countercase.inputs.reader.sentences import NUMBER_WORDS, Sentence
from countercase.inputs.reader.symbols import Symbols, read_symbols


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = _words(
    """a an the all each every any both this these those its their it they is are be will shall and of in on for to
    that which given input data there has have having with as also here always inclusive inclusively respectively holds
    hold satisfy satisfies satisfying such where , . : ; ( ) — - 's <th> additionally moreover furthermore besides note
    please true condition conditions following constraints constraint guaranteed form forms represents represent
    contains contain containing consists consisting only must test tests testcase case met other described above does
    do long initial initially provided space spaces separated by single one undirected weighted bidirectional
    unweighted rooted possibly mentioned itself themselves file you we can see"""
)
"""Words that add nothing to a restriction. Any other word that no phrase takes means that it was not understood."""
RESTRICTIVE = _words(
    """must never cannot no none neither nor not exactly least most always distinct different unique sorted increasing
    decreasing ascending descending nondecreasing nonincreasing permutation connected prime divisible multiple exceed
    exceeds exceeding coprime palindrome convex valid correct regular balanced satisfy satisfies odd even greater
    less smaller larger twice once acyclic simple consistent chronological alphabetical lexicographical clockwise
    counterclockwise randomly random"""
)
"""Words that make a sentence of the input section a restriction."""
RESTRICTIVE_ANYWHERE = _words(
    """distinct different sorted increasing decreasing ascending descending nondecreasing nonincreasing permutation
    convex valid correct regular balanced chronological clockwise counterclockwise must"""
)
"""Those that do so even in the explanation of a value."""
GRAPH_WORDS = _words(
    """graph graphs tree edge edges vertex vertices node nodes road roads city cities valid correct directed using along
    these pair pairs between from possible other another network structure describe describes describing moving via
    through directly indirectly way ways two"""
)
"""Filler in a sentence that says what kind of graph is given."""
EXPLAINS = _words("— - denoting denotes denote meaning means mean indicating indicates representing describing giving")
CONDITIONAL = _words("if when whenever unless otherwise exists exist either then iff")
PERMISSIVE = _words("may might can could necessarily allowed possible")

_PARTS = {
    "all": "{all|the|each|every|any|of|these|those|this|given|input|its|their}",
    "be": "is|are|be|will be",
    "numbers": "[numeric|numerical] (number|numbers|integer|integers|value|values|inputs|element|elements|entries|entry|coordinates|coordinate)",
    "text": "string|strings|word|words|line|name|names|text",
    "units": "characters|character|letters|letter|symbols|symbol|digits|chars",
    "not": "[do|does|will|shall|must|can] (not|never) [be]|cannot [be]|no",
    "upper": "at most|$not (exceed*|(more|greater|larger|longer|bigger|higher) than)|up to|(less|smaller) [than] or equal [to]|[a] maximum of",
    "lower": "at least|$not (less|smaller|shorter|fewer|lower) than|(greater|more|larger) [than] or equal [to]",
    "distinct": "[all] [pairwise|mutually] (distinct|different|unique) [from (each other|one another)]",
    "cases": "(testcase*|test|tests|cases|queries|datasets|sets of input data|input data sets)",
    "defect": "selfloop*|loop|loops|(multiple|multi|parallel|duplicate*|double|repeated) (edge*|road*)|multiedge*|cycle|cycles",
    "link": "edge*|road*|path|link*|bridge*|flight*|door*|street*|cable*|wire*|connection*|tunnel*|route*|corridor*|channel*|friendship*|highway*|trail*|railway*",
    "kind": "undirected|directed|weighted|unweighted|simple|connected|acyclic|rooted|bidirectional|,|and",
    "point": "after [the] [decimal] (point|dot|separator)",
    "first": "first|initial|leading",
}
_RULES = {
    # What comes after these is a promise about the input.
    "guarantee*|(may|can) [safely] assume|it is (assured|ensured|promised)|additional constraint*": "promise",
    "in other words|that is (,|:)|i.e.|[more] formally|namely|more (precisely|specifically)|this means|which means": "restate",
    "(can be|is) (proved|proven|shown)|we can (show|prove)|constraints [of this problem] guarantee|for (example|instance)|e.g.": "remark",
    "[do] not use [@gap] (specif*|lld)|pretests|not [@gap] (necessarily|guaranteed)|(may|might) not|not have [@gap] (subproblems|other)": "remark",
    "(the|a) number of ($distinct|even|odd|prime|connected|correct|valid)": "idle",
    "([do|does] not (have|contain)|no|without|has no) [any] [extra|unnecessary] leading (zero*)|not (start|begin) with [a] (zero|@zero)": "no_leading_zeros",
    "[with|have|contain] leading zero*": "idle",
    "(over|across|among|in|for|of) all [the] [@value] $cases|in (one|a single|a|each) (input|test) [file]": "idle",
    "(by|in) [their|its] absolute value*|in magnitude|by modul*": "idle",
    "[in|for] [a|the|each] [query|queries|operation*] [of] [the] type @types [query|queries|operation*]": "of_type",
    "[in|for] [a|the|each] [query|queries|operation*] [of] [the] @types (type|types|kind|format) [query|queries|operation*]": "of_type",
    "at least one (query|operation|event) [is] (of|with|has) [the] (type @types|@types (type|kind))": "has_type",
    "at least one (type @types|@types type) (query|operation|event)": "has_type",
    # Subjects.
    "@things": "things",
    "$numbers": "numbers",
    "$text": "text",
    "$units|cell|cells|square|squares": "characters",
    "points|pairs|positions|locations|segments|intervals|tuples|triples|edges": "rows",
    "[the] (absolute value*|magnitude*) [of]": "idle",
    "[the] (length|lengths) of $all [$text] [@things]": "length_of",
    "[the] [$text ['s]] (length|lengths)": "length_of",
    "[the] (sum|total) [value] of $all [$numbers [of]] [$all] [@things]": "sum_of",
    "[the] ((sum|total) of $all (length|lengths)|(total|summary|combined|overall) (length|number of $units)) [of|in] $all [$text] [@things]": "sum_of_lengths",
    "[the] ($first|last|final) $units [of $all [$text] [@things]]": "end_of",
    "[the] (rest|second and subsequent|remaining|other) [of the] [$units] [of $all [$text] [@things]]": "end_of",
    # Sizes and ranges.
    "$upper @value": "at_most",
    "$lower @value": "at_least",
    "[strictly] (less|smaller|fewer|shorter) than @value": "below",
    "[strictly] (greater|more|larger|longer|bigger) than @value|exceeds @value": "above",
    "(between|from|range* [from|between|of]) @value (and|to|through|up to|till) @value": "between",
    "(in|within|from|belongs to) [the] [range|interval|segment] @range": "between",
    "(of length|length [is] [equal to|exactly|of]|length equals) @value [to @value]": "has_length",
    "(exactly|equal to|equals [to]) @value": "exactly",
    "@value [{lowercase|uppercase|english|latin|small|capital}] $units": "has_length",
    "$be not [equal to] @value|not equal [to] @value|differ* from @value": "unequal",
    "(same|equal) (length|lengths)|$be (equal|the same)": "equal",
    "positive|natural|nonnegative|negative|nonzero|nonempty|not [be] empty": "sign",
    "even|odd": "parity",
    "(multiple|multiples) of @value|divisible by @value": "multiple",
    "prime": "prime",
    "[a|the] power of [number] @value": "power",
    "(real|decimal|floating point) (number*|value*)": "real",
    "[$upper|exactly|with] @value (digit|digits|places) $point|[$upper|exactly|with] @value (decimals|decimal (places|digits|place))": "decimals",
    # Sequences.
    "$distinct": "distinct",
    "no two [@gap] (same|equal|identical|coincide) [@word]|no [@gap] (twice|more than once)|no duplicates": "distinct",
    "[a] permutation* [of (length|size) @value|of [the] [$numbers] (@whole|[from] @value (to|through) @value)]": "permutation",
    "[a] permutation of @word_as_written": "anagram",
    "[sorted|given|listed] [in] [strictly] (increasing|decreasing|ascending|descending|nondecreasing|nonincreasing|nondescending) [order]": "sorted",
    "at least one [of] [@gap] $be (positive|nonzero|not zero|(greater|larger|more) than (zero|@zero))": "some_positive",
    # Texts.
    "(consist*|composed|made|compris*|contain*|formed|written|using|uses) {only|solely|entirely|exclusively|up|of|from|with|in} @symbols": "alphabet",
    "(string|strings|word|words|sequence) of [only] @symbols": "alphabet",
    "($be|equals|being|each|either) [either|only] [equal to] [one of|any of|from] [the following|the set] @symbols": "options",
    "@class": "alphabet",
    "(start*|begin*|end*) with [at least one] @symbols": "starts",
    "$be not @one_symbol": "is_not",
    "[contain*|has|have] ($upper|$lower|exactly) @value [occurrence* of|$units] @one_symbol ['s]": "occurs",
    "@one_symbol (occurs|appears) [in @things] ($upper|$lower|exactly) (once|@value times)": "occurs",
    "contain* (all|each|both) [of] @symbols [at least once]": "occurs_each",
    "ascii [code*|value*] [@gap] (between|from|range) @value [LEFT @gap RIGHT] (and|to) @value [LEFT @gap RIGHT]": "ascii",
    # Graphs.
    "{$kind} (graph|tree|forest|dag)|$be {$kind|a|an} (connected|simple|acyclic)": "graph",
    "(no|not|without|neither) {contain*|have|has|any|be} $defect {(,|and|or|nor) {and|or|no|any} $defect}": "defects",
    "($upper|only) one [@gap] $link [@gap] (between|connect*|join*) [@gap]|between [@gap] ($upper|only) one [@gap]": "single_edges",
    "[@gap] (connected|joined) [directly] (by|with) $upper one [@gap]|no (two|pair of) [@gap] (connect*|join*) [@gap] same [@gap]": "single_edges",
    "no (two|pair of) [@gap] more than one [@gap]|each [unordered] pair [@gap] (at most|no more than) once [@gap]": "single_edges",
    "no [@gap] (itself|themselves)|(each|every|any) $link (connects|joins) [exactly] [two|a pair of] (distinct|different) @word": "no_loops",
    "(reach*|get|travel|go|move|path|way|route|walk) [@gap] (any|every|each|all) [@gap] (any|every|each|all) [@gap]": "reachable",
    "(any|every|each|all) [@gap] (reachable|reached) from (any|every|each) [@gap]|path between (any|every|each) [@gap]": "reachable",
}
_TYPES = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}
_IN_NO_GAP = (RESTRICTIVE | CONDITIONAL | {"<relations>", "and", ";", "but", "without", "only"}) - {
    "distinct",
    "different",
}
_LONGEST_GAP = 9


def _value(sentence: Sentence, position: int) -> Iterator[tuple[int, Expr]]:
    word, formula = sentence.word(position), sentence.formula(position)
    if word in NUMBER_WORDS:
        yield position + 1, NUMBER_WORDS[word]
    elif formula and word == "<formula>" and formula.op not in ("list", "tuple", "set", "range", "dots"):
        if sentence.word(position + 1) != "<th>":
            yield position + 1, formula


def _things(sentence: Sentence, position: int) -> Iterator[tuple[int, list[Expr]]]:
    found: list[Expr] = []
    while sentence.word(position) == "<formula>" and sentence.word(position + 1) != "<th>":
        formula = sentence.formula(position)
        if not formula or not formula.names():
            return
        found = [*found, formula]
        position += 1
        yield position, found
        position += sentence.word(position) == ","
        position += sentence.word(position) == "and"


def _range(sentence: Sentence, position: int) -> Iterator[tuple[int, list[Expr]]]:
    formula = sentence.formula(position)
    if formula and formula.op == "range":
        yield position + 1, list(formula.args)


def _whole(sentence: Sentence, position: int) -> Iterator[tuple[int, list[Expr]]]:
    """The ends of `(1, 2, …, n)` or `1, 2, …, n`."""
    formula = sentence.formula(position)
    if formula and formula.op in ("tuple", "set", "list") and formula.args[0].op == "number":
        yield position + 1, [formula.args[0], formula.args[-1]]


def _zero(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    if sentence.pieces[position].text == "0":
        yield position + 1, None


def _types(sentence: Sentence, position: int) -> Iterator[tuple[int, list[str]]]:
    found: list[str] = []
    while (
        position < len(sentence.words)
        and (tag := _TYPES.get(sentence.word(position), sentence.pieces[position].text)).isdigit()
    ):
        found = [*found, tag]
        position += 1 + (sentence.word(position + 1) == "<th>")
        yield position, found
        position += sentence.word(position) == ","
        position += sentence.word(position) in ("and", "or")


def _gap(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """A few words that restrict nothing themselves, such as the story's nouns."""
    for end in range(position, min(position + _LONGEST_GAP, len(sentence.words))):
        if sentence.word(end) in _IN_NO_GAP or sentence.word(end) in (",", "."):
            return
        yield end + 1, None


def _word(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    if sentence.word(position).isalpha():
        yield position + 1, None


def _word_as_written(sentence: Sentence, position: int) -> Iterator[tuple[int, str]]:
    text = sentence.pieces[position].text
    if len(text) > 2 and text.isalnum() and (sentence.word(position) == "<quoted>" or not text.islower()):
        yield position + 1, text


def _class(sentence: Sentence, position: int) -> Iterator[tuple[int, Symbols]]:
    if sentence.word(position) in ("lowercase", "uppercase", "small", "capital", "binary", "english", "latin", "digit"):
        yield from ((end, symbols) for end, symbols in read_symbols(sentence, position) if symbols.classes)


def _one_symbol(sentence: Sentence, position: int) -> Iterator[tuple[int, Symbols]]:
    piece = sentence.pieces[position]
    if len(piece.text) == 1 and piece.word not in ("a", ",", ".", "(", ")", "—"):
        yield position + 1, Symbols("", (piece.text,), piece.word == "<quoted>")


@cache
def restrictions() -> Grammar[str]:
    slots = (_value, _things, _range, _whole, _zero, _types, _gap, _word, _word_as_written, _class, _one_symbol)
    return Grammar(_RULES, _PARTS, {"symbols": read_symbols, **{slot.__name__[1:]: slot for slot in slots}})
