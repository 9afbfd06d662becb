"""How far a real number in an output may be from the answer's."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from countercase.problem.model import Statement
from countercase.problem.wording import either, says, sentences

_ABOUT_ERROR = re.compile(
    r"\berrors?\b|precision|accura|toleran|\bdiffer(?:s|ence)?\b|deviat|\bwithin\b|absolute|relative|considered correct"
    r"|\baccepted if|誤差|误差|погрешност|точност"
)
_ABOUT_OUTPUT = re.compile(r"answer|output|print|result|return|accept|(?:absolute|relative) error|誤差|误差")
_ERROR_OF_THE_ANSWER = either(
    r"(?:absolute|relative) (?:error|precision|accuracy|difference|tolerance)",
    r"accepted|(?:considered|judged).{0,9}correct",
    r"\b(?:answer|output|result)s?\b.{0,30}(?:error|precis|accura|toleran|differ|within)",
    r"\b(?:with|to|up to) (?:an? |the )?(?:error|precision|accuracy|tolerance)|誤差|误差|10\^-",
)
_AS_AN_ACCURACY = r"at least|or more|(?:less|fewer) than|accura|precis|correct|\berror|\bmatch"
_DOTTED_TEXT = r"\bin the form(?:at)?\b|\b(?:version|string|address|date|label|name)s?\b"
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
_WHOLE = re.compile(rb"(?<!\S)(?!-1\b)-?\d+(?!\S)")
_MOST_PLACES_OF_A_FLOAT = 30
# Two right programs can round a tie in opposite ways.
_UNITS_IN_THE_LAST_PLACE = 1.5


class Tolerance(NamedTuple):
    """As the fields of a `Comparison`."""

    absolute: float | None = None
    relative: float | None = None
    exact_integers: bool = False
    doubtful_error: float | None = None


def stated_tolerance(statement: Statement, answers: Sequence[bytes]) -> Tolerance:
    """Only the statement gives a tolerance. Reals that it gives none leave a doubt about their last digits."""
    places = max((len(digits) for answer in answers for digits in _DECIMAL.findall(answer)), default=0)
    output = sentences(statement, "output")
    about_output = output + [
        sentence
        for sentence in sentences(statement, "story", "constraints", "input", "scoring", "notes")
        if _ABOUT_OUTPUT.search(sentence)
    ]
    exact_integers = _has_integers_beside_reals(output, answers)
    stated = [(error, sentence) for sentence in about_output if (error := _error_in(sentence, bool(places)))]
    if stated:
        error, sentence = next((pair for pair in stated if re.search("error|誤差", pair[1])), stated[0])
        only_absolute = "absolute" in sentence and not any("relative" in other for other in about_output)
        return Tolerance(error, None if only_absolute else error, exact_integers)
    if (answers and not places) or places > _MOST_PLACES_OF_A_FLOAT:
        return Tolerance()
    for sentence in about_output:
        if found := _DECIMAL_PLACES.search(sentence):
            error = float(f"{_UNITS_IN_THE_LAST_PLACE}e-{max(1, _as_number(found[1]))}")
            if "significant" in sentence:
                return Tolerance(error, error, exact_integers)
            if re.search(_AS_AN_ACCURACY, sentence) and not re.search(r"\bround|\bexactly", sentence):
                return Tolerance(error, None, exact_integers)
            return Tolerance(doubtful_error=error)
    if not places or says(output, _DOTTED_TEXT, unless=r"\breal|decimal|float|fraction"):
        return Tolerance()
    return Tolerance(doubtful_error=float(f"1e-{min(max(places, 3), 6)}"))


def _has_integers_beside_reals(output: Sequence[str], answers: Sequence[bytes]) -> bool:
    """An integer in a sample may also be a whole real, unless its line pads reals or the statement names one."""
    mixed = [answer for answer in answers if _DECIMAL.search(answer) and _WHOLE.search(answer)]
    lines = [line for answer in mixed for line in answer.splitlines() if _WHOLE.search(line)]
    padded = any(digits.endswith(b"0") for line in lines for digits in _DECIMAL.findall(line))
    return padded or (bool(mixed) and says(output, r"\binteger|\bexact\b|\bnumber of (?!digits|decimal)|\bind[ei]"))


def _error_in(sentence: str, answers_are_real: bool) -> float | None:
    if not _ABOUT_ERROR.search(sentence):
        return None
    # A task may well be about errors of its own, such as those of a gauge.
    if not (answers_are_real or re.search(_ERROR_OF_THE_ANSWER, sentence)):
        return None
    judged = re.search(_ERROR_OF_THE_ANSWER, sentence.replace("10^-", ""))
    numbers = [number for number in _SMALL_NUMBER.finditer(sentence) if judged or not number["percent"]]
    return max(filter(lambda error: error < 1, map(_value, numbers)), default=None)


def _value(number: re.Match[str]) -> float:
    if number["power"]:
        return float(f"{number['factor'] or 1}e-{number['power']}")
    return float(number["percent"]) / 100 if number["percent"] else float(number["plain"].replace(" ", ""))


def _as_number(word: str) -> int:
    return int(word) if word.isdigit() else (_COUNTS + _ORDINALS).index(word) % len(_COUNTS) + 1
