"""Phrases about the characters of strings and grids, and about values from a list."""

import string
from copy import replace

from countercase.inputs.reader.conditions.binding import pointer
from countercase.inputs.reader.conditions.clause import Clause, Meaning, Part
from countercase.inputs.reader.conditions.comparisons import PRINTABLE
from countercase.inputs.reader.conditions.facts import Alphabet, Balanced, Condition, DistinctSymbols, Occurs, OneOf
from countercase.inputs.reader.conditions.glossary import symbol_for
from countercase.inputs.reader.conditions.symbols import Symbols
from countercase.inputs.reader.conditions.vocabulary import UNITS
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, name, number


def _part(clause: Clause) -> Part:
    return (clause.part if clause.linked else None) or "all"


def alphabet(clause: Clause, symbols: Symbols) -> bool:
    if not symbols.classes:
        are_variables = not symbols.quoted and all(clause.binder.find(name(letter)) for letter in symbols.literals)
        if len(symbols.literals) == 1 or are_variables:
            return False
    if not symbols.characters:
        return False
    clause.make_text()
    texts, part = clause.texts(), _part(clause)
    is_one_symbol = bool({"letter", "digit"} & set(clause.words)) and "string" not in clause.words
    if is_one_symbol and clause.linked and not clause.is_about_characters():
        single = [found for found in texts if not found.length and all(len(token) == 1 for token in found.seen)]
        clause.say(Condition(Expr("=", (found.term, ONE))) for found in single)
    clause.about(texts, clause.part if clause.linked else None)
    return clause.say(Alphabet(found, symbols.characters, part) for found in texts)


def options(clause: Clause, symbols: Symbols) -> bool:
    if not symbols.literals:
        return alphabet(clause, symbols)
    if len(symbols.literals) == 1 and not symbols.classes:
        return _single_option(clause, symbols.literals[0])
    are_numbers = all(literal.removeprefix("-").isdecimal() for literal in symbols.literals) and not symbols.classes
    fields = clause.fields() or clause.latest("text") or (clause.latest("int") if are_numbers else [])
    if clause.linked and any(item.op != "name" for item in clause.subject):
        return False
    for found in fields:
        is_long = bool(found.length) or clause.is_about_characters() or any(len(token) > 1 for token in found.seen)
        if found.kind == "text" and symbols.characters and is_long:
            clause.say([Alphabet(found, symbols.characters, _part(clause))])
        elif found.kind == "text" or (found.kind == "int" and are_numbers):
            clause.say([OneOf(found, (*symbols.classes, *symbols.literals))])
        else:
            return False
    return bool(fields)


def _single_option(clause: Clause, literal: str) -> bool:
    if {"can", "may"} & set(clause.before(1)):
        return False
    if len(literal) == 1 and _part(clause) in ("first", "last"):
        return clause.say(Alphabet(found, literal, _part(clause)) for found in clause.texts())
    value = clause.sentence.amount(clause.end - 1) or Expr("quoted", text=literal)
    is_whole_claim = clause.linked and clause.strict and clause.after(2) in ([], ["."])
    return is_whole_claim and clause.compare(clause.subject, "=", value)


def flags(clause: Clause, *_: object) -> bool:
    """ "0 for no and 1 for yes"."""
    pieces = clause.sentence.pieces[clause.start : clause.end]
    values = tuple(piece.text for piece in pieces if piece.text.isdecimal())
    unbounded = [found for found in clause.latest("int") if found not in clause.context.bounded]
    return clause.say(OneOf(found, values) for found in unbounded)


def starts(clause: Clause, symbols: Symbols) -> bool:
    part: Part = "last" if clause.words[0].startswith("end") else "first"
    is_clear = bool(symbols.characters) and (symbols.quoted or bool(symbols.classes) or clause.strict)
    return is_clear and clause.say(Alphabet(found, symbols.characters, part) for found in clause.texts())


def does_not_start(clause: Clause, symbol: Symbols) -> bool:
    others, is_last = PRINTABLE.replace(symbol.characters, ""), "end" in clause.words
    return clause.say(Alphabet(found, others, "last" if is_last else "first") for found in clause.texts())


def is_not(clause: Clause, symbol: Symbols) -> bool:
    if _part(clause) in ("first", "last"):
        others = PRINTABLE.replace(symbol.characters, "")
        return clause.say(Alphabet(found, others, _part(clause)) for found in clause.texts())
    value = clause.sentence.amount(clause.end - 1) or Expr("quoted", text=symbol.characters)
    return clause.linked and clause.compare(clause.subject, "≠", value)


def no_leading_zeros(clause: Clause, *_: object) -> bool:
    """Integers never have them."""
    for found in clause.texts():
        if all(map(str.isdecimal, found.seen)):
            clause.say([Alphabet(found, string.digits), Alphabet(found, string.digits[1:], "first")])
    return True


def _times(clause: Clause, count: Expr | None) -> tuple[Expr, Expr | None]:
    times, words = clause.binder.value(count or ONE), set(clause.words)
    return ZERO if words & {"most", "more", "up"} else times, None if words & {"least", "less", "fewer"} else times


def occurs(clause: Clause, *values: object) -> bool:
    symbol = next(value for value in values if isinstance(value, Symbols)).characters
    least, most = _times(clause, next((value for value in values if isinstance(value, Expr)), None))
    texts = [found for found in clause.texts() if symbol in "".join(found.seen)]
    in_each = clause.linked and not clause.is_about_characters() and any(item.args for item in clause.subject)
    in_each = in_each or bool({"each", "every"} & set(clause.sentence.words))
    return clause.say(Occurs(found, symbol, least, most, in_each) for found in texts)


def occurs_each(clause: Clause, symbols: Symbols) -> bool:
    least, most = (ONE, ONE if "exactly" in clause.words else None)
    return clause.say(Occurs(found, symbol, least, most) for found in clause.texts() for symbol in symbols.characters)


def described_cells(clause: Clause, count: Expr, *_: object) -> bool:
    """As in "at least one black square", where the story says which character is black."""
    least, most = _times(clause, count)
    names_cells = any(word.startswith(("cell", "square")) for word in clause.words)
    for found in clause.declared("text"):
        symbol = symbol_for(clause.words, set("".join(found.seen)), clause.context.story)
        if symbol and (names_cells or (found.loop and count == ONE and clause.words[-1] not in UNITS)):
            clause.say([Occurs(found, symbol, least, most)])
    return bool(clause.facts)


def word_options(clause: Clause, words: list[str]) -> bool:
    """Words in lower case and without quotation marks are options only if the samples show one."""
    fields = [found for found in clause.fields() if found.kind == "text"]
    return any(set(found.seen) & set(words) for found in fields) and clause.say(
        OneOf(found, tuple(words)) for found in fields
    )


def first_letters(clause: Clause, count: Expr, *_: object) -> bool:
    """The first k letters of the alphabet."""
    texts = clause.texts()
    is_upper = any(token.isupper() for found in texts for token in found.seen)
    letters = string.ascii_uppercase if is_upper else string.ascii_lowercase
    return clause.say(Alphabet(found, letters, first=clause.binder.value(count)) for found in texts)


def described_cell(clause: Clause, places: list[Expr], *_: object) -> bool:
    """As in "square (1, 1) is empty", where the story says which character is empty."""
    grids = [found for found in clause.declared("text") if found.loop]
    symbol = symbol_for(clause.words, set("".join(grids[0].seen)), clause.context.story) if len(grids) == 1 else None
    if not symbol or any(place.op != "tuple" or len(place.args) != 2 for place in places):
        return False
    cells = [replace(pointer(grids[0]), args=place.args) for place in places]
    return clause.compare(cells, "≠" if "not" in clause.words else "=", Expr("quoted", text=symbol))


def character_at(clause: Clause, place: Expr, named: list[Expr], symbol: Symbols) -> bool:
    cells = [replace(text, args=(*text.args, place)) for text in named if text.op == "name"]
    return clause.compare(cells, "≠" if "not" in clause.words else "=", Expr("quoted", text=symbol.characters))


def balanced(clause: Clause) -> bool:
    texts = [found for found in clause.texts() if set("".join(found.seen)) == set("()")]
    is_affirmed = not clause.explaining and clause.sentence.section != "story" and "not" not in clause.before(3)
    return is_affirmed and clause.about(texts) and clause.say(map(Balanced, texts))


def anagram(clause: Clause, letters: str) -> bool:
    symbols = "".join(dict.fromkeys(letters))
    for found in clause.texts():
        counts = [Occurs(found, symbol, number(letters.count(symbol)), None, in_each=True) for symbol in symbols]
        clause.say([Alphabet(found, symbols), Condition(Expr("=", (found.term, number(len(letters)))))])
        clause.say([DistinctSymbols(found)] if symbols == letters else counts)
    return bool(clause.facts)


def ascii_codes(clause: Clause, *values: object) -> bool:
    codes = [int(value.value) for value in values if isinstance(value, Expr) and value.op == "number"]
    symbols = "".join(map(chr, range(max(codes[0], 32), min(codes[1], 127) + 1))) if len(codes) == 2 else ""
    return clause.say(Alphabet(found, symbols) for found in clause.texts() if symbols)


RULES: dict[str, Meaning] = {
    "$be not [equal to] @symbol|not (equal|equals) [to] [$units] @symbol": is_not,
    "$made_of @symbols|(string|strings|word|words|sequence) of [only] @symbols|@class": alphabet,
    "($be|equals|being|each|either) [either|only] [equal to] [$one_of] @symbols": options,
    "(of|over) @symbols": lambda clause, symbols: clause.before(2)[:1] == ["length"] and alphabet(clause, symbols),
    "@value (for|if|means) @gap [,] (and|or) @value (for|if|means|otherwise)": flags,
    "not (start|begin) with [a] (zero|@zero)": no_leading_zeros,
    "not (start|begin|end) with @symbol": does_not_start,
    "(start*|begin*|end*) with [at least one] @symbols": starts,
    "($not (have|contain)|no|without) [any] [extra|unnecessary] leading zero*": no_leading_zeros,
    "[contain*|has|have] ($upper|$lower|exactly) @value [occurrence* of|$units] @symbol ['s]": occurs,
    "@value occurrence* of @symbol": occurs,
    "[the] @position character of @things $be [not] @symbol": character_at,
    "(regular|correct|valid|balanced|proper) (bracket|parenthes*) (sequence*|string*|expression*)": balanced,
    "@symbol (occurs|appears) [in @things] ($upper|$lower|exactly) (once|@value times)": occurs,
    "contain* (all|each|both) [of] @symbols [at least once]": occurs_each,
    "[each of] @symbols [each] (occur*|appear*|exist*) [in @things] (exactly|at least) once": occurs_each,
    "($upper|$lower|exactly) @value (@word [cell*|square*]|(cell*|square*) [that|which] $be @gap)": described_cells,
    "[the] [cell*|square*] @places $be [not] [a|an] @word [cell*|square*]": described_cell,
    "$be [either|one of] @words": word_options,
    "[$made_of|$be|being] [one of] [the] first @value {$case} letters {of|the|$case|alphabet}": first_letters,
    "permutation of @spelling": anagram,
    "ascii [@gap] (between|from|range) @value [LEFT @gap RIGHT] (and|to) @value [LEFT @gap RIGHT]": ascii_codes,
}
