"""Subtasks that depend on others."""

from collections.abc import Mapping, Sequence
from copy import replace

from countercase.problem.model import Subtask


def with_dependencies(
    subtasks: Sequence[Subtask], needs: Mapping[str, Sequence[str]], unscored: Mapping[str, tuple[str, ...]]
) -> tuple[Subtask, ...]:
    """An all-or-nothing subtask takes in the tests of the earlier groups that it needs, scored or not."""
    tests = {**unscored, **{subtask.name: subtask.tests for subtask in subtasks}}
    for subtask in subtasks:
        needed = (test for name in needs.get(subtask.name, ()) for test in tests.get(name, ()))
        tests[subtask.name] = tuple(dict.fromkeys((*needed, *subtask.tests)))
    return tuple(replace(one, tests=tests[one.name]) if one.aggregation == "all" else one for one in subtasks)
