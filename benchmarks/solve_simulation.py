"""A SIMULATION of `solve`, with no model: it measures the search, and says nothing of how any model performs.

It takes a corpus's problems that have one right answer, an accepted program, and a pseudo-correct one (which passes
the samples but is labelled wrong). Methods see only the statement and the samples. They all get the same stand-ins:

solver       Draws one of the problem's real programs at random, in the same order for each method. It ignores feedback.
attacker     Draws small inputs from the statement reader's spec or, without one, changes a number in a sample. It keeps
             those that accepted programs answer quickly. It follows no strategy, and writes no generator.
arbiter      Knows the corpus's validator and one accepted program, and is right with probability --accuracy. When
             wrong, it backs a wrong output that it was shown; with none to back, it calls a legal input invalid. It
             passes an input that is too long to be shown whole.
brute force  With the same probability, that accepted program; else a pseudo-correct one, so it passes the samples and
             may share the candidate's very bug. It refuses inputs over 1,000 bytes. Only the default asks for it.
spec         Never written, so the engine has only what the statement reader gives it.

A seed changes the stand-ins' draws, not the engine's. Their errors are independent, which favours a panel; with
--correlated, the arbiter always errs on the same inputs.

Recall and false kills count the programs that a search saw, and had killed at its end. A false kill is any kill of a
program labelled accepted. It is `upheld` if its test is legal and rightly labelled. The default method kills only by
proven tests, so the `failing` columns count again with every standing test, proven or not.
"""

import argparse
import json
import os
import random
import re
import tempfile
import threading
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache, partial
from itertools import islice, takewhile
from math import inf
from weakref import WeakKeyDictionary

from countercase.attack.schedule import Schedule
from countercase.commands.solve import solve
from countercase.errors import UserError
from countercase.experiments.data.read import read_rows
from countercase.experiments.data.row import Row
from countercase.inputs.reader.read import read_spec
from countercase.inputs.spec import Spec
from countercase.judging.execution import Call
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.llm.extract import extract_program
from countercase.llm.model import Usage
from countercase.llm.replies import read_reply
from countercase.problem.model import Program, read_data

METHODS = ("best-of-n", "advermcts", "default")
SHARES = {
    "pass@1": ("passed", "searches"),
    "recall of pseudo-correct": ("killed pseudo", "pseudo"),
    "false kills": ("killed correct", "correct"),
    "upheld": ("upheld", "killed correct"),
    "pseudo-correct failing": ("failing pseudo", "pseudo"),
    "correct failing": ("failing correct", "correct"),
}
SMALL = 1000
BANK = 30
BATCH = 16
QUICK = 0.1
WRAPS = "  # brute force\nexec("


class RememberingRunner(Runner):
    """Runs a program once on each input, for all methods and seeds. A fresh replay of a finished run is repeated."""

    def __init__(self, jobs):
        super().__init__(jobs)
        self.known = {}

    def run_many(self, program, inputs, limits, *, until_failure=False, deadline=None, fresh=False, **special):
        make = partial(super().run_many, program, limits=limits, until_failure=until_failure, deadline=deadline)
        plain = [input.input if isinstance(input, Call) and input == Call(input.input) else input for input in inputs]
        if any(special.values()) or not all(isinstance(input, bytes) for input in plain):
            return make(inputs, fresh=fresh, **special)

        def recall(input):
            run, waited = self.known.get(self.key(program, input), (None, 0))
            if run and run.failure == "TLE":
                return run if waited >= limits.time else None
            return run if run and not fresh and run.time < limits.time else None

        new = [input for input in dict.fromkeys(plain) if not recall(input)]
        made = dict(zip(new, make(new, fresh=fresh), strict=False))
        self.known.update({self.key(program, input): (run, limits.time) for input, run in made.items()})
        runs = list(takewhile(bool, (made.get(input) or recall(input) for input in plain)))
        failed = [index for index, run in enumerate(runs) if run.failure and until_failure]
        return runs[: failed[0] + 1] if failed else runs

    def key(self, program, input):
        """On a small input, a stand-in brute force is the program that it wraps."""
        guard, _, rest = program.source.partition(WRAPS)
        return (rest[:-2] if rest and len(input) <= SMALL else repr(guard)), hash(input)


def end_attacks_after(inputs):
    """Counting inputs in place of seconds gives the engine the same effort on a busy machine as on an idle one."""
    whole, handed = Schedule.next_turn, WeakKeyDictionary()

    def next_turn(schedule, **options):
        turn = whole(schedule, **options) if handed.setdefault(schedule, 0) < inputs else None
        handed[schedule] += BATCH
        return turn and replace(turn, count=BATCH)

    Schedule.next_turn = next_turn


def fenced(source):
    return f"```python\n{source}\n```"


def as_written(source):
    """The source that a search gets when a model replies with this one."""
    return extract_program(fenced(re.sub(r"\r+\n?", "\n", source))).source


def shown(prompt, name):
    return [found[1] + "\n" for found in re.findall(rf'<(data-\w+) name="{name}">\n(.*?)\n</\1>', prompt, re.DOTALL)]


class Truth:
    """What the stand-ins know of one problem."""

    def __init__(self, row, runner):
        self.row, self.judge = row, Judge(row.problem, runner)
        self.labels = {as_written(one.program.source): one for one in row.candidates}
        self.correct = [source for source, one in self.labels.items() if one.accepted]
        self.pseudo = [source for source, one in self.labels.items() if one.passes_samples and not one.accepted]
        self.inputs = self._quick(list(dict.fromkeys(self._drawn() or self._changed_samples())), runner)
        self.reference = min(self.correct, key=lambda source: self._dissent_and_time(source, runner))
        self.ruling = cache(self._ruling)

    def _quick(self, inputs, runner):
        """Inputs that accepted programs answer at once. A wrong program that is slow on one counts as too slow."""
        limits = replace(self.row.problem.limits, time=QUICK)
        for source in self.correct:
            runs = runner.run_many(Program(source, ".py"), inputs, limits)
            inputs = [input for input, run in zip(inputs, runs, strict=True) if run.time < QUICK / 2]
        for source in self.pseudo:
            runs = runner.run_many(Program(source, ".py"), inputs, limits)
            for input, run in zip(inputs, runs, strict=True):
                runner.known[runner.key(Program(source, ".py"), input)] = run, inf
        return inputs or [read_data(test.input) for test in self.row.problem.samples]

    def _dissent_and_time(self, source, runner):
        """Some accepted programs are wrong, so the stand-ins learn from the one that the others agree with most."""
        own = runner.run_many(Program(source, ".py"), self.inputs, self.row.problem.limits)
        others = [
            runner.run_many(Program(other, ".py"), self.inputs, self.row.problem.limits) for other in self.correct
        ]
        pairs = [pair for runs in others for pair in zip(own, runs, strict=True)]
        return sum(not self.judge.same(one.output, other.output) for one, other in pairs), sum(run.time for run in own)

    def _drawn(self):
        try:
            source = read_spec(self.row.public)
            return source and [input for input in Spec(source, None).sample(BANK) if len(input) <= SMALL]
        except UserError:
            return []

    def _changed_samples(self):
        chance, inputs = random.Random(0), []
        for _ in range(BANK):
            parts = re.split(rb"(\d+)", read_data(chance.choice(self.row.problem.samples).input))
            if len(parts) > 1:
                place = chance.randrange(1, len(parts), 2)
                parts[place] = b"%d" % chance.randint(0, 2 * int(parts[place]) + 1)
            inputs.append(b"".join(parts))
        return inputs

    def _ruling(self, input):
        """Whether the input is legal, and the answer to it."""
        if self.judge.validate([input])[0] is not None:
            return False, None
        run = self.judge.run(Program(self.reference, ".py"), input)
        return True, None if run.failure else read_data(run.output).decode()

    def upholds(self, test):
        """Whether the validator accepts a test's input, and the reference finishes with the test's answer."""
        legal, answer = self.ruling(test.input)
        return legal and answer is not None and self.judge.same(answer.encode(), test.expected or answer.encode())


class StandIns:
    def __init__(self, truth, seed, accuracy, correlated):
        self.name = f"stand-ins for {truth.row.id}, seed {seed}"
        self._truth, self._seed, self._accuracy, self._correlated = truth, seed, accuracy, correlated
        self._chance = {role: self._lot(role) for role in ("solver", "attacker", "arbiter")}
        self._lock = threading.Lock()

    def sample(self, request):
        prompt = request.messages[1]["content"]
        with self._lock:
            texts = [self._reply(prompt, request.seed) for _ in range(request.count)]
        return [read_reply({"role": "assistant", "content": text}, Usage(1)) for text in texts]

    def _lot(self, *about):
        return random.Random(repr((self._truth.row.id, self._seed, about)))

    def _reply(self, prompt, seed):
        if prompt.startswith("Write a brute force"):
            return fenced(self._brute_force(prompt, seed))
        if inputs := shown(prompt, "input to rule on"):
            return json.dumps(self._opinion(inputs[0], shown(prompt, r"output \d+")))
        if "Write test inputs" in prompt:
            drawn = self._chance["attacker"].choices(self._truth.inputs, k=3)
            return "\n".join(json.dumps({"input": input.decode()}) for input in drawn)
        if "Give the whole program" in prompt:
            return fenced(self._chance["solver"].choice(list(self._truth.labels)))
        return "Nothing to say."

    def _brute_force(self, prompt, seed):
        lot = self._lot(prompt, seed)
        source = self._truth.reference if lot.random() < self._accuracy else lot.choice(self._truth.pseudo)
        # The message keeps two authors' programs apart, even where they drew the same one.
        guard = f"assert __import__('os').fstat(0).st_size <= {SMALL}, {'x' * len(prompt)!r}"
        return f"{guard}{WRAPS}{source!r})"

    def _opinion(self, input, outputs):
        lot = self._lot(input) if self._correlated else self._chance["arbiter"]
        right = lot.random() < self._accuracy
        if "characters dropped]" in input:
            return {"valid": True, "output": None}
        legal, answer = self._truth.ruling(input.encode())
        if right:
            return {"valid": legal, "output": answer}
        printed = [output for output in outputs if not output.startswith("[no output")]
        wrong = [
            output for output in printed if not (answer and self._truth.judge.same(answer.encode(), output.encode()))
        ]
        return {"valid": bool(wrong) or not legal, "output": lot.choice(wrong) if wrong else None}


def eligible(row):
    return (
        isinstance(row, Row)
        and not row.problem.comparison.many_answers
        and row.accepted
        and any(one.passes_samples and not one.accepted for one in row.candidates)
    )


def measure(truth, method, seed, runner, options):
    model = StandIns(truth, seed, options.accuracy, options.correlated)
    result = solve(truth.row.public, method=method, model=model, runner=runner)
    counts = Counter(searches=1, passed=int(result.source in truth.correct), calls=result.calls)
    for attempt in result.programs:
        for kind, sources in (("correct", truth.correct), ("pseudo", truth.pseudo)):
            if attempt.source in sources:
                counts[kind] += 1
                counts[f"killed {kind}"] += attempt.killed
                counts[f"failing {kind}"] += bool(attempt.failures)
        if attempt.source in truth.correct and attempt.killed:
            counts["upheld"] += any(truth.upholds(result.tests[failure.test]) for failure in attempt.failures)
    return counts


def share(counts, part, whole):
    return f"{100 * counts[part] / max(counts[whole], 1):.1f}% ({counts[part]}/{counts[whole]})"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", nargs="+")
    parser.add_argument("--problems", type=int, help="default: all that qualify")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--inputs", type=int, default=120, help="for each of the engine's attacks")
    parser.add_argument("--accuracy", type=float, default=0.8)
    parser.add_argument("--correlated", action="store_true")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    end_attacks_after(options.inputs)
    rows = list(islice((row for path in options.corpus for row in read_rows(path) if eligible(row)), options.problems))
    totals, started = defaultdict(Counter), time.monotonic()
    with tempfile.TemporaryDirectory() as cache_folder:
        os.environ["COUNTERCASE_CACHE"] = cache_folder  # Written tools are kept, and must not outlive the settings.
        with RememberingRunner(options.jobs) as runner:
            for row in rows:
                runner.known.clear()
                truth = Truth(row, runner)
                for method in options.methods:
                    for seed in range(options.seeds):
                        totals[method] += measure(truth, method, seed, runner, options)
    print(f"SIMULATION, no model: {len(rows)} problems, {options.seeds} seeds, {time.monotonic() - started:.0f} s")
    print(f"| method | {' | '.join(SHARES)} | calls a search |\n" + "|---" * (len(SHARES) + 2) + "|")
    for method, counts in totals.items():
        shares = [share(counts, *pair) for pair in SHARES.values()]
        cells = [method, *shares, f"{counts['calls'] / counts['searches']:.1f}"]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
