import gc
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.running import python

from countercase.errors import Fault, UserError
from countercase.judging.results import Run
from countercase.judging.spreading import Spread
from countercase.problem.model import Limits, Program, Verdict

LIMITS = Limits(time=5)


def test_many_runs_come_back_in_order(runner):
    runs = runner.run_many(python("print(int(input()) * 2)"), [b"%d" % n for n in range(200)], LIMITS)
    assert [int(run.output) for run in runs] == list(range(0, 400, 2))


def test_until_failure_ends_at_the_first(runner):
    runs = runner.run_many(
        python("assert int(input()) % 40"), [b"%d" % n for n in range(1, 200)], LIMITS, until_failure=True
    )
    assert [run.failure for run in runs] == [None] * 39 + [Verdict.RE]


def test_a_run_cut_by_the_deadline_is_dropped(runner):
    program = python("import time; time.sleep(int(input()))")
    runs = runner.run_many(program, [b"0", b"600", b"0"], Limits(time=1000), deadline=time.monotonic() + 0.3)
    assert [run.failure for run in runs] in ([None], [])
    assert runner.run_many(program, [b"0"], LIMITS, deadline=time.monotonic()) == []


@given(st.lists(st.booleans(), min_size=1, max_size=80), st.integers(1, 4), st.integers(1, 9), st.booleans())
def test_spreading_gives_a_prefix_however_batches_are_cut(fails, jobs, most, until_failure):
    def run(indices):
        return [Run(Verdict.RE if fails[index] else None, b"%d" % index) for index in indices[:most]]

    runs = Spread(len(fails), jobs, run, until_failure=until_failure).runs()
    count = fails.index(True) + 1 if until_failure and any(fails) else len(fails)
    assert [int(run.output) for run in runs] == list(range(count))


def test_a_fault_in_any_batch_reaches_the_caller():
    def run(indices):
        if 30 in indices:
            raise Fault("lost")
        return [Run(None, b"")] * len(indices)

    with pytest.raises(Fault, match="lost"):
        Spread(100, 3, run, until_failure=False).runs()


def test_hundreds_of_threads_share_the_workers(runner):
    with ThreadPoolExecutor(200) as threads:
        runs = threads.map(lambda n: runner.run(python(f"print({n})"), b"", LIMITS, alone=n % 50 == 0), range(200))
        assert [int(run.output) for run in runs] == list(range(200))


def test_a_run_alone_overlaps_no_other(runner):
    program = python("import time; print(time.monotonic()); time.sleep(0.02)")
    with ThreadPoolExecutor(7) as threads:
        runs = list(threads.map(lambda n: runner.run(program, b"", LIMITS, alone=n == 3), range(7)))
    alone = runs.pop(3)
    assert all(run.ended < float(alone.output) or alone.ended < float(run.output) for run in runs)


def test_files_go_in_and_come_out(runner, tmp_path):
    (tmp_path / "on disk é").write_bytes(b"b")
    program = python("import sys; open('out/said', 'w').write(open('in/a').read() + sys.argv[1])")
    files = [{"in/a": data, "out/": b""} for data in (b"a", tmp_path / "on disk é")]
    runs = runner.run_many(program, [b"", b""], LIMITS, arguments=["!"], files=files, keep=["out/said", "absent"])
    assert [run.files for run in runs] == [{"out/said": b"a!"}, {"out/said": b"b!"}]


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", ""])
def test_a_file_cannot_be_put_outside_the_folder(runner, name):
    with pytest.raises(UserError, match="outside"):
        runner.run(python(""), b"", LIMITS, files={name: b""})
    with pytest.raises(UserError, match="outside"):
        runner.build(Program("", ".py", files=((name, b""),)))


def test_a_missing_input_is_the_users_mistake(runner, tmp_path):
    with pytest.raises(UserError, match="cannot read"):
        runner.run(python(""), tmp_path / "absent", LIMITS)


def test_a_large_output_is_a_file_that_goes_with_its_run(runner):
    run = runner.run(python("print('x' * (9 << 20))"), b"", LIMITS)
    assert runner.run(python("print(len(input()))"), run.output, LIMITS).output == b"%d\n" % (9 << 20)
    path = Path(str(run.output))
    del run
    gc.collect()
    assert not path.exists()


def test_much_on_standard_error_is_no_failure(runner):
    run = runner.run(python("import sys; sys.stderr.write('x' * (3 << 20) + 'end')"), b"", Limits(output=1))
    assert run.failure is None
    assert run.stderr.endswith("end")


def test_only_a_fresh_run_has_its_own_hash_seed(runner):
    program = python("print(hash('a'))")
    assert len({run.output for run in runner.run_many(program, [b""] * 3, LIMITS)}) == 1
    assert len({run.output for run in runner.run_many(program, [b""] * 3, LIMITS, fresh=True)}) == 3


@pytest.mark.parametrize(
    "source", ["import random; print(random.random())", "import numpy; print(numpy.random.rand())"]
)
def test_forks_do_not_repeat_random_numbers(runner, source):
    assert len({float(run.output) for run in runner.run_many(python(source), [b""] * 4, LIMITS)}) == 4


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("module", ["helper", "graphlib"])
def test_a_python_program_imports_its_own_files(runner, fresh, module):
    runner.run(python("import graphlib"), b"", LIMITS)
    program = Program(f"import {module}; print({module}.x)", ".py", files=((f"{module}.py", b"x = 5"),))
    assert runner.run(program, b"", LIMITS, fresh=fresh).output == b"5\n"


@pytest.mark.parametrize("source", ["\ufeffprint('é')\r\n", "# coding: shift_jis\nprint('é')", "print('é')"])
def test_source_as_editors_save_it(runner, source):
    for fresh in (False, True):
        assert runner.run(Program(source, ".py"), b"", LIMITS, fresh=fresh).output.decode() == "é\n"


def test_a_syntax_error_is_reported_without_running_anything(runner):
    assert "line 2" in runner.build(python("print(1)\nx = (")).error
    assert runner.build(python("raise SystemExit(1)")).error is None
    assert runner.run(python("x = ("), b"", LIMITS, fresh=True).failure == Verdict.CE


def test_a_shell_keeps_its_folder_and_reads_what_it_is_given(runner, tmp_path):
    (folder := tmp_path / "a é").mkdir()
    (tmp_path / "tool").write_text("given")
    runner.shell(
        ["sh", "-c", f"cat - {tmp_path}/tool > note"], folder, LIMITS, input=b"> ", readable=[tmp_path / "tool"]
    )
    assert runner.shell(["python3", "-c", "print(open('note').read())"], folder, LIMITS).output == b"> given\n"
    assert runner.shell(["no-such-command"], folder, LIMITS).exit_status == 127


def test_an_interactor_may_speak_after_the_program_has_gone(runner):
    both = runner.interact(python(""), LIMITS, python("import sys; sys.stdin.read(); print('x' * (3 << 20))"), LIMITS)
    assert both.interactor.failure is None


def test_a_deadlock_is_the_programs_time_limit(runner):
    both = runner.interact(python("input()"), Limits(time=0.05), python("input()"), LIMITS)
    assert (both.program.failure, both.interactor_first) == (Verdict.TLE, False)
