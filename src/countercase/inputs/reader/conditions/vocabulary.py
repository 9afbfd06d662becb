"""The words that give a restriction away, those that do not, and the parts and slots that phrases share."""

from collections.abc import Iterator

from countercase.inputs.reader.conditions.symbols import Symbols, read_symbols
from countercase.inputs.reader.sentences.expression import Expr
from countercase.inputs.reader.sentences.phrases import Slot, any_word
from countercase.inputs.reader.sentences.sentence import ORDINALS, Sentence
from countercase.inputs.reader.sentences.tokens import word_set

FILLERS = word_set(
    """a an the all each every any both this these those its their it they them is are be will shall and of in on for to
    that which given input data there has have having with as also here always inclusive inclusively respectively
    holds hold satisfy satisfies satisfying such where , . : ; ( ) — - ' 's <th> additionally moreover furthermore
    besides note please true condition conditions following constraints constraint properties form forms represents
    represent contains contain containing consists consisting only must test tests testcase case met other described
    above does do long initial initially provided space spaces separated by single one undirected weighted
    bidirectional unweighted rooted possibly mentioned itself themselves file you we can see however similarly
    possess possesses sequence array matrix grid lie lies inequality inequalities denote well finally presented
    define defines again fulfills fulfilled"""
)
"""Words that add nothing to a restriction. Any other word that no phrase takes means that it was not understood."""
GRAPH_WORDS = word_set(
    """graph graphs tree edge edges vertex vertices node nodes road roads city cities valid correct directed using along
    pair pairs between from possible another network structure describe describes describing moving via corresponds
    through directly indirectly way ways two town towns <formula> set sets make system social
    connectivity specifies"""
)
"""Filler in a sentence that says what kind of graph is given."""
RESTRICTIVE = word_set(
    """distinct different sorted increasing decreasing ascending descending nondecreasing nonincreasing permutation
    valid correct must never cannot no none neither nor not exactly least most always unique connected prime divisible
    multiple exceed exceeds exceeding odd even greater less smaller larger twice once acyclic simple strictly nobody
    adjacent consecutive neighbouring neighboring successive except"""
)
"""Words that change the meaning of a phrase, and so may not be passed over in one of its gaps."""
CONDITIONAL = word_set("if when whenever unless otherwise exists exist iff")
PERMISSIVE = word_set("may might can could necessarily allowed")
UNITS = word_set("character characters letter letters symbols symbol digits digit chars")
PLACES = word_set("point position location place spot coordinate")
POINTS = word_set("points positions locations cells coordinates")

PARTS = {
    "all": "{all|the|each|every|any|of|these|those|this|given|input|its|their}",
    "be": "is|are|be",
    "numbers": "[numeric|numerical] (number|numbers|integer*|value|values|inputs|element*|entries|entry|coordinate*)",
    "text": "string|strings|word|words|line|lines|name|names|text",
    "units": "characters|character|letters|letter|symbols|symbol|digits|chars",
    "not": "[do|does|will|shall|must|can] (not|never) [be]|cannot [be]|no",
    "greater": "more|greater|larger|longer|bigger|higher",
    "less": "less|smaller|shorter|fewer|lower",
    "upper": "at most|$not (exceed*|$greater (than|that))|up to|$less [than] or equal [to]|[a] maximum of",
    "lower": "at least|$not $less (than|that)|$greater [than] or equal [to]",
    "distinct": "[all] [pairwise|mutually] (distinct|different|unique) [from (each other|one another)]",
    "direction": "increasing|decreasing|ascending|descending|nondecreasing|nonincreasing|nondescending",
    "cases": "testcase*|test|tests|cases|queries|question*|datasets|sets of input data|input [data] sets",
    "queries": "query|queries|operation*|event*|request*",
    "total_length": (
        "(sum|total) of $all [$text] (length|lengths)|(total|summary|combined|overall) (length|number of $units)"
    ),
    "made_of": (
        "(consist*|composed|made|compris*|contain*|formed|written|using|uses)"
        "{only|solely|exclusively|entirely|up|of|from|with|in} [the following]"
    ),
    "defect": (
        "selfloop*|loop*|(multi*|parallel|duplicate*|double|repeated) (edge*|road*|arc*)|multiedge*|[directed] cycle*"
    ),
    "link": (
        "edge*|road*|path|link*|bridge*|flight*|door*|street*|cable*|wire*|connection*|tunnel*|route*|corridor*|"
        "channel*|friendship*|highway*|trail*|railway*|railroad*|pipe*|track*|passage*"
    ),
    "kind": "undirected|directed|weighted|unweighted|simple|connected|acyclic|rooted|bidirectional|,|and",
    "one_of": "[one of|any of|from] [the following|the set]",
    "case": "lowercase|uppercase|small|capital|english|latin",
    "such_that": "such that|with|satisfying|for which|where",
    "stand": "[will] ([$be] [located|situated|placed|lie|stand] (at|in|on)|occupy|have)",
    "spot": "point*|position*|location*|place*|coordinate*|cell*|square*",
    "occurs": "[will] (occur*|appear*) [in the [given] (permutation|array|sequence)]",
    "trait": "positive|negative|nonzero|even|odd",
    "point": "after [the] ([decimal] (point|dot|separator)|decimal)",
}
_IN_NO_GAP = RESTRICTIVE | CONDITIONAL | word_set("<relations> and ; , . but without only")
_IN_GAPS = word_set("distinct different")
_LONGEST_GAP = 9


def _value(sentence: Sentence, position: int) -> Iterator[tuple[int, Expr]]:
    if amount := sentence.amount(position):
        yield position + 1, amount


def _things(sentence: Sentence, position: int) -> Iterator[tuple[int, list[Expr]]]:
    """Formulas with variables, joined by commas and "and"."""
    found: list[Expr] = []
    while sentence.word(position) == "<formula>" and sentence.word(position + 1) != "<th>":
        formula = sentence.formula(position)
        if not formula or not formula.names() or position in sentence.used:
            return
        found = [*found, formula]
        position += 1
        yield position, found
        position += sentence.word(position) == ","
        position += sentence.word(position) == "and"


def _noun(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """A word of the story, rather than one of ours."""
    word = sentence.word(position)
    if word.isalpha() and word not in FILLERS and word.removesuffix("s") not in ("string", "line", "word", "number"):
        yield position + 1, None


def _range(sentence: Sentence, position: int) -> Iterator[tuple[int, tuple[Expr, ...]]]:
    formula = sentence.formula(position)
    if formula and formula.op == "range":
        yield position + 1, formula.args


def _places(sentence: Sentence, position: int) -> Iterator[tuple[int, list[Expr]]]:
    """One or two pairs of coordinates."""
    first, second = sentence.formula(position), sentence.formula(position + 2)
    if first and first.op == "tuple":
        yield position + 1, [first]
        if second and sentence.word(position + 1) == "and":
            yield position + 3, [first, second]


def _listed_words(sentence: Sentence, position: int) -> Iterator[tuple[int, list[str]]]:
    """As in "red, green or blue"."""
    ahead = sentence.words[position : position + 16]
    end = position + ahead.index("or") + 2 if "or" in ahead[1:-1] else position
    words = [piece.text for piece in sentence.pieces[position:end] if piece.word not in (",", "or")]
    if words and all(word.isalpha() and len(word) > 1 for word in words) and len(words) <= ahead.count(",") + 2:
        yield end, words


def _whole(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """`(1, 2, …, n)` or `1, 2, …, n`."""
    formula = sentence.formula(position)
    if formula and formula.op in ("tuple", "set", "list") and formula.args[0].op == "number":
        yield position + 1, None


def _zero(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    if sentence.pieces[position].text == "0":
        yield position + 1, None


def _index(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """`i`, or `(i, j)`."""
    formula = sentence.formula(position)
    parts = formula.args if formula and formula.op == "tuple" else [formula]
    if all(part and part.op == "name" and part.text in ("i", "j", "k") and not part.args for part in parts):
        yield position + 1, None


def _position(sentence: Sentence, position: int) -> Iterator[tuple[int, Expr]]:
    """As in "the k-th"."""
    if (formula := sentence.formula(position)) and sentence.word(position + 1) == "<th>":
        yield position + 2, formula


def _tuple(sentence: Sentence, position: int) -> Iterator[tuple[int, Expr]]:
    """`(x_i, y_i)`."""
    formula = sentence.formula(position)
    if formula and formula.op == "tuple" and all(part.op == "name" and part.args for part in formula.args):
        yield position + 1, formula


def _lengths(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """`|s|`, or a list of such."""
    for end, named in _things(sentence, position):
        if all(item.op == "abs" for item in named):
            yield end, None


def _types(sentence: Sentence, position: int) -> Iterator[tuple[int, list[str]]]:
    """The types of query in "1 and 2" or "first and second"."""
    found: list[str] = []
    while position < len(sentence.words):
        tag = ORDINALS.get(sentence.word(position), sentence.pieces[position].text)
        if not tag.isdecimal():
            return
        found = [*found, tag]
        position += 1 + (sentence.word(position + 1) == "<th>")
        yield position, found
        position += sentence.word(position) == ","
        position += sentence.word(position) in ("and", "or")


def _gap(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """A few words that restrict nothing themselves, such as the story's nouns."""
    for end in range(position, min(position + _LONGEST_GAP, len(sentence.words))):
        if sentence.word(end) in _IN_NO_GAP and sentence.word(end) not in _IN_GAPS:
            return
        yield end + 1, None


def _class(sentence: Sentence, position: int) -> Iterator[tuple[int, Symbols]]:
    openers = ("lowercase", "uppercase", "small", "capital", "large", "binary", "english", "latin", "digits")
    if sentence.word(position) in openers:
        yield from ((end, symbols) for end, symbols in read_symbols(sentence, position) if symbols.classes)


def _symbol(sentence: Sentence, position: int) -> Iterator[tuple[int, Symbols]]:
    piece = sentence.pieces[position]
    if len(piece.text) == 1 and piece.word not in ("a", ",", ".", "(", ")", "—"):
        yield position + 1, Symbols("", (piece.text,), piece.word == "<quoted>")


SLOTS: dict[str, Slot] = {
    "value": _value,
    "things": _things,
    "noun": _noun,
    "range": _range,
    "places": _places,
    "words": _listed_words,
    "whole": _whole,
    "zero": _zero,
    "types": _types,
    "index": _index,
    "position": _position,
    "tuple": _tuple,
    "lengths": _lengths,
    "gap": _gap,
    "word": any_word,
    "class": _class,
    "symbol": _symbol,
    "symbols": read_symbols,
}
