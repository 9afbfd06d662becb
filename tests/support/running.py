"""Small helpers for tests of the sandbox."""

import os
import shutil
import time
from pathlib import Path
from textwrap import dedent

import pytest

from countercase.problem.model import Program

needs_cpp = pytest.mark.skipif(shutil.which("g++") is None, reason="g++ is not installed")
needs_java = pytest.mark.skipif(shutil.which("javac") is None, reason="Java is not installed")


def python(source):
    return Program(dedent(source).lstrip("\n"), ".py")


def cpp(source):
    return Program(dedent(source).lstrip("\n"), ".cpp")


def java(body, members=""):
    main = f"public static void main(String[] words) throws Exception {{ {body} }}"
    return Program(f"import java.util.*;\npublic class Main {{ {members} {main} }}", ".java")


def _living():
    """Each process's id, with its parent's and its group's."""
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            state, parent, group = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[:3]
        except OSError, ValueError:
            continue
        if state != b"Z":
            yield int(pid), int(parent), int(group)


def members(groups):
    """The ids of the living processes in these process groups."""
    return [pid for pid, _, group in _living() if group in groups]


def children_of(process):
    return {pid for pid, parent, _ in _living() if parent == process}


def programs_of(runner):
    """How many processes the runner's workers have beside themselves."""
    workers = runner.pool.workers()
    return len(members({worker.pid for worker in workers})) - sum(1 + worker.jail for worker in workers)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
