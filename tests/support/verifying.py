"""A small problem, with programs and tools for it, for the tests of verifiers and tool authors."""

from dataclasses import replace

from support.scripted import ScriptedModel, fenced

from countercase.problem.model import Problem, Program, Statement, Test, Tool

STATEMENT = "Print the largest of some numbers. There are at most five, none further than nine from nought."
SPEC = """\
SKIPPED = []

def spec(s):
    n = s.size("n", 1, 5)
    s.newline()
    s.ints("a", n, -9, 9)
"""
VALIDATOR = """\
import sys
n, *a = map(int, sys.stdin.read().split())
sys.exit(42 if 1 <= n <= 5 and len(a) == n and all(abs(x) <= 9 for x in a) else 43)
"""
RIGHT = Program("input()\nprint(max(map(int, input().split())))\n", ".py", "right.py")
ALSO_RIGHT = Program("input()\nprint(sorted(map(int, input().split()))[-1])\n", ".py", "also_right.py")
WRONG_ON_NEGATIVES = Program("input()\nprint(max(0, *map(int, input().split())))\n", ".py", "negatives.py")
CRASHES_ON_ONE = Program("input()\nprint(max(*map(int, input().split())))\n", ".py", "one.py")

SAMPLES = (Test("1", b"3\n1 5 2\n", b"5\n", sample=True), Test("2", b"2\n7 -3\n", b"7\n", sample=True))
BARE = Problem("largest", Statement(STATEMENT), SAMPLES)
"""The reader can make no spec of it."""
FULL = replace(
    BARE,
    tests=(*SAMPLES, Test("hidden", b"4\n-8 -6 -7 -9\n", b"-6\n")),
    validators=(Tool(Program(VALIDATOR, ".py"), "icpc"),),
    spec_source=SPEC,
)


def printing(text):
    return f"print({text!r})"


def author(*, specs=(), brute_forces=(), checkers=(), verifier=()):
    """A scripted model that answers each kind of prompt in turn. A list in a source's place gives its drafts."""
    turns = list(verifier)

    def reply(request):
        task = request.messages[1]["content"]
        if task.startswith("Decide"):
            return turns.pop(0)
        if task.startswith("Write a brute force"):
            drafts = brute_forces[1 if "Act out" in task else 0 if "Try every" in task else 2]
        else:
            drafts = (checkers if task.startswith("Write a checker") else specs)["First list" in task]
        return fenced(drafts if isinstance(drafts, str) else drafts[len(request.messages) // 2 - 1])

    return ScriptedModel(reply)


def write_problem(folder, *programs):
    """The problem as `folder/problem`, with the programs beside it."""
    (folder / "problem/test").mkdir(parents=True)
    (folder / "problem/statement.txt").write_text(STATEMENT)
    for test in SAMPLES:
        (folder / f"problem/test/{test.name}.in").write_bytes(test.input)
        (folder / f"problem/test/{test.name}.out").write_bytes(test.answer)
    for program in programs:
        (folder / program.name).write_text(program.source)
