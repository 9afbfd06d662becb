"""No program is blamed for this machine's interpreter or compiler."""

import platform
import shutil

import pytest
from support.problems import problem_with, python
from support.pythons import installed
from support.running import needs_cpp

import countercase
from countercase import Program, UserError
from countercase.judging.pythons import other_pythons
from countercase.problem.load import load_program

PROBLEM = problem_with('s.int("n", 1, 20)', "5\n", "5\n", seconds=0.4)
DEEP = problem_with('s.choice("n", [5, 60000])', "5\n", "5\n", seconds=5)
ECHO = python("print(input())", "echo")
DESCENT = """
import functools, sys, threading
sys.setrecursionlimit(10**6)
@functools.cache
def down(n):
    return n and down(n - 1) + 1
"""
OLD_NAME = python("from re import TEMPLATE\nprint(input())")
OLD_CALL = python("import random\nn = int(input())\nprint(n if n != 9 else random.randrange(9.0, 10.0))")
# Floats are summed more exactly from 3.12.
EXACT_SUM = python("n = int(input())\nprint(n + (n == 9 and sum([0.1] * 10) != 1))")
PLAIN_SUM = python("n = int(input())\nprint(n + (n == 9 and sum([0.1] * 10) == 1))")


@pytest.fixture
def hack(runner):
    return lambda candidate, problem=PROBLEM, **options: countercase.hack(
        problem, candidate, **{"ref": [ECHO], "budget": 60, "runner": runner, **options}
    )


@pytest.fixture
def with_old_python(monkeypatch):
    monkeypatch.setenv("COUNTERCASE_PYTHONS", installed("3.11"))


def test_the_machines_other_interpreters_are_found(monkeypatch):
    installed("3.11")
    monkeypatch.delenv("COUNTERCASE_PYTHONS")
    options = [found.option for found in other_pythons()]
    assert "3.11" in options
    assert len(set(options)) == len(options)


@pytest.mark.parametrize("program", [OLD_NAME, OLD_CALL, PLAIN_SUM])
def test_a_failure_that_another_python_lacks_is_suspect_and_names_both(hack, with_old_python, program):
    result = hack(program)
    assert result.status == "suspect"
    assert all(version in result.diagnosis for version in (f"Python {platform.python_version()}", "Python 3.11"))
    assert "--python 3.11" in result.wrong.remedy


def test_a_real_bug_is_found_behind_a_failure_of_the_version(hack, with_old_python):
    program = python(f"{OLD_CALL.source}\nassert n != 17")
    assert (hack(program).status, hack(program).input) == ("broken", b"17\n")


def test_the_named_python_is_what_counts(hack, with_old_python):
    assert hack(OLD_NAME, python="3.11").status == hack(PLAIN_SUM, python="3.11").status == "survived"
    assert (hack(EXACT_SUM).status, hack(EXACT_SUM, python="3.11").status) == ("survived", "broken")
    ours = platform.python_version()
    assert hack(OLD_NAME, python=ours).status == hack(OLD_CALL, python=ours).status == "broken"


@pytest.mark.parametrize("source", ["print(input()", "n = int(input()); print(list(range(9))[n])"])
def test_a_plain_mistake_is_still_broken(hack, with_old_python, source):
    assert hack(python(source)).status == "broken"


def test_a_timeout_of_the_version_is_suspect(hack, with_old_python):
    program = python("import sys\nn = input()\nwhile n == '9' and sys.version_info > (3, 12): pass\nprint(n)")
    result = hack(program)
    assert (result.status, result.verdict) == ("suspect", "TLE")


def test_pypy_excuses_no_timeout(hack, monkeypatch):
    monkeypatch.setenv("COUNTERCASE_PYTHONS", installed("pypy"))
    program = python("import sys\nn = input()\nwhile n == '9' and 'PyPy' not in sys.version: pass\nprint(n)")
    result = hack(program, time_limit=1)
    assert (result.status, result.verdict) == ("broken", "TLE")
    assert "choose PyPy" in result.diagnosis


def test_judge_doubts_the_same_failures(runner, with_old_python):
    result = countercase.judge(PROBLEM, [OLD_NAME], runner=runner)
    assert result.exit_status == 3
    assert "Python 3.11" in result.programs[0].tests[0].message


@pytest.mark.parametrize("command", [countercase.hack, countercase.judge])
@pytest.mark.parametrize(
    ("source", "suffix", "words"),
    [
        ("import no_such_library", ".py", r"Python 3\.\d+.*no_such_library"),
        ("from math import no_such_name", ".py", r"Python 3\.\d+.*no_such_name"),
        ("import multiprocessing\nmultiprocessing.Pool(2)", ".py", "SemLock"),
        pytest.param("#include <no_such_header>", ".cpp", r"g\+\+ \d+.* no_such_header", marks=needs_cpp),
        pytest.param("#include <library/all>", ".cpp", r"g\+\+ \d+.* library/all", marks=needs_cpp),
        pytest.param("#include <algorithm>\nlong x = std::max(0LL, 1L);", ".cpp", "conflicting", marks=needs_cpp),
        pytest.param("#include <unistd.h>\nint link[9];", ".cpp", "previous declaration", marks=needs_cpp),
    ],
)
def test_what_the_machine_lacks_is_no_verdict(runner, command, source, suffix, words):
    with pytest.raises(UserError, match=words):
        command(PROBLEM, Program(source, suffix), runner=runner)


@needs_cpp
def test_the_named_standard_is_what_counts(hack):
    program = Program('#include <cstdio>\nconsteval int f() { return 5; }\nint main() { printf("%d", f()); }', ".cpp")
    assert hack(program).verdict == hack(program, std="c++20", compiler="g++").verdict == "WA"
    assert (hack(program, std="17").status, hack(program, std="c++17").verdict) == ("broken", "CE")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"python": "3.1"}, "not installed"),
        ({"python": "true"}, "not a Python"),
        ({"compiler": "g++-1"}, "not installed"),
        pytest.param({"compiler": "gcc"}, "not a compiler for cpp", marks=needs_cpp),
        ({"std": "2021"}, "not a standard of cpp"),
        pytest.param({"std": "c++77"}, r"g\+\+ \d+.*c\+\+77", marks=needs_cpp),
    ],
)
def test_a_name_that_means_nothing_is_refused(hack, options, words):
    with pytest.raises(UserError, match=words):
        hack(Program("int main() {}", ".cpp"), **options)


@pytest.mark.skipif(not shutil.which("rustc"), reason="rustc is not installed")
def test_other_editions_of_rust_are_tried(runner):
    assert runner.build(Program("fn main() { let async = 1; }", ".rs")).error is None


def test_a_deep_reference_convicts(hack):
    reference = python(f"{DESCENT}print(down(int(input())))")
    assert hack(python("print(int(input()) % 1000)"), DEEP, ref=[reference]).status == "broken"


def test_a_reference_that_is_slow_on_the_only_telling_input_is_waited_for(hack):
    reference = python("import time\nn = int(input())\nwhile n > 5 and time.process_time() < 1.5: pass\nprint(n)")
    assert hack(python("print(int(input()) % 1000)"), DEEP, ref=[reference]).status == "broken"


def test_a_reference_that_dies_in_a_thread_convicts_nobody(hack):
    reference = python("import threading\nthreading.Thread(target=lambda: {}[9]).start()")
    with pytest.raises(UserError, match=r"fails sample-1 on Python .*KeyError: 9"):
        hack(ECHO, ref=[reference])
    reference = python("import threading\nthreading.Thread(target=lambda: print({5: 5}[int(input())])).start()")
    result = hack(ECHO, ref=[reference])
    assert result.status == "survived"
    assert "KeyError" in result.diagnosis


def test_a_reference_must_repeat_its_answer(hack):
    # Only a fresh interpreter has a hash seed of its own.
    reference = python("import sys\nn = int(input())\nprint(n + (n == 9 and not sys.flags.hash_randomization))")
    assert hack(ECHO, ref=[reference]).status != "broken"


def test_a_deep_crash_is_a_crash(hack):
    program = python("import sys\nsys.setrecursionlimit(10**6)\ndef f(n): return f(n - 1) if n else 1 // 0\nf(300000)")
    result = hack(program, time_limit=2)
    assert (result.status, result.verdict) == ("broken", "RE")
    assert "ZeroDivisionError" in result.diagnosis


@pytest.mark.parametrize(
    ("name", "source", "printed"),
    [
        ("a.py", b"# coding: latin-1\nprint(ord('\xe9'))", b"233\n"),
        ("a.py", b"# coding: latin-1\nprint(len('\xc3\xa9'))", b"2\n"),
        pytest.param("a.c", b'#include <stdio.h>\nint main() { puts("\xe9"); }', b"\xe9\n", marks=needs_cpp),
    ],
)
def test_a_source_reaches_its_compiler_as_it_was_saved(runner, tmp_path, name, source, printed):
    (tmp_path / name).write_bytes(source)
    for fresh in (False, True):
        assert runner.run(load_program(tmp_path / name), b"", PROBLEM.limits, fresh=fresh).output == printed
