"""Texts that are drawn as a template, each of whose parts has a range: “hh:mm”, or “cr” for a column and a row."""

import re
from collections.abc import Iterator
from itertools import groupby

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.kinds.spellings import Pattern
from countercase.inputs.reader.sentences.sentence import Sentence

_CLOCK = {"hh": range(24), "mm": range(60), "ss": range(60)}
_WIDEST_PART = 3
_LETTER_RANGE = re.compile(r"(,|where|and| )*<quoted> is the \w+ from <quoted> to <quoted>")


def _padded(values: range, width: int) -> str:
    groups = groupby((f"{value:0{width}}" for value in values), key=lambda text: text[:-1])
    return "(" + "|".join(f"{start}[{''.join(text[-1] for text in texts)}]" for start, texts in groups) + ")"


def _numeric_parts(sentence: Sentence, start: int) -> Iterator[tuple[int, str, str]]:
    """As in "(0 ≤ hh < 24, 0 ≤ mm < 60)": where it ends, a part and its pattern. A chain not understood has no part."""
    is_aside = sentence.words[start : start + 3] == ["(", "<relations>", ")"]
    for at, chain in sentence.chains() if is_aside else ():
        sides = [side.args[0] for side in chain.args if len(side.args) == 1]
        if at != start + 1:
            continue
        if [side.op for side in sides] != ["number", "name", "number"] or set(chain.text) - {"<", "≤"}:
            yield start, "", ""
            continue
        low, part, high = sides
        values = range(int(low.value) + (chain.text[0] == "<"), int(high.value) + (chain.text[1] == "≤"))
        fits = len(part.text) <= _WIDEST_PART and 0 <= values.start < values.stop <= 10 ** len(part.text)
        yield (start + 3, part.text, _padded(values, len(part.text))) if fits else (start, "", "")


def _lettered_parts(sentence: Sentence, start: int) -> Iterator[tuple[int, str, str]]:
    """As in "where “c” is the column from “a” to “h”"."""
    while found := _LETTER_RANGE.match(" ".join(sentence.words[start:])):
        end = start + len(found[0].split())
        part, low, high = (piece.text for piece in sentence.pieces[start:end] if piece.word == "<quoted>")
        is_range = re.fullmatch("[a-z]{2}|[A-Z]{2}|[0-9]{2}", low + high) and len(low) == len(part) == 1 and low <= high
        yield (end, part, f"[{low}-{high}]") if is_range else (start, "", "")
        start = end


def _template(sentence: Sentence, position: int) -> Iterator[tuple[int, tuple[list[str], dict[str, str]]]]:
    if sentence.word(position) == "<quoted>":
        parts = ["".join(run) for _, run in groupby(sentence.pieces[position].text)]
        ranges = [*_numeric_parts(sentence, position + 1), *_lettered_parts(sentence, position + 1)]
        yield (ranges[-1][0] if ranges else position + 1), (parts, {part: regex for _, part, regex in ranges})


def _in_format(clause: Clause, template: tuple[list[str], dict[str, str]]) -> bool:
    parts, ranges = template
    named, texts = {part for part in parts if part.isalnum()}, clause.texts()
    # A date has more to it than the ranges of its parts.
    is_stated = named == set(ranges) and not {"date", "dates", "day"} & set(clause.sentence.words)
    if not is_stated and {"hh", "mm"} <= named <= set(_CLOCK):
        ranges = {part: _padded(values, 2) for part, values in _CLOCK.items()} | ranges
    if len(texts) != 1 or not named or not named <= set(ranges):
        return False
    pattern = Pattern(texts[0], "".join(ranges.get(part) or re.escape(part) for part in parts))
    clause.hints += [] if is_stated else [pattern]
    return is_stated and clause.say([pattern])


def _two_digits_each(clause: Clause) -> bool:
    """A clock's template says that already, as it does whatever a remark on leading zeros adds."""
    tokens = [token for found in clause.texts() for token in found.seen]
    if not tokens or not all(re.fullmatch(r"\d\d(:\d\d)+", token) for token in tokens):
        return False
    if clause.after(1) == ["("] and "leading" in clause.sentence.words[clause.end :]:
        clause.end = clause.sentence.end_of_aside(clause.end + 1)
    return True


_PHRASES: dict[str, Meaning] = {
    "in [the] (format|form) @template": _in_format,
    "(given|written) with [exactly] two digits": _two_digits_each,
}
KIND = ConditionKind(_PHRASES, slots={"template": _template})
