"""Accounts for the words that no phrase took. A word is harmless only if we can say what it does.

It may join other words or describe the format. It may name a thing, as "towers" does in "the heights of the towers". Or
it may stand in the explanation of a value, in words that the story has introduced.
"""

import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from countercase.inputs.reader.conditions.vocabulary import FILLERS, GRAPH_WORDS
from countercase.inputs.reader.format.layout import Field, Loop
from countercase.inputs.reader.sentences.sentence import NUMBER_WORDS, ORDINALS, Sentence
from countercase.inputs.reader.sentences.tokens import word_set

if TYPE_CHECKING:
    from countercase.inputs.reader.conditions.passage import Passage

FORMAT_WORDS = word_set(
    """line lines row rows follow follows followed following next then description descriptions describe describes
    described describing separated testcase testcases format formats given listed written specified provided
    represented input standard blank presented defined denoted"""
)
_PLACING = word_set(
    """first second third fourth fifth sixth last final finally subsequent remaining after before starts begins start
    begin comes come go goes gives give include includes into at from on per another more additional further
    separate own whitespace below way manner containing consist comprises pair pairs triple triples several set sets
    list lists sequences arrays block blocks exactly correspondingly accordingly what so again similar similarly
    contained located read receive get spaced continues couple either particular independent divided delimited
    consecutively separators shows show some preceded empty rest whole internal"""
)
_QUANTITIES = word_set(
    """number amount count length size width height dimension element value integer index indice type kind parameter
    query querie operation coordinate position cell character digit letter symbol string word column item entry
    entrie vertex vertice node edge endpoint end weight cost price name part point content information people
    connection segment border indexe limit range sign variable identifier id label"""
)
_IN_EXPLANATIONS = word_set(
    """between about during who whose when how many much was were had been being did or and his her he she him out up
    down off over under near left right top bottom current currently original starting ending beginning total
    required needed desired available corresponding respective associated connects connect connecting joins join
    joining direct directed bidirectional leads leading going means mean meaning denotes denote denoting indicates
    indicate indicating representing defines define defining stands corresponds correspond specifies specifying
    giving equals equal whether used made need needs should wants want can could would perform performed process
    answer considered time moment possible resulting target like till including also upper lower lies itself asked
    allowed chosen providing standing joined appear solve obtained according statement vertical horizontal internal
    new old previous various certain us our your among within along against towards inside outside through across
    around behind until since take takes get gets make makes use put add added actual main final full special
    showing away goal change favorite play level hours minutes seconds exists implying"""
)
_IN_LEGENDS = word_set("if otherwise else not no but while exists case iff cannot unless")
PROPERTIES = word_set(
    """distinct different unique sorted increasing decreasing ascending descending nondecreasing nonincreasing order
    ordered permutation permutations convex valid correct regular balanced chronological clockwise counterclockwise
    degenerate nondegenerate prime primes coprime palindrome palindromic even odd twice once exactly strictly never
    always must same connected acyclic simple disjoint heap tree forest bipartite planar leaf leaves polygon divisor
    divisors multiple irreducible shuffled rearranged except unimodal monotonic symmetric consecutive forming
    arranged cube factorial"""
)
"""The story may use these too, but there they describe the data: they are no names."""
_DETERMINERS = word_set("the each every this these those its their <th> 's of per one all for")
_LIMITS = word_set("most least than no not only all every any none both")
_BEFORE_VERBS = word_set("to be been will can should you he she we was were")
_ALONG_A_LINE = re.compile(r"(positions|coordinates).* left to right")
_PLACES = r"same (format|way|manner|line)|exactly \S+ (\w+ )?(lines?|integers?|characters?)|connected (by|with|to|via)"
_DATA = word_set("array sequence grid matrix number numbers integer integers string strings graph")
_DERIVED = word_set("sum product maximum minimum largest smallest greatest median average")


def stem(word: str) -> str:
    return re.sub(r"(ies|ied|ing|ed|es|s|e|y)$", "", word)[:5]


class StoryWords(NamedTuple):
    stems: frozenset[str]
    text: str

    @classmethod
    def of(cls, story: str) -> StoryWords:
        return cls(frozenset(map(stem, re.findall("[a-z]+", story.lower()))), story.lower())

    def defines(self, word: str) -> bool:
        """As in "a number is called tidy if": the word then stands for a condition."""
        called = rf"\b(call\w*|consider\w*|said to be)[^.,]{{0,40}} “?{word}\b"
        tested = rf"\b(is|are) (an? )?“?{word}”?( \w+)?,? (if|when)"
        return bool(re.search(rf"{called}|{tested}|(^|\. )an? {word} (\w+ )?is an? ", self.text, re.MULTILINE))


def unaccounted(passage: Passage, enforced: set[str]) -> list[str]:
    """The words of a passage that may restrict the input. `enforced` holds those whose meaning the spec has."""
    sentence = passage.clause.sentence
    if passage.strict:
        left = {sentence.word(at) for at, _ in passage.leftovers} - FILLERS
        left -= GRAPH_WORDS if any(isinstance(fact[0], Loop) and fact[0].count for fact in passage.facts) else set()
        nouns = passage.clause.context.nouns | _QUANTITIES if passage.facts or passage.is_harmless else frozenset()
        stems = passage.clause.context.story_words.stems if passage.facts else frozenset()
        named = {word for before, word in pairwise(sentence.words) if before in _DETERMINERS and stem(word) in stems}
        left -= {word for word in named - PROPERTIES if word.endswith("s")}
        return [word for word in left if word.removesuffix("s") not in nouns]
    return [
        sentence.word(at)
        for at, explained in passage.leftovers
        if not (explained is not None and stem(sentence.word(at)) in set(map(stem, enforced)))
        and not _is_harmless(passage, at, explained)
    ]


def _is_harmless(passage: Passage, at: int, explained: list[Field] | None) -> bool:
    sentence, story = passage.clause.sentence, passage.clause.context.story_words
    word = sentence.word(at)
    if re.match(
        r"(?!number|amount)\w+ of (an?|some|two) (integer|number|prime)", " ".join(sentence.words[at : at + 4])
    ):
        return word in FILLERS or word in FORMAT_WORDS or word in _PLACING or word in _QUANTITIES
    if _names_one_number(sentence, at, explained or [], any(found.loop for found in passage.clause.layout.fields)):
        return True
    if word in _DERIVED and explained is None:
        return sentence.word(at + 1) in _QUANTITIES and passage.clause.is_declaring
    if word in PROPERTIES:
        return _only_places(sentence, at)
    if word in FILLERS or word in FORMAT_WORDS or word in _PLACING or word in ORDINALS:
        return True
    # A person's name, and what they did to get the value: "the string written by Ann".
    person = at + 2 if word.endswith("ed") and sentence.word(at + 1) == "by" else at
    is_person = 0 < person < len(sentence.pieces) and sentence.pieces[person].text.istitle()
    if is_person and stem(sentence.word(person)) in story.stems and sentence.word(person + 1) not in _DATA:
        return True
    if explained is None and not passage.is_legend:
        formula = sentence.formula(at)
        if formula and formula.op in ("name", "list") and sentence.word(at - 1).isalpha():
            return bool(FORMAT_WORDS & set(sentence.words)) and sentence.word(at - 1) not in FILLERS
        return word == "'" or (word.isalpha() and _is_name(sentence, at, story))
    if not word.isalpha():
        return word in ("<formula>", "<quoted>", "/", "'", "+", "!", "?") or (passage.is_legend and word in "#*")
    if passage.is_legend and word in _IN_LEGENDS:
        return True
    if word in _DERIVED:
        return passage.clause.is_declaring and sentence.word(at + 1) not in FILLERS | _PLACING - {"of"}
    if word in _LIMITS or (word in ("left", "right") and _ALONG_A_LINE.search(sentence.text)):
        return False
    if story.defines(word) and not _is_head(sentence, at):
        return False
    before = sentence.word(at - 1)
    is_verb = before in _BEFORE_VERBS or (word.endswith(("ed", "ing")) and before.isalpha() and before not in FILLERS)
    is_verb |= (
        word.endswith("ing") and before in ("is", "are") and sentence.word(at - 2) not in ("which", "they", "that")
    )
    is_plural = word.endswith("s") and (before in _DETERMINERS or before in _IN_EXPLANATIONS)
    is_name = sentence.pieces[at].text.istitle() and sentence.word(at + 1) not in _DATA
    is_known = (
        is_name or is_plural or is_verb or word in _IN_EXPLANATIONS or word in NUMBER_WORDS or stem(word) in story.stems
    )
    return is_known or _is_name(sentence, at, story)


def _is_head(sentence: Sentence, at: int) -> bool:
    """Whether no noun follows, of which the word could be an adjective."""
    following = sentence.word(at + 1)
    if following.removesuffix("s") in _QUANTITIES | _DATA:
        return False
    is_small = (
        following in FILLERS or following in FORMAT_WORDS or following in _PLACING or following in _IN_EXPLANATIONS
    )
    return not following.isalpha() or is_small


def _is_name(sentence: Sentence, at: int, story: StoryWords) -> bool:
    """Whether the word is part of a noun phrase that refers to something, rather than says what something is."""
    word, before, following = sentence.word(at), sentence.word(at - 1), sentence.word(at + 1)
    if word.removesuffix("s") in _QUANTITIES or word in NUMBER_WORDS:
        return True
    is_introduced = stem(word) in story.stems
    if not _is_head(sentence, at):
        # The first noun of "query types" or "subway stations".
        return (
            is_introduced
            and following not in _DATA
            and not story.defines(word)
            and not word.endswith(("al", "ic", "ing", "ed"))
        )
    start = at - (stem(before) in story.stems and before not in FILLERS and before.isalpha())
    opener = sentence.word(start - 1)
    is_counted = sentence.amount(start - 1) is not None and word.endswith("s")
    if opener in _DETERMINERS or is_counted or (opener in ORDINALS and sentence.word(start - 2) == "the"):
        return is_introduced or word.endswith("s") or following in ("of", "and", "in") or opener in ("<th>", "each")
    if opener in ("and", "some") or (opener in ("of", "contain", "contains") and word.endswith("s")):
        return is_introduced or following == "of"
    return opener in ("a", "an") and is_introduced and sentence.word(start - 2).startswith(("descri", "of", "repres"))


def _names_one_number(sentence: Sentence, at: int, explained: list[Field], has_arrays: bool) -> bool:
    """In "k — the moves that Ann may skip", any word only helps to name a number, unless it is a property of it."""
    word, before = sentence.word(at), " ".join(sentence.words[:at]).rpartition("<relations>")[2]
    if not explained or any(found.kind == "text" or found.loop for found in explained) or not word.isalpha():
        return False
    if word in PROPERTIES or word in _LIMITS:
        return re.search(r"(number|amount|length|size|distance) (of|to)(?!.*(, which|such|whose))", before) is not None
    return re.search(r"\bthe\b|how many|—(?! an?\b)", before) is not None and (word != "sum" or not has_arrays)


def _only_places(sentence: Sentence, at: int) -> bool:
    """As in "in the same format", "exactly n integers" and "in the order in which they are numbered"."""
    before, ahead = " ".join(sentence.words[max(0, at - 2) : at]), " ".join(sentence.words[at : at + 4])
    is_input_order = re.match(
        r"order( they| in which| that| from <formula>| from left| of (the )?(input|their num)| \.|$)", ahead
    )
    return bool(re.match(_PLACES, ahead) or (is_input_order and re.search(r"in( the| that| this)?$", before)))
