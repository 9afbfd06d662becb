"""What kind of thing a phrase asks for, told by the noun at its head.

"The length of a longest path" is a value and "the longest path" is a witness: the words are alike, the heads are not.
"""

import re
from enum import Enum, auto

from countercase.problem.wording import either


class Asked(Enum):
    OPTIMUM = auto()
    """A least or greatest quantity, which is the same however it is reached."""
    VALUE = auto()
    """A count, a sum, a probability."""
    FIXED_WORD = auto()
    NAMED = auto()
    """A definite thing that only the story explains: "the answer", "the beauty of the array"."""
    OBJECT = auto()
    """A definite thing of a kind that is often chosen: "the index", "the string"."""
    EVERY = auto()
    """All the things of some kind. Which they are is determined, but their order need not be."""
    WITNESS = auto()
    """A thing that is given by conditions on it: "a pair", "two integers whose sum is n", "the longest path"."""
    UNDESCRIBED = auto()
    """Only a number of tokens or lines."""


_QUANTITY = (
    r"(?:count|amount|quantity|sum|total|product|length|size|area|perimeter|volume|distance|cost|price|weight|score"
    r"|profit|probability|expectation|remainder|difference|average|mean|median|xor|gcd|lcm|ratio|duration|depth|height"
    r"|width|radius|diameter|capacity|percentage|speed|frequency)(?:e?s)?"
)
_OBJECT = (
    r"(?:ind(?:ex|ice)|position|id|identifier|label|name|coordinate|location|point|cell|vert(?:ex|ice)|node|edge|road"
    r"|pair|triple|path|route|cycle|tour|walk|(?:sub)?(?:set|string|sequence|array|segment|tree|graph|matrix)|interval"
    r"|permutation|order|ordering|arrangement|assignment|colou?ring|partition|matching|schedule|plan|strategy|way"
    r"|solution|example|list|grid|table|board|field|picture|map|word|operation|move|step|swap|action|command"
    r"|description|configuration|palindrome|element|item|divisor|factor|root|cit(?:y|ie)|town|row|column)(?:e?s)?"
)
_EXTREME = (
    r"m(?:in|ax)(?:imum|imal)?|least|smallest|largest|greatest|biggest|lowest|highest|fewest|earliest|latest|leftmost"
    r"|rightmost"
)
_BEST = r"optimal|best|most|(?!test|rest|forest|interest|contest|request|guest|quest|chest)\w{2,}est"
_PLURAL = r"\w[^\Wsi]s\b|people|children|men\b"
_ORDINAL = r"\bfirst|\blast"
_LABEL = r"ind(?:ex|ice)|position|id\b|coordinate|point|element|item|divisor|factor|root"
_PLACE = (
    r"(?:(?:\w+ )?[\w+]+\W{0,2}(?:th|st|nd|rd)|first|second|third|last|next|only|single|following|same|standard"
    r"|subsequent|corresponding|given|remaining) (?:\S+ ){0,3}?(?:lines?|format|quer(?:y|ies)|test|output)\b"
    r"|[\w+]+\W{0,2}-?th (?:of (?:them|which|these)|integer|number|value|character|element|one)s?\b(?! (?:in|of) the)"
    r"|(?:only|single) (?:\w+ )?(?:integer|number)\b|(?:lines?|output|input|quotes|order (?:of|in which|they))\b"
)
_OPENING = (
    rf"\bthe (?!{_PLACE})|\b(?:its|their) |(?<=\w)['’]s |\b(?=(?:{_EXTREME}|number of|answers?|sum|total|expected)\b)"
)
_END_OF_HEAD = (
    r"[,;:.—(]| - |\b(?:of|that|which|who|whose|whom|where|when|in|on|at|to|for|from|with|by|after|before|among|between"
    r"|if|such|so|as|and|or|modulo|you|he|she|they|we|it|can|will|is|are|the|an?|satisfying|having|over|needed)\b"
)
_CONDITION = either(
    r"\b(?:such|whose|satisf\w+|so that|for which)\b",
    r"\b(?<!of )(?:that|which) (?!(?:is|are|\w+ be) (?:$|equal|an? )|represent|denote|contain|equal|corresp)",
    r"\b(?:an?|one|two) (?:\w+ ){1,3}(?:(?:greater|larger|less|smaller|other) than|divisible|coprime|different from)",
)
# The words for a token or a line, which say nothing of what it holds.
_CARRIER = r"(?:single|lines?|integer|number|real|float|value|non|positive|space|answer|decimal|total|new|\w\b)"
_RESIDUE = r"\\equiv|≡|^[^.]{0,60}?(?:\bmodulo|\\[bp]?mod) ?\(?(?:10\^|\d{6}|m\b)"
_GLOSS = r"[^—:]{0,60}(?:—|:| - )(?P<gloss>.*)|, (?P<apposition>the .*)"
_CHOSEN = either(
    rf"\b(?:with|has|having|have|of|gives?|giving) (?:the|an?) (?:{_EXTREME}|{_BEST})\b",
    r"\b(?:m(?:in|ax)imi[sz]\w+|should|must|could|such that|so that|for which|satisf\w+|chosen|choose|selected)\b",
    rf"\b(?:is|are) (?:the )?(?:{_EXTREME}|{_BEST})\b|\bas \w+ as possible|\byou (?:wi|ma|cho|use|take|need|want|perf)",
)


def asked_by(phrase: str) -> Asked:
    """`phrase` is what follows a verb such as "print" or "find", in lower case."""
    opening = re.search(_OPENING, phrase)
    before = phrase[: opening.start()] if opening else phrase
    described = phrase[opening.end() :] if opening else ""
    if re.search(r"\b(?:how (?:many|much|long)|whether)\b", before) or re.search(_RESIDUE, phrase):
        return Asked.VALUE
    if re.match(r"\W*(?:all|every|which of)\b", before):
        return Asked.EVERY
    if re.match(r"\W*(?:\w+ )?(?:which|who|where)\b", before) and not re.search(r"\b(?:is|be) $", before):
        return Asked.WITNESS if re.search(_CHOSEN, phrase) else Asked.OBJECT
    if re.search(_CONDITION, before) and not re.search(r"\bsuch (?:\w+ )?$", before):
        return Asked.WITNESS
    glossed = opening and re.search(r"[—:,-]|\b(?:(?:denot|represent|contain|indicat|be)ing|equal|is|where)\b", before)
    if not glossed and re.match(rf"\W*(?:an?|some|one|two|three) (?:[\w-]+ ){{0,2}}?{_OBJECT}\b", before):
        # A string or a list of so many items may be only the form in which an answer is written.
        is_form = re.search(r"\b(?:string|word)\b|\b(?:sequence|list|array) of \S+ (?:integers|numbers)", before)
        return Asked.OBJECT if is_form and not re.search(_CHOSEN, phrase) else Asked.WITNESS
    if not glossed and re.match(rf"\s*an? (?!{_CARRIER})\w+ (?:of|with|in|from)\b", before):
        return Asked.WITNESS
    if not opening:
        return Asked.UNDESCRIBED
    asked = _asked_by_head(described)
    # "Print two integers with the largest sum" asks for the integers.
    qualifies = re.search(r"\b(?:integer|number|value)s?\b[^—:,-]* (?:with|having) $", before)
    return Asked.WITNESS if qualifies and asked is not Asked.NAMED else asked


def _asked_by_head(described: str) -> Asked:
    end = re.search(_END_OF_HEAD, described)
    head, rest = (described[: end.start()], described[end.start() :]) if end else (described, "")
    if re.fullmatch(r"number\W*", head):
        # "The number, modulo m, of pairs" is still a count.
        head, rest = "number ", re.sub(r"^,[^,]*, (?=of)", "", rest)
    if "answer" in head and (found := re.match(_GLOSS, rest)):
        glossed = asked_by(found["gloss"] or found["apposition"] or "")
        return Asked.NAMED if glossed is Asked.UNDESCRIBED else glossed
    # The first noun that we know is the head, unless a quantity follows it at once, as in "subarray sum".
    noun = re.search(rf"\b(?:(?:{_OBJECT} )?(?P<quantity>{_QUANTITY}|number|value|time|integer)|{_OBJECT})\b", head)
    modifiers = head[: noun.start()] if noun else head
    extreme, best = (bool(re.search(rf"\b(?:{kind})\b", modifiers)) for kind in (_EXTREME, _BEST))
    if noun and not noun["quantity"]:
        if re.search(_ORDINAL, modifiers) or re.match(rf"of the (?:{_ORDINAL}) (?!\w*est\b|m[ia][nx])", rest):
            return Asked.NAMED
        if extreme and re.match(_LABEL, noun[0]):
            return Asked.OPTIMUM
        return Asked.WITNESS if extreme or best or re.search(rf"^of (?:an?|some)\b|{_CHOSEN}", rest) else Asked.OBJECT
    if extreme and not re.search(r"least (?:frequent|common (?!mult))", head):
        return Asked.OPTIMUM
    if noun and re.fullmatch(_QUANTITY, noun["quantity"]):
        return Asked.OPTIMUM if best or re.match(rf"of (?:the|an?) (?:{_EXTREME}|{_BEST})\b", rest) else Asked.VALUE
    if re.search(r"\bnumbers?\b(?: \w)? $", head) and rest.startswith("of"):
        # "The number of the town" and "the numbers of towns" name towns, where "the number of towns" counts them.
        one = re.match(rf"of (?:the|an?|any) (.*?)(?:{_END_OF_HEAD}|$)", rest)
        names = (one and not re.search(_PLURAL, one[1])) or head.endswith("numbers ")
        return (Asked.WITNESS if re.search(_CHOSEN, rest) else Asked.OBJECT) if names else Asked.VALUE
    if re.search(rf"\bexpected\b|{_ORDINAL}", head) or re.search(r"\bmodulo\b", rest):
        return Asked.VALUE
    if best:
        return Asked.OPTIMUM if re.search(r"\btime|possible", head) else Asked.WITNESS
    return Asked.WITNESS if re.search(_CHOSEN, rest) and "answer" not in head else Asked.NAMED
