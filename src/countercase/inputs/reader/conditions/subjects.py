"""Phrases that say what a clause is about."""

from countercase.inputs.reader.conditions.binding import pointer
from countercase.inputs.reader.conditions.clause import Clause, Meaning, Part, length
from countercase.inputs.reader.conditions.vocabulary import PLACES, POINTS, UNITS
from countercase.inputs.reader.format.layout import Branch, Field
from countercase.inputs.reader.sentences.expression import Expr


def things(clause: Clause, named: list[Expr]) -> bool:
    if not all(map(clause.binder.is_known, named)):
        return False
    items = map(clause.binder.simplify, named)
    part = clause.part if clause.linked and clause.before(1) != ["and"] else None
    return clause.about([one for item in items for one in (item.args if item.op == "list" else [item])], part)


def numbers(clause: Clause) -> bool:
    determiners = set(clause.before(3))
    if clause.linked and (clause.follows_copula() or not determiners & {"all", "these", "each"}):
        return True
    if clause.words[-1] == "number" and clause.after(1) == ["of"]:
        return False
    is_general = determiners & {"all", "every"} and not determiners & {"these", "those"}
    unbounded = [found for found in clause.declared("int", "real") if found not in clause.context.bounded]
    clause.about((unbounded if is_general else []) or clause.latest("int", "real"))
    return True


def text(clause: Clause) -> bool:
    if not any(found.kind == "text" for found in clause.fields()):
        clause.about(clause.texts())
    return True


def characters(clause: Clause) -> bool:
    if clause.words == ["digits"] and clause.start - 1 in clause.sentence.used:
        return False
    return (clause.linked and clause.part is not None) or clause.about(clause.texts(), "all")


def rows(clause: Clause) -> bool:
    """Points, pairs or segments: the leading values of the latest rows, taken together."""
    loops = list(dict.fromkeys(found.loop for found in clause.declared("int", "real") if found.loop))
    loops = [loop for loop in loops if len(loop.fields) > 1]
    if not loops and "points" in clause.words:
        return _separate_points(clause)
    if not loops or (
        clause.linked and (clause.follows_copula() or clause.before(1) == ["of"] or "in" in clause.before(2))
    ):
        return bool(loops)
    # "All locations" may be those of several lists together.
    places = [loop for loop in loops if loop.fields[0].label.text.lower().startswith("x")]
    if len(places) > 1 and not clause.is_declaring:
        return False
    fields = loops[-1 if clause.sentence.section == "input" else 0].fields
    axes = [found for found in fields if found.label.text.lower() in ("x", "y", "z")]
    chosen = axes if (POINTS | PLACES) & set(clause.words) and 1 < len(axes) < 4 else fields[:2]
    return clause.about([Expr("tuple", tuple(map(pointer, chosen)))])


def _separate_points(clause: Clause) -> bool:
    xs, ys = ([found for found in clause.declared("int", "real") if found.label.text.lower() == axis] for axis in "xy")
    points = [Expr("tuple", (pointer(x), pointer(y))) for x, y in zip(xs, ys, strict=False)]
    return len(xs) == len(ys) > 1 and clause.about(points)


def length_of(clause: Clause, named: list[Expr] | None = None) -> bool:
    if named and things(clause, named):
        if any(found.kind != "text" for found in clause.fields()):
            return False
    elif named or clause.words[-1] in ("of", "the") or clause.after(1) == ["of"]:
        return False
    return bool(named or not _is_of_whole_line(clause)) and clause.about(map(length, clause.texts()))


def _is_of_whole_line(clause: Clause) -> bool:
    """The length of a line of several words is not that of each word."""
    has_words = any(found.loop and not found.loop.across_lines for found in clause.texts())
    return has_words and bool({"text", "line", "sentence", "message"} & set(clause.words))


def length_of_named(clause: Clause, *_: object) -> bool:
    """As in "the length of each poem", where a declaration has called a text that."""
    sentences = [one for one in clause.context.sentences if clause.words[-1].removesuffix("s") in one.words]
    texts = [found for found in clause.declared("text") if found.origin[0] in [one.order for one in sentences]]
    if _is_of_whole_line(clause):
        return False
    is_sum = bool({"sum", "total"} & set(clause.words))
    return clause.about(Expr("sum", (length(found),)) if is_sum else length(found) for found in texts)


def end_of(clause: Clause, named: list[Expr] | None = None) -> bool:
    words = set(clause.words)
    part: Part = "last" if words & {"last", "final"} else "first" if words & {"first", "initial", "leading"} else "rest"
    if (named and not things(clause, named)) or (part == "rest" and not (clause.part or words & UNITS)):
        return False
    return clause.about(clause.texts(), part)


def of_type(clause: Clause, tags: list[str]) -> bool:
    def is_meant(found: Field) -> bool:
        return all(step.tag in tags for step in found.scope if isinstance(step, Branch))

    clause.binder.allowed = set(filter(is_meant, clause.layout.fields))
    return bool(clause.layout.switches)


def sequence_meant(clause: Clause) -> list[Field]:
    """The fields that a phrase is about, even from within the explanation of an array."""
    latest = clause.latest("int", "real", "text") if clause.sentence.section == "input" else []
    # A later sentence about rows of several values could mean any of them.
    clear = [found for found in latest if found.loop and (clause.is_declaring or len(found.loop.body) == 1)]
    return clause.fields() or (clear if len(latest) == 1 else [])


def array_meant(clause: Clause) -> Field | None:
    """The one array of integers that a phrase can be about."""
    named = [found for found in clause.fields() if found.loop]
    arrays = named or [found for found in clause.latest("int", "real", "text") if found.loop]
    return arrays[0] if len(arrays) == 1 and arrays[0].kind == "int" else None


def part_meant(clause: Clause) -> Part:
    return (clause.part if clause.linked else None) or "all"


RULES: dict[str, Meaning] = {
    "[in|for] [a|the|each] [$queries] [of] [the] (type @types|@types (type*|kind|format)) [[of] $queries]": of_type,
    "@things": things,
    "$numbers": numbers,
    "$text": text,
    "$units|cell|cells|square|squares": characters,
    "points|pairs|positions|locations|segments|intervals|tuples|edges|[given|all] coordinates are": rows,
    "[the] (length|lengths) of $all [$text|number|numbers] [@things]|[the] [$text ['s]] (length|lengths)": length_of,
    "[the] number of $units in $all [$text] [@things]": length_of,
    "[the] (length|number of $units|$total_length) (of|in) $all [@word ('s|')] @noun": length_of_named,
    "[the] (first|initial|leading|last|final) ($units|digit) [of $all [$text] [@things]]": end_of,
    "[all] [the] [$units] except [for] the first [one|$units]": lambda clause: clause.about(clause.texts(), "rest"),
    "[the] (rest|second and subsequent|remaining|other) [of the] [$units] [of $all [$text] [@things]]": end_of,
}
