"""Writes the spec for a plan."""

import re

from countercase.inputs.reader.expression import ONE, ZERO, Expr, minus, plus
from countercase.inputs.reader.facts import Distinct, Occurs, Options, Ordered, Pinned, Shape, Total
from countercase.inputs.reader.layout import Field, Loop, Node, Switch
from countercase.inputs.reader.plan import Plan, sum_limit
from countercase.inputs.reader.printing import HELPERS, python, quote
from countercase.inputs.reader.values import ValueWriter, call, requirement

_ORDERS = {"<": '"<"', "≤": '"<="', ">": '">"', "≥": '">="'}
_IMPORTS = {"math.": "import math", "string.": "import string", "Fraction(": "from fractions import Fraction"}
_LONGEST_SENTENCE = 300


def write_spec(plan: Plan, skipped: list[str]) -> str:
    lines = _Writer(plan).body(plan.layout.body)
    body = re.sub(r"\n\n+", "\n\n", "\n".join(_indent(_without_unused_names(lines))).strip("\n"))
    code = re.sub(r'"[^"]*"', "", body)
    parts = [helper for use, helper in HELPERS.items() if use in code] + [f"def spec(s):\n{body}"]
    code += "".join(parts[:-1])
    imports = "\n".join(line for use, line in _IMPORTS.items() if use in code)
    sentences = dict.fromkeys([*skipped, *plan.ledger.unenforced(), *plan.ledger.notes])
    listed = "".join(f"\n    {quote(sentence[:_LONGEST_SENTENCE])}," for sentence in sentences)
    header = f"SKIPPED = [{listed}\n]" if listed else "SKIPPED = []"
    return "\n\n\n".join([f"{imports}\n\n{header}".lstrip(), *parts]) + "\n"


def _indent(lines: list[str]) -> list[str]:
    return [line and "    " + line for line in lines]


def _without_unused_names(lines: list[str]) -> list[str]:
    words = re.findall(r"(?<![.\w])\w+\b(?!=)", re.sub(r'"[^"]*"', "", "\n".join(lines)))
    result = []
    for line in lines:
        assigned = re.match(r"( *)(\w+) = (s\..*)", line)
        result.append(assigned[1] + assigned[3] if assigned and words.count(assigned[2]) == 1 else line)
    return result


class _Writer:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.ledger, self.values = plan, plan.ledger, ValueWriter(plan)

    def body(self, body: list[Node]) -> list[str]:
        lines: list[str] = []
        for node in body:
            lines += (
                self.field(node)
                if isinstance(node, Field)
                else self.loop(node)
                if isinstance(node, Loop)
                else self.switch(node)
            )
            if node.ends_line and node is not body[-1] and not (isinstance(node, Loop) and node.across_lines):
                lines.append("s.newline()")
        return lines

    def field(self, found: Field) -> list[str]:
        first, *checks = self.values.statements(found)
        memory = [f"{found.ident}_at[{found.loops[-1].ident}] = {found.ident}"] if found in self.plan.remembered else []
        return [f"{found.ident} = {first}", *checks, *memory]

    def switch(self, switch: Switch) -> list[str]:
        tags = [
            branch.tag if switch.tag.kind == "int" and branch.tag.isdecimal() else quote(branch.tag)
            for branch in switch.branches
        ]
        if len(tags) == 1:
            return [call("literal", tags[0]), *self.body(switch.branches[0].body)]
        ident = switch.tag.ident
        lines = [f"{ident} = {call('choice', quote(ident), '[' + ', '.join(tags) + ']')}"]
        for tag, branch in zip(tags, switch.branches, strict=True):
            if branch.body:
                opening = ["s.newline()"] if switch.tag.ends_line else []
                lines += [
                    f"{'if' if len(lines) == 1 else 'elif'} {ident} == {tag}:",
                    *_indent([*opening, *self.body(branch.body)]),
                ]
        return lines

    def loop(self, loop: Loop) -> list[str]:
        if loop.count is None:
            self.ledger.notes.append("No bound was found for the number of lines.")
        count = (
            python(loop.count)
            if loop.count
            else call("more", '"lines"', "1", f"s.guess({max(loop.rounds, default=1)}, 10**7)")
        )
        if loop in self.plan.graphs:
            return self.graph(loop, count)
        later = list(self.plan.afterwards[loop])
        only = loop.fields[0] if len(loop.body) == len(loop.fields) == 1 and not loop.cases else None
        lines = only and (
            self.parents(loop, only) or self.array(loop, only, count, later) or self.grid(loop, only, count)
        )
        return [*(lines or self.rows(loop, count)), *map(requirement, later)]

    def is_uniform(self, loop: Loop, found: Field) -> bool:
        """Whether every round has the same bounds."""
        bounds = [*self.values.limits(found), *(condition.expr for condition in self.values.filters(found))]
        varies = any(
            part.op == "previous" or part == Expr("index", text=loop.ident) for bound in bounds for part in bound.walk()
        )
        return not varies and not any(
            self.plan.solver.owner(total.amount) is found for total in self.ledger.facts(Total)
        )

    def order(self, loop: Loop, found: Field) -> str | None:
        signs = sorted(fact.sign for fact in self.ledger.take(Ordered, found))
        return _ORDERS[signs[0]] if signs else None

    def array(self, loop: Loop, found: Field, count: str, later: list) -> list[str] | None:  # type: ignore[type-arg]
        if found.kind != "int" or not self.is_uniform(loop, found) or self.values.options(found):
            return None
        label, (low, high), order = quote(found.ident), self.values.integer_range(found), self.order(loop, found)
        distinct = bool(self.ledger.take(Distinct, loop)) and order not in ('"<"', '">"')
        sep = '"\\n"' if loop.across_lines else None
        if distinct and not order and (low, high) == ("1", count) and not later and not self.values.filters(found):
            return [f"{found.ident} = {call('permutation', label, count, sep=sep)}"]
        sums = {condition: limit for condition in later if (limit := sum_limit(condition, found))}
        least, most = ([python(value) for sign, value in sums.values() if sign in signs] for signs in ("≥=", "≤="))
        total = None
        if sums and len(least) < 2 and len(most) < 2:
            total = f"({[*least, None][0]}, {[*most, None][0]})"
            later[:] = [condition for condition in later if condition not in sums]
        options = {
            "step": self.values.step(found),
            "order": order,
            "sum": total,
            "where": self.values.where(found),
            "sep": sep,
        }
        pins = self.ledger.facts(Pinned, found)
        if len(pins) == 1 and not total and not distinct and not sep and loop.count:
            return self.pinned_array(pins[0], python(plus(loop.count, -1)), options)
        return [f"{found.ident} = {call('ints', label, count, low, high, **options, distinct=distinct)}"]

    def pinned_array(self, pin: Pinned, count: str, options: dict[str, str | None]) -> list[str]:
        found, (low, high) = pin.field, self.values.limits(pin.field)
        sign = next((fact.sign for fact in self.ledger.facts(Ordered, found)), "")
        if sign:
            gap = int(sign in "<>")
            low, high = (low, plus(pin.value, -gap)) if pin.last == (sign in "<≤") else (plus(pin.value, gap), high)
        self.ledger.enforce(pin)
        fixed = f"[{call('int', quote(found.ident + '_end'), python(pin.value), python(pin.value))}]"
        others = call("ints", quote(found.ident), count, python(low), python(high), **options)
        return [f"{found.ident} = {others} + {fixed}" if pin.last else f"{found.ident} = {fixed} + {others}"]

    def parents(self, loop: Loop, found: Field) -> list[str] | None:
        size = plus(loop.count, 1) if loop.count else ONE
        if (
            found.kind != "int"
            or size.op != "value"
            or self.values.filters(found)
            or self.plan.key(loop)
            or self.ledger.facts(Options, found)
        ):
            return None
        low, high = self.values.limits(found)
        is_ordered = minus(high, low) == Expr("index", text=loop.ident)
        is_tree = bool(self.ledger.facts(Shape, loop)) and plus(minus(high, low), 1) == size
        if low not in (ZERO, ONE) or not (is_ordered or is_tree):
            return None
        self.ledger.take(Shape, loop)
        options = {
            "first": "0" if low == ZERO else None,
            "ordered": None if is_ordered else "False",
            "sep": '"\\n"' if loop.across_lines else None,
        }
        return [f"{found.ident} = {call('parents', quote(found.ident), python(size), **options)}"]

    def grid(self, loop: Loop, found: Field, count: str) -> list[str] | None:
        if (
            found.kind != "text"
            or not loop.across_lines
            or self.plan.key(loop)
            or self.ledger.facts(Options, found)
            or not self.plan.solver.ranges[found].upper
        ):
            return None
        low, high = self.values.limits(found)
        row = self.values.statements(found)
        is_plain = (
            len(row) == 1 and row[0].startswith("s.string") and not re.search(r"\b(counts|total|distinct)=", row[0])
        )
        if low != high or not is_plain or not self.is_uniform(loop, found):
            return None
        arguments = quote(found.ident), count, python(low), self.values.alphabet(found)
        return [f"{found.ident} = {call('grid', *arguments, counts=self.values.counts(found, False))}"]

    def graph(self, loop: Loop, count: str) -> list[str]:
        graph, (u, v) = self.plan.graphs[loop], loop.fields[:2]
        lines: list[str] = []
        rest = self.plan.layout.fresh("rest") if loop.body[2:] else None
        if rest:
            lines = ["", f"def {rest}({u.ident}, {v.ident}):", *_indent(self.body(loop.body[2:])), ""]
        flags: dict[str, str | bool | None] = {
            "first": "0" if graph.first == ZERO else None,
            **graph.flags,
            "rest": rest,
        }
        if (
            loop.count == plus(graph.size, -1)
            and {"connected", "acyclic"} & set(graph.flags)
            and not flags.get("directed")
        ):
            return [
                *lines,
                call(
                    "tree",
                    '"edges"',
                    python(graph.size),
                    **{key: flags.get(key) for key in ("first", "ordered", "rest")},
                ),
            ]
        return [*lines, call("graph", '"edges"', python(graph.size), count, **flags)]

    def rows(self, loop: Loop, count: str) -> list[str]:
        layout, key = self.plan.layout, self.plan.key(loop)
        function = layout.fresh("case" if loop.cases else "row")
        self.parent_rows(loop)
        tags = [node.tag for node in loop.body if isinstance(node, Switch) and self.ledger.facts(Occurs, node.tag)]
        returned = list(key) or [found for found in loop.fields if found in self.plan.kept] + tags
        body = self.body(loop.body)
        distinct = [fact for fact in self.ledger.facts(Distinct, loop) if key and set(key) <= set(fact.fields)]
        self.ledger.enforce(*distinct)
        value = ", ".join(found.ident for found in returned)
        if any(fact.unordered and fact.fields == key for fact in distinct):
            value = f"min({value}), max({value})"
        uses_index = re.search(rf"\b{loop.ident}\b", re.sub(r'"[^"]*"', "", "\n".join(body)))
        lines = [f"{found.ident}_at = {{}}" for found in loop.fields if found in self.plan.remembered]
        lines += [
            "",
            f"def {function}({loop.ident if uses_index else '_'}):",
            *_indent([*body, *([f"return {value}"] if value else [])]),
            "",
        ]
        order = self.order(loop, key[0]) if len(key) == 1 else None
        options = {
            "distinct": bool(distinct) and order not in ('"<"', '">"'),
            "order": order,
            "sep": None if loop.across_lines else '" "',
        }
        reading = call("cases", count, function) if loop.cases and not key else call("rows", count, function, **options)
        if not any(found in self.plan.kept or found in tags for found in returned):
            return [*lines, reading]
        if len(returned) == 1:
            lines.append(f"{returned[0].ident} = {reading}")
        else:
            table = layout.fresh("table")
            lines += [
                f"{table} = {reading}",
                *(f"{found.ident} = [entry[{at}] for entry in {table}]" for at, found in enumerate(returned)),
            ]
        for tag in tags if not key else ():
            lines += [
                call("require", f"{int(fact.symbol)} in {tag.ident}", quote(f"some row has type {int(fact.symbol)}"))
                for fact in self.ledger.take(Occurs, tag)
            ]
        return lines

    def parent_rows(self, loop: Loop) -> None:
        """Rows that each start with an earlier vertex always form a tree."""
        if loop.fields and loop.fields[0].kind == "int" and self.plan.solver.ranges[loop.fields[0]].upper:
            low, high = self.values.limits(loop.fields[0])
            if minus(high, low) == Expr("index", text=loop.ident):
                self.ledger.take(Shape, loop)
