import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support.chat_server import chat_server
from support.maximum import (
    ALSO_RIGHT,
    FAILS_SAMPLE,
    NEGATIVE,
    NEVER_NEGATIVE,
    PROBLEM,
    RIGHT,
    Cast,
    answer,
    literals,
    role_in,
    write_folder,
)
from support.scripted import ScriptedModel, fenced

from countercase.commands.solve import solve
from countercase.errors import Fault, UserError
from countercase.llm.meter import Metered
from countercase.problem.model import Statement

CPP = """#include <cstdio>
int main() { int n, best = -2e9, x; scanf("%d", &n); while (n--) { scanf("%d", &x); if (x > best) best = x; }
printf("%d\\n", best); }
"""
SERIAL = {"method": "advermcts", "width": 1, "attacker_rollouts": 1, "rollouts": 3}


def splitting(*programs):
    return Cast(programs, tests=[literals(NEGATIVE)], arbiter=[answer("-3")])


def test_an_interrupted_search_gives_its_best_and_resumes_to_the_same_record(runner):
    whole = solve(PROBLEM, model=splitting(NEVER_NEGATIVE, RIGHT, ALSO_RIGHT), runner=runner, **SERIAL)
    cut = solve(PROBLEM, model=splitting(NEVER_NEGATIVE, RIGHT, KeyboardInterrupt()), runner=runner, **SERIAL)
    assert (cut.stop, cut.source, cut.rollouts) == ("interrupted", RIGHT, 2)
    resumed = solve(PROBLEM, model=splitting(ALSO_RIGHT), runner=runner, resume=True, **SERIAL)
    assert (resumed.programs, resumed.tests, resumed.trees) == (whole.programs, whole.tests, whole.trees)


def test_a_servers_failure_is_an_error_and_loses_nothing(runner):
    with pytest.raises(Fault):
        solve(PROBLEM, model=splitting(RIGHT, Fault("down")), runner=runner, seed=1, **SERIAL)
    assert solve(PROBLEM, model=splitting(FAILS_SAMPLE), runner=runner, seed=1, resume=True, **SERIAL).source == RIGHT


def test_a_limit_keeps_the_programs_that_were_paid_for(runner):
    result = solve(PROBLEM, model=Metered(Cast([RIGHT]), max_calls=4), runner=runner)
    assert (result.stop, result.source, result.calls) == ("limit", RIGHT, 4)


def test_no_call_is_made_past_the_time_limit(runner):
    result = solve(PROBLEM, model=Cast([RIGHT]), runner=runner, max_seconds=1e-9)
    assert (result.stop, result.source, result.calls, result.exit_status) == ("limit", None, 0, 1)


def test_a_reply_without_a_program_is_a_node_with_no_reward(runner):
    result = solve(PROBLEM, model=Cast(["", RIGHT]), runner=runner, method="best-of-n", width=1)
    assert [node.reward for node in result.trees["solver"].nodes] == [None, 0.0, 1.0]


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_cpp_with_the_compilers_warnings_as_the_gate(runner):
    sloppy = CPP.replace("int n,", "int unused, n,")
    model = ScriptedModel([fenced(sloppy, "cpp"), fenced(CPP, "cpp")])
    gate = "g++ -Wunused-variable -Werror -fsyntax-only {}"
    result = solve(PROBLEM, model=model, runner=runner, method="best-of-n", width=1, language="cpp", gate=gate)
    assert (result.source, result.suffix, [attempt.gated for attempt in result.programs]) == (
        CPP,
        ".cpp",
        [True, False],
    )
    assert "unused variable" in model.prompts[1]


@pytest.mark.skipif(not Path(sys.executable).with_name("mypy").exists(), reason="needs mypy")
def test_a_type_checker_in_a_virtual_environment_is_a_gate(runner):
    model = Cast([f"{RIGHT}count: int = 'none'\n", RIGHT])
    gate = f"'{Path(sys.executable).with_name('mypy')}' {{}}"
    result = solve(PROBLEM, model=model, runner=runner, method="best-of-n", width=1, gate=gate)
    assert (result.source, result.pool) == (RIGHT, [1])
    assert "Incompatible types" in model.prompts_for("program")[1]


def test_a_gate_reads_only_what_it_is_given(runner, tmp_path):
    (tmp_path / "rules").write_text("max")
    script = tmp_path / "gate.sh"
    script.write_text(f'#!/bin/sh\ngrep -f "{tmp_path}/rules" "$1"\n')
    script.chmod(0o755)
    settings = {"runner": runner, "method": "one-sample", "gate": f"{script} {{}}"}
    assert solve(PROBLEM, model=Cast(), **settings).programs[0].gated
    assert not solve(PROBLEM, model=Cast(), gate_reads=[tmp_path / "rules"], **settings).programs[0].gated


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"method": "magic"}, "unknown method"),
        ({"ablations": ["magic"]}, "unknown ablation"),
        ({"method": "best-of-n", "ablations": ["single-test"]}, "has none"),
        ({"ablations": ["random-tests", "no-attacker-tree"]}, "choose one"),
        ({"method": "advermcts", "ref": ["right.py"]}, "no oracle"),
        ({"rollouts": 0}, "--rollouts"),
        ({"max_seconds": float("nan")}, "--max-seconds"),
        ({"language": "cobol"}, "unknown language"),
        ({"gate": "true"}, "needs {}"),
        ({"gate": "'true {}"}, "quotes"),
        ({"gate": "no-such-tool {}"}, "not an installed"),
        ({"resume": True, "seed": 99}, "nothing to resume"),
        ({"save": True}, "no folder"),
        ({"model": None}, "needs a model"),
        ({"problem": replace(PROBLEM, tests=PROBLEM.tests[1:])}, "no samples"),
        ({"problem": replace(PROBLEM, statement=Statement())}, "no statement"),
        ({"problem": replace(PROBLEM, tests=PROBLEM.samples), "method": "hidden-verifier"}, "only samples"),
    ],
)
def test_a_mistake_is_refused_before_any_call(runner, settings, words):
    model = Cast()
    with pytest.raises(UserError, match=words):
        solve(**{"problem": PROBLEM, "model": model, "runner": runner, **settings})
    assert not model.requests


def test_a_guessed_label_is_never_saved(runner, tmp_path):
    result = solve(write_folder(tmp_path), model=splitting(NEVER_NEGATIVE, RIGHT), runner=runner, save=True, **SERIAL)
    assert (len(result.tests), result.saved) == (1, [])


def test_the_command_solves_through_a_server_and_saves_its_tests_on_resuming(cli, tmp_path):
    folder, cast = write_folder(tmp_path / "é problem"), Cast([NEVER_NEGATIVE, RIGHT])
    (tmp_path / "ref.py").write_text(ALSO_RIGHT)
    with chat_server(lambda body: cast.line(role_in(body["messages"][-1]["content"]))) as server:
        words = ["solve", folder, "--model", "m", "--base-url", server.url, "--width", 1, "--budget", 60]
        first = cli(*words, "--ref", "ref.py", "-o", "found.py", cwd=tmp_path)
        calls = len(server.bodies)
        second = cli(*words, "--resume", "--save", "--json")
        assert len(server.bodies) == calls
    assert (first.returncode, (tmp_path / "found.py").read_text()) == (0, RIGHT), first.stderr
    assert "survived a full attack" in first.stdout
    assert json.loads(second.stdout)["source"] == RIGHT
    assert [path.read_text() for path in sorted(folder.glob("test/solve*"))] == ["1\n-1\n", "-1\n"]
