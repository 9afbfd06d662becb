"""Writes plain Python that reads a layout's values from an iterator of tokens, for code that has no engine."""

from collections.abc import Callable, Iterable, Sequence

from countercase.inputs.reader.format.layout import Field, Layout, Loop, Node, Switch
from countercase.inputs.reader.spec.code import indent
from countercase.inputs.reader.spec.printing import python, quote

_READS = {"int": "int(next({}))", "real": "Fraction(next({}))", "text": "next({})"}


def is_made_of_tokens(layout: Layout) -> bool:
    """Whether its counts say how many tokens follow, so that line ends need not be looked at."""
    is_counted = all(loop.count and not loop.sentinel for loop in layout.loops)
    return is_counted and not layout.is_json and not any(found.whole_line for found in layout.fields)


def fields_of(body: Sequence[Node]) -> list[Field]:
    fields = []
    for node in body:
        if isinstance(node, Switch):
            fields += [node.tag, *(found for branch in node.branches for found in fields_of(branch.body))]
        else:
            fields += [node] if isinstance(node, Field) else fields_of(node.body)
    return fields


class PlainReader:
    """Within a loop a name is one value, and after it the list of them all."""

    def __init__(self, tokens: str, checks: Callable[[Node], Iterable[str]] = lambda _: ()) -> None:
        """`tokens` names the iterator, and `checks` gives the statements that follow a node."""
        self._tokens, self._checks = tokens, checks

    def body(self, body: Sequence[Node]) -> list[str]:
        return [line for node in body for line in (*self._node(node), *self._checks(node))]

    def _node(self, node: Node) -> list[str]:
        if isinstance(node, Field):
            return [f"{node.ident} = {self._value(node)}"]
        return self._loop(node) if isinstance(node, Loop) else self._switch(node)

    def _value(self, found: Field) -> str:
        return _READS[found.kind].format(self._tokens)

    def _loop(self, loop: Loop) -> list[str]:
        assert loop.count
        names, rounds = [found.ident for found in fields_of(loop.body)], f"range({python(loop.count)})"
        if len(loop.body) == len(loop.fields) == 1 and not list(self._checks(loop.fields[0])):
            return [f"{names[0]} = [{self._value(loop.fields[0])} for _ in {rounds}]"]
        lists = ", ".join(f"all_{ident}_{loop.ident}" for ident in names)
        kept = [f"all_{ident}_{loop.ident}.append({ident})" for ident in names]
        return [
            f"{lists} = {', '.join(['[]'] * len(names))}",
            f"for {loop.ident} in {rounds}:",
            *indent([*self.body(loop.body), *kept]),
            f"{', '.join(names)} = {lists}",
        ]

    def _switch(self, switch: Switch) -> list[str]:
        tag, *others = (found.ident for found in fields_of([switch]))
        lines = [*self._node(switch.tag), *([f"{' = '.join(others)} = None"] if others else [])]
        for branch in switch.branches:
            value = branch.tag if switch.tag.kind == "int" and branch.tag.isdecimal() else quote(branch.tag)
            lines += [f"if {tag} == {value}:", *indent(self.body(branch.body))] if branch.body else []
        return lines
