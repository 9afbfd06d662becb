"""Phrases about the range of a number and the length of a text."""

import string
from functools import partial

from countercase.inputs.reader.conditions.clause import Clause, Meaning, length
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.vocabulary import UNITS
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.sentences.expression import ZERO, Expr, minus, number, plus
from countercase.inputs.reader.sentences.tokens import word_set

_BEFORE_UNIT = word_set(
    "and at most least no not more than , <formula> lowercase uppercase english latin small inclusive"
)
_NOT_NOUNS = ("holds", "across", "units")


def _measured(clause: Clause) -> list[Expr]:
    """What a bound is a bound of: the subject, or the length of a text if a unit such as "letters" follows."""
    unit = next((word for word in clause.after(9) if word not in _BEFORE_UNIT), "")
    if unit in UNITS and unit not in ("letter", "digit") and (texts := clause.texts()):
        return [item for item in clause.subject if clause.linked and item.op == "sum"] or list(map(length, texts))
    following = "".join(clause.after(1))
    counts_something = following.endswith("s") and len(following) > 3 and following not in _NOT_NOUNS
    if not clause.linked or clause.part or (counts_something and clause.sentence.section != "input"):
        return []
    if clause.explaining and clause.context.bounded >= set(clause.fields()):
        return []
    if {"absolute", "magnitude", "modulus"} & set(clause.sentence.words):
        return [Expr("abs", (item,)) for item in clause.subject]
    return [part for item in clause.subject for part in (item.args if item.op == "tuple" else [item])]


def bound(sign: str, clause: Clause, value: Expr) -> bool:
    return clause.compare(_measured(clause), sign, value)


def exceeds(clause: Clause, value: Expr) -> bool:
    return bound("≤" if "neither" in clause.sentence.words else ">", clause, value)


def neither(clause: Clause) -> bool:
    """Part of "neither the sum of n nor the sum of m exceeds", which `exceeds` reads."""
    return clause.after(2) == ["the", "sum"] and "exceeds" in clause.sentence.words


def exactly(clause: Clause, value: Expr, other: Expr | None = None) -> bool:
    subjects = _measured(clause)
    is_size = all(item.op in ("abs", "sum") for item in subjects)
    if other:
        are_neighbours = is_size and minus(other, value) == number(1)
        return are_neighbours and clause.compare(subjects, "≥", value) and clause.compare(subjects, "≤", other)
    return (is_size or (clause.strict and clause.after(1) in ([], ["."]))) and clause.compare(subjects, "=", value)


def between(clause: Clause, low: Expr, high: Expr) -> bool:
    if clause.is_about_characters() and low.op == high.op == "number" and 0 <= low.value < high.value < 10:
        digits = string.digits[int(low.value) : int(high.value) + 1]
        return clause.say(Alphabet(found, digits) for found in clause.texts())
    # In prose, "between u and v" is an edge.
    if low.op == high.op == "name" and not clause.strict:
        return False
    subjects, is_open = _measured(clause), "exclusive" in clause.after(3)
    return clause.compare(subjects, "<" if is_open else "≤", high) and clause.compare(
        subjects, ">" if is_open else "≥", low
    )


def has_length(clause: Clause, low: Expr, high: Expr | None = None) -> bool:
    if clause.fields() and all((found.loop or found.label.args) and found.kind != "text" for found in clause.fields()):
        return "length" in clause.words
    texts = clause.texts()
    if not texts or (clause.explaining and not clause.linked and clause.latest("int", "real", "text") != texts):
        return False
    lengths = list(map(length, texts))
    unknown = [found for found in low.names() if not high and not clause.binder.is_known(found)]
    if len(unknown) == 1 and (offset := minus(unknown[0], low)).op == "number":
        clause.binder.aliases[unknown[0]] = plus(lengths[0], offset)
    if clause.words[-1] in UNITS:
        # The unit may begin an alphabet, as in "n lowercase letters".
        clause.end = clause.start + 1
    clause.about(texts)
    if high:
        return clause.compare(lengths, "≥", low) and clause.compare(lengths, "≤", high)
    return minus(clause.binder.simplify(low), lengths[0]) == ZERO or clause.compare(lengths, "=", low)


def is_length(clause: Clause, sizes: list[Expr], texts: list[Expr]) -> bool:
    """As in "n is the length of s"."""
    return all(found.kind == "text" for found in clause.binder.find(texts[0])) and clause.compare(
        [Expr("abs", (texts[0],))], "=", sizes[-1]
    )


def have_lengths(clause: Clause, *sizes: Expr) -> bool:
    texts = clause.texts()
    pairs = zip(map(length, texts), sizes, strict=False)
    return len(texts) == len(sizes) and all(clause.compare([text], "=", size) for text, size in pairs)


def has_digits(clause: Clause, digits: Expr) -> bool:
    fields = [found for found in clause.fields() if found.kind == "int" and not found.padding]
    if not fields or digits.op != "number" or not 1 < digits.value < 100:
        return False
    return between(clause, number(10 ** (int(digits.value) - 1)), number(10 ** int(digits.value) - 1))


def equal(clause: Clause) -> bool:
    subjects = clause.subject if clause.linked else []
    if any(word.startswith("length") for word in clause.words):
        subjects = [length(found) for found in clause.declared("text") if not found.loop]
    return len(subjects) > 1 and clause.compare(subjects[1:], "=", subjects[0])


def nonempty(clause: Clause) -> bool:
    """Texts are never drawn empty."""
    is_text = any(found.kind == "text" and not found.length for found in clause.fields())
    clause.awaits_predicate &= not is_text
    return is_text or not clause.strict


def sign(clause: Clause) -> bool:
    fields = clause.fields()
    if (
        not fields
        or any(found.kind == "text" for found in fields)
        or {"or", "not"} & {*clause.before(1), *clause.after(1)}
    ):
        return False
    relation = {"nonnegative": "≥", "negative": "<", "nonzero": "≠"}.get(clause.words[0], ">")
    if relation == ">" and not clause.strict:
        # Statements call a number positive and then let it be 0. The formula is the one to believe.
        subjects = [item for item in clause.subject if not clause.context.floored & set(clause.binder.find(item))]
        return not subjects or clause.compare(subjects, relation, ZERO)
    return clause.compare(clause.subject, relation, ZERO)


_PHRASES: dict[str, Meaning] = {
    "$upper @value": partial(bound, "≤"),
    "$lower @value": partial(bound, "≥"),
    "[strictly] (less|smaller|fewer|shorter) than @value": partial(bound, "<"),
    "[strictly] (greater|more|larger|longer|bigger) than @value": partial(bound, ">"),
    "exceeds @value": exceeds,
    "neither|nor": neither,
    "not equal [to] @value|differ* from @value": partial(bound, "≠"),
    "(between|from|[within [the]] range* [from|between|of]) @value (and|to|through|up to|till) @value": between,
    "(in|within|from|belongs to) [the] [range|interval|segment] @range": lambda clause, ends: between(clause, *ends),
    "(of length|length [is] [equal to|exactly|of]|length equals) @value [to @value]": has_length,
    "@value {lowercase|uppercase|english|latin|small|capital} (characters|letters|symbols|digits)": has_length,
    "(exactly|equal to|equals [to]|is|are (both|all|each)) @value [or @value]": exactly,
    "@things is the length of [the] [string] @things": is_length,
    "@value (character|letter|digit) $text": has_length,
    "of (length|lengths) @value and @value [,] respectively": have_lengths,
    "@value digit [positive] (integer|number)": has_digits,
    "(same|equal) (length|lengths)|$be (equal|the same)": equal,
    "positive|natural|nonnegative|negative|nonzero": sign,
    "nonempty|not [be] empty": nonempty,
}
KIND = ConditionKind(_PHRASES, rank=30)
