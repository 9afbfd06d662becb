"""Served runs give what ordinary runs give, and whatever the server cannot do is done in the ordinary way."""

import time

import pytest
from support.running import java, needs_cpp, needs_java, python

from countercase.problem.model import Limits, Program, Verdict

pytestmark = needs_cpp

HEADERS = "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n#include <unistd.h>\n"
READ = 'int n; scanf("%d", &n);'
INPUTS = [b"%d\n" % n for n in range(1, 9)]


def served(runner, body, limits=Limits(time=1), **options):  # noqa: B008
    program = Program(f"{HEADERS}int calls;\nint main() {{ {body} }}", ".cpp") if isinstance(body, str) else body
    assert runner.build_for_search(program)
    return runner.run_many(program, INPUTS, limits, served=True, **options)


def test_each_run_starts_from_the_state_at_the_first_read(runner):
    runs = served(runner, f'calls = 40; printf("n="); {READ} if (n % 2) calls++; printf("%d", n + calls);')
    assert [run.output for run in runs] == [b"n=%d" % (n + 40 + n % 2) for n in range(1, 9)]
    assert any(run.trace for run in runs)


def test_c_is_served_too(runner):
    program = Program('#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); if (n > 4) puts("big"); }', ".c")
    assert runner.build_for_search(program)
    runs = runner.run_many(program, INPUTS, Limits(), served=True)
    assert [run.output for run in runs] == [b""] * 4 + [b"big\n"] * 4
    assert len({run.trace for run in runs}) > 1


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("abort();", Verdict.RE),
        ("for (volatile int i;;) i = 0;", Verdict.TLE),
        ("for (;;) pause();", Verdict.TLE),
        ("for (;;) { char *volatile p = (char *)malloc(1 << 20); memset(p, 1, 1 << 20); }", Verdict.MLE),
        ('for (;;) puts("more and more");', Verdict.WA),
    ],
)
def test_a_failure_is_reported_by_an_ordinary_run(runner, fault, verdict):
    limits = Limits(time=0.2 if verdict == Verdict.TLE else 5, memory=32, output=1)
    runs = served(runner, f'{READ} if (n == 3) {{ {fault} }} printf("%d", n);', limits)
    assert [run.failure for run in runs] == [None, None, verdict, *[None] * 5]
    assert not runs[2].trace
    assert runs[-1].output == b"8"


@pytest.mark.parametrize("body", ['puts("x");', f'puts("x"); fflush(stdout); {READ}'])
def test_a_program_that_never_reads_or_prints_first_is_not_served(runner, body):
    assert {(run.output, run.trace) for run in served(runner, body)} == {(b"x\n", b"")}


def test_the_limits_hold_before_the_first_read(runner):
    [run] = served(runner, f"for (volatile int i;;) i = 0; {READ}", Limits(time=0.2), until_failure=True)
    assert run.failure == Verdict.TLE


def test_a_run_finds_no_file_of_an_earlier_one(runner):
    runs = served(runner, f'{READ} printf("%d", access("left", F_OK)); fclose(fopen("left", "w"));')
    assert {run.output for run in runs} == {b"-1"}


def test_children_end_with_their_batch(runner):
    served(runner, f'{READ} if (!fork()) {{ for (int i = 0; i < 300; i++) usleep(10000), fopen("late", "w"); }}')
    time.sleep(0.05)
    looking = Program("import os, time\ntime.sleep(0.1)\nprint(os.listdir())", ".py")
    assert {run.output for run in runner.run_many(looking, [b""] * 4, Limits())} == {b"['main.py']\n"}


@pytest.mark.parametrize(
    "source",
    [
        "print(input())",
        "print(open(0).read(), end='')",
        "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); sys.stdout.close()",
        "import io, os; input = io.BytesIO(os.read(0, os.fstat(0).st_size)).readline; print(int(input()))",
        "import atexit; atexit.register(print, input())",
        "import threading; threading.Thread(target=lambda: print(input())).start()",
        "import builtins; n = input(); print(n); builtins.input = None; exit()",
        "print(input() + globals().get('mark', '')); mark = 'seen'",
    ],
)
def test_each_run_of_a_script_has_new_globals_and_streams(runner, source):
    runs = served(runner, python(source))
    assert [run.output for run in runs] == INPUTS
    assert all(run.trace for run in runs)


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("1 / 0", Verdict.RE),
        ("while True: pass", Verdict.TLE),
        ("held = b'x' * (100 << 20)", Verdict.MLE),
        ("while True: print('x' * 9999)", Verdict.WA),
    ],
)
def test_a_scripts_failure_is_reported_by_an_ordinary_run(runner, fault, verdict):
    limits = Limits(time=0.2 if verdict == Verdict.TLE else 5, memory=64, output=1)
    runs = served(runner, python(f"n = input()\nif n == '3':\n    {fault}\nprint(n)"), limits)
    assert [run.failure for run in runs] == [None, None, verdict, *[None] * 5]
    assert not runs[2].trace


@needs_java
def test_a_warm_jvm_forgets_static_fields_and_survives_a_crash(runner):
    body = "int n = new Scanner(System.in).nextInt(); System.out.println(n + calls++ + 0 / (n - 3));"
    runs = served(runner, java(body, "static int calls;"), Limits(time=5))
    assert [run.failure or run.output for run in runs] == [*INPUTS[:2], Verdict.RE, *INPUTS[3:]]
    assert runs[1].trace
