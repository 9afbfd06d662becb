"""Rewords an output section as an input section would put it, so that the same stages can read it.

"If there is no such path, print -1. Otherwise print k, and then k vertices." has a word for "no solution", and the
description "The next line contains k. The next line contains k vertices."
"""

import re
from typing import NamedTuple

from countercase.inputs.reader.sentences.sentence import split
from countercase.inputs.reader.text.markup import VARIABLE
from countercase.problem.wording import either

_VERDICTS = {"yes": "no", "possible": "impossible"}
_VERB = (
    r"(?:(?:you|your program) (?:should|must|have to|need to|are to) )?(?<!the )(?<!of )(?<!not )(?<!your )"
    r"\b(?:print|output|write)(?: out)?\b(?! (?:should|must|file))"
)
_REQUEST = rf"{_VERB}|\b(?:should|must|will) (?:contain|consist|follow)|\b(?:lines?|output) (?:contains?|follow)"
_ORDINAL = r"(?:first|second|third|fourth|next|last|following|only|single|separate|same|new|one)"
_PLACE = rf",? ?\b(?:in|on|to) (?:the |a )?(?:{_ORDINAL} )+(?:output )?line(?: of (?:the |your )?output)?(?! of)\b,?"
_CASE = r"(?:test ?cases?|tests?|cases?|quer(?:y|ies)|sets? of input data)"
_EACH_CASE = rf"\b(?:for|of|in|to) (?:each|every) (?:of the \S+ )?{_CASE}\b,?"
_CARRIER = r"(?:(?:an?|one|the|only|single|just|lines?|with|containing|word|string|integer|number) )*"
_ABOUT_SPELLING = either(
    r"\((?:without|quotes|in (?:upper|lower|any)|case|no )[^()]*\)|,? without (?:the )?quot\w+(?: marks)?",
    r"\bfor (?:each|every|all) i\W?, ",
    r"\bany (?:suitable|valid|possible|such) ",
)
_IDLE = either(
    r"^(?:if|when|in case)\b[^,]*\b(?:multiple|several|many|more than one)\b[^:]*\bany\b",
    r"^(?:you may |you can )?(?:print|output) any\b.*\bif there (?:are|is|exist) (?:multiple|several|many|more)",
    r"\b(?:any|arbitrary) (?:letter )?(?:case|register)\b|(?-i:yEs)|case.insensitive",
    r"^(?:it|one|we) can (?:be )?(?:show|prove)|^it is guaranteed|^(?:please|note|for example|see)\b|%lld",
    rf"^{_VERB} (?:them|these|(?:the|all) \w+ (?:in|on|with|separated) )",
    r"^you (?:can|may|are allowed|do ?n[o']t|do not)\b",
)
_HAS_SOLUTION = r"\b(?:exists?|possible|can|there (?:is|are)|otherwise|yes|positive)\b"
_PREMISE = r"^(?:(?:if|in case)\b.*?|otherwise\b.*?|in (?:this|the other|that) case\b.*?)"
_LEAD_IN = r"The next line contains(?: (?:two|three) lines| (?:the |\S+ )?answers?\b[^—(]*| the following:|) ?[.:]?"
_THEN = rf"(?:,? and|,|;)(?= (?:then )?{_VERB})|(?:,? and|,|;) then|,? followed by|,? and(?= {_PLACE})|,(?= {_PLACE})"


class Description(NamedTuple):
    text: str
    affirmation: str
    """The word that comes before a solution, in lower case."""
    denial: str
    """What is printed in place of one."""
    is_for_each: bool
    """Whether it is said to be repeated, for each test case or query."""
    has_other_forms: bool
    """Whether some sentence asks for something else under a condition."""


def describe(section: str, denial: str) -> Description:
    """`section` is in plain notation, and `denial` is what the comparison takes for "no solution"."""
    affirmation = next((word for word in _VERDICTS if re.search(_literal(word), section, re.IGNORECASE)), "")
    denial = denial or _VERDICTS.get(affirmation, "")
    lines, has_other_forms = list[str](), False
    for paragraph in section.split("\n"):
        if not re.search(r"[a-z]{3}", paragraph):
            lines += [paragraph] if lines else []
            continue
        for clause in _clauses(paragraph):
            said = _without_verdicts(clause, affirmation, denial)
            if said is None:
                has_other_forms = True
            elif said:
                lines += map(_as_input, _requests(said) if lines or _is_request(said) else [])
    lines = [line for line in lines[:-1] if not re.fullmatch(_LEAD_IN, line)] + lines[-1:]
    is_for_each = bool(re.search(rf"{_EACH_CASE}|\bqueries\b", section, re.IGNORECASE))
    return Description("\n".join(lines), affirmation, denial, is_for_each, has_other_forms)


def _literal(word: str) -> str:
    if word.isalpha():
        return rf"(?:“ ?{word} ?”|(?-i:\b{word.upper()}\b)|(?<=print )(?-i:{word.title()})\b)"
    return rf"(?:“ ?)?(?<![\w)}}{VARIABLE}])(?<![=<≤] ){re.escape(word).replace('-', '- ?')}(?!\w)(?: ?”)?"


def _clauses(paragraph: str) -> list[str]:
    sentences = [one for one in split(paragraph) if not re.search(_IDLE, one, re.IGNORECASE)]
    plain = [re.sub(rf"{_ABOUT_SPELLING}|{_EACH_CASE}", "", one, flags=re.IGNORECASE) for one in sentences]
    parts = [part for one in plain for part in re.split(rf"[,;] (?=otherwise,? (?:{_VERB}|[io]n ))", one)]
    return [" ".join(part.split()).lstrip(", ") for part in parts]


def _without_verdicts(clause: str, affirmation: str, denial: str) -> str | None:
    """What is left for a solution's description; None if it describes some third kind of output."""

    def has(pattern: str) -> re.Match[str] | None:
        return re.search(pattern, clause, re.IGNORECASE)

    if denial and (found := has(rf"(?:,? \b(?:or|and) (?:{_VERB} )?|{_VERB}:? ){_CARRIER}{_literal(denial)}")):
        clause = clause[: found.start()]
        if not _is_request(clause):
            return ""
    if affirmation and (found := has(rf"(?:{_VERB}|contain):?(?:{_PLACE})? +{_CARRIER}{_literal(affirmation)}")):
        after = clause[found.end() :]
        rest = re.search(rf"(?:{_THEN}|\band)(?![^“]*”? otherwise)(.*)", after, re.IGNORECASE)
        is_conditioned = re.match(r"\W*(?:\w+ ){0,4}if\b", after) and not re.search(_VERB, after)
        return f"print {rest[1]}" if rest and not is_conditioned else ""
    if _is_request(clause) and (premise := has(rf"{_PREMISE}(?={_PLACE}|{_VERB}|\bthe {_ORDINAL} line)")):
        is_main = re.search(_HAS_SOLUTION, premise[0].lower()) and not re.search(r"\bno\b|n[o']t\b", premise[0])
        return clause[premise.end() :] if is_main and (denial or affirmation) else None
    return clause


def _is_request(clause: str) -> bool:
    return bool(re.search(_REQUEST, clause, re.IGNORECASE))


def _requests(clause: str) -> list[str]:
    """One for each thing that the clause asks for."""
    if not (first := re.search(_REQUEST, clause, re.IGNORECASE)):
        return [clause]
    opening, *others = re.split(_THEN, clause[first.end() :], flags=re.IGNORECASE)
    return [clause[: first.end()] + opening, *(one if _is_request(one) else f"print {one}" for one in others)]


def _as_input(request: str) -> str:
    text = re.sub(rf"{_PLACE}|^\W*(?:(?:then|next|after that|finally|firstly|also)\b,? ?)+", "", request, flags=re.I)
    before, *after = re.split(rf"(?:{_VERB}[:,]? *)+", text.strip(), maxsplit=1, flags=re.IGNORECASE)
    if not after:
        said = re.sub(r"\b(?:should|must|will) (contain|consist)", r"\1s", before)
        return _closed(re.sub(r"^(The) first\b", r"\1 next", said))
    what = re.sub(rf"^(?:then |{_VERB} )*", "", after[0], flags=re.IGNORECASE)
    if re.search(r"\blines?\b|of them|of which", before):
        return _closed(f"{before} contains {what}")
    if re.match(r"(?:exactly )?(?:(?![a-z]{3})\S+ ){1,5}lines\b", what):
        return _closed(f"The next {what.removeprefix('exactly ')}")
    return _closed(
        f"The next line contains {re.sub(r'^(?:an?|one) (?:single )?line,? (?:with|containing) ', '', what)}"
    )


def _closed(sentence: str) -> str:
    sentence = sentence.strip(" ,;").replace("should ", "must ").replace("must be met", "holds")
    sentence = sentence[:1].upper() + sentence[1:] if re.match(r"[a-z]{2,} ", sentence) else sentence
    return sentence if sentence.endswith((".", ":")) or not sentence else f"{sentence}."
