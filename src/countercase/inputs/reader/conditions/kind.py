"""What a kind of condition tells the stages: its phrases, its notation, and how it is checked and drawn.

Each module of `kinds` has a `KIND`, and is found by being there. Most kinds need two or three of the hooks.
"""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from countercase.inputs.reader import kinds
from countercase.inputs.reader.conditions.facts import Assertion, Fact
from countercase.inputs.reader.format.layout import Branch, Field, Layout, Loop
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.expression import Expr
from countercase.inputs.reader.sentences.phrases import Slot

if TYPE_CHECKING:
    from countercase.inputs.reader.conditions.binding import Binder, Sides
    from countercase.inputs.reader.conditions.clause import Meaning
    from countercase.inputs.reader.conditions.comparisons import BoundComparison
    from countercase.inputs.reader.spec.arrays import ArrayWriter
    from countercase.inputs.reader.spec.bounds import BoundSolver
    from countercase.inputs.reader.spec.code import Option
    from countercase.inputs.reader.spec.plan import Plan
    from countercase.inputs.reader.spec.values import ValueWriter


@dataclass(frozen=True)
class ConditionKind:
    phrases: Mapping[str, Meaning] = field(default_factory=dict)
    """Patterns, each with the function that says what a match means."""
    slots: Mapping[str, Slot] = field(default_factory=dict)
    helpers: Mapping[str, str] = field(default_factory=dict)
    """The source of each function that its checks call, by name."""
    rank: int = 50
    """Where two kinds could take the same phrase or write the same call, the lower rank does."""
    from_chain: Callable[[Binder, Sides, list[str]], Iterable[Fact]] = lambda *_: ()
    """Facts from a chain of comparisons. It blanks the signs that it has dealt with."""
    from_comparison: Callable[[BoundComparison, Expr, str, Expr], Fact | None] = lambda *_: None
    suggests: Callable[[Document, Layout, list[Assertion]], Iterable[Fact]] = lambda *_: ()
    """Hints that no one sentence gives, from the statement and its samples together."""
    precautions: Callable[[Layout, list[Assertion], str], Iterable[Fact]] = lambda *_: ()
    """Hints that make it less likely that a drawn input breaks the open sentences, which are the third argument."""
    prepares: Callable[[Plan], None] = lambda _: None
    """Adds to the plan before any bound is solved."""
    refines: Callable[[Plan, BoundSolver], None] = lambda *_: None
    """Adds to the plan, given a first rough solution."""
    finishes: Callable[[Plan], None] = lambda _: None
    reads: Callable[[ValueWriter, Field], list[str] | None] = lambda *_: None
    """A call of its own that reads the field, and then any checks."""
    options: Callable[[ValueWriter, Field, str], Mapping[str, Option]] = lambda *_: {}
    """Arguments for the named method of the API, which is about to read the field."""
    checks: Callable[[ValueWriter, Field, str], Iterable[str]] = lambda *_: ()
    """Statements to follow the named method."""
    reads_array: Callable[[ArrayWriter], str | None] = lambda _: None
    """A call of its own that reads a whole array of integers."""
    wraps: Callable[[ValueWriter, Loop, list[str]], list[str]] = lambda _, __, lines: lines
    """The lines that read a loop, with whatever it puts before or after them."""
    after_branch: Callable[[ValueWriter, Branch], Iterable[str]] = lambda *_: ()
    """Statements to end a type of row."""
    row_options: Callable[[ValueWriter, Loop], Mapping[str, Option]] = lambda *_: {}


@cache
def all_kinds() -> list[ConditionKind]:
    modules = [import_module(f"{kinds.__name__}.{module.name}") for module in pkgutil.iter_modules(kinds.__path__)]
    return sorted((module.KIND for module in modules), key=lambda kind: kind.rank)
