"""Writes the spec for a plan."""

import re

from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.format.identifiers import Identifiers
from countercase.inputs.reader.format.layout import Field, Loop, Node, Switch
from countercase.inputs.reader.spec.arrays import ArrayWriter
from countercase.inputs.reader.spec.code import (
    call,
    function,
    identifiers,
    indent,
    merged,
    requirement,
    without_strings,
)
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.reading import reading
from countercase.inputs.reader.spec.values import ValueWriter

_IMPORTS = {f"{module}.": f"import {module}" for module in ("collections", "itertools", "math", "string")}
_IMPORTS |= {"Fraction(": "from fractions import Fraction"}
_LONGEST_SENTENCE = 300


def write_spec(plan: Plan, skipped: list[str], cautious: Plan | None = None) -> str:
    """With a `cautious` plan, that one draws the inputs and the other only validates them."""
    writer = _Writer(plan)
    drawer = _Writer(cautious) if cautious else writer
    stated = _source(writer)
    if not cautious or (narrow := _source(drawer)) == stated:
        functions = [f"def spec(s):\n{stated}"]
    else:
        chooser = "def spec(s):\n    s.guess(cautious, stated)(s)"
        functions = [f"def stated(s):\n{stated}", f"def cautious(s):\n{narrow}", chooser]
    sentences = dict.fromkeys([*skipped, *drawer.ledger.unenforced(), *drawer.ledger.notes])
    listed = "".join(f"\n    {quote(sentence[:_LONGEST_SENTENCE])}," for sentence in sentences)
    header = f"SKIPPED = [{listed}\n]" if listed else "SKIPPED = []"
    header = f'FORMAT = "json"\n{header}' if plan.layout.is_json else header
    return module(functions, _docstring(reading(writer.values, drawer.values)), header)


def write_body(plan: Plan) -> list[str]:
    return _Writer(plan).body(plan.layout.body)


def module(functions: list[str], docstring: str = "", header: str = "") -> str:
    """The functions, after the helpers and the imports that they use."""
    used = identifiers(functions)
    functions = [source for kind in all_kinds() for name, source in kind.helpers.items() if name in used] + functions
    code = without_strings("\n".join(functions))
    imports = "\n".join(line for use, line in _IMPORTS.items() if use in code)
    return "\n\n\n".join(["\n\n".join(filter(None, (docstring, imports, header))), *functions]) + "\n"


def _docstring(lines: list[str]) -> str:
    shown = ["".join(sign if sign.isprintable() else "?" for sign in line[:_LONGEST_SENTENCE]) for line in lines]
    return "\n".join(['"""', *(line.replace("\\", "\\\\").replace('""', '"\\"') for line in shown), '"""'])


def _source(writer: _Writer) -> str:
    lines = _without_unused_names(writer.body(writer.plan.layout.body))
    return re.sub(r"\n\n+", "\n\n", "\n".join(indent(lines)).strip("\n"))


def _without_unused_names(lines: list[str]) -> list[str]:
    for unused in (r"( *)(\w+) = len\(\w+\)()", r"( *)(\w+) = (s\..*)"):
        uses, assignments = identifiers(lines), [re.fullmatch(unused, line) for line in lines]
        lines = [
            found[3] and found[1] + found[3] if found and uses.count(found[2]) == 1 else line
            for line, found in zip(lines, assignments, strict=True)
        ]
    return lines


class _Writer:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.ledger, self.values = plan, plan.ledger, ValueWriter(plan)
        self.names = Identifiers(plan.layout.by_ident)

    def body(self, body: list[Node]) -> list[str]:
        lines: list[str] = []
        for node in body:
            if not any(loop.size is node for loop in self.plan.layout.loops):
                lines += self.node(node)
            if node.ends_line and node is not body[-1] and not (isinstance(node, Loop) and node.across_lines):
                lines.append("s.newline()")
        return lines

    def node(self, node: Node) -> list[str]:
        if isinstance(node, Field):
            return self.field(node)
        return self.loop(node) if isinstance(node, Loop) else self.switch(node)

    def field(self, found: Field) -> list[str]:
        first, *checks = self.values.statements(found)
        empty_line = ['s.literal("")', "s.newline()"] * found.follows_empty_line
        return [*empty_line, f"{found.ident} = {first}", *checks, *self.remember(found)]

    def remember(self, found: Field) -> list[str]:
        rounds = ", ".join(loop.ident for loop in found.loops if not loop.cases)
        return [f"{found.ident}_at[{rounds}] = {found.ident}"] if found in self.plan.uses["previous"] else []

    def switch(self, switch: Switch) -> list[str]:
        allowed = self.plan.tokens.get(switch.tag)
        branches = [branch for branch in switch.branches if allowed is None or branch.tag in allowed]
        are_numbers = all(re.fullmatch("0|[1-9][0-9]*", branch.tag) for branch in switch.branches)
        tags = [branch.tag if are_numbers else quote(branch.tag) for branch in branches]
        ident, opening = switch.tag.ident, ["s.newline()"] if switch.tag.ends_line else []
        lines = [f"{ident} = " + call("choice", quote(ident), f"[{', '.join(tags)}]")]
        for tag, branch in zip(tags, branches, strict=True):
            body = [*opening, *self.body(branch.body)] if branch.body else []
            if body := body + [line for kind in all_kinds() for line in kind.after_branch(self.values, branch)]:
                keyword = "if" if len(lines) == 1 else "elif"
                lines += [f"{keyword} {ident} == {tag}:", *indent(body)]
        return lines

    def count(self, loop: Loop) -> str:
        if loop.count:
            return python(loop.count)
        self.ledger.notes.append("No bound was found for the number of lines.")
        return call("more", '"lines"', "1", f"s.guess({max(loop.rounds, default=1)}, 10**7)")

    def loop(self, loop: Loop) -> list[str]:
        if loop.sentinel:
            return self.until_sentinel(loop)
        count = self.count(loop)
        if loop in self.plan.drawings:
            return self.wrapped(loop, self.drawing(loop, count))
        is_array = len(loop.body) == len(loop.fields) == 1 and not loop.cases and not self.additions(loop)
        array = ArrayWriter(self.values, loop, count).write() if is_array else None
        lines = self.wrapped(loop, [f"{loop.fields[0].ident} = {array}"] if array else self.rows(loop, count))
        lines = self.json_list(loop.size, lines) if loop.size else lines
        later = [condition for condition in self.plan.afterwards[loop] if condition not in self.values.absorbed]
        sets = [found.ident for found in loop.columns if found in self.plan.uses["members"]]
        return [*lines, *(f"{ident}_set = set({ident})" for ident in sets), *map(requirement, later)]

    def wrapped(self, loop: Loop, lines: list[str]) -> list[str]:
        for kind in all_kinds():
            lines = kind.wraps(self.values, loop, lines)
        return lines

    def until_sentinel(self, loop: Loop) -> list[str]:
        self.ledger.notes.append("No bound was found for the number of data sets.")
        most = f"s.guess({max(loop.rounds, default=1)}, 10**7)"
        stop = [f'if s.more("lines", 1 if {loop.ident} else 2, s.guess(9, 10**7)) == 1:', *indent(["break"])]
        rounds = [f"for {loop.ident} in range({most}):", *indent([*stop, *self.body(loop.body), "s.newline()"])]
        return [*self.memories(loop), *rounds, *(call("literal", quote(token)) for token in loop.sentinel.split())]

    def json_list(self, size: Field, lines: list[str]) -> list[str]:
        """Puts the lines that read the items between brackets."""
        *before, last = lines
        assigned = re.fullmatch(r"(\w+) = (.*)", last)
        target, items = (assigned[1], assigned[2]) if assigned else (self.names.fresh("items"), last)
        reader, label = self.names.fresh("read_items"), quote(size.ident.removesuffix("_length"))
        array = call(
            "array",
            label,
            *map(python, self.values.limits(size)),
            reader if before else f"lambda {size.ident}: {items}",
        )
        definition = function(reader, size.ident, [*before, f"return {items}"]) if before else []
        checks = map(requirement, self.values.filters(size))
        return [*definition, f"{target} = {array}", f"{size.ident} = len({target})", *checks, *self.remember(size)]

    def drawing(self, loop: Loop, count: str) -> list[str]:
        rest = self.names.fresh("rest") if loop.body[2:] else None
        ends = ", ".join(found.ident for found in loop.fields[:2])
        lines = function(rest, ends, self.body(loop.body[2:])) if rest else []
        return [*lines, self.plan.drawings[loop].write(count, rest)]

    def rows(self, loop: Loop, count: str) -> list[str]:
        key, name = self.plan.key(loop), self.names.fresh("case" if loop.cases else "row")
        returned = list(key) or list(filter(self.plan.is_kept, loop.columns))
        options = merged(kind.row_options(self.values, loop) for kind in all_kinds())
        result = options.pop("returns", ", ".join(found.ident for found in returned))
        body = [*self.body(loop.body), *self.additions(loop), *([f"return {result}"] if result else [])]
        sep = None if loop.across_lines else '" "'
        reading = call("cases" if loop.cases and not key and not sep else "rows", count, name, **options, sep=sep)
        row = function(name, loop.ident if loop.ident in identifiers(body) else "_", body)
        return [*self.memories(loop), *row, *self.columns(returned, reading)]

    def memories(self, loop: Loop) -> list[str]:
        """What rounds must remember of each other."""
        indexed = [found for found in self.plan.uses["previous"] if loop is next(o for o in found.loops if not o.cases)]
        lines = sorted(f"{found.ident}_at = {{}}" for found in indexed)
        return lines + [f"{fields[0].ident}_set = set()" for outer, fields in self.plan.pools if outer is loop]

    def additions(self, loop: Loop) -> list[str]:
        """They end the row, so that a row that is drawn again has used up no values."""
        pools = [fields for _, fields in self.plan.pools if fields[0] in loop.fields]
        return [f"{fields[0].ident}_set.add({found.ident})" for fields in pools for found in fields]

    def columns(self, returned: list[Field], reading: str) -> list[str]:
        if not any(map(self.plan.is_kept, returned)):
            return [reading]
        if len(returned) == 1:
            return [f"{returned[0].ident} = {reading}"]
        table = self.names.fresh("table")
        lists = [f"{found.ident} = [entry[{at}] for entry in {table}]" for at, found in enumerate(returned)]
        return [f"{table} = {reading}", *lists]
