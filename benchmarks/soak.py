"""Make many runs, mixed with programs that misbehave and with killed workers, and check verdicts and leaks.

Half of the batches are served, as in a search.
Usage: soak.py [RUNS]. Needs g++ and javac. Exits with 1 if a verdict is wrong or anything is left.
"""

import gc
import os
import random
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from countercase.judging.runner import Runner
from countercase.problem.model import Limits, Program

LIMITS = Limits(time=0.3, memory=48, output=1)
BATCH, BATCHES_BETWEEN_KILLS, GROWTH_ALLOWED = 250, 20, 16
# What a program is told to do, the verdict that this must get, and its share in 100,000 runs.
ACTS = {
    "echo": (None, 96_000),
    "crash": ("RE", 2000),
    "litter": (None, 1000),
    "orphan": (None, 800),
    "flood": ("WA", 70),
    "bomb": ("RE", 30),
    "hog": ("MLE", 60),
    "sleep": ("TLE", 20),
    "spin": ("TLE", 20),
}
PYTHON = """
import os, time
act, number = input().split()
if act == "crash": os.abort()
if act == "litter": os.mkdir("left"); open("left/over", "w").close()
if act == "orphan" and os.fork() == 0: time.sleep(60)
while act == "flood": print("x" * 9999)
for _ in range(8 * (act == "bomb")):
    try: os.fork()
    except OSError: pass
if act == "hog": held = b"x" * (64 << 20)
if act in ("sleep", "bomb"): time.sleep(60)
while act == "spin": pass
print(number)
"""
CPP = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
char act[9], number[20], big[64 << 20], *volatile held = big;
bool is(const char *name) { return !strcmp(act, name); }
int main() {
    scanf("%s %s", act, number);
    if (is("crash")) abort();
    if (is("litter") && (mkdir("left", 0700) || !fopen("left/over", "w"))) return 1;
    if (is("orphan") && fork() == 0) pause();
    while (is("flood")) fwrite(big, 1, 9999, stdout);
    for (int i = 0; i < 8 * is("bomb"); i++) fork();
    if (is("hog")) memset(held, 1, sizeof big);
    if (is("sleep") || is("bomb")) pause();
    while (is("spin")) held = big;
    puts(number);
}
"""
JAVA = """
public class Main {
    static void sleep() { try { Thread.sleep(60_000); } catch (InterruptedException woken) {} }
    static void start(boolean daemon) { Thread one = new Thread(Main::sleep); one.setDaemon(daemon); one.start(); }
    public static void main(String[] words) throws Exception {
        String[] line = new String(System.in.readAllBytes()).trim().split(" ");
        switch (line[0]) {
            case "crash": throw new Error();
            case "litter": java.nio.file.Files.createDirectory(java.nio.file.Path.of("left")); break;
            case "orphan": start(true); break;
            case "flood": for (;;) System.out.println("x".repeat(9999));
            case "bomb": for (int i = 0; i < 100; i++) start(false); break;
            case "hog": System.out.println(new byte[200 << 20].length); break;
            case "sleep": sleep(); break;
            case "spin": for (;;);
        }
        System.out.println(line[1]);
    }
}
"""
PROGRAMS = {Program(PYTHON, ".py"): 13, Program(CPP, ".cpp"): 26, Program(JAVA, ".java"): 1}
"""With their shares of the batches."""
JAVA_LIMITS = Limits(time=1, memory=48, output=1)
SECONDS_A_SERVER_WAITS = 6


def living(groups):
    """The processes in these process groups."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, group = stat.read_bytes().rpartition(b")")[2].split()[:3]
        except OSError, ValueError:
            continue
        if int(group) in groups and state != b"Z":
            found.append(int(stat.parent.name))
    return found


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def descriptors():
    gc.collect()
    return len(os.listdir("/proc/self/fd"))


class Soak:
    def __init__(self, runner):
        self.runner, self.workers, self.killed, self.served = runner, set(), 0, Counter()
        assert all(map(runner.build_for_search, PROGRAMS))

    def batch(self, seed):
        """Counts of (act, whether its verdict and output were right)."""
        chance = random.Random(seed)
        acts = chance.choices(list(ACTS), [share for _, share in ACTS.values()], k=BATCH)
        inputs = [f"{act} {seed * BATCH + index}\n".encode() for index, act in enumerate(acts)]
        [program] = chance.choices(list(PROGRAMS), list(PROGRAMS.values()))
        is_java = program.suffix == ".java"
        runs = self.runner.run_many(program, inputs, JAVA_LIMITS if is_java else LIMITS, served=is_java or seed % 2)
        self.served.update(program.suffix for run in runs if run.trace)
        self.workers.update(self.runner.pool.workers())
        counts = Counter()
        for act, input, run in zip(acts, inputs, runs, strict=True):
            right = run.failure == ACTS[act][0] and (bool(run.failure) or run.output == input.partition(b" ")[2])
            counts[act, "right" if right else f"WRONG: {run.failure} {run.detail}"] += 1
        return counts

    def kill_a_worker(self, seed):
        worker = random.Random(seed).choice(self.runner.pool.workers())
        if worker.jail:  # Its id is bubblewrap's, whose child is the supervisor.
            victims = Path(f"/proc/{worker.pid}/task/{worker.pid}/children").read_text().split()
        for pid in victims if worker.jail else [worker.pid]:
            os.kill(int(pid), signal.SIGKILL)
            self.killed += 1


def main():
    batches = int(sys.argv[1] if sys.argv[1:] else 100_000) // BATCH
    open_before, started, counts = descriptors(), time.monotonic(), Counter()
    with Runner() as runner, ThreadPoolExecutor(2) as threads:
        soak = Soak(runner)
        soak.batch(-1)
        memory_before = megabytes("self")
        for seed, batch in enumerate(threads.map(soak.batch, range(batches))):
            counts += batch
            # The last workers live long, so that a leak in them would show.
            if seed % BATCHES_BETWEEN_KILLS == 1 and seed < batches / 2:
                soak.kill_a_worker(seed)
        time.sleep(SECONDS_A_SERVER_WAITS)
        resident = living({worker.pid for worker in runner.pool.workers()})
        expected = sum(1 + worker.jail for worker in runner.pool.workers())
        largest = max(map(megabytes, resident))
        most_open = max(len(os.listdir(f"/proc/{pid}/fd")) for pid in resident) if os.getuid() == 0 else "?"
    growth = megabytes("self") - memory_before
    left = {
        "processes between runs": len(resident) - expected,
        "processes": len(living({worker.pid for worker in soak.workers})),
        "descriptors": descriptors() - open_before,
        "folders": sum(os.path.exists(worker.scratch) for worker in soak.workers),
    }
    for (act, outcome), count in sorted(counts.items()):
        print(f"{act:<8}{count:>8}  {outcome}")
    print(f"{counts.total()} runs in {time.monotonic() - started:.0f} s, {soak.killed} workers killed; left: {left}")
    print(f"served: {dict(soak.served)}")
    print(f"the host grew by {growth:.1f} MiB; the largest worker has {largest:.1f} MiB and {most_open} descriptors")
    sys.exit(any(outcome != "right" for _, outcome in counts) or any(left.values()) or growth > GROWTH_ALLOWED)


if __name__ == "__main__":
    main()
