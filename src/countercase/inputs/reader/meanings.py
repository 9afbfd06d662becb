"""What each phrase of the vocabulary means. Each function returns whether it could make sense of its phrase."""

import string
from collections.abc import Callable
from itertools import combinations
from typing import Any

from countercase.inputs.reader.binding import pointer
from countercase.inputs.reader.clause import Clause
from countercase.inputs.reader.expression import ONE, ZERO, Expr, apply, name, number, plus
from countercase.inputs.reader.facts import (
    Alphabet,
    Condition,
    Decimals,
    Distinct,
    DistinctSymbols,
    Multiple,
    Occurs,
    Options,
    Ordered,
    Shape,
)
from countercase.inputs.reader.graphs import TREE, ends, vertex_count
from countercase.inputs.reader.layout import Branch, Field, Loop
from countercase.inputs.reader.symbols import Symbols

Meaning = Callable[..., bool]
MEANINGS: dict[str, Meaning] = {}
_UNITS = frozenset("character characters letter letters symbols symbol digits digit chars".split())
_COPULAS = frozenset(("is", "are", "be"))
_GEOMETRIC = frozenset("points positions locations cells coordinates".split())


def meaning(function: Meaning) -> Meaning:
    MEANINGS[function.__name__] = function
    return function


def _length(found: Field) -> Expr:
    return Expr("abs", (pointer(found),))


# Subjects.


@meaning
def things(clause: Clause, named: list[Expr]) -> bool:
    if not all(map(clause.binder.is_known, named)):
        return False
    items = [clause.binder.simplify(item) for item in named]
    clause.about(
        [part for item in items for part in (item.args if item.op == "list" else [item])],
        clause.part if clause.before(1) != ["and"] and clause.linked else "",
    )
    return True


@meaning
def numbers(clause: Clause) -> bool:
    if clause.linked and (
        _COPULAS & set(clause.before(4))
        or clause.start in clause.sentence.used
        or not {"all", "these", "each"} & set(clause.before(3))
    ):
        return True
    if clause.words[-1] == "number" and clause.after(1) == ["of"]:
        return False
    latest = clause.latest("int", "real")
    unbounded = [
        f for f in clause.layout.fields if f.kind != "text" and f not in clause.bounded and f.origin <= clause.place
    ]
    is_general = {"all", "every"} & set(clause.before(3)) and not {"these", "those"} & set(clause.before(3))
    clause.about((unbounded if is_general else []) or latest)
    return True


@meaning
def text(clause: Clause) -> bool:
    if clause.words[0].startswith("string") and _COPULAS & set(clause.before(6)) and not clause.explaining:
        _make_text(clause)
    if not any(found.kind == "text" for found in clause.fields()):
        clause.about(clause.texts())
    return True


def _make_text(clause: Clause) -> None:
    """Samples of digits look like numbers until the statement calls them strings."""
    counted = [used for loop in clause.layout.loops if loop.count for used in clause.layout.fields_in(loop.count)]
    for found in clause.fields():
        if found not in counted and clause.sentence.section == "constraints":
            found.kind = "text"


@meaning
def characters(clause: Clause) -> bool:
    if not clause.linked or not clause.part:
        clause.about(clause.texts(), "all")
    return clause.linked


@meaning
def rows(clause: Clause) -> bool:
    loops = [
        loop
        for loop in clause.layout.loops
        if len(loop.fields) > 1 and loop.fields[0].origin <= clause.place and not loop.cases
    ]
    if not loops or clause.linked and _COPULAS & set(clause.before(3)):
        return bool(loops)
    fields = loops[-1 if clause.sentence.section == "input" else 0].fields
    if (
        clause.words[0] in _GEOMETRIC
        and len(axes := [found for found in fields if found.label.text.lower() in "xyz"]) > 1
    ):
        fields = axes
    elif len(fields) > 2:
        fields = fields[:2]
    return clause.about([Expr("tuple", tuple(map(pointer, fields)))])


@meaning
def length_of(clause: Clause, named: list[Expr] | None = None) -> bool:
    if named and not things(clause, named):
        return False
    if named and clause.sentence.section == "constraints":
        _make_text(clause)
    if clause.words[-1] == "of" or (clause.after(1) == ["of"] and not named):
        return False
    if named and any(found.kind != "text" for found in clause.fields()):
        return False
    return clause.about(map(_length, clause.texts()))


@meaning
def sum_of(clause: Clause, named: list[Expr] | None = None) -> bool:
    if named and not things(clause, named):
        return False
    if not named and not (clause.words[-1] not in ("of", "the", "all") and clause.about(clause.latest("int"))):
        return False
    items = clause.subject
    if len(items) > 1 and not any(found.loops for found in clause.fields()):
        return clause.about([apply("+", *items)]) if len(items) == 2 else False
    earlier = (
        clause.subject_before
        if clause.before(2) in (["and", "the"], [",", "the"]) or clause.before(1) == ["and"]
        else []
    )
    return clause.about([*(item for item in earlier if item.op == "sum"), *(Expr("sum", (item,)) for item in items)])


@meaning
def sum_of_lengths(clause: Clause, named: list[Expr] | None = None) -> bool:
    return length_of(clause, named) and clause.about([Expr("sum", (item,)) for item in clause.subject])


@meaning
def end_of(clause: Clause, named: list[Expr] | None = None) -> bool:
    if named and not things(clause, named):
        return False
    words = set(clause.words)
    part = "last" if words & {"last", "final"} else "first" if words & {"first", "initial", "leading"} else "rest"
    return (part != "rest" or bool(clause.facts or words & _UNITS)) and clause.about(clause.texts(), part)


@meaning
def of_type(clause: Clause, tags: list[str]) -> bool:
    def is_meant(found: Field) -> bool:
        return all(step.tag in tags for step in found.scope if isinstance(step, Branch))

    clause.binder.allowed = set(filter(is_meant, clause.layout.fields))
    return bool(clause.layout.switches)


@meaning
def has_type(clause: Clause, tags: list[str]) -> bool:
    return clause.say(Occurs(switch.tag, tags[-1], ONE, None) for switch in clause.layout.switches[:1])


# Sizes and ranges.


def _measured(clause: Clause) -> list[Expr]:
    """What a bound is a bound of: the subject, or the length of a text if a unit such as "letters" follows."""
    following = [
        word
        for word in clause.after(9)
        if word not in "and at most least no not more than inclusive , lowercase uppercase english latin small".split()
        and word != "<formula>"
    ]
    if following and following[0] in _UNITS and (texts := clause.texts()):
        return list(map(_length, texts))
    next_word = "".join(clause.after(1))
    is_counted_noun = next_word.endswith("s") and len(next_word) > 3 and next_word not in ("holds", "across", "units")
    if not clause.linked or clause.part or (is_counted_noun and clause.sentence.section != "input"):
        return []
    fields = clause.fields()
    if clause.explaining and all(found in clause.bounded for found in fields):
        return []
    if "absolute" in clause.sentence.words or "magnitude" in clause.sentence.words:
        return [Expr("abs", (item,)) for item in clause.subject]
    return [item for item in clause.subject if item.op != "tuple"]


def _bound(sign: str) -> Meaning:
    return lambda clause, value: clause.compare(_measured(clause), sign, value)


MEANINGS.update(at_most=_bound("≤"), at_least=_bound("≥"), below=_bound("<"), above=_bound(">"), unequal=_bound("≠"))


@meaning
def exactly(clause: Clause, value: Expr) -> bool:
    subjects = _measured(clause)
    is_length = bool(subjects) and all(item.op in ("abs", "sum") for item in subjects)
    return (
        is_length or clause.sentence.section == "constraints" or "guaranteed" in clause.sentence.words
    ) and clause.compare(subjects, "=", value)


@meaning
def between(clause: Clause, *ends_: Any) -> bool:
    low, high = ends_ if len(ends_) == 2 else ends_[0]
    if clause.is_about_characters() and low.op == high.op == "number" and high.value < 10:
        return clause.say(
            Alphabet(found, string.digits[int(low.value) : int(high.value) + 1]) for found in clause.texts()
        )
    if (
        low.op == high.op == "name"
        and high.text.lower() != "n"
        and all(map(clause.binder.find, (low, high)))
        and clause.sentence.section == "input"
    ):
        return False
    subjects = _measured(clause)
    sign = "<" if "exclusive" in clause.after(3) else "≤"
    return clause.compare(subjects, sign, high) and clause.compare(
        subjects, sign.translate(str.maketrans("<≤", ">≥")), low
    )


@meaning
def has_length(clause: Clause, low: Expr, high: Expr | None = None) -> bool:
    if clause.words[-1] == "character" and clause.after(1) != ["each"] and low != ONE:
        return False
    if (
        clause.linked
        and "length" in clause.words
        and clause.fields()
        and all(found.loop and found.kind != "text" for found in clause.fields())
        and "string" not in clause.sentence.words
    ):
        return True
    if not (texts := clause.texts()) or (
        clause.explaining
        and not clause.linked
        and "length" in clause.words
        and clause.latest("int", "real", "text") != texts
    ):
        return False
    if case := {"lowercase": string.ascii_lowercase, "uppercase": string.ascii_uppercase}.get(
        clause.words[min(1, len(clause.words) - 1)]
    ):
        clause.say(Alphabet(found, case) for found in texts)
    elif clause.words[-1] == "digits":
        clause.say(Alphabet(found, string.digits) for found in texts)
    if len(clause.words) > 2 and clause.words[1] in ("small", "capital", "english", "latin"):
        clause.end = clause.start + 1
    elif clause.words[-1] in _UNITS and clause.after(1) not in ([], ["."], ["long"], [","]):
        clause.end -= 0
    if low.op == "name" and not clause.binder.find(low) and not high:
        clause.binder.aliases[low] = _length(texts[0])
    lengths = list(map(_length, texts))
    clause.about(texts)
    if high:
        return clause.compare(lengths, "≥", low) and clause.compare(lengths, "≤", high)
    return (
        clause.compare([item for item in lengths if item != clause.binder.simplify(low)], "=", low)
        or low in clause.binder.aliases
    )


@meaning
def equal(clause: Clause) -> bool:
    subjects = clause.subject if clause.linked else []
    if any(word.startswith("length") for word in clause.words):
        subjects = [_length(found) for found in clause.layout.fields if found.kind == "text" and not found.loop]
    return len(subjects) > 1 and clause.compare(subjects[1:], "=", subjects[0])


@meaning
def sign(clause: Clause) -> bool:
    word = clause.words[-1]
    if word.endswith("empty"):
        is_text = clause.linked and any(found.kind == "text" and not found.length for found in clause.fields())
        return is_text or clause.sentence.section == "input" and "guaranteed" not in clause.sentence.words
    if not clause.linked and "<formula>" in clause.after(3) or any(found.kind == "text" for found in clause.fields()):
        return False
    relation = {"nonnegative": "≥", "negative": "<", "nonzero": "≠"}.get(word, ">")
    return (
        clause.linked
        and not {"or", "not"} & {*clause.before(1), *clause.after(1)}
        and clause.compare(clause.subject, relation, ZERO)
    )


@meaning
def parity(clause: Clause) -> bool:
    remainder = int(clause.words[0] == "odd")
    if clause.after(1) == ["length"] and (texts := clause.texts()):
        clause.end += 1
        return clause.say(Multiple(found, 2, remainder) for found in texts)
    return clause.after(1) not in (["if"], ["though"]) and multiple(clause, number(2), remainder)


@meaning
def multiple(clause: Clause, step: Expr, remainder: int = 0) -> bool:
    if not clause.linked or clause.part or "not" in clause.before(2):
        return False
    is_plain = all((item.args[0] if item.op == "abs" else item).op == "name" for item in clause.subject)
    if is_plain and step.op == "number" and step.value > 0:
        return clause.say(Multiple(found, int(step.value), remainder) for found in clause.fields())
    return clause.compare([Expr("mod", (item, step)) for item in clause.subject], "=", number(remainder))


@meaning
def prime(clause: Clause) -> bool:
    fields = [found for found in clause.fields() if found.kind == "int"]
    return "not" not in clause.before(2) and clause.say(Condition(Expr("prime", (found.term,))) for found in fields)


@meaning
def power(clause: Clause, base: Expr) -> bool:
    if base.op != "number" or base.value < 2:
        return False
    values = tuple(str(base.value**exponent) for exponent in range(64) if base.value**exponent < 2**64)
    return clause.say(Options(found, values) for found in clause.fields() if found.kind == "int")


@meaning
def real(clause: Clause) -> bool:
    if clause.linked and _COPULAS & set(clause.before(3)):
        for found in clause.fields():
            found.kind = "real" if found.kind == "int" else found.kind
    elif not clause.linked or "all" in clause.before(2):
        clause.about(found for found in clause.layout.fields if found.kind == "real")
    return True


@meaning
def decimals(clause: Clause, digits: Expr) -> bool:
    fields = [found for found in clause.fields() or clause.layout.fields if found.kind == "real"]
    exact = not {"most", "up", "than"} & set(clause.words)
    return (
        digits.op == "number"
        and digits.value < 30
        and clause.say(Decimals(found, int(digits.value), exact) for found in fields)
    )


@meaning
def no_leading_zeros(clause: Clause, *_: object) -> bool:
    digits = [found for found in clause.texts() if all(map(str.isdigit, found.seen))]
    return clause.say(Alphabet(found, string.digits[1:], "first") for found in digits) or True


# Sequences.


def _sequence(clause: Clause) -> list[Field]:
    """The repeated fields that a phrase is about, even from within an explanation."""
    latest = clause.latest("int", "real", "text") if clause.sentence.section == "input" else []
    return clause.fields() or [found for found in latest if found.loop and len(latest) == 1]


@meaning
def distinct(clause: Clause, *_: object) -> bool:
    count = clause.sentence.formula(clause.start - 1)
    counted = [loop for loop in clause.layout.loops if count and loop.count == clause.bind(count) and loop.fields]
    if counted and not (clause.linked and clause.start - 1 in clause.sentence.used):
        fields = counted[0].fields
        is_clear = len(fields) == 1 or (len(fields) == 2 and bool(_GEOMETRIC & set(clause.after(3))))
        return is_clear and clause.say([Distinct(counted[0], tuple(fields))])
    if "two" in clause.words[:2] and not clause.linked:
        inner = set(clause.words)
        if inner & {*_GEOMETRIC, "pairs"}:
            clause.end, end = clause.start + 3, clause.end
            clause.start += 2
            rows(clause)
            clause.start, clause.end = clause.start - 2, end
    if "pair" in clause.words and not clause.linked:
        rows(clause)
    if clause.linked and clause.part == "all":
        return clause.say(map(DistinctSymbols, clause.texts()))
    if clause.linked and all(item.op == "tuple" for item in clause.subject):
        return _distinct_tuples(clause)
    fields = _sequence(clause)
    in_one_row = len(fields) > 1 and len({found.scope for found in fields}) == 1
    if (
        fields
        and all(found.loop for found in fields)
        and not (in_one_row and not {"all", "values"} & set(clause.before(8)))
    ):
        return clause.say(Distinct(found.loop, (found,)) for found in fields if found.loop)
    values = [Expr("value", text=found.ident) for found in fields]
    return (
        in_one_row and len(fields) < 30 and clause.say(Condition(Expr("≠", (b, a))) for a, b in combinations(values, 2))
    )


def _distinct_tuples(clause: Clause) -> bool:
    if len(clause.subject) > 1:
        return all(clause.compare([one], "≠", other) for one, other in combinations(clause.subject, 2))
    fields = clause.fields()
    loop = fields[0].loop
    return (
        loop is not None and all(found.loop is loop for found in fields) and clause.say([Distinct(loop, tuple(fields))])
    )


@meaning
def permutation(clause: Clause, *limits: Any) -> bool:
    fields = [found for found in _sequence(clause) if found.kind == "int" and found.loop and found.loop.count]
    following = [clause.sentence.formula(clause.end)] if clause.after(1) == ["<formula>"] else []
    if not fields and following and following[0] and things(clause, [following[0]]):
        fields = [found for found in clause.fields() if found.kind == "int" and found.loop and found.loop.count]
    for found in fields:
        assert found.loop and found.loop.count
        first = ZERO if "0" in found.seen else ONE
        last = plus(found.loop.count, plus(first, -1))
        clause.say(
            [
                Distinct(found.loop, (found,)),
                Condition(Expr("≤", (first, found.term))),
                Condition(Expr("≤", (found.term, last))),
            ]
        )
    return bool(fields)


@meaning
def anagram(clause: Clause, letters: str) -> bool:
    for found in clause.texts():
        clause.say(
            [Alphabet(found, "".join(dict.fromkeys(letters))), Condition(Expr("=", (found.term, number(len(letters)))))]
        )
        counts = [Occurs(found, letter, number(letters.count(letter)), None, True) for letter in dict.fromkeys(letters)]
        clause.say([DistinctSymbols(found)] if len(counts) == len(letters) else counts)
    return bool(clause.texts())


@meaning
def sorted_(clause: Clause) -> bool:
    word = next(word for word in clause.words if word.endswith(("creasing", "scending")))
    rises = word.startswith(("inc", "asc", "nonde"))
    fields = [found for found in _sequence(clause) if found.loop and found.kind != "text"]
    if len(fields) != 1 or "of" in clause.after(1) and len(fields[0].loops[-1].body) > 1:
        return False
    relation = ("<" if rises else ">") if "strictly" in clause.words else "≤" if rises else "≥"
    if not word.startswith("non"):
        clause.hints.append(Ordered(fields[0], "<" if rises else ">"))
    return clause.say([Ordered(fields[0], relation)])


MEANINGS["sorted"] = MEANINGS.pop("sorted_")


@meaning
def some_positive(clause: Clause, *_: object) -> bool:
    fields = [found for found in clause.latest("int") if found.loop]
    return len(fields) == 1 and clause.say(
        [Condition(Expr(">", (Expr("sum", (Expr("all", text=fields[0].ident),)), ZERO)))]
    )


# Texts.


@meaning
def alphabet(clause: Clause, symbols: Symbols) -> bool:
    is_one_literal = len(symbols.literals) == 1 and not symbols.classes
    if (
        not symbols.characters
        or is_one_literal
        or (
            not symbols.classes
            and not symbols.quoted
            and all(clause.binder.find(name(letter)) for letter in symbols.literals)
        )
    ):
        return False
    if clause.linked and not clause.explaining and "integers" not in clause.after(1):
        _make_text(clause)
    texts = clause.texts()
    part = clause.part if clause.linked and clause.part in ("first", "rest", "last") else "all"
    if (
        clause.linked
        and not part != "all"
        and "letter" in clause.words
        and {"a", "an"} & {*clause.words[:3], *clause.before(1)}
        and not clause.is_about_characters()
        and "string" not in clause.words
    ):
        clause.say(
            Condition(Expr("=", (found.term, ONE)))
            for found in texts
            if not found.length and all(len(token) == 1 for token in found.seen)
        )
    clause.say(Alphabet(found, symbols.characters, part) for found in texts)  # type: ignore[arg-type]
    return bool(texts) and clause.about(texts, clause.part if clause.linked else "")


@meaning
def options(clause: Clause, symbols: Symbols) -> bool:
    if symbols.classes and not symbols.literals:
        return alphabet(clause, symbols)
    fields = clause.fields() or clause.latest("text")
    is_single = len(symbols.literals) == 1 and not symbols.classes
    if not fields or any(item.op not in ("name",) for item in clause.subject if clause.linked):
        return False
    if (
        is_single
        and clause.part not in ("first", "last")
        and not (clause.linked and clause.sentence.section == "constraints" and clause.after(2) in ([], ["."]))
    ):
        return False
    for found in fields:
        if (
            found.kind == "text"
            and symbols.characters
            and (found.length or clause.is_about_characters() or not clause.linked)
        ):
            part = clause.part if clause.part in ("first", "rest", "last") else "all"
            clause.say([Alphabet(found, symbols.characters, part)])  # type: ignore[arg-type]
        elif found.kind == "text" or all(literal.lstrip("-").isdigit() for literal in symbols.literals):
            clause.say([Options(found, (*symbols.classes, *symbols.literals))])
        else:
            return False
    return True


@meaning
def starts(clause: Clause, symbols: Symbols) -> bool:
    part: Any = "last" if clause.words[0].startswith("end") else "first"
    is_clear = symbols.characters and (symbols.quoted or symbols.classes or clause.sentence.section == "constraints")
    return bool(is_clear) and clause.say(Alphabet(found, symbols.characters, part) for found in clause.texts())


@meaning
def is_not(clause: Clause, symbol: Symbols) -> bool:
    if not clause.linked or clause.part not in ("first", "last"):
        value = clause.sentence.formula(clause.end - 1)
        return value is not None and clause.compare(_measured(clause), "≠", value)
    part: Any = clause.part
    return clause.say(
        Alphabet(found, string.printable[:95].replace(symbol.characters, ""), part) for found in clause.texts()
    )


@meaning
def occurs(clause: Clause, *values: Any) -> bool:
    symbol = next(value for value in values if isinstance(value, Symbols))
    count = next((clause.bind(value) for value in values if isinstance(value, Expr)), ONE)
    texts = clause.texts()
    is_variable = (
        not symbol.quoted
        and clause.binder.find(name(symbol.characters))
        and symbol.characters not in "".join(texts[0].seen if texts else ())
    )
    if count is None or is_variable:
        return False
    least = ZERO if {"most", "more", "up"} & set(clause.words) else count
    most = None if {"least", "less", "fewer"} & set(clause.words) else count
    in_each = (
        clause.linked
        and any(item.args or clause.before(3).count("each") for item in clause.subject)
        and not clause.is_about_characters()
    )
    return clause.say(Occurs(found, symbol.characters, least, most, in_each) for found in texts)


@meaning
def occurs_each(clause: Clause, symbols: Symbols) -> bool:
    return clause.say(Occurs(found, symbol, ONE, None) for found in clause.texts() for symbol in symbols.characters)


@meaning
def ascii_(clause: Clause, *values: Any) -> bool:
    codes = [int(value.value) for value in values if isinstance(value, Expr) and value.op == "number"]
    symbols = "".join(map(chr, range(max(codes[0], 32), min(codes[1], 127) + 1))) if len(codes) == 2 else ""
    return clause.say(Alphabet(found, symbols) for found in clause.texts() if symbols)


MEANINGS["ascii"] = MEANINGS.pop("ascii_")

# Graphs.


def _edge_lists(clause: Clause, is_tree: bool) -> list[Loop]:
    loops = [loop for loop in clause.layout.loops if ends(loop)]
    one_short = [loop for loop in loops if vertex_count(loop)]
    if is_tree and not one_short:
        parents = [loop for loop in clause.layout.loops if vertex_count(loop) and loop.fields]
        return parents[:1] or (loops[:1] if not clause.explaining and clause.sentence.section != "story" else [])
    return one_short or loops[:1]


def _shape(clause: Clause, qualities: list[str]) -> bool:
    shapes = [
        Shape(loop, quality) for loop in _edge_lists(clause, set(TREE) <= set(qualities)) for quality in qualities
    ]
    if clause.explaining:
        clause.hints += shapes
        return True
    return clause.say(shapes)


@meaning
def graph(clause: Clause) -> bool:
    words = set(clause.words)
    if (
        {"not", "strongly"} & set(clause.before(3))
        or clause.after(1) in (["by"], ["to"], ["with"], ["via"])
        and "graph" not in words
        and "tree" not in words
    ):
        return False
    if "tree" in words:
        is_claimed = {"a", "an", "is"} & set(clause.before(2))
        return _shape(clause, list(TREE)) or not is_claimed
    qualities = ["connected"] if "connected" in words else []
    qualities += ["acyclic"] if words & {"acyclic", "forest", "dag"} else []
    qualities += ["no loops", "no multi"] if "simple" in words else []
    return not qualities or _shape(clause, qualities)


@meaning
def defects(clause: Clause) -> bool:
    words = " ".join(clause.words)
    cues = {"no loops": ("loop",), "no multi": ("edge", "road"), "acyclic": ("cycle",)}
    qualities = [quality for quality, stems in cues.items() if any(stem in words for stem in stems)]
    is_tree = "acyclic" not in qualities and bool(_edge_lists(clause, True)) and not _edge_lists(clause, False)
    return is_tree or _shape(clause, qualities)


MEANINGS.update(
    single_edges=lambda clause, *_: _shape(clause, ["no multi"]),
    no_loops=lambda clause, *_: _shape(clause, ["no loops"]),
    reachable=lambda clause, *_: _shape(clause, ["connected"]),
    idle=lambda *_: True,
)
