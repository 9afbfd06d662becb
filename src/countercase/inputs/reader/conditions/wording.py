"""Accounts for the words that no phrase took. A word is harmless only if we can say what it does.

It may join other words or describe the format. It may name a thing, as "towers" does in "the heights of the towers". Or
it may stand in the explanation of a value, in words that the story has introduced.
"""

import re
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, NamedTuple

from countercase.inputs.reader.conditions.vocabulary import FILLERS, GRAPH_WORDS
from countercase.inputs.reader.format.layout import Branch, Field, Loop
from countercase.inputs.reader.sentences.sentence import NUMBER_WORDS, ORDINALS, Sentence
from countercase.inputs.reader.sentences.tokens import word_set

if TYPE_CHECKING:
    from countercase.inputs.reader.conditions.passage import Passage

FORMAT_WORDS = word_set(
    """line lines row rows follow follows followed following next then description descriptions describe describes
    described describing separated testcase testcases format formats given listed written specified provided
    represented input standard blank presented defined denoted forms"""
)
_PLACING = word_set(
    """first second third fourth fifth sixth last final finally subsequent remaining after before starts begins start
    begin comes come go goes gives give include includes into at from on per another more additional further
    separate own whitespace below way manner containing consist comprises pair pairs triple triples several set sets
    list lists sequences arrays block blocks exactly correspondingly accordingly what so again similar similarly
    contained located read receive get spaced continues couple either particular independent divided delimited
    consecutively separators shows show some preceded empty rest whole exclusively looks characterised characterized
    about specify just enumerate necessarily original among resulting required characterizing characterising"""
)
_QUANTITIES = word_set(
    """number amount count length size width height dimension element value integer index indice type kind parameter
    query querie operation coordinate position cell character digit letter symbol string word column item entry
    entrie vertex vertice node edge endpoint end weight cost price name part point content information people
    connection segment border indexe limit range sign variable identifier id label road group person arc"""
)
_IN_EXPLANATIONS = word_set(
    """between about during who whose when how many much was were had been being did or and his her he she him out up
    down off over under near left right top bottom current currently original starting ending beginning total applied
    apply earliest latest needed desired supposed identify identifies determines determine location available
    corresponding respective associated connects connect connecting joins join joining direct directed bidirectional
    leads leading going means mean meaning denotes denote denoting indicates indicate indicating representing defines
    define defining stands corresponds correspond specifies specifying giving equals equal whether used need needs
    should can could would perform performed process answer time moment possible target like till including also upper
    lower lies itself according statement vertical horizontal internal new old previous various certain us our your
    among within along against towards inside outside through across around behind until since actual main final full
    special exists implying exist while some minute stand specify necessary output"""
)
_IN_LEGENDS = word_set("if otherwise else not no but while exists case iff cannot unless")
PROPERTIES = word_set(
    """distinct different unique sorted increasing decreasing ascending descending nondecreasing nonincreasing order
    ordered permutation permutations convex valid correct regular balanced chronological clockwise counterclockwise
    degenerate nondegenerate prime primes coprime palindrome palindromic even odd twice once exactly strictly never
    always must same connected acyclic simple disjoint heap tree forest bipartite planar leaf leaves polygon divisor
    divisors multiple irreducible shuffled rearranged except unimodal monotonic symmetric consecutive forming
    arranged factorial"""
)
"""The story may use these too, but there they describe the data: they are no names."""
_DETERMINERS = word_set("the each every this these those its their <th> 's ' of per one all for")
_LIMITS = word_set("most least than no not none")
_ALONG_A_LINE = re.compile(r"(positions|coordinates).* left to right")
_PLACES = r"same (format|way|manner|line)|exactly \S+ (\w+ )?(lines?|integers?|characters?)|connected (by|with|to|via)"
_PLACES += "|consecutive lines"
_DATA = word_set("array sequence grid matrix number numbers integer integers string strings graph")
_SMALL = FILLERS | FORMAT_WORDS | _PLACING | set(ORDINALS)
_IN_TEXT = word_set("<formula> <quoted> / + ! ? # * %")
_NAMES_A_COUNT = r"(number|amounts?|quantity|length|size|distance) (of|to)(?!.*(, which|such|whose|<relations>))"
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
        called = (
            rf"\b(call\w*|consider\w*|said to be)[^.,]{{0,40}} “?{word}”?( \S+){{0,2}}(,? (if|when|such|that|which)|\.)"
        )
        tested = rf"\b(is|are) (an? )?“?{word}”?( \w+)?,? (if|when)"
        return bool(re.search(rf"{called}|{tested}|(^|\. )an? {word} (\w+ )?is an? ", self.text, re.MULTILINE))


def unaccounted(passage: Passage, enforced: set[str]) -> list[str]:
    """The words of a passage that may restrict the input. `enforced` holds those whose meaning the spec has."""
    sentence = passage.clause.sentence
    is_of_graph = any(isinstance(fact[0], Loop) and fact[0].count for fact in passage.facts)
    leftovers = [left for left in passage.leftovers if not (is_of_graph and sentence.word(left[0]) in GRAPH_WORDS)]
    if passage.strict:
        left = {sentence.word(at) for at, _ in leftovers} - FILLERS
        nouns = passage.clause.context.nouns | _QUANTITIES if passage.facts or passage.is_harmless else frozenset()
        stems = passage.clause.context.story_words.stems if passage.facts else frozenset()
        named = {word for before, word in pairwise(sentence.words) if before in _DETERMINERS and stem(word) in stems}
        left -= {word for word in named - PROPERTIES if word.endswith("s")}
        return [word for word in left if word.removesuffix("s") not in nouns]
    return [
        sentence.word(at)
        for at, explained in leftovers
        if not (explained is not None and stem(sentence.word(at)) in set(map(stem, enforced)))
        and not _is_harmless(passage, at, explained)
    ]


def _is_harmless(passage: Passage, at: int, explained: list[Field] | None) -> bool:
    sentence, story = passage.clause.sentence, passage.clause.context.story_words
    word, is_explaining = sentence.word(at), explained is not None or passage.is_legend
    is_scalar = bool(explained) and all(found.kind != "text" and not found.loop for found in explained or ())
    if is_scalar and re.search(_NAMES_A_COUNT, " ".join(sentence.words[:at])) and word.isalpha():
        return True
    # "The i-th cube", "the size of the permutation" and "the bus leaves the depot" say nothing of the data.
    names_thing = sentence.word(at - 1) == "<th>" or (is_scalar and sentence.word(at + 1) in ("size", "length"))
    names_thing |= is_explaining and sentence.words[at - 2 : at] == ["it", "being"]
    if word in PROPERTIES and not names_thing and sentence.words[at : at + 2] != ["leaves", "the"]:
        return _only_places(sentence, at) or (word == "must" and (is_explaining or sentence.word(at - 1) == "you"))
    is_meaning = sentence.words[max(0, at - 2) : at] == ["<quoted>", "—"] or sentence.words[at - 2 : at] == [
        "stands",
        "for",
    ]
    if word in _SMALL or (passage.is_legend and (word in _IN_LEGENDS or is_meaning)):
        return True
    if re.match(r"\w+ of (an?|some|two) (integer|number|prime)", " ".join(sentence.words[at : at + 4])):
        return word in _QUANTITIES
    if word in _DERIVED:
        has_arrays = any(found.loop for found in passage.clause.layout.fields)
        following = sentence.word(at + 1)
        is_label = following.isalpha() and (following == "of" or following not in _SMALL)
        is_label |= following == "and" and sentence.word(at + 2) in _DERIVED
        is_label &= passage.clause.is_declaring or stem(following) in story.stems
        return (is_label or is_scalar) and (word != "sum" or not (is_scalar and has_arrays))
    if not word.isalpha():
        formula = sentence.formula(at)
        is_mention = (
            formula and formula.names() and sentence.word(at - 1) not in FILLERS and FORMAT_WORDS & set(sentence.words)
        )
        return word in _IN_TEXT if is_explaining else bool(is_mention and sentence.word(at - 1).isalpha())
    if _is_name(sentence, at, story):
        return True
    is_of_query = any(isinstance(step, Branch) for found in explained or () for step in found.scope)
    return is_explaining and _explains(sentence, at, story, is_scalar or is_of_query)


def _explains(sentence: Sentence, at: int, story: StoryWords, is_scalar: bool) -> bool:
    """Whether a word of an explanation says what the value means, and not what it has to be like."""
    word = sentence.word(at)
    if word in _LIMITS or (word in ("left", "right") and _ALONG_A_LINE.search(sentence.text)):
        return False
    if word in _IN_EXPLANATIONS or (stem(word) in story.stems and (_is_head(sentence, at) or not story.defines(word))):
        return True
    if sentence.word(at + 1) in _DATA or word.endswith("est"):
        return False
    # Once it has named one element or a thing of the story, the rest says which it is: "the day when the bus leaves".
    said = " ".join(sentence.words[:at]).replace("<formula> , which", "<formula> which").split()
    clause = list(takewhile(lambda other: other not in (",", "—", "-", "<relations>"), reversed(said)))
    things = [other for other in clause if other not in _SMALL and other.removesuffix("s") not in _QUANTITIES | _DATA]
    is_tied = any(other in ("<formula>", "<quoted>") or stem(other) in story.stems for other in things)
    is_tied |= bool({"you", "<th>"} & set(clause)) or sentence.word(at + 1) in ("<formula>", "by")
    following = sentence.word(at + 1)
    is_modifier = not _is_head(sentence, at) and stem(following) in story.stems and not following.endswith("s")
    is_plain = word.endswith("s") or sentence.pieces[at].text.istitle() or is_modifier
    return is_tied or is_plain or (is_scalar and not {"a", "an"} & set(clause[-1:]))


def _is_head(sentence: Sentence, at: int) -> bool:
    """Whether no noun follows, of which the word could be an adjective."""
    following = sentence.word(at + 1)
    if following.removesuffix("s") in _QUANTITIES | _DATA:
        return False
    return not following.isalpha() or following in _SMALL or following in _IN_EXPLANATIONS


def _is_name(sentence: Sentence, at: int, story: StoryWords) -> bool:
    """Whether the word is part of a noun phrase that refers to something, rather than says what something is."""
    word, before, following = sentence.word(at), sentence.word(at - 1), sentence.word(at + 1)
    if word.removesuffix("s") in _QUANTITIES or word in NUMBER_WORDS or following in ("'s", "descriptions"):
        return True
    is_introduced = stem(word) in story.stems
    # A person, and what they did to get the value: "the string written by Ann".
    person = at + 2 if word.endswith("ed") and following == "by" else at
    is_person = 0 < person < len(sentence.pieces) and sentence.pieces[person].text.istitle()
    if is_person and stem(sentence.word(person)) in story.stems and sentence.word(person + 1) not in _DATA:
        return True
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
    if opener in ("and", "some") or (opener in ("", "of", "about", "contain", "contains") and word.endswith("s")):
        return is_introduced or following == "of"
    return (
        opener in ("a", "an")
        and is_introduced
        and sentence.word(start - 2).startswith(("descri", "of", "repres", "contain"))
    )


def _only_places(sentence: Sentence, at: int) -> bool:
    """As in "in the same format", "exactly n integers" and "in the order in which they are numbered"."""
    before, ahead = " ".join(sentence.words[max(0, at - 2) : at]), " ".join(sentence.words[at : at + 4])
    is_input_order = re.match(
        r"order( to| they| in which| that| from <formula>| from left| of (the )?(input|their num)| \.|$)", ahead
    )
    return bool(re.match(_PLACES, ahead) or (is_input_order and re.search(r"in( the| that| this)?$", before)))
