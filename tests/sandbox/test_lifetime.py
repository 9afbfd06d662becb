"""Workers that die, hosts that die, and machines that cannot isolate."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import dedent

import pytest
from support.packages import DOUBLE, PLAIN, lay_out
from support.running import children_of, eventually, members, programs_of, python

from countercase.errors import Fault
from countercase.judging.runner import Runner
from countercase.problem.model import Limits

SLEEPER = "import os, time; os.fork(); time.sleep(60)"
WITHOUT_LANDLOCK = """
    import errno
    from countercase.sandbox import kernel, seccomp
    kernel.prctl(38, 1)
    missing = seccomp._when(kernel.CREATE_RULESET, seccomp._fail(errno.ENOSYS))
    seccomp.Filter(seccomp._dispatch({}) + missing + seccomp._ALLOW).load()
    from countercase.cli.app import main
    main()
"""


@pytest.fixture(params=["1", "0"], ids=["bubblewrap", "landlock"])
def either_way(request, monkeypatch):
    monkeypatch.setenv("COUNTERCASE_BUBBLEWRAP", request.param)


def script(source, *words):
    return [sys.executable, "-c", dedent(source), *words]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_host_that_is_stopped_leaves_nothing(either_way, ending):
    host = script(f"""
        import json, signal
        from countercase.judging.runner import Runner
        from countercase.problem.model import Limits, Program
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with Runner(jobs=2) as runner:
            while len(runner.pool.workers()) < 2:
                runner.run_many(Program("", ".py"), [b""] * 2, Limits())
            workers = [(worker.pid, worker.jail, worker.scratch) for worker in runner.pool.workers()]
            print(json.dumps(workers), flush=True)
            runner.run_many(Program({SLEEPER!r}, ".py"), [b""] * 4, Limits(time=100))
    """)
    with subprocess.Popen(host, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        groups, jails, scratches = zip(*json.loads(process.stdout.readline()), strict=True)
        eventually(lambda: len(members(groups)) == 6 + sum(jails))
        process.send_signal(ending)
    if ending == signal.SIGINT:
        assert not members(groups)
    eventually(lambda: not members(groups))
    assert not any(map(os.path.exists, scratches))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_hack_ends_quietly_and_leaves_no_process(either_way, ending, tmp_path):
    stalls = "import os, time\nif input() == '1': print(2)\nelse: os.fork(); os.fork(); os.fork(); time.sleep(600)"
    lay_out(tmp_path, PLAIN | {"stalls.py": stalls, "right.py": DOUBLE})
    words = ["hack", ".", "stalls.py", "--ref", "right.py", "--time-limit", "600", "--budget", "600", "--jobs", "2"]
    source = """
        import signal
        from countercase.cli.app import main
        signal.signal(signal.SIGINT, signal.default_int_handler)
        main()
    """
    with subprocess.Popen(script(source, *words), cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            eventually(lambda: any(len(members({group})) > 8 for group in children_of(process.pid)))
            groups = children_of(process.pid)
            process.send_signal(ending)
            _, said = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, "Traceback" in said) == (130, False)
    assert not members(groups)


def test_a_killed_worker_is_replaced_and_its_run_repeated(either_way):
    with Runner(jobs=1) as runner, ThreadPoolExecutor(1) as thread:
        runner.run(python(""), b"", Limits())
        (worker,) = runner.pool.workers()
        supervisor = next(pid for pid in members({worker.pid}) if pid != worker.pid or not worker.jail)
        run = thread.submit(runner.run, python("import time; time.sleep(0.3); print(input())"), b"7", Limits())
        eventually(lambda: programs_of(runner) == 1 or run.done())
        os.kill(supervisor, signal.SIGKILL)
        assert (run.result().failure, run.result().output) == (None, b"7\n")
        assert runner.run(python("print(1)"), b"", Limits()).output == b"1\n"
        assert worker not in runner.pool.workers()
        eventually(lambda: not members({worker.pid}))


def test_closing_ends_other_threads_runs_with_a_fault():
    with ThreadPoolExecutor(1) as thread:
        with Runner(jobs=1) as runner:
            run = thread.submit(runner.run, python(SLEEPER), b"", Limits(time=100))
            eventually(lambda: programs_of(runner) == 2)
            groups = {worker.pid for worker in runner.pool.workers()}
        assert not members(groups)
        with pytest.raises(Fault, match="closed"):
            run.result()


def test_a_runner_leaves_no_descriptor():
    before = len(os.listdir("/proc/self/fd"))
    with Runner() as runner:
        runner.run_many(python("print('x' * (9 << 20))"), [b""] * 2, Limits())
        runner.interact(python(""), Limits(), python(""), Limits())
    assert len(os.listdir("/proc/self/fd")) <= before


def test_a_fork_of_the_host_gets_its_own_workers():
    host = script("""
        import os
        from countercase.judging.runner import Runner
        from countercase.problem.model import Limits, Program
        with Runner(jobs=1) as runner:
            runner.run(Program("", ".py"), b"", Limits())
            workers, child = runner.pool.workers(), os.fork()
            child and os.wait()
            output = runner.run(Program("print(1)", ".py"), b"", Limits()).output
            print(int(output), runner.pool.workers() == workers)
    """)
    assert subprocess.run(host, capture_output=True, text=True).stdout == "1 False\n1 True\n"


def test_a_bubblewrap_that_does_not_work_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("COUNTERCASE_BUBBLEWRAP", raising=False)
    with Runner() as runner:
        assert "PermissionError" in runner.run(python(f"open('{tmp_path}/bwrap')"), b"", Limits()).stderr
        assert "No permissions" in runner.pool.jail_failure


def test_it_refuses_where_it_cannot_isolate():
    refused = subprocess.run(script(WITHOUT_LANDLOCK, "doctor", "--json"), capture_output=True)
    assert refused.returncode == 4
    assert "Landlock" in json.loads(refused.stdout)["error"]
    assert "--no-sandbox" in json.loads(refused.stdout)["error"]


def test_without_the_sandbox_limits_still_hold():
    with Runner(sandbox=False) as runner:
        assert runner.run(python(f"print(len(open('{Path(__file__)}').read()) > 0)"), b"", Limits()).output == b"True\n"
        assert runner.run(python("while True: pass"), b"", Limits(time=0.05), fresh=True).failure == "TLE"


def test_before_landlock_scoped_signals_only_abort_works():
    process = script("""
        import os
        from countercase.sandbox import kernel, seccomp
        kernel.prctl(38, 1)
        kernel.prctl(kernel.SET_DUMPABLE, 0)
        seccomp.Filter(seccomp.program_filter(scoped_signals=False)).load()
        try:
            os.kill(os.getppid(), 0)
        except PermissionError:
            os.abort()
    """)
    assert subprocess.run(process).returncode == -signal.SIGSYS


def test_waiting_for_a_core_is_not_sleeping():
    """Eight programs share one core, so each takes several times its wall-clock allowance."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        with Runner(jobs=8) as runner:
            program = python("import time\nwhile time.process_time() < 0.15: pass")
            assert [run.failure for run in runner.run_many(program, [b""] * 8, Limits(time=0.3))] == [None] * 8
    finally:
        os.sched_setaffinity(0, cores)
