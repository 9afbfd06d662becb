"""The program around a function-call solution. Its text runs in the sandbox, so it imports nothing of ours."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

_FILE_NAME = "solution.py"
_RECURSION_LIMIT = 10**6
_FRAMES_SHOWN = 20


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right


def main(source: bytes, name: str, imports: str) -> None:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    arguments = [json.loads(line) for line in sys.stdin.buffer if line.strip()]
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as results:
        # What the solution prints is not its result.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        try:
            result = _call(_load(source, name, imports), arguments)
        except Exception as error:
            _report(error, source)
            sys.exit(1)
        print(json.dumps(result, default=_as_json, separators=(",", ":")), file=results)


def _load(source: bytes, name: str, imports: str) -> Any:
    # A module of its own, so that dataclasses work and `if __name__ == "__main__"` does not run.
    module = sys.modules["solution"] = type(sys)("solution")
    vars(module).update(ListNode=ListNode, TreeNode=TreeNode)
    exec(imports, vars(module))
    imported = getattr(module, name, None)
    exec(compile(source, _FILE_NAME, "exec", dont_inherit=True), vars(module))
    if hasattr(getattr(module, "Solution", None), name):
        return getattr(module.Solution(), name)
    function = getattr(module, name, None)
    if function is None or function is imported:
        raise NameError(f"the solution defines neither {name} nor Solution.{name}")
    return function


def _call(function: Any, arguments: list[Any]) -> Any:
    hints = {key: str(hint) for key, hint in getattr(function, "__annotations__", {}).items()}
    if any("Node" in hint for hint in hints.values()):
        import inspect

        for index, key in zip(range(len(arguments)), inspect.signature(function).parameters):
            arguments[index] = _as_nodes(arguments[index], hints.get(key, ""))
    result = function(*arguments)
    if result is None and hints.get("return") == "None" and arguments:
        return arguments[0]  # "Modify it in place."
    return [] if result is None and "Node" in hints.get("return", "") else result


def _as_nodes(values: Any, hint: str) -> Any:
    """A linked list or a binary tree from LeetCode's form for it, where the parameter's type asks for one."""
    if "Node" not in hint or not isinstance(values, list):
        return values
    if "list[" in hint.lower():
        return [_as_nodes(item, hint.partition("[")[2]) for item in values]
    if "ListNode" in hint:
        head = None
        for value in reversed(values):
            head = ListNode(value, head)
        return head
    nodes = [None if value is None else TreeNode(value) for value in values]
    children = iter(nodes[1:])
    for node in filter(None, nodes):
        node.left, node.right = next(children, None), next(children, None)
    return nodes[0] if nodes else None


def _as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "val"):
        return _tree_values(value) if hasattr(value, "left") else _list_values(value)
    if hasattr(value, "__iter__"):
        return sorted(value) if isinstance(value, (set, frozenset)) else list(value)
    return float(value) if hasattr(value, "__float__") else repr(value)


def _list_values(node: Any) -> list[Any]:
    values = []
    while node is not None:
        values.append(node.val)
        node = node.next
    return values


def _tree_values(root: Any) -> list[Any]:
    """Level by level, with None for a missing child."""
    nodes = [root]
    for node in nodes:
        if node is not None:
            nodes += (node.left, node.right)
    while nodes[-1] is None:
        nodes.pop()
    return [None if node is None else node.val for node in nodes]


def _report(error: Exception, source: bytes) -> None:
    """Print the traceback with the solution's lines and without the harness's."""
    import linecache
    import traceback

    lines = source.decode(errors="replace").splitlines(keepends=True)
    linecache.cache[_FILE_NAME] = (len(source), None, lines, _FILE_NAME)
    frames: list[Any] = []
    frame = error.__traceback__
    while frame:
        if frames or frame.tb_frame.f_code.co_filename == _FILE_NAME:
            frames.append(frame)
        frame = frame.tb_next
    # A negative `limit` would still look at every frame, which takes seconds after a deep recursion.
    traceback.print_exception(type(error), error, frames[-_FRAMES_SHOWN:][0] if frames else None)
