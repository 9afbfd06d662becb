"""Imports run only downward."""

import ast
import sys
from collections import Counter
from pathlib import Path

import countercase

ROOT = Path(countercase.__file__).parent
LAYERS = (
    *("__main__", "__init__", "cli", "mcp", "reporting", "rl", "experiments", "commands", "solving", "agents", "llm"),
    *(
        "skeletons",
        "attack",
        "evidence",
        "inputs",
        "judging",
        "problem",
        "sandbox",
        "cache",
        "store",
        "extras",
        "serial",
        "progress",
        "errors",
        "examples",
    ),
)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_each_package_imports_only_from_those_below_it():
    upward = [
        (str(path.relative_to(ROOT)), name)
        for path in ROOT.rglob("*.py")
        for name in imports_of(path)
        if name.startswith("countercase.")
        and LAYERS.index(name.split(".")[1]) < LAYERS.index(path.relative_to(ROOT).parts[0].removesuffix(".py"))
    ]
    assert upward == []


def test_the_engine_needs_only_the_standard_library():
    imported = {name.split(".")[0] for path in (ROOT / "inputs/engine").glob("*.py") for name in imports_of(path)}
    assert imported <= sys.stdlib_module_names


def test_every_exported_name_exists():
    assert all(callable(getattr(countercase, name)) for name in dir(countercase))


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text()) for path in ROOT.rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
