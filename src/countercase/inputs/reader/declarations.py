"""Finds, in an input section written as prose, the phrases that place a line and those that declare values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from countercase.inputs.reader.expression import DOTS, ONE, Expr, apply, number
from countercase.inputs.reader.layout import Place
from countercase.inputs.reader.phrases import Grammar, Match
from countercase.inputs.reader.sentences import NUMBER_WORDS, Sentence

_PARTS = {
    "ordinal": "first|second|third|fourth|fifth|sixth|seventh|next|last|following|final|subsequent|remaining|another",
    "sole": "only|single|one|a|separate|same|own",
    "which": "($ordinal|$sole) {$ordinal|$sole|and|the|input|LEFT|RIGHT}",
    "line": "line|row|string (contains|of [the] input)",
    "case": "testcase|test|case|dataset|data set|scenario|set of input data|input set",
    "each": "each|every|the @index <th>|@index <th>",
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
    "many": "(sequence|list|array|set|permutation|row) [@list] [consisting] of",
    "amount": "[exactly] [$many] [@count] {$adjective} [@tuples of {$adjective}]",
}
_RULES = {
    "[the] $which $line": "line",
    "[the] $which $line [of [the] input] $of_each": "line of each",
    "[($each|each one) (of|line of|in)] [the|these] {$more} @count {$more} (lines|rows)": "lines",
    "(follow|follows|come|there are) [the] [@word of [the]] @count @blocks": "blocks",
    "@count @blocks [@word] follow*": "blocks",
    "$each [such|following|next|subsequent] (line|of (them|these|which|those|the) [$more] [lines])": "each",
    "$each @word [@word] $verb": "each thing",
    "$each $case": "each case",
    "input [file|data] $verb|you are given|followed by|follow|follows|then|next|finally": "more",
    "$amount ($integers)": "int",
    "$amount ($reals)": "real",
    "$amount ($numbers)": "number",
    "$amount ($text)": "text",
    "$amount ($characters)": "characters",
    "[a|the] (permutation|array|sequence) [@list] of (length|size) @count": "number",
}
_NOUNS = frozenset(("int", "real", "number", "text", "characters"))
_DESCRIBES = (
    "—",
    "-",
    "denot",
    "describ",
    "where",
    "which",
    "meaning",
    "indicat",
    "giving",
    "represent",
    "that",
    "such",
)
_VERBS = ("contain", "consist", "represents")


@dataclass
class Marker:
    """A phrase such as "the next line", "the following m lines" or "each test case"."""

    kind: str
    origin: Place
    words: list[str]
    count: Expr | None = None
    promises: bool = False
    """Whether it goes on to say that the line contains something."""


@dataclass
class Declaration:
    """A phrase such as "two integers n and m"."""

    kind: str
    origin: Place
    count: Expr | None = None
    width: int = 1
    """2 for "n pairs of integers"."""
    plural: bool = False
    likely: bool = True
    names: list[Expr] = field(default_factory=list)

    @property
    def wants_name(self) -> bool:
        if any(found.op == "list" for found in self.names):
            return False
        if self.count and self.count.op == "number" and self.kind != "characters":
            return len(self.names) < self.count.value * self.width
        return len(self.names) < self.width or (self.plural and self.count is None)


Event = Marker | Declaration


def scan(sentences: Sequence[Sentence], constrained: set[str]) -> list[Event]:
    """`constrained` holds the letters that the statement's relations use."""
    scanner = _Scanner(constrained)
    for sentence in sentences:
        scanner.read(sentence)
    return scanner.events


def _count(sentence: Sentence, position: int) -> Iterator[tuple[int, Expr]]:
    word, formula = sentence.word(position), sentence.formula(position)
    if word == "<formula>" and formula and formula.op not in ("list", "tuple", "set", "range", "dots"):
        yield position + 1, formula
    elif word in NUMBER_WORDS or word in ("a", "an", "single"):
        yield position + 1, NUMBER_WORDS.get(word, ONE)


def _tuples(sentence: Sentence, position: int) -> Iterator[tuple[int, int]]:
    if width := {"pair": 2, "couple": 2, "triple": 3, "triplet": 3}.get(sentence.word(position).removesuffix("s")):
        yield position + 1, width


def _formula(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    if sentence.word(position) == "<formula>":
        yield position + 1, None


def _word(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    if sentence.word(position).isalpha():
        yield position + 1, None


def _blocks(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    word = sentence.word(position)
    if word.isalpha() and word.endswith("s") and not _grammar().longest(sentence, position):
        yield position + 1, None


@cache
def _grammar() -> Grammar[str]:
    slots = {"count": _count, "tuples": _tuples, "index": _formula, "list": _formula, "word": _word, "blocks": _blocks}
    return Grammar(_RULES, _PARTS, slots)


class _Scanner:
    def __init__(self, constrained: set[str]) -> None:
        self.constrained = constrained
        self.events: list[Event] = []
        self.declared: list[Expr] = []
        self.last: Declaration | None = None
        self.declaring = False
        """Whether we are in the part of a sentence that lists values, and not in the part that explains them."""
        self.beside_noun = False

    @property
    def is_owed(self) -> bool:
        """Whether a line has been announced, and nothing yet said to be on it."""
        return not self.events or (isinstance(self.events[-1], Marker) and self.events[-1].kind != "each")

    def read(self, sentence: Sentence) -> None:
        self.declaring = self.beside_noun = False
        position = 0
        while position < len(sentence.words):
            match = None if sentence.pieces[position].depth else _grammar().longest(sentence, position)
            if match and match.meaning in _NOUNS:
                position = self.noun(sentence, position, match)
            elif match:
                position = self.marker(sentence, position, match)
            else:
                self.piece(sentence, position)
                position += 1

    def marker(self, sentence: Sentence, position: int, match: Match[str]) -> int:
        words = sentence.words[position : match.end]
        count = next((value for value in match.values if isinstance(value, Expr)), None)
        self.beside_noun = False
        if match.meaning == "more":
            self.declaring = self.declaring or position < 3 or words[0] != "next"
            return match.end
        is_aside = (
            sentence.word(position - 1) in ("over", "all", "across", "per") or "guaranteed" in sentence.words[:position]
        )
        following = sentence.words[match.end - 1 : match.end + 6]
        promises = any(word.startswith(_VERBS) for word in following)
        if not is_aside:
            self.events.append(Marker(match.meaning, (sentence.order, position), words, count, promises))
            self.declaring = match.meaning != "each thing" or promises or self.is_owed
            sentence.used.update(range(position, match.end) if match.meaning.startswith(("line", "block")) else ())
        return match.end - (match.meaning == "each thing")

    def noun(self, sentence: Sentence, position: int, match: Match[str]) -> int:
        words = sentence.words[position : match.end]
        count = next((value for value in match.values if isinstance(value, Expr)), None)
        width = next((value for value in match.values if isinstance(value, int)), 1)
        after = next((at for at in range(match.end, match.end + 2) if sentence.word(at) not in ",:—"), match.end)
        named = [found for found in _names_at(sentence, after) if self.is_new(found)]
        if words[0] == "," or (sentence.word(match.end) == "of" and match.meaning == "number"):
            self.piece(sentence, position)
            return position + 1
        if self.restates(sentence, position, match.meaning, bool(named)):
            return match.end
        definite = sentence.word(position - 1) in ("the", "these", "those", "this", "all", "each", "of", "<th>")
        explicit = bool(count) or bool(named) or not definite or self.is_owed
        likely = (
            (self.declaring or self.is_owed) and explicit or (bool(named) and count is not None and not self.wants_name)
        )
        if not likely and not (count and sentence.word(position - 1) != "of") and not named:
            return match.end
        if not likely and self.wants_name and named:
            return match.end
        if width > 1 and count in (None, ONE):
            count, width = number(width), 1
        plural = words[-1].endswith("s") or "of" in words
        declaration = Declaration(match.meaning, (sentence.order, position), count, width, plural, likely)
        self.events.append(declaration)
        self.last, self.beside_noun = declaration, True
        for at in range(position, match.end):
            formula = sentence.formula(at)
            if formula and formula != count:
                self.offer(formula, True)
        sentence.used.update(
            at
            for at in range(position, match.end)
            if likely and (sentence.word(at) == "exactly" or next(_count(sentence, at), None))
        )
        return match.end

    def restates(self, sentence: Sentence, position: int, kind: str, named: bool) -> bool:
        """Whether the noun only describes the text just declared, as in "a string of n letters"."""
        last = self.last
        if not last or last is not self.events[-1] or named:
            return False
        joined = sentence.word(position - 1) in ("by", "then") or (
            sentence.word(position - 1) == "and" and kind != "characters"
        )
        return last.kind in ("text", "characters") and kind in ("text", "characters") and not joined

    @property
    def wants_name(self) -> bool:
        return self.last is not None and self.last.wants_name

    def piece(self, sentence: Sentence, position: int) -> None:
        piece, word = sentence.pieces[position], sentence.word(position)
        if word.startswith(_DESCRIBES) and not piece.depth:
            self.declaring = False
        elif word.startswith(_VERBS) and self.is_owed:
            self.declaring = True
        if word.isalpha() and word != "and" and not piece.depth:
            self.beside_noun = False
        if sentence.word(position + 1) == "<th>":
            return
        for found in _names_at(sentence, position):
            is_listed = self.beside_noun and not piece.depth and word == "<formula>"
            if not self.offer(found, is_listed) and self.is_new(found) and not piece.depth:
                self.declare_alone(sentence, position, found)

    def is_new(self, found: Expr) -> bool:
        head = found.args[0] if found.op == "list" else found
        if head in self.declared or (head.op == "name" and not head.args and head.text in "ij"):
            return False
        siblings = [other for other in self.declared if other.text == head.text and head.op == "name"]
        fixed = all(other.args and not other.args[-1].text.startswith(("i", "j", "#")) for other in siblings)
        return (
            not siblings
            or (fixed and bool(head.args) and head.args[-1].text not in ("i", "j"))
            or (bool(head.args) and not any(other.args for other in siblings))
        )

    def offer(self, found: Expr, is_listed: bool) -> bool:
        """Gives the name to the last declaration, if that is still short of one."""
        last = self.last
        head = found.args[0] if found.op == "list" else found
        if not last or not last.wants_name or found in last.names or head.op not in ("name", "abs"):
            return False
        if head.op == "abs" and not is_listed:
            return self.offer(head.args[0], False)
        is_open = last.plural and last.count is None and bool(last.names)
        if not is_listed and (
            is_open or not self.is_new(found) or not (head.text in self.constrained or head.args or last.kind == "text")
        ):
            return False
        last.names.append(found)
        self.declared.append(head._replace(args=(Expr("name", text="#"),)) if found.op == "list" else head)
        return True

    def declare_alone(self, sentence: Sentence, position: int, found: Expr) -> None:
        """A name with no noun, as in "the first line contains the number of cities n"."""
        head = found.args[0] if found.op == "list" else found
        if head.op != "name":
            return
        is_bounded = sentence.word(position + 1) == "(" and any(
            other.text == head.text for other in (sentence.formula(position + 2) or ONE).names()
        )
        is_relation = sentence.word(position) == "<relations>"
        likely = self.is_owed or (
            self.declaring
            and not is_relation
            and (head.text in self.constrained or sentence.word(position - 1) in ("and", ",", "<formula>"))
        )
        likely = likely or (is_bounded and sentence.word(position - 1) == "and")
        if likely or is_bounded or (self.declaring and not is_relation):
            self.last = Declaration("", (sentence.order, position), likely=likely)
            self.events.append(self.last)
            self.offer(found, True)


def _names_at(sentence: Sentence, position: int) -> list[Expr]:
    """The variables that a formula could be declaring."""
    formula = sentence.formula(position)
    if formula is None:
        return []
    if formula.op == "relations":
        sides = [side for chain in formula.args for side in chain.args]
        inner = [item for side in sides for item in ([side] if DOTS in side.args[1:-1] else side.args)]
        return [item for item in inner if item.op in ("name", "abs") or (item.op == "list" and item.args[0].args)]
    if formula.op == "tuple":
        return (
            [apply("list", *formula.args)]
            if DOTS in formula.args
            else [item for item in formula.args if item.op == "name"]
        )
    return [formula] if formula.op in ("name", "abs") or (formula.op == "list" and formula.args[0].op == "name") else []
