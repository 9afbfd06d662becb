"""Writes the spec for a plan."""

import re

from countercase.inputs.reader.conditions.facts import Distinct, OneOf, Ordered, Shape
from countercase.inputs.reader.format.layout import Field, Loop, Node, Switch
from countercase.inputs.reader.sentences.expression import ZERO, Expr, minus, plus
from countercase.inputs.reader.spec.arrays import ArrayWriter
from countercase.inputs.reader.spec.code import (
    ORDERS,
    call,
    function,
    identifiers,
    indent,
    requirement,
    without_strings,
)
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter

_IMPORTS = {f"{module}.": f"import {module}" for module in ("itertools", "math", "string")}
_IMPORTS |= {"Fraction(": "from fractions import Fraction"}
_IS_PRIME = """\
def is_prime(n):
    passes_fermat = n > 1 and all(pow(a, n, n) == a % n for a in (2, 3, 5))
    return passes_fermat and all(n % d for d in range(2, min(math.isqrt(n), 10**6) + 1))"""
_IS_BALANCED = r"""NESTED_BRACKETS = r"(?:\(" * 8 + r"\))*" * 8


def is_balanced(text):
    depths = list(itertools.accumulate(1 if bracket == "(" else -1 for bracket in text))
    return min(depths) == depths[-1] == 0"""
_HELPERS = {"is_prime": _IS_PRIME, "is_balanced": _IS_BALANCED}
_LONGEST_SENTENCE = 300
_MOST_CELLS_ONE_BY_ONE = 400


def write_spec(plan: Plan, skipped: list[str], cautious: Plan | None = None) -> str:
    """With a `cautious` plan, that one draws the inputs and the other only validates them."""
    stated, narrow = _source(plan), cautious and _source(cautious)
    if narrow in (None, stated):
        functions = [f"def spec(s):\n{stated}"]
    else:
        chooser = "def spec(s):\n    s.guess(cautious, stated)(s)"
        functions = [f"def stated(s):\n{stated}", f"def cautious(s):\n{narrow}", chooser]
    functions[:0] = [source for helper, source in _HELPERS.items() if helper in identifiers(functions)]
    code = without_strings("\n".join(functions))
    imports = "\n".join(line for use, line in _IMPORTS.items() if use in code)
    sentences = dict.fromkeys([*skipped, *plan.ledger.unenforced(), *plan.ledger.notes])
    listed = "".join(f"\n    {quote(sentence[:_LONGEST_SENTENCE])}," for sentence in sentences)
    header = f"SKIPPED = [{listed}\n]" if listed else "SKIPPED = []"
    header = f'FORMAT = "json"\n{header}' if plan.layout.is_json else header
    return "\n\n\n".join([f"{imports}\n\n{header}".lstrip(), *functions]) + "\n"


def _source(plan: Plan) -> str:
    plan.layout.free_function_names()
    lines = _without_unused_names(_Writer(plan).body(plan.layout.body))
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
        return [f"{found.ident} = {first}", *checks, *self.remember(found)]

    def remember(self, found: Field) -> list[str]:
        rounds = ", ".join(loop.ident for loop in found.loops if not loop.cases)
        return [f"{found.ident}_at[{rounds}] = {found.ident}"] if found in self.plan.uses["previous"] else []

    def switch(self, switch: Switch) -> list[str]:
        allowed = self.ledger.take(OneOf, switch.tag)
        branches = [branch for branch in switch.branches if all(branch.tag in fact.values for fact in allowed)]
        are_numbers = all(re.fullmatch("0|[1-9][0-9]*", branch.tag) for branch in switch.branches)
        tags = [branch.tag if are_numbers else quote(branch.tag) for branch in branches]
        ident, opening = switch.tag.ident, ["s.newline()"] if switch.tag.ends_line else []
        lines = [f"{ident} = " + call("choice", quote(ident), f"[{', '.join(tags)}]")]
        for tag, branch in zip(tags, branches, strict=True):
            if branch.body:
                keyword = "if" if len(lines) == 1 else "elif"
                lines += [f"{keyword} {ident} == {tag}:", *indent([*opening, *self.body(branch.body)])]
        return lines

    def count(self, loop: Loop) -> str:
        if loop.count:
            return python(loop.count)
        self.ledger.notes.append("No bound was found for the number of lines.")
        return call("more", '"lines"', "1", f"s.guess({max(loop.rounds, default=1)}, 10**7)")

    def loop(self, loop: Loop) -> list[str]:
        if loop.sentinel:
            return self.until_sentinel(loop)
        count, later = self.count(loop), list(self.plan.afterwards[loop])
        if loop in self.plan.graphs:
            return self.graph(loop, count)
        is_array = len(loop.body) == len(loop.fields) == 1 and not loop.cases and not self.additions(loop)
        array = ArrayWriter(self.values, loop, count).write(later) if is_array else None
        lines = [f"{loop.fields[0].ident} = {array}"] if array else self.rows(loop, count)
        lines = self.with_stripes(loop, lines)
        lines = self.json_list(loop.size, lines) if loop.size else lines
        sets = [found.ident for found in loop.columns if found in self.plan.uses["members"]]
        return [*lines, *(f"{ident}_set = set({ident})" for ident in sets), *map(requirement, later)]

    def until_sentinel(self, loop: Loop) -> list[str]:
        self.ledger.notes.append("No bound was found for the number of data sets.")
        most = f"s.guess({max(loop.rounds, default=1)}, 10**7)"
        stop = [f'if s.more("lines", 1 if {loop.ident} else 2, s.guess(9, 10**7)) == 1:', *indent(["break"])]
        rounds = [f"for {loop.ident} in range({most}):", *indent([*stop, *self.body(loop.body), "s.newline()"])]
        return [*self.memories(loop), *rounds, *(call("literal", quote(token)) for token in loop.sentinel.split())]

    def with_stripes(self, loop: Loop, lines: list[str]) -> list[str]:
        """Finding an unused value for each cell is slow, so each row of a large matrix draws from its own remainder."""
        whole = [unique.loop for unique in self.plan.unique if list(unique.fields) == loop.body and unique.loop != loop]
        if not whole or not whole[0].count or not loop.count or loop.size or loop.fields[0].kind != "int":
            return lines
        cell, limits = loop.fields[0], self.values.limits(loop.fields[0])
        parts = [part for expr in (*limits, loop.count) for part in expr.walk()]
        varies = any(
            part.op == "index" or any(used.loop for used in self.plan.layout.fields_in(part)) for part in parts
        )
        if varies or self.values.filters(cell)[1:] or self.values.step(cell) or self.plan.is_kept(cell):
            return lines
        low, cells = python(plus(limits[0], whole[0].counter)), python(Expr("×", (whole[0].count, loop.count)))
        stripe = call(
            "ints",
            quote(cell.ident),
            python(loop.count),
            low,
            python(limits[1]),
            step=python(whole[0].count),
            distinct=True,
        )
        return [f"if s.guess({cells} > {_MOST_CELLS_ONE_BY_ONE}, False):", *indent([stripe]), "else:", *indent(lines)]

    def json_list(self, size: Field, lines: list[str]) -> list[str]:
        """Puts the lines that read the items between brackets."""
        *before, last = lines
        assigned = re.fullmatch(r"(\w+) = (.*)", last)
        target, items = (assigned[1], assigned[2]) if assigned else (self.plan.layout.fresh("items"), last)
        reader, label = self.plan.layout.fresh("read_items"), quote(size.ident.removesuffix("_length"))
        array = call(
            "array",
            label,
            *map(python, self.values.limits(size)),
            reader if before else f"lambda {size.ident}: {items}",
        )
        definition = function(reader, size.ident, [*before, f"return {items}"]) if before else []
        checks = map(requirement, self.values.filters(size))
        return [*definition, f"{target} = {array}", f"{size.ident} = len({target})", *checks, *self.remember(size)]

    def graph(self, loop: Loop, count: str) -> list[str]:
        graph, (u, v) = self.plan.graphs[loop], loop.fields[:2]
        rest = self.plan.layout.fresh("rest") if loop.body[2:] else None
        lines = function(rest, f"{u.ident}, {v.ident}", self.body(loop.body[2:])) if rest else []
        size, first = python(graph.size), "0" if graph.first == ZERO else None
        if (
            loop.count == plus(graph.size, -1)
            and {"connected", "acyclic"} & graph.flags
            and "directed" not in graph.flags
        ):
            return [*lines, call("tree", '"edges"', size, first=first, ordered="ordered" in graph.flags, rest=rest)]
        flags = dict.fromkeys(sorted(graph.flags), True)
        return [*lines, call("graph", '"edges"', size, count, first=first, **flags, rest=rest)]

    def rows(self, loop: Loop, count: str) -> list[str]:
        key, name = self.plan.key(loop), self.plan.layout.fresh("case" if loop.cases else "row")
        returned = list(key) or list(filter(self.plan.is_kept, loop.columns))
        distinct = [fact for fact in self.ledger.facts(Distinct, loop) if key and set(key) <= set(fact.fields)]
        self.ledger.enforce(*distinct)
        self.accept_parent_rows(loop)
        result = ", ".join(found.ident for found in returned)
        if any(fact.unordered and fact.fields == key for fact in distinct):
            result = f"min({result}), max({result})"
        body = [*self.body(loop.body), *self.additions(loop), *([f"return {result}"] if result else [])]
        order = min((fact.sign for fact in self.ledger.take(Ordered, key[0])), default="") if len(key) == 1 else ""
        is_distinct, sep = bool(distinct) and order not in ("<", ">"), None if loop.across_lines else '" "'
        method = "cases" if loop.cases and not key and not sep else "rows"
        reading = call(method, count, name, distinct=is_distinct, order=ORDERS.get(order), sep=sep)
        row = function(name, loop.ident if loop.ident in identifiers(body) else "_", body)
        return [*self.memories(loop), *row, *self.columns(returned, reading)]

    def memories(self, loop: Loop) -> list[str]:
        """What rounds must remember of each other."""
        indexed = [found for found in self.plan.uses["previous"] if loop is next(o for o in found.loops if not o.cases)]
        lines = sorted(f"{found.ident}_at = {{}}" for found in indexed)
        return lines + [f"{unique.fields[0].ident}_set = set()" for unique in self.plan.unique if unique.loop is loop]

    def additions(self, loop: Loop) -> list[str]:
        """They end the row, so that a row that is drawn again has used up no values."""
        pools = [unique.fields for unique in self.plan.unique if unique.fields[0] in loop.fields]
        return [f"{fields[0].ident}_set.add({found.ident})" for fields in pools for found in fields]

    def columns(self, returned: list[Field], reading: str) -> list[str]:
        if not any(map(self.plan.is_kept, returned)):
            return [reading]
        if len(returned) == 1:
            return [f"{returned[0].ident} = {reading}"]
        table = self.plan.layout.fresh("table")
        lists = [f"{found.ident} = [entry[{at}] for entry in {table}]" for at, found in enumerate(returned)]
        return [f"{table} = {reading}", *lists]

    def accept_parent_rows(self, loop: Loop) -> None:
        """Rows that each start with an earlier vertex always form a tree."""
        if loop.fields and loop.fields[0].kind == "int" and self.ledger.facts(Shape, loop):
            low, high = self.values.limits(loop.fields[0])
            if minus(high, low) == loop.counter:
                self.ledger.take(Shape, loop)
