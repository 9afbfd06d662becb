"""Says in a few plain lines what a spec takes the input to be, so that a misreading is seen at once."""

import re
from collections import defaultdict
from decimal import Decimal

from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.format.layout import FIELD_OPS, Field, Loop, Node, Scope, Switch
from countercase.inputs.reader.sentences.expression import Expr, minus, plus
from countercase.inputs.reader.spec.printing import python
from countercase.inputs.reader.spec.values import ValueWriter

_PLURALS = {"int": "integers", "real": "reals", "text": "strings"}
_PLAINER = {
    " ** ": "^",
    "**": "^",
    " * ": "*",
    "_at[": "[",
    "_set": "",
    "math.": "",
    " == ": " = ",
    "is_prime": "prime",
}


def reading(stated: ValueWriter, drawn: ValueWriter) -> list[str]:
    """Both plans have been written, and so know what they enforce. What only `drawn` keeps to is marked."""
    text = "\n".join(_Describer(stated, drawn).body(stated.layout.body))
    for code, plain in _PLAINER.items():
        text = text.replace(code, plain)
    text = re.sub(r"Fraction\((-?\d+), (\d+)\)", _decimal, text)
    text = re.sub(r"len\((\w+)\)", r"|\1|", text)
    if any(found.ident == "S" and found.label.text == "s" for found in stated.layout.fields):
        text = re.sub(r"(?<![\w\"[])S(?=[:|)]| [!=])", "s", text)
    return text.split("\n")


def _decimal(fraction: re.Match[str]) -> str:
    top, bottom = map(int, fraction.groups())
    return f"{Decimal(top) / bottom:f}" if 10**20 % bottom == 0 else f"{top}/{bottom}"


class _Describer:
    def __init__(self, values: ValueWriter, cautious: ValueWriter) -> None:
        self.values, self.cautious, self.plan, drawn = values, cautious, values.plan, cautious.plan
        facts = [fact for fact in drawn.ledger.enforced() if not isinstance(fact, Condition)]
        self.words: dict[Field | Loop | None, list[str]] = defaultdict(list)
        for fact in facts:
            subject = self.plan.layout.owner(fact[0]) if isinstance(fact[0], Expr) else fact[0]
            is_outranked = drawn.ledger.is_hint(fact) and self.plan.ledger.has(type(fact), fact[0])
            if subject not in drawn.drawings and not is_outranked:
                self.words[subject].append(fact.describe() + " (assumed)" * drawn.ledger.is_hint(fact))
        for loop, drawing in drawn.drawings.items():
            self.words[loop].append(drawing.title + " (assumed)" * (loop not in self.plan.drawings))
        for loop, conditions in drawn.afterwards.items():
            self.words[loop] += [one.describe() + " (assumed)" * drawn.ledger.is_hint(one) for one in conditions]

    def body(self, body: list[Node]) -> list[str]:
        lines: list[str] = []
        joins = False
        for node in body:
            first, *rest = self.node(node)
            if joins or (isinstance(node, Loop) and node.cases and lines):
                first = lines.pop() + ("; then " if rest else "; ") + first
            lines += [first, *("  " + line for line in rest)]
            joins = not node.ends_line and not rest
        return lines

    def node(self, node: Node) -> list[str]:
        if isinstance(node, Field):
            return [f"{node.ident}: {self.field(node)}"]
        if isinstance(node, Switch):
            forms = [f"{branch.tag}: {'; '.join(self.body(branch.body))}".rstrip(": ") for branch in node.branches]
            return ["one of:", *forms]
        count = self.number(node.count, node.scope) if node.count else "any number of"
        words = "".join(f", {word}" for word in dict.fromkeys(self.words[node]))
        if len(node.body) == len(node.fields) == 1 and not node.cases:
            found = node.fields[0]
            return [f"{found.ident}: {count} {_PLURALS[found.kind]}, {self.field(found)}{words}"]
        rounds = "test cases" if node.cases else "lines" if node.across_lines else "groups"
        ending = f", ended by {node.sentinel}" if node.sentinel else ""
        return [f"{count} {rounds}{words}{ending}:", *self.body(node.body)]

    def field(self, found: Field) -> str:
        words = [*self.words[found], *(test.describe() for test in self.values.filters(found))]
        if found not in self.plan.settled:
            stated, drawn = (
                " to ".join(dict.fromkeys(self.number(end, found.scope) for end in writer.limits(found)))
                for writer in (self.values, self.values if found in self.cautious.plan.settled else self.cautious)
            )
            ends = f"{drawn} (assumed)" if "?" in stated and "?" not in drawn else stated
            words.insert(0, f"length {ends}" if found.kind == "text" else ends)
        return ", ".join(dict.fromkeys(words)) or "any text"

    def number(self, expr: Expr, scope: Scope) -> str:
        """Rounds are counted as the statement counts them, and a bound that it does not give is a question mark."""
        if any(part.op == "guess" for part in expr.walk()):
            return "?"
        firsts = {loop.counter: minus(loop.counter, loop.first) for loop in scope if isinstance(loop, Loop)}
        shifted = expr.replace(lambda part: part if part.op in FIELD_OPS else firsts.get(part))
        indices = [loop.ident for loop in scope if isinstance(loop, Loop) and not loop.cases]
        return python(expr if shifted == expr else plus(shifted, 0), 1, dict(zip(indices, "ijk", strict=False)))
