import json
from dataclasses import replace

import pytest
from support.chat_server import chat_server
from support.maximum import (
    ALSO_RIGHT,
    BRUTE_FORCES,
    FAILS_SAMPLE,
    NEVER_NEGATIVE,
    PROBLEM,
    RIGHT,
    SECRETS,
    SKIPS_LAST,
    Cast,
    printing,
    role_in,
    shorten_attacks,
    write_folder,
)
from support.scripted import calling

from countercase.commands.repair import repair
from countercase.errors import Fault, UserError
from countercase.llm.meter import Metered
from countercase.problem.model import Program, Statement

ACCEPTS = calling("submit", verdict="AC", diagnosis="")
REJECTS = calling("submit", verdict="WA", diagnosis="It clamps at zero.", generator="print(1); print(-7)")


@pytest.fixture
def mend(runner, request, monkeypatch):
    shorten_attacks(monkeypatch)
    # Written tools are kept for a statement, so each test has its own.
    own = replace(PROBLEM, statement=Statement(f"{PROBLEM.statement.text} {request.node.name}"))

    def run(model, *starts, **settings):
        settings = {"ref": [Program(ALSO_RIGHT, ".py")], **settings}
        programs = [Program(source, ".py") for source in starts or [NEVER_NEGATIVE]]
        return repair(own, programs, model=model, runner=runner, **settings)

    return run


def verdicts(result):
    return [[revision.verdict for revision in chain.revisions] for chain in result.chains]


def test_a_chain_stops_when_the_verifier_accepts(mend):
    result = mend(model := Cast([RIGHT], BRUTE_FORCES), ref=[])
    assert (result.source, result.status, result.chains[0].stop) == (RIGHT, "repaired", "accepted")
    assert "-print(max(0, *a))\n+print(max(a))\n" in result.diff
    (prompt,) = model.prompts_for("program")
    assert all(part in prompt for part in ("Verdict: WA", "diagnosis", "1\n-1\n", "expected output", "its output"))
    assert not [secret for secret in SECRETS for prompt in model.prompts if secret in prompt]


def test_a_program_that_survives_is_not_revised(mend):
    result = mend(model := Cast(), RIGHT)
    assert (result.status, result.diff, model.prompts_for("program")) == ("survived", "", [])


def test_a_kept_counterexample_catches_a_regression_with_no_call_to_the_verifier(mend):
    relapse = printing("max(a + [0])")
    result = mend(model := Cast([SKIPS_LAST, relapse]), rounds=2)
    assert [revision.caught_by_kept for revision in result.chains[0].revisions] == [False, False, True]
    assert (result.chains[0].stop, len(result.counterexamples), model.prompts_for("agent")) == ("rounds", 2, [])


def test_the_best_program_is_returned_and_not_the_last(mend):
    result = mend(Cast([NEVER_NEGATIVE, "print(input(", FAILS_SAMPLE]), FAILS_SAMPLE, rounds=3)
    assert verdicts(result) == [["WA", "WA", "CE", "WA"]]
    assert (result.source, result.status, result.exit_status) == (NEVER_NEGATIVE, "unrepaired", 1)


def test_a_reply_without_a_program_spends_its_round(mend):
    result = mend(model := Cast([""]), FAILS_SAMPLE, rounds=3)
    assert (result.source, verdicts(result), len(model.requests)) == (FAILS_SAMPLE, [["WA"]], 3)


def test_a_limit_returns_a_revision_as_unverified(mend):
    result = mend(Metered(Cast([RIGHT]), max_calls=1), FAILS_SAMPLE, ref=[])
    assert (result.source, result.status, result.chains[0].stop) == (RIGHT, "unverified", "limit")


@pytest.mark.parametrize("verifier", ["engine", "arbiter"])
def test_a_verifier_with_no_oracle_and_no_verdict_accepts_nothing(mend, verifier):
    result = mend(Cast(agent=["Hmm."]), ref=[], verifier=verifier)
    assert (result.status, result.chains[0].stop, result.exit_status) == ("unverified", "undecided", 1)


def test_an_interrupt_returns_the_best_so_far(mend):
    result = mend(Cast([NEVER_NEGATIVE, KeyboardInterrupt()]), FAILS_SAMPLE)
    assert (result.source, result.chains[0].stop) == (NEVER_NEGATIVE, "interrupted")


def test_a_servers_failure_is_an_error(mend):
    with pytest.raises(Fault):
        mend(Cast([Fault("down")]), FAILS_SAMPLE)


def test_best_of_eight_with_eight_revisions(mend):
    result = mend(model := Cast([FAILS_SAMPLE] * 63 + [RIGHT]), FAILS_SAMPLE, chains=8)
    assert [len(chain.revisions) for chain in result.chains] == [9] * 8
    assert (result.source, len(model.prompts_for("program"))) == (RIGHT, 64)


@pytest.mark.parametrize("feedback", ["V", "D", "X", "V+D", "vdx"])
def test_published_feedback_shows_only_its_parts(mend, feedback):
    mend(model := Cast([RIGHT], agent=[REJECTS, ACCEPTS]), ref=[], verifier="arbiter", feedback=feedback)
    (prompt,) = model.prompts_for("program")
    marks = {"V": "Verdict: WA", "D": "clamps at zero", "X": "Python program that prints", "I": "its output"}
    assert {part for part, mark in marks.items() if mark in prompt} == set(feedback.upper()) - {"+"}


def test_the_judges_feedback_is_its_verdict_alone(mend):
    result = mend(model := Cast([RIGHT]), feedback="judge")
    (prompt,) = model.prompts
    assert (result.status, verdicts(result)) == ("repaired", [["WA", "AC"]])
    assert "Verdict: WA" in prompt
    assert not any(secret in prompt for secret in SECRETS)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"feedback": "VQ"}, "feedback"),
        ({"verifier": "x"}, "verifier"),
        ({"rounds": 0}, "rounds"),
        ({"chains": 1}, "2"),
    ],
)
def test_a_mistake_is_refused(mend, settings, words):
    with pytest.raises(UserError, match=words):
        mend(Cast(), RIGHT, ALSO_RIGHT, **settings)


def test_the_command_never_overwrites_a_file(cli, tmp_path):
    folder, cast, mine = write_folder(tmp_path / "problem"), Cast([RIGHT]), tmp_path / "mine.py"
    mine.write_text(FAILS_SAMPLE)
    with chat_server(lambda body: ACCEPTS if "tools" in body else cast.line(role_in(str(body)))) as server:
        words = ["repair", folder, mine, "--model", "m", "--base-url", server.url, "--budget", 0.1]
        refused = cli(*words, "-o", mine)
        assert (refused.returncode, server.bodies) == (2, [])
        done = cli(*words, "-o", tmp_path / "fixed.py", "--json")
        shown = cli(*words)
    assert json.loads(done.stdout)["source"] == (tmp_path / "fixed.py").read_text() == RIGHT
    assert "+print(max(a))" in shown.stdout
    assert mine.read_text() == FAILS_SAMPLE
