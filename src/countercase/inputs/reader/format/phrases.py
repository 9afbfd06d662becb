"""The phrases in which prose describes a format."""

from collections.abc import Iterator
from functools import cache

from countercase.inputs.reader.sentences.expression import ONE, Expr
from countercase.inputs.reader.sentences.phrases import Grammar, any_word
from countercase.inputs.reader.sentences.sentence import ORDINALS, Sentence

NOUNS = frozenset(("int", "real", "number", "text", "characters"))
"""The meanings of the phrases that declare values. The others say where the values are."""
_PARTS = {
    "ordinal": "first|second|third|fourth|fifth|sixth|seventh|next|last|following|final|subsequent|remaining|another",
    "sole": "only|single|one|a|separate|same|own",
    "which": "($ordinal|$sole) {$ordinal|$sole|and|the|input|LEFT|RIGHT}",
    "line": "line|string (contains|of [the] input)",
    "case": "testcase|test|case|dataset|data set|scenario|set of input data|input set",
    "each": "each|every|the @formula <th>|@formula <th>",
    "of_each": "(of|in|for) ($each|a|the) ($case|@word [@word] description|description|@word)",
    "more": "next|following|subsequent|remaining|last|other|further|more|additional|another",
    "verb": "contain*|consist*|has|have|holds|gives|is|are|will|starts|begins|describes|with|comes",
    "adjective": (
        "space|spaced|whitespace|single|separated|positive|nonnegative|negative|nonzero|distinct|different|pairwise|"
        "unique|natural|more|other|nonempty|binary|lowercase|uppercase|small|capital|english|latin|even|odd|prime|"
        "only|sorted|increasing|large|big|long|signed|whole|possibly|ascii|additional|given|mutually|,"
    ),
    "integers": "integer [number|value]|integers|integer (numbers|values|coordinates)|ints",
    "reals": "(real|decimal|floating point|float|rational) [valued] (number|numbers|value|values)|real|reals|floats",
    "numbers": "number|numbers|value|values|elements|indices|coordinates",
    "text": "string|strings|word|words|name|names|bracket sequence",
    "characters": "character|characters|letter|letters|digit|digits|symbol|symbols|chars",
    "many": "(sequence|list|array|set|permutation|row) [@formula] [consisting] of",
    "amount": "[exactly] [$many] [@count [LEFT <relations> RIGHT]] {$adjective} [@tuples of {$adjective}]",
}
_RULES = {
    "[the] $which $line [(of|in) [the] input [file|data]]": "line",
    "[the] $which $line [of [the] input] $of_each": "line of each",
    "[($each|each one) (of|line of|in)] [the|these] {$more} @count {$more} (lines|rows|line each)": "lines",
    "(follow|follows|come|there are) [the] [@word of [the]] @count @plural": "blocks",
    "@count @plural [@word] follow*|descriptions of @count @plural": "blocks",
    "$each [such|following|next|subsequent] (line|of (them|these|which|those|the) [$more] [lines])": "each",
    "$each @word [@word] $verb": "each thing",
    "$each $case|the testcase $verb": "each case",
    "if @equals|if [the] [@word] (type|it|@formula) (is|equals) [equal to] @tag|type @tag|@tag type": "type",
    "input [file|data] $verb|you are given|followed by|continues with|follow|follows|then|next|finally": "more",
    "$amount ($integers) [more] [in the line]": "int",
    "$amount ($reals)": "real",
    "$amount ($numbers)|@count {$adjective} @word (numbers|indices)": "number",
    "$amount ($text)|(a|an|one) {$adjective} @word string": "text",
    "in [the] (format|form) @template": "text",
    "$amount ($characters)": "characters",
    "[a|the] (permutation|array|sequence) [@formula] of (length|size) @count": "number",
}
_TUPLES = {"pair": 2, "couple": 2, "triple": 3, "triplet": 3}


def count_at(sentence: Sentence, position: int) -> Iterator[tuple[int, Expr]]:
    word = sentence.word(position)
    if amount := sentence.amount(position):
        yield position + 1, amount
    elif word in ("a", "an", "single"):
        yield position + 1, ONE


def _tuples(sentence: Sentence, position: int) -> Iterator[tuple[int, int]]:
    if width := _TUPLES.get(sentence.word(position).removesuffix("s")):
        yield position + 1, width


def _formula(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    if sentence.word(position) == "<formula>":
        yield position + 1, None


def _plural(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """A plural that is not one of the grammar's own nouns."""
    word = sentence.word(position)
    if word.isalpha() and word.endswith("s") and not format_phrases().longest(sentence, position):
        yield position + 1, None


def _template(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """One token drawn with letters, such as “hh:mm”."""
    if sentence.word(position) == "<quoted>" and " " not in sentence.pieces[position].text:
        yield position + 1, None


def _tag(sentence: Sentence, position: int) -> Iterator[tuple[int, str]]:
    piece = sentence.pieces[position]
    if piece.word in ORDINALS or piece.word == "<quoted>" or piece.text.isdecimal():
        yield position + 1, ORDINALS.get(piece.word, piece.text)


def _equals(sentence: Sentence, position: int) -> Iterator[tuple[int, str]]:
    formula = sentence.formula(position)
    if formula and formula.op == "relations" and formula.args[0].text == "=":
        value = formula.args[0].args[1].args[0]
        if value.op in ("number", "quoted"):
            yield position + 1, value.text or str(value.value)


@cache
def format_phrases() -> Grammar[str]:
    slots = {"tuples": _tuples, "formula": _formula, "plural": _plural, "tag": _tag, "equals": _equals}
    return Grammar(_RULES, _PARTS, {"count": count_at, "word": any_word, "template": _template, **slots})
