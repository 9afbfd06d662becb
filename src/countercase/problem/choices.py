"""What a statement says outright about choosing between right answers: that it is free, or how a tie is broken."""

import re
from collections.abc import Sequence

from countercase.problem.wording import PRINT, either, says

_ANSWERS = r"(?:answer|solution|output)s?"
_ALLOWED = r"(?:accept(?:ed|able)|(?:considered|judged|regarded)(?: as| to be)? correct|fine|ok|okay)"
_ANY = r"\b(?:any|an arbitrary|arbitrary|whichever|either one|either of)\b"
_ONE_OF = r"one (?:such|possible|valid|example|way|solution|of (?:those|these|such|the (?:possible|optimal|valid)))"


# "Any" that is about how an answer is written, or is no choice at all.
_NO_CHOICE = either(
    rf"{_ANY} (?:number of|digits?|precision|(?:letter )?case|register|capitali[sz]ation|spaces?|whitespace|format)\b",
    r"\bany combination of (?:upper|lower)",
    r"(?:\bnot|n't|\bnever|\bwithout|\bif there (?:is|are|exists?))(?: \w+){0,2} any\b|\bif any\b",
)
_FREE_CHOICE = either(
    rf"{PRINT}(?: out| just)? (?:{_ANY}|{_ONE_OF}|an example)\b",
    rf"\bany\b[^,]{{0,80}}\b(?:(?:be|is|are) (?:also )?{_ALLOWED}|(?:can|may) be (?:printed|output|returned))\b",
    r"\b(?:give|provide|produce|show|present) (?:any such|one such|any of them|an example of such)\b",
    r"\bone (?:specific|particular) (?:way|example|solution)|special (?:judge|validator|checker)",
    r"(?:どれ|いずれ|どの.{1,20}|どちら)を(?:出力|答え)[しっ]?ても|выведите люб|[输輸]出任[意一何]",
)
_FREE_CHOICE_OF_OUTPUT = either(
    rf"\b(?:write|display|choose|pick|select|give) (?:any|whichever|{_ONE_OF})\b|{PRINT} one of them",
    rf"{PRINT}[^.]{{0,60}}(?:\band|\bthen|followed by|[—:]) any\b|\bcontains? any\b",
    rf"\bany\b.{{0,40}} will (?:do|suffice|work)\b|\b(?:whichever|either)(?: \w+){{0,3}} (?:is|be) {_ALLOWED}\b",
    rf"\b(?:all|each|every|both)\b[^,]{{0,40}}\b(?:be|is|are) (?:\w+ )?{_ALLOWED}\b(?! (?:as|if|when))",
    r"\b(?:chosen|choose|broken|break ties) arbitrarily|\bup to you\b|\b(?:of your choice|you (?:like|prefer))\b",
    r"\b(?:does ?n[o']t|not) matter which\b",
    r"(?:n[o']t (?:have|need|required|necessary) to|need not|no need to) (?:be )?(?:minim|maxim|optim)",
)
_FREE_ORDER = either(
    r"\bin (?:any|whatever|an arbitrary|arbitrary|either) order",
    r"\border\b.{0,80}\b(?:does ?n[o']t matter|(?:is|be) (?:not important|unimportant|irrelevant|arbitrary))",
    r"任意の順|順[番序]は問|в любом порядке",
)
_SEVERAL = either(
    rf"\b(?:multiple|several|many|more than one|two or more)(?: possible| correct| valid| optimal| such)* {_ANSWERS}\b",
    rf"\b{_ANSWERS} (?:is|are|may) not (?:be )?unique",
)
_TIE = either(
    r"\b(?:if|when|should|there)\b.{0,40}\b(?:multiple|several|many|more than one|two or more)\b",
    r"\bties?\b|\btied\b|\bamong (?:them|those|these|all such)|not unique",
)
# "The shortest" and "the cheapest" narrow a choice, and do not settle it.
_TIE_BREAK = either(
    r"\b(?:print|output|return|report|choose|pick|select|find|take|prefer|favou?r|broken|break)\b.{0,70}?\b"
    r"(?:(?:small|larg|great|bigg|low|high|earli|lat)e(?:st|r)|m(?:in|ax)im|lexicograph|alphabetic|(?:a|de)scending"
    r"|(?:left|right|top)most|least|first|last)(?!\w* (?:\w+ )?(?:line|length|size|cost|sum|number of))",
    rf"{PRINT} (?:all\b|the number of|(?:the \w+ )?[\"“]|-1|ambiguous)",
)
_SETTLE = r"(?:determin|defin|restor|recover)\w+"
_ONLY_ONE = either(
    r"lexicographically (?:\(\w+\) )?(?:\w+est|m(?:in|ax)im|first|least|last)",
    r"(?:est|m(?:in|ax)im\w+|first) (?:\w+ ){0,3}(?:lexicograph|in dictionary order)",
    rf"(?<!not )(?<!not be )(?:uniquely {_SETTLE}|{_SETTLE} uniquely)",
    rf"(?:only|exactly) one (?:such|answer|solution)|\bunique (?:{_ANSWERS}|such)",
    rf"\b(?:{_ANSWERS}|it|such \w+\b.{{0,99}}|this \w+) (?:always )?(?:exists and )?(?:is|are) (?:always )?unique\b",
)
_IN_SORTED_ORDER = r"\b(?:(?:in|de)creasing|(?:a|de)scending|sorted|alphabetical|lexicographic(?:al)?) order|\bsorted\b"
_OTHER_ANSWERS = either(
    r"\balso (?:be )?(?:an? )?(?:accept(?:ed|able)|(?:considered |judged )?(?:as )?(?:correct|valid)\b)",
    rf"\b(?:also an?|(?:an)?other|one(?: of the)?) (?:possible|correct|valid|acceptable|optimal) {_ANSWERS}",
    rf"\b(?:find|construct|restore) (?:any(?! (?:two|more|other)\b)|{_ONE_OF})\b",
    r"(?:^|, (?:and )?|\b(?:task is|asked|have|need|are) to )construct (?:an?|one|such)\b",
)
_CONDITIONS_ON_OUTPUT = either(
    r"\b(?:should|must) (?:fulfil|satisfy|hold|be such|be met|match the given|be (?:pairwise )?(?:distinct|different))",
    r"(?:considered|judged|regarded)(?: as)? correct (?:only )?(?:if|when)|accepted (?:if|when|as long)",
    rf"{PRINT} an? (?:solution|way|valid|possible|suitable)",
    rf"{PRINT} an? (?:permutation|sequence|string|array|grid|matrix|graph|tree|set)\b[^.]{{0,50}}(?:such that|satisf)",
)
_ABOUT_SPELLING = either(
    r"\berror|(?:absolute|relative) or|(?:jury|judge)\S* answer|\b\d\.\d|10\^-|\|a ?- ?b\|",
    r"upper\W?(?:case )?(?:or|and) lower|lower\W?(?:case )?(?:or|and) upper|\byes\W+yes|\bany case",
)


def grants_a_choice(output: Sequence[str], elsewhere: Sequence[str]) -> bool:
    """As "print any" does, or "there may be several answers" with no word on which to print."""
    output, elsewhere = _about_content(output), _about_content(elsewhere)
    ties_stay_open = any(
        re.search(_SEVERAL, sentence) and not says(output[index : index + 2], _TIE_BREAK)
        for index, sentence in enumerate(output)
    )
    return ties_stay_open or says(output + elsewhere, _FREE_CHOICE) or says(output, _FREE_CHOICE_OF_OUTPUT)


def frees_the_order(output: Sequence[str], elsewhere: Sequence[str]) -> bool:
    """The order of what is printed, and not that of the story's moves."""
    about_output = [*output, *(sentence for sentence in elsewhere if re.search(PRINT, sentence))]
    one_value = rf"{PRINT} (?:the (?:m(?:in|ax)imum|number)|\W?yes\W? if)\b(?!.*(?:followed|then|next|and the))"
    return says(about_output, _FREE_ORDER, unless=one_value)


def hints_at_other_answers(said: Sequence[str]) -> bool:
    """As "another possible answer" does. That may also be about the way to a determined value."""
    return says(_about_content(said), _OTHER_ANSWERS)


def sets_conditions(output: Sequence[str]) -> bool:
    """Whether the output is said to be right when it meets conditions, where a unique one would be given its value."""
    return says(_about_content(output), _CONDITIONS_ON_OUTPUT)


def breaks_ties(said: Sequence[str]) -> bool:
    """Whether the statement says which of several answers to print."""
    return any(
        re.search(_TIE_BREAK, " ".join([sentence[tie.start() :], *said[index + 1 : index + 2]]))
        for index, sentence in enumerate(said)
        if (tie := re.search(_TIE, sentence))
    )


def calls_it_unique(said: Sequence[str]) -> bool:
    return says(said, _ONLY_ONE)


def fixes_the_order(output: Sequence[str]) -> bool:
    return says(output, _IN_SORTED_ORDER)


def _about_content(said: Sequence[str]) -> list[str]:
    """Without what is only about digits, letter case and spaces."""
    kept = [sentence for sentence in said if re.search(_TIE, sentence) or not re.search(_ABOUT_SPELLING, sentence)]
    return [re.sub(_NO_CHOICE, "", sentence) for sentence in kept]
