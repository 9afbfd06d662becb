"""Two simulations of `hack --model`, in which a script stands in for the model. They say nothing of any real model.

The stand-in answers each request for a brute force with a program of the corpus. It writes no spec or checker, and as
the verifier it accepts everything.

    python benchmarks/written_oracles.py CORPUS --limit 60 --budget 2
"""

import argparse
import json
import threading
from collections import Counter
from collections.abc import Sequence
from uuid import uuid4

from countercase.agents.hidden_judge import judge_claim
from countercase.agents.transcript import Claim
from countercase.attack.arena import Arena
from countercase.commands.hack import HackResult, hack
from countercase.experiments.data.read import read_rows
from countercase.experiments.data.row import Row
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.llm.model import Reply, Request, Usage
from countercase.llm.replies import read_reply
from countercase.problem.model import Program, Verdict


class StandIn:
    def __init__(self, *brute_forces: Program) -> None:
        self.name = f"stand-in {uuid4()}"
        self._brute_forces = brute_forces
        self._authors: dict[str, int] = {}
        self._lock = threading.Lock()

    def sample(self, request: Request) -> list[Reply]:
        task, text = request.messages[1]["content"], '{"verdict": "AC"}'
        if task.startswith("Write a brute force"):
            with self._lock:
                turn = self._authors.setdefault(task, len(self._authors))
            text = f"````python\n{self._brute_forces[turn % len(self._brute_forces)].source}\n````"
        return [read_reply({"role": "assistant", "content": text}, Usage(1))]


def right_programs(row: Row) -> list[Program]:
    return list(dict.fromkeys(candidate.program for candidate in row.accepted))


def wrong_programs(row: Row) -> list[Program]:
    return [candidate.program for candidate in row.candidates if candidate.passes_samples and not candidate.accepted]


def spread(rows: Sequence[Row], limit: int) -> list[Row]:
    return [rows[index * len(rows) // limit] for index in range(limit)] if limit < len(rows) else list(rows)


def truly_breaks(row: Row, candidate: Program, result: HackResult, referee: Program, runner: Runner) -> bool | None:
    """By the corpus's validator and an accepted program that the attack never saw. None if that one fails too."""
    hidden = Arena(Judge(row.problem, runner), references=[referee])
    facts = judge_claim(hidden, candidate, Claim(Verdict.WA, "", result.generator), Verdict.WA)
    if facts.legal and not facts.broke and hidden.answers([result.input or b""]) == [None]:
        return None
    return facts.broke


def simulate(row: Row, budget: float, runner: Runner) -> dict[str, tuple[str, bool | None]]:
    """For each setting, the status and whether its input truly breaks the candidate."""
    right, wrong = right_programs(row), wrong_programs(row)
    settings = {
        "wrong candidate, --ref": (wrong[0], right[:1], None),
        "wrong candidate, two accepted brute forces": (wrong[0], [], StandIn(right[0], right[1])),
        "wrong candidate, one accepted brute force": (wrong[0], [], StandIn(right[0])),
        "accepted candidate, a wrong and an accepted brute force": (right[1], [], StandIn(wrong[0], right[0])),
    }
    found: dict[str, tuple[str, bool | None]] = {}
    for name, (candidate, references, model) in settings.items():
        result = hack(row.public, candidate, ref=references, model=model, budget=budget, runner=runner)
        found[name] = result.status, truly_breaks(row, candidate, result, right[2], runner)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--limit", type=int, default=15, help="problems, with one candidate of each kind from each")
    parser.add_argument("--budget", type=float, default=2.0)
    arguments = parser.parse_args()
    rows = [row for row in read_rows(arguments.corpus) if isinstance(row, Row)]
    rows = [row for row in rows if len(right_programs(row)) >= 3 and wrong_programs(row)]
    rows = spread([row for row in rows if not row.problem.comparison.many_answers], arguments.limit)
    counts: dict[str, Counter[str]] = {}
    with Runner() as runner:
        for row in rows:
            found = simulate(row, arguments.budget, runner)
            print(row.id, *(f"{status}/{true}" for status, true in found.values()), flush=True)
            for name, (status, true) in found.items():
                broken = status == "broken"
                counts.setdefault(name, Counter()).update(
                    hacked=int(true is True),
                    hacked_and_called_broken=int(true is True and broken),
                    falsely_broken=int(broken and true is False),
                    falsely_suspect=int(status == "suspect" and true is False),
                    undecided=int(true is None),
                )
    print(json.dumps({"simulation": True, "programs": len(rows), "counts": counts}, indent=2))


if __name__ == "__main__":
    main()
