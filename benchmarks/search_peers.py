"""Compare the search with an earlier release and with AFL++, on a corpus's wrong C++ programs.

Usage: search_peers.py CORPUS [--earlier PYTHON] [--limit N] [--only ID...]

CORPUS is gzipped JSON Lines with validators, as docs/experiments.md describes, and its programs run unsandboxed.
PYTHON is an interpreter that has the earlier release. The rows for AFL++ appear when `afl-fuzz` is on PATH.
"""

import argparse
import gzip
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SECONDS = 10
CORES = os.process_cpu_count() or 1
FLAGS = ("-std=gnu++17", "-O2", "-DONLINE_JUDGE", "-w")
# Run by each release. An input counts once, with its test cases, from the first that the search itself made.
COUNTING = """
import json, sys, time
from pathlib import Path
import countercase
from countercase.judging.runner import Runner

candidate, seconds, jobs, has_cases, time_limit = json.loads(sys.argv[1])
run_many, source, tried = Runner.run_many, Path(candidate).read_text(), {}

def counting(self, program, inputs, *arguments, **options):
    runs = run_many(self, program, inputs, *arguments, **options)
    if program.source == source:
        for data in inputs[: len(runs)]:
            first = data[:20].split()[:1] if isinstance(data, bytes) else []
            tried[hash(data)] = int(first[0]) if has_cases and first and first[0].isdigit() else 1
    return runs

Runner.run_many = counting
found = countercase.hack("problem", candidate, ref=["right.cpp"], budget=seconds, jobs=jobs, time_limit=time_limit)
Path("found").write_bytes(found.input or b"")
print(json.dumps({"cases": sum(tried.values()), "runs": found.runs}))
"""
# Stops AFL++'s target where its output differs from the reference's. An input that the reference fails on is skipped.
HARNESS = r"""
#include <bits/stdc++.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
static int ours, theirs;
static std::string tokens(int file) {
    std::string text(lseek(file, 0, SEEK_END), 0), kept, token;
    pread(file, text.data(), text.size(), 0);
    for (std::istringstream stream(text); stream >> token;) kept += token + ' ';
    for (char &letter : kept) letter = tolower(letter);
    return kept;
}
extern "C" int __real_main(int, char **);
extern "C" int __wrap_main(int count, char **words) {
    ours = memfd_create("", 0), theirs = memfd_create("", 0);
    int status;
    if (!vfork()) {
        itimerval patience{{}, {0, 200000}};
        setitimer(ITIMER_REAL, &patience, 0);
        dup2(theirs, 1);
        execl("./right", "right", nullptr);
        _exit(1);
    }
    if (wait(&status), status) _exit(0);
    lseek(0, 0, SEEK_SET);
    dup2(ours, 1);
    atexit([] { std::cout.flush(), fflush(stdout); if (tokens(ours) != tokens(theirs)) abort(); });
    return __real_main(count, words);
}
"""


def quietly(folder, *command, **options):
    return subprocess.run(command, cwd=folder, capture_output=True, **options)


class Subject:
    """A problem with a wrong and a right program, laid out in a folder."""

    def __init__(self, problem, folder):
        self.problem, self.folder = problem, folder
        (folder / "problem/test").mkdir(parents=True)
        (folder / "seeds").mkdir()
        right, wrong = (next(p for p in problem["programs"] if p["accepted"] == ok)["source"] for ok in (True, False))
        texts = {"right.cpp": right, "twin.cpp": f"{right}\n// twin", "wrong.cpp": wrong, "harness.cpp": HARNESS}
        texts |= {
            "validator.py": problem["validator"],
            f"problem/statement.{problem['statement_format']}": problem["statement"],
        }
        for number, sample in enumerate(problem["samples"]):
            texts |= {f"problem/test/{number}.in": sample["input"], f"problem/test/{number}.out": sample["output"]}
            texts[f"seeds/{number}"] = sample["input"]
        for name, text in texts.items():
            (folder / name).write_text(text)
        for name in ("right", "wrong"):
            quietly(folder, "g++", *FLAGS, "-static", f"{name}.cpp", "-o", name, check=True)
        self.has_cases = b"s.cases(" in quietly(folder, sys.executable, "-m", "countercase", "spec", "problem").stdout

    def hack(self, python, candidate, jobs):
        settings = json.dumps([candidate, SECONDS, jobs, self.has_cases, self.problem["time_limit_s"]])
        return json.loads(quietly(self.folder, python, "-c", COUNTING, settings, check=True).stdout)

    def is_counterexample(self, data):
        def outcome(name):
            try:
                done = quietly(self.folder, f"./{name}", input=data, timeout=self.problem["time_limit_s"])
            except subprocess.TimeoutExpired:
                return None
            return None if done.returncode else done.stdout.lower().split()

        is_legal = quietly(self.folder, sys.executable, "validator.py", input=data).returncode == 42
        return is_legal and (answer := outcome("right")) is not None and outcome("wrong") != answer

    def ours_on_one_core(self):
        """Runs a second while nothing is found, and whether a legal counterexample is."""
        self.hack(sys.executable, "wrong.cpp", 1)
        is_broken = self.is_counterexample((self.folder / "found").read_bytes())
        return self.hack(sys.executable, "twin.cpp", 1)["runs"] / SECONDS, is_broken

    def afl(self):
        quietly(self.folder, "g++", *FLAGS, "-c", "harness.cpp", check=True)
        link = ("harness.o", "-Wl,--wrap=main", "-static-libstdc++", "-o", "target")
        if quietly(self.folder, "afl-clang-fast++", *FLAGS, "wrong.cpp", *link).returncode:
            # Contestants use extensions that only GCC has.
            quietly(self.folder, "afl-g++", *FLAGS, "wrong.cpp", *link, check=True)
        switches = ("AFL_NO_UI", "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "AFL_NO_AFFINITY")
        command = ("afl-fuzz", "-i", "seeds", "-o", "fuzzed", "-V", str(SECONDS), "-s", "0", "--", "./target")
        quietly(self.folder, *command, env=os.environ | dict.fromkeys(switches, "1"), check=True)
        results = self.folder / "fuzzed/default"
        runs = int(re.search(r"execs_done +: (\d+)", (results / "fuzzer_stats").read_text())[1])
        reports = [path.read_bytes() for kind in ("crashes", "hangs") for path in (results / kind).glob("id*")]
        # It cannot be expected to keep to single spaces.
        tidied = [b"".join(b" ".join(line.split()) + b"\n" for line in data.splitlines()) for data in reports]
        return runs / SECONDS, any(map(self.is_counterexample, tidied)), len(reports)


def against_earlier(subjects, python):
    print(f"test cases tried in {SECONDS} s, on a right program: now, and earlier")
    rows = []
    for subject in subjects:
        rows.append([subject.hack(one, "twin.cpp", CORES)["cases"] for one in (sys.executable, python)])
        print(f"  {subject.problem['id']:<10}{rows[-1][0]:>10,}{rows[-1][1]:>10,}", flush=True)
    now, earlier = map(statistics.median, zip(*rows, strict=True))
    each = statistics.median(ours / theirs for ours, theirs in rows)
    print(f"  medians {now:,.0f} and {earlier:,.0f}: {now / earlier:.1f} x (aim 20 x); median ratio {each:.1f} x")


def against_afl(subjects):
    print(f"one core each for {SECONDS} s: runs a second, and whether a legal counterexample was found")
    with ThreadPoolExecutor(CORES) as threads:
        ours, theirs = list(threads.map(Subject.ours_on_one_core, subjects)), list(threads.map(Subject.afl, subjects))
    for subject, (our_rate, we_found), (rate, found, _) in zip(subjects, ours, theirs, strict=True):
        print(f"  {subject.problem['id']:<10}ours {our_rate:6.0f} {we_found!s:<7}AFL++ {rate:6.0f} {found}")
    for name, rows in (("ours", ours), ("AFL++", theirs)):
        print(f"  {name}: median {statistics.median(row[0] for row in rows):.0f}; {sum(row[1] for row in rows)} found")
    print(f"  AFL++ reported {sum(row[2] for row in theirs)} inputs in all")


def is_comparable(problem):
    labels = {program["accepted"] for program in problem["programs"]}
    return len(labels) == 2 and not (problem["many_answers"] or problem["float_tolerance"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--earlier", metavar="PYTHON")
    parser.add_argument("--limit", type=int, default=20)
    parser.add_argument("--only", nargs="+", metavar="ID")
    arguments = parser.parse_args()
    with gzip.open(arguments.corpus) as lines:
        problems = [one for one in map(json.loads, lines) if is_comparable(one)]
    problems = [one for one in problems if not arguments.only or one["id"] in arguments.only]
    count = min(arguments.limit, len(problems))
    chosen = [problems[index * len(problems) // count] for index in range(count)]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CORES) as threads:
        subjects = list(threads.map(lambda problem: Subject(problem, Path(folder, problem["id"])), chosen))
        if arguments.earlier:
            against_earlier(subjects, arguments.earlier)
        if shutil.which("afl-fuzz"):
            against_afl(subjects)


if __name__ == "__main__":
    main()
