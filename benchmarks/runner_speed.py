"""Measure the runner against its peers in one run, with one worker and with all cores, and print the ratios.

Needs g++. The rows for `oj` (online-judge-tools, from PyPI) appear when it is on PATH. benchmarks/large_output.py
measures the comparison of a large output.
"""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from countercase.judging.runner import Runner
from countercase.problem.model import Limits, Program

ROUNDS = 3
BUDGET = 10
"""The default. The command's start counts against its rate."""
CORES = os.process_cpu_count() or 1
PYTHON = "a, b = map(int, input().split())\nprint(a + b)\n"
NUMPY = "import numpy\nprint(numpy.array(input().split(), int).sum())\n"
CPP = "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n"
JAVA = """public class Main { public static void main(String[] words) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextLong() + in.nextLong());
} }"""
GENERATOR = "import random\nprint(random.randint(1, 10**9), random.randint(1, 10**9))\n"
STATEMENT = """# Sum

## Input

The only line contains two integers $a$ and $b$ ($1 \\le a, b \\le 10^9$).

## Output

Print their sum.
"""
SERIAL = itertools.count()


def quietly(*command):
    return subprocess.run(command, capture_output=True, check=True).stdout


def rate(work):
    """How many things a second `work` does; it returns their number."""
    started = time.perf_counter()
    return work() / (time.perf_counter() - started)


def compare(title, ours, *peers):
    """Print the medians of interleaved rounds. A peer is its name, its work, and the ratio that is the aim."""
    peers = [peer for peer in peers if not peer[0].startswith("oj") or shutil.which("oj")]
    rounds = [[rate(work) for work in (ours, *(peer[1] for peer in peers))] for _ in range(ROUNDS)]
    our_rate, *their_rates = map(statistics.median, zip(*rounds, strict=True))
    for (name, _, aim), their_rate in zip(peers, their_rates, strict=True):
        ratio = f"{our_rate / their_rate:6.1f} x" + (f"  (aim {aim} x)" if aim else "")
        print(f"  {title:<28}{our_rate:9.1f}   {name:<20}{their_rate:8.1f} {ratio}", flush=True)


def batched(runner, program, count, served=False):
    assert not served or runner.build_for_search(program)
    runner.run_many(program, [b"1 2\n"] * 20, Limits(), served=served)

    def work():
        runs = runner.run_many(program, [b"1 2\n"] * count, Limits(), served=served)
        assert {run.output for run in runs} == {b"3\n"}
        return count

    return work


def in_threads(threads, count, run_one):
    def work():
        with ThreadPoolExecutor(threads) as pool:
            assert set(pool.map(lambda _: run_one(), range(count))) == {b"3\n"}
        return count

    return work


def unisolated(jobs, count, *command):
    return in_threads(jobs, count, lambda: subprocess.run(command, input=b"1 2\n", capture_output=True).stdout)


def oj_test(jobs, count):
    folder = Path(tempfile.mkdtemp(dir="."))
    for number in range(count):
        (folder / f"{number}.in").write_text("1 2\n")
        (folder / f"{number}.out").write_text("3\n")

    def work():
        quietly("oj", "test", "-c", "./sum", "-d", folder, *oj_jobs(jobs))
        return count

    return work


def oj_stress(jobs, count):
    """The programs never differ, and `oj` would go on for ever, so the generator's `count`th input breaks one."""

    def work():
        folder = Path(tempfile.mkdtemp(dir="."))
        (folder / "count").touch()
        counting = f"f = open('{folder}/count', 'a'); f.write('.')\nif f.tell() >= {count}: print(0, 0); exit()\n"
        (folder / "generate.py").write_text(counting + GENERATOR)
        programs = ("--hack-expected", "./sum", "--hack-actual", "./zero", f"{sys.executable} {folder}/generate.py")
        quietly("oj", "generate-input", "-d", folder, *oj_jobs(jobs), *programs, "1")
        return (folder / "count").stat().st_size

    return work


def oj_jobs(jobs):
    return ("-j", str(jobs)) if jobs > 1 else ()


def hack(jobs, budget):
    words = ("hack", "problem", "zero.cpp", "--ref", "sum.cpp", "--json", "--jobs", str(jobs), "--budget", str(budget))
    return lambda: json.loads(quietly(sys.executable, "-m", "countercase", *words))["runs"]


def build(runner):
    def work():
        assert runner.build(Program(f"{CPP}// {next(SERIAL)}", ".cpp")).error is None
        return 1

    for _ in range(3):
        work()
    return work


def plain_build():
    quietly("g++", "-O2", "sum.cpp", "-o", "plain")
    return 1


def set_up():
    Path("problem/test").mkdir(parents=True)
    texts = {"sum.py": PYTHON, "with_numpy.py": NUMPY, "sum.cpp": CPP, "problem/statement.md": STATEMENT}
    texts |= {
        "zero.cpp": CPP.replace("a + b", "(a ? a + b : 1)"),
        "problem/test/1.in": "1 2\n",
        "problem/test/1.out": "3\n",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    for name in ("sum", "zero"):
        quietly("g++", "-O2", f"{name}.cpp", "-o", name)
    os.environ.update(COUNTERCASE_CACHE=os.path.abspath("cache"), XDG_CACHE_HOME=os.path.abspath("."))
    # `oj` would otherwise ask the network for its newest version, and be charged for the wait.
    checked = {"time": int(time.time()), "version": "0.0.0"}
    Path("online-judge-tools").mkdir()
    packages = ("online-judge-tools", "online-judge-api-client")
    Path("online-judge-tools/pypi.json").write_text(json.dumps(dict.fromkeys(packages, checked)))


def measure(runner):
    jobs, python, native = runner.jobs, Program(PYTHON, ".py"), Program(CPP, ".cpp")
    plain_python = unisolated(jobs, 20 * jobs, sys.executable, "sum.py")
    print(f"{jobs} worker(s), a second:")
    compare(
        "small C++ runs",
        batched(runner, native, 1000 * jobs),
        ("subprocess.run", unisolated(jobs, 300 * jobs, "./sum"), 2),
        ("oj test", oj_test(jobs, 200), 8),
    )
    compare("small Python runs", batched(runner, python, 400 * jobs), ("subprocess.run", plain_python, 10))
    plain_numpy = unisolated(jobs, 3 * jobs, sys.executable, "with_numpy.py")
    compare("numpy runs", batched(runner, Program(NUMPY, ".py"), 100 * jobs), ("subprocess.run", plain_numpy, None))
    distinct = in_threads(
        200, 400, lambda: runner.run(Program(f"{PYTHON}#{next(SERIAL)}", ".py"), b"1 2", Limits()).output
    )
    compare("new programs, 200 threads", distinct, ("subprocess.run", plain_python, 5))
    hack(jobs, 1)()
    compare("stress inputs, by `hack`", hack(jobs, BUDGET), ("oj generate-input", oj_stress(jobs, 60 * jobs), 25))


def measure_served(runner):
    print("a search's runs on one worker, a second:")
    rows = [
        ("C++", Program(CPP, ".cpp"), 6000, unisolated(1, 600, "./sum"), 6),
        ("Python", Program(PYTHON, ".py"), 6000, unisolated(1, 60, sys.executable, "sum.py"), 25),
    ]
    if shutil.which("javac"):
        Path("Main.java").write_text(JAVA)
        quietly("javac", "Main.java")
        rows.append(("Java", Program(JAVA, ".java"), 1500, unisolated(1, 15, "java", "Main"), None))
    for title, program, count, plain, aim in rows:
        compare(title, batched(runner, program, count, served=True), ("subprocess.run", plain, aim))


def main():
    set_up()
    with Runner(jobs=1) as one, Runner(jobs=2) as two, Runner() as every:
        print("builds a second:")
        compare("header cached", build(one), ("g++ -O2", plain_build, 3))
        measure_served(one)
        measure(one)
        if CORES > 1:
            measure(every)
            print("two workers, a second:")
            for title, program in (("C++ runs", Program(CPP, ".cpp")), ("Python runs", Program(PYTHON, ".py"))):
                compare(title, batched(two, program, 1200), ("one worker", batched(one, program, 600), 1.7))
            compare("stress inputs, by `hack`", hack(2, BUDGET), ("one worker", hack(1, BUDGET), 1.7))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        main()
