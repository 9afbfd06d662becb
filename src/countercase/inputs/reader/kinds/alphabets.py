"""The characters that a text is made of, starts with and ends with."""

import string
from typing import Literal, NamedTuple

from countercase.inputs.reader.conditions.binding import Binder, Sides
from countercase.inputs.reader.conditions.clause import Clause, Meaning, Part
from countercase.inputs.reader.conditions.comparisons import PRINTABLE, is_character
from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import part_meant
from countercase.inputs.reader.conditions.symbols import Symbols
from countercase.inputs.reader.conditions.vocabulary import UNITS
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import ONE, Expr, name
from countercase.inputs.reader.spec.code import Option, call, character_class
from countercase.inputs.reader.spec.printing import alphabet_code, python, quote
from countercase.inputs.reader.spec.values import ValueWriter

_PARTS = {"all": "made of", "first": "starts with", "rest": "goes on with", "last": "ends with"}


class Alphabet(NamedTuple):
    field: Field
    symbols: str
    part: Literal["all", "first", "rest", "last"] = "all"
    first: Expr | None = None
    """Only so many of the symbols, from the start."""

    def describe(self) -> str:
        some = f"the first {python(self.first)} of " if self.first else ""
        return f"{_PARTS[self.part]} {some}{character_class(self.symbols)}"


def alphabet(clause: Clause, symbols: Symbols) -> bool:
    if symbols.quoted and len(symbols.literals) == 1 and clause.sentence.word(clause.end - 2) in UNITS:
        symbols = symbols._replace(literals=tuple(symbols.literals[0]))
    if not symbols.classes:
        are_variables = not symbols.quoted and all(clause.binder.find(name(letter)) for letter in symbols.literals)
        if len(symbols.literals) == 1 or are_variables:
            return False
    if not symbols.characters:
        return False
    texts, part = clause.texts(), part_meant(clause)
    is_one_symbol = bool({"letter", "digit"} & set(clause.words)) and "string" not in clause.words
    if is_one_symbol and clause.linked and not clause.is_about_characters():
        single = [found for found in texts if not found.length and all(len(token) == 1 for token in found.seen)]
        clause.say(Condition(Expr("=", (found.term, ONE))) for found in single)
    clause.about(texts, clause.part if clause.linked else None)
    return clause.say(Alphabet(found, symbols.characters, part) for found in texts)


def starts(clause: Clause, symbols: Symbols) -> bool:
    part: Part = "last" if clause.words[0].startswith("end") else "first"
    is_clear = bool(symbols.characters) and (symbols.quoted or bool(symbols.classes) or clause.strict)
    return is_clear and clause.say(Alphabet(found, symbols.characters, part) for found in clause.texts())


def does_not_start(clause: Clause, symbol: Symbols) -> bool:
    others, is_last = PRINTABLE.replace(symbol.characters, ""), "end" in clause.words
    return clause.say(Alphabet(found, others, "last" if is_last else "first") for found in clause.texts())


def is_not(clause: Clause, symbol: Symbols) -> bool:
    if part_meant(clause) in ("first", "last"):
        others = PRINTABLE.replace(symbol.characters, "")
        return clause.say(Alphabet(found, others, part_meant(clause)) for found in clause.texts())
    value = clause.sentence.amount(clause.end - 1) or Expr("quoted", text=symbol.characters)
    return clause.linked and clause.compare(clause.subject, "≠", value)


def no_leading_zeros(clause: Clause, *_: object) -> bool:
    """Integers never have them."""
    clause.awaits_predicate = False
    for found in clause.texts():
        if all(map(str.isdecimal, found.seen)):
            clause.say([Alphabet(found, string.digits), Alphabet(found, string.digits[1:], "first")])
    return True


def first_letters(clause: Clause, count: Expr, *_: object) -> bool:
    """The first k letters of the alphabet."""
    texts = clause.texts()
    is_upper = any(token.isupper() for found in texts for token in found.seen)
    letters = string.ascii_uppercase if is_upper else string.ascii_lowercase
    return clause.say(Alphabet(found, letters, first=clause.binder.value(count)) for found in texts)


def ascii_codes(clause: Clause, *values: object) -> bool:
    codes = [int(value.value) for value in values if isinstance(value, Expr) and value.op == "number"]
    symbols = "".join(map(chr, range(max(codes[0], 32), min(codes[1], 127) + 1))) if len(codes) == 2 else ""
    return clause.say(Alphabet(found, symbols) for found in clause.texts() if symbols)


def _digit_range(binder: Binder, sides: Sides, signs: list[str]) -> list[Fact]:
    """`0 ≤ a_{i,j} ≤ 1`, for cells that are written without spaces."""
    if signs != ["≤", "≤"] or not sides[0][0].op == sides[2][0].op == "number":
        return []
    digits = "".join(digit for digit in string.digits if sides[0][0].value <= int(digit) <= sides[2][0].value)
    cells = [found for item in sides[1] for found in binder.find(item) if digits and is_character(item, found)]
    signs[:] = ["", ""] if cells else signs
    return [Alphabet(found, digits) for found in cells]


def allowed_symbols(writer: ValueWriter, found: Field, part: str = "all") -> str | None:
    """Hints count only when the statement proper is silent."""
    facts = [fact for fact in writer.ledger.facts(Alphabet, found) if fact.part == part and not fact.first]
    writer.ledger.enforce(*facts)
    facts = [fact for fact in facts if not writer.ledger.is_hint(fact)] or facts[:1]
    return "".join(s for s in facts[0].symbols if all(s in fact.symbols for fact in facts)) if facts else None


def _alphabet_argument(writer: ValueWriter, found: Field) -> str:
    for fact in writer.ledger.facts(Alphabet, found):
        if fact.first and writer.layout.precede(found, fact.first):
            allowed_symbols(writer, found)
            writer.ledger.enforce(fact)
            return f"{alphabet_code(fact.symbols)}[:{python(fact.first)}]"
    if symbols := allowed_symbols(writer, found):
        return alphabet_code(symbols)
    writer.ledger.notes.append(f"No alphabet was found for {found.ident}.")
    seen = "".join(sorted(set("".join(found.seen)))) or "a"
    return f"s.guess({alphabet_code(seen)}, string.printable[:{95 if found.whole_line else 94}])"


def _regex(writer: ValueWriter, found: Field) -> str | None:
    """For a text whose first or last character has an alphabet of its own."""
    parts = {fact.part for fact in writer.ledger.facts(Alphabet, found)}
    if not parts & {"first", "last"} or not parts & {"all", "rest"}:
        return None
    first, rest, last, allowed = (allowed_symbols(writer, found, part) for part in ("first", "rest", "last", "all"))
    first, rest, last = (part and "".join(s for s in part if s in (allowed or part)) for part in (first, rest, last))
    return f"{character_class(first)}{character_class(rest or allowed)}*{character_class(last)}"


def _with_ends(writer: ValueWriter, found: Field) -> list[str] | None:
    regex = _regex(writer, found) if found not in writer.plan.settled else None
    return [call("pattern", quote(found.ident), quote(regex), *map(python, writer.limits(found)))] if regex else None


def _options(writer: ValueWriter, found: Field, method: str) -> dict[str, Option]:
    if method not in ("string", "grid"):
        return {}
    code = _alphabet_argument(writer, found)
    # A condition such as "if t = 2, then c = a" on a single character needs no rejection.
    for test in writer.filters(found) if writer.limits(found) == (ONE, ONE) else ():
        match test:
            case Condition(Expr("=", (found.value, Expr("quoted", _, letter))), Expr() as guard) if len(letter) == 1:
                if found not in writer.layout.fields_in(guard):
                    writer.absorbed.add(test)
                    code = f"{quote(letter)} if {python(guard, 1)} else {code}"
    return {"alphabet": code}


_PHRASES: dict[str, Meaning] = {
    "$be not [equal to] @symbol|not (equal|equals) [to] [$units] @symbol": is_not,
    "$made_of @symbols|(string|strings|word|words|sequence) of [only] @symbols|@class": alphabet,
    "(of|over) @symbols": lambda clause, symbols: clause.before(2)[:1] == ["length"] and alphabet(clause, symbols),
    "$units @symbols": lambda clause, symbols: (
        not clause.explaining and (symbols.quoted or symbols.characters.isdigit()) and alphabet(clause, symbols)
    ),
    "not (start|begin) with [a] (zero|@zero)": no_leading_zeros,
    "first [LEFT @word RIGHT] digit [of [the] [number] [@things]] [is|does] not [equal] [to|a] zero": no_leading_zeros,
    "not (start|begin|end) with @symbol": does_not_start,
    "[always] (start*|begin*|end*) with [at least one] @symbols": starts,
    "($not (have|contain)|no|without) [any] [extra|unnecessary] leading zero*": no_leading_zeros,
    "[$made_of|$be|being] [one of] [the] first @value {$case} letters {of|the|$case|alphabet}": first_letters,
    "ascii [@gap] (between|from|range) @value [LEFT @gap RIGHT] (and|to) @value [LEFT @gap RIGHT]": ascii_codes,
}
KIND = ConditionKind(_PHRASES, rank=42, from_chain=_digit_range, reads=_with_ends, options=_options)
