"""One small problem, programs for it, and a scripted model that plays each role in solving and repairing it."""

import json
from collections import Counter
from itertools import chain, repeat

from support.scripted import ScriptedModel, calling, fenced, text_of

from countercase.attack.schedule import Schedule
from countercase.problem.model import Problem, Program, Statement, Submission, Test, Verdict

STATEMENT = "Print the largest of n integers."
SPEC = """
def spec(s):
    n = s.size("n", 1, 50)
    s.newline()
    s.ints("a", n, -10**9, 10**9)
"""
HIDDEN = Test("hidden", b"2\n-987654321 -123456789\n", b"-123456789\n")
SECRETS = ("987654321", "123456789", "the package's own")


def printing(expression):
    return f"input()\na = list(map(int, input().split()))\nprint({expression})\n"


RIGHT = printing("max(a)")
ALSO_RIGHT = printing("sorted(a)[-1]")
BRUTE_FORCES = [printing("-min(-x for x in a)"), printing("next(x for x in a if all(x >= y for y in a))")]
NEVER_NEGATIVE = printing("max(0, *a)")
SKIPS_LAST = printing("max(a[:-1] or a)")
FAILS_SAMPLE = printing("a[0]")

NEGATIVE = "1\n-3\n"
RISING = "2\n1 2\n"

PROBLEM = Problem(
    "maximum",
    Statement(STATEMENT),
    (Test("1", b"3\n1 5 2\n", b"5\n", sample=True), HIDDEN),
    submissions=(Submission(Program(f"# the package's own\n{RIGHT}", ".py"), frozenset({Verdict.AC})),),
    spec_source=SPEC,
)

_PHRASES = {
    "brute": "Write a brute force",
    "thought": "Give the next step of reasoning",
    "program": "Give the whole program",
    "strategy": "testing strategy that aims",
    "tests": "Write test inputs",
    "arbiter": "input to rule on",
}


def shorten_attacks(monkeypatch):
    """End each attack after a count of inputs, so that no test depends on how busy the machine is."""
    whole, handed = Schedule.next_turn, Counter()

    def next_turn(schedule, **options):
        turn = whole(schedule, **options) if handed[schedule] < 40 else None
        handed[schedule] += turn.count if turn else 0
        return turn

    monkeypatch.setattr(Schedule, "next_turn", next_turn)


def write_folder(folder):
    """Its spec has so few inputs that an attack ends when it has tried them all."""
    (folder / "test").mkdir(parents=True)
    (folder / "statement.md").write_text(STATEMENT)
    (folder / "spec.py").write_text(SPEC.replace("1, 50", "1, 2").replace("-10**9, 10**9", "-1, 5, step=3"))
    (folder / "test" / "1.in").write_text("2\n2 5\n")
    (folder / "test" / "1.out").write_text("5\n")
    return folder


def literals(*inputs):
    return "\n".join(json.dumps({"input": input}) for input in inputs)


def answer(output):
    return json.dumps({"valid": True, "output": output})


def role_in(text):
    return next((role for role, phrase in _PHRASES.items() if phrase in text), "other")


class Cast(ScriptedModel):
    """Each role has its list of replies, and repeats the last. Programs are given as sources."""

    def __init__(self, program=(RIGHT,), brute=(), **roles):
        def coded(sources):
            return [fenced(source) if isinstance(source, str) and source else source for source in sources]

        roles = {"agent": [calling("submit", verdict="AC", diagnosis="")], **roles}
        roles |= {"program": coded(program), "brute": coded(brute)}
        self._lines = {role: chain(lines, repeat(lines[-1])) for role, lines in roles.items() if lines}
        super().__init__(lambda request: self.line(self._role(request)))

    def line(self, role):
        return next(self._lines.get(role, iter([f"A {role}."])))

    def prompts_for(self, role):
        return [text_of(request) for request in self.requests if self._role(request) == role]

    def _role(self, request):
        return "agent" if request.tools else role_in(text_of(request))
