"""Hidden-judge rewards a second with 256 episodes in flight, against the same steps with plain `subprocess.run`.

A reward runs the generator twice, then the validator, the reference and the candidate. Every episode has a
generator of its own. Neither side's time includes compiling, and the peer has no sandbox and no limits.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from countercase.agents.reward import Facts, reward
from countercase.judging.runner import Runner
from countercase.problem.model import Verdict
from countercase.rl.curate import curate
from countercase.rl.environment import Environment, TrainingRecipe

IN_FLIGHT = 256
PROBLEMS = 10
# Without `site`: the start-up hooks of installed packages would slow the peer several times over.
PYTHON = [sys.executable, "-I", "-S"]

VALIDATOR = """import sys
lines = sys.stdin.read().split("\\n")
a = [int(word) for word in lines[1].split(" ")]
sys.exit(42 if lines[2:] == [""] and 1 <= len(a) == int(lines[0]) <= 1000 and all(-99 <= x <= 99 for x in a) else 43)
"""
GENERATOR = """import random
random.seed({seed})
n = random.randint(1, 50)
print(n)
print(*(random.randint(-{low}, {high}) for _ in range(n)))
"""
SOURCES = {
    "python": "input()\nprint(max({start}, *map(int, input().split())) + {added})\n",
    "cpp": """#include <cstdio>
int main() {{
    int n, x, best = {start};
    scanf("%d", &n);
    while (scanf("%d", &x) == 1) if (x > best) best = x;
    printf("%d\\n", best + {added});
}}
""",
}


def problem(language, added):
    """The wrong program fails when every number is negative."""
    programs = [
        {"id": name, "language": language, "source": SOURCES[language].format(start=start, added=added)}
        | {"accepted": name == "right"}
        for name, start in (("right", -99), ("wrong", 0))
    ]
    return {
        "id": str(added),
        "statement": f"Print the largest of n numbers, plus {added}.",
        "statement_format": "txt",
        "time_limit_s": 2,
        "memory_limit_mb": 256,
        "samples": [{"input": "2\n1 5\n", "output": f"{5 + added}\n"}],
        "tests": [{"input": "1\n-3\n", "output": f"{added - 3}\n"}],
        "validator": VALIDATOR,
        "programs": programs,
    }


def generators(round):
    """Some break the candidate, some are harmless, and a few are illegal."""
    bounds = [(99, -1), (99, 99), (99, -1), (99, 99), (100, 99)]
    return [
        GENERATOR.format(seed=round * IN_FLIGHT + index, low=bounds[index % 5][0], high=bounds[index % 5][1])
        for index in range(IN_FLIGHT)
    ]


def timed(work, items, threads):
    with ThreadPoolExecutor(threads) as pool:
        started = time.perf_counter()
        results = list(pool.map(work, items))
        return len(items) / (time.perf_counter() - started), results


def ours(environment, jobs):
    episodes = []
    for task, generator in jobs:
        episodes.append((task, environment.start(task)))
        episodes[-1][1].submit("WA", "", generator)
    return timed(lambda pair: environment.score(*pair).reward, episodes, IN_FLIGHT)


def command_for(program, folder):
    path = Path(tempfile.mkdtemp(dir=folder), "main" + program.suffix)
    path.write_text(program.source)
    if program.suffix == ".py":
        return [*PYTHON, path]
    subprocess.run(["g++", "-O2", "-w", "-o", path.with_suffix(""), path], check=True)
    return [path.with_suffix("")]


def peer(commands, jobs, threads):
    def run(command, input=b""):
        return subprocess.run(command, input=input, capture_output=True)

    def one_reward(job):
        task, generator = job
        validator, reference, candidate = commands[id(task)]
        input, again = (run([*PYTHON, "-c", generator]).stdout for _ in range(2))
        legal = input == again and run(validator, input).returncode == 42
        broke = legal and run(reference, input).stdout.split() != run(candidate, input).stdout.split()
        return reward(Facts(Verdict.WA, Verdict.WA, 0, input == again, legal, Verdict.WA if broke else None))

    return timed(one_reward, jobs, threads)


def measure(language, folder, runner, rounds):
    data = folder / "problems.jsonl"
    data.write_text("".join(json.dumps(problem(language, added)) + "\n" for added in range(PROBLEMS)))
    curate(data, folder / "set", runner=runner)
    environment = Environment(TrainingRecipe(data=folder / "set"), runner)
    names = [row["task"] for row in environment.tasks.rows("train") if row["band"] != "100"]
    tasks = list(map(environment.task, names))
    commands = {}
    for name, task in zip(names, tasks, strict=True):
        stored = environment.tasks.load(name.partition("/")[0])
        programs = stored.problem.validators[0].program, stored.reference, task.candidate.program
        commands[id(task)] = [command_for(program, folder) for program in programs]
    rates = []
    for round in range(rounds):
        jobs = [(tasks[index % len(tasks)], source) for index, source in enumerate(generators(round))]
        our_rate, our_rewards = ours(environment, jobs)
        # One thread a core, since more only make the peer's processes compete.
        peer_rate, peer_rewards = peer(commands, jobs, runner.jobs)
        assert our_rewards == peer_rewards and len(set(our_rewards)) == 3
        rates.append((our_rate, peer_rate))
    our_rate, peer_rate = (median(side) for side in zip(*rates, strict=True))
    print(f"{language:8}{our_rate:13.1f}{peer_rate:16.1f}{our_rate / peer_rate:7.1f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    print("programs  countercase  subprocess.run   ratio")
    with Runner() as runner:
        for language in SOURCES:
            with tempfile.TemporaryDirectory() as folder:
                measure(language, Path(folder), runner, rounds)


if __name__ == "__main__":
    main()
