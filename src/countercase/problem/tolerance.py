"""How far a real number in an output may be from the answer's."""

import re
from collections.abc import Sequence

from countercase.problem.model import Statement
from countercase.problem.wording import sentences

_ABOUT_ERROR = re.compile(
    r"\berrors?\b|precision|accura|toleran|\bdiffer(?:s|ence)?\b|deviat|\bwithin\b|absolute|relative|considered correct"
    r"|\baccepted if|誤差|误差|погрешност|точност"
)
_ABOUT_OUTPUT = re.compile(r"answer|output|print|result|return|accept|(?:absolute|relative) error|誤差|误差")
_SMALL_NUMBER = re.compile(
    r"(?<![\d.])(?:(?P<factor>\d(?:\.\d+)?) ?(?:\\times|\\cdot|[×·*x]) ?)?10 ?\^? ?\(? ?- ?(?P<power>\d\d?)(?!\d)"
    r"|(?<![\w.])(?P<plain>\d(?:\.\d*)?e ?- ?\d\d?|0?\.0\d*[1-9]|0\.[15](?!\d))(?! ?\\?%)"
    r"|(?<![\d.])(?P<percent>\d(?:\.\d+)?) ?\\?%"
)
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_COUNT = rf"\b(\d\d?|{'|'.join(_COUNTS + _ORDINALS)})(?:st|nd|rd|th)?"
_DECIMAL_PLACES = re.compile(
    rf"{_COUNT} (?:or more |correct |exact )?(?:decimals?\b|(?:fractional|significant) (?:digit|figure)"
    r"|(?:digit|place|sign)s? (?:after|past|of precision|to the right))"
)
_DECIMAL = re.compile(rb"(?<![^\s\[,])-?\d+\.(\d+)(?:[eE][-+]?\d+)?(?![^\s\],])")
_MOST_PLACES_OF_A_FLOAT = 30
# Two right programs can round a tie in opposite ways.
_UNITS_IN_THE_LAST_PLACE = 1.5


def tolerances(statement: Statement, answers: Sequence[bytes]) -> tuple[float | None, float | None]:
    """The absolute and the relative one. Where the statement leaves doubt, the wider reading."""
    places = max((len(digits) for answer in answers for digits in _DECIMAL.findall(answer)), default=0)
    about_output = sentences(statement, "output") + [
        sentence
        for sentence in sentences(statement, "story", "constraints", "input", "scoring", "notes")
        if _ABOUT_OUTPUT.search(sentence)
    ]
    stated = [(error, sentence) for sentence in about_output if (error := _error_in(sentence, bool(places)))]
    if stated:
        error, sentence = next((pair for pair in stated if re.search("error|誤差", pair[1])), stated[0])
        only_absolute = "absolute" in sentence and not any("relative" in other for other in about_output)
        return error, None if only_absolute else error
    if (answers and not places) or places > _MOST_PLACES_OF_A_FLOAT:
        return None, None
    for sentence in about_output:
        if found := _DECIMAL_PLACES.search(sentence):
            error = float(f"{_UNITS_IN_THE_LAST_PLACE}e-{max(1, _as_number(found[1]))}")
            return error, error if "significant" in sentence else None
    if not places:
        return None, None
    return float(f"1e-{min(max(places, 3), 6)}"), 1e-6 if places >= 6 else None


def _error_in(sentence: str, answers_are_real: bool) -> float | None:
    if not _ABOUT_ERROR.search(sentence):
        return None
    if not answers_are_real and not re.search(r"error|precision|accura|toleran|absolute|relative|誤差|10\^-", sentence):
        return None
    return max(filter(lambda error: error < 1, map(_value, _SMALL_NUMBER.finditer(sentence))), default=None)


def _value(number: re.Match[str]) -> float:
    if number["power"]:
        return float(f"{number['factor'] or 1}e-{number['power']}")
    return float(number["percent"]) / 100 if number["percent"] else float(number["plain"].replace(" ", ""))


def _as_number(word: str) -> int:
    return int(word) if word.isdigit() else (_COUNTS + _ORDINALS).index(word) % len(_COUNTS) + 1
