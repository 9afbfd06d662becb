"""Promises about the answer. No spec can keep them, but a run on the input can settle them."""

import re
from typing import NamedTuple

from countercase.problem.wording import either

_OPENING = (
    r"(?:it(?: is|'s) (?:also )?guaranteed,?(?: that)?|you (?:may|can) assume that|we guarantee that"
    r"|the (?:given )?inputs? (?:data )?(?:is|are) (?:\w+ )?such that|)"
)
_EVERYWHERE = (
    r"(?:(?:for|in|on|to|under|within) (?:the|each|every|all|any|these)(?: given| problem's)?"
    r" (?:\w|tests?|test ?cases?|quer(?:y|ies)|inputs?|input data|data|constraints)(?: in the input)?)"
)
_SUBJECT = rf"{_OPENING} ?(?:{_EVERYWHERE},? )?(?:the |an? |at least one )?(?:(?:correct|valid|possible|final) )?"
_LIMIT = r"(?:(?P<factor>\d) ?× ?)?(?P<base>10|2)\^\{?(?P<power>\d{1,2})\}?(?: ?- ?1)?|(?P<plain>\d{1,20})"
_BOUND = either(
    rf"(?:(?:is|be) (?:strictly )?(?:less than(?: or equal to)?|at most|not? (?:greater|more) than)"
    rf"|(?:(?:does|do|will) ?n[o']t|won't|never|not) exceeds?)(?: the value)? (?:{_LIMIT})",
    r"fits? (?:in|into|within) (?:an? |the )?(?:standard |signed )*(?P<bits>32|64)[- ]bits?"
    r"(?: (?:signed|integer|type|number))*",
)
_FITS = (
    rf"{_SUBJECT}answers?(?: {_EVERYWHERE})? (?:(?:will|always|is guaranteed to) )*(?:{_BOUND})(?: {_EVERYWHERE})?\.?"
)
_EXISTS = rf"{_SUBJECT}(?:answer|solution)(?: {_EVERYWHERE})? (?:exists|is guaranteed to exist)(?: {_EVERYWHERE})?\.?"
_IS_ONE = rf"{_OPENING} ?there (?:is|exists) (?:an?|at least one) (?:valid )?(?:answer|solution)(?: {_EVERYWHERE})?\.?"


class Promise(NamedTuple):
    limit: int | None
    """What no number of the answer reaches. None for the promise that there is an answer."""

    def fits(self, answer: bytes) -> bool | None:
        """None if the answer is not made of integers. One at the very limit may have been cut off there."""
        tokens = answer.split()
        if self.limit is None or not tokens or not all(re.fullmatch(rb"-?\d+", token) for token in tokens):
            return None
        return all(len(token) < 200 and abs(int(token)) < self.limit - 1 for token in tokens)


def promise_in(sentence: str) -> Promise | None:
    """None unless the promise is all that the sentence says."""
    text = " ".join(sentence.lower().split())
    if re.fullmatch(either(_EXISTS, _IS_ONE), text):
        return Promise(None)
    if not (found := re.fullmatch(_FITS, text)):
        return None
    if found["bits"]:
        return Promise(2 ** (int(found["bits"]) - 1))
    return Promise(int(found["plain"] or 0) or int(found["factor"] or 1) * int(found["base"]) ** int(found["power"]))
