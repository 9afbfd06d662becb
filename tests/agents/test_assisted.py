import json
from dataclasses import replace

import pytest
from support.chat_server import chat_server, refusal
from support.maximum import shorten_attacks
from support.scripted import ScriptedModel, calling
from support.verifying import (
    ALSO_RIGHT,
    BARE,
    CRASHES_ON_ONE,
    RIGHT,
    SPEC,
    WRONG_ON_NEGATIVES,
    author,
    printing,
    write_problem,
)

from countercase.agents.assisted import attack_as_published, attack_with_model
from countercase.attack.arena import Arena
from countercase.errors import Fault
from countercase.judging.judge import Judge
from countercase.llm.meter import Metered
from countercase.llm.model import Request
from countercase.problem.model import Program

WITH_SPEC = replace(BARE, spec_source=SPEC)
BRUTE_FORCES = [RIGHT.source, ALSO_RIGHT.source]
NEEDLE = "5\n3 -7 8 -2 6"
# Hashed, so that the engine cannot take the numbers from the source.
WRONG_ON_NEEDLE = Program(
    f"input()\na = tuple(map(int, input().split()))\nprint(max(a) + (hash(a) == {hash((3, -7, 8, -2, 6))}))", ".py"
)


@pytest.fixture
def arena(runner, monkeypatch):
    shorten_attacks(monkeypatch)
    return lambda problem=WITH_SPEC, **tools: Arena(Judge(problem, runner), **tools)


def rejecting(verdict, generator):
    return calling("submit", verdict=verdict, diagnosis="my reason", generator=generator)


def test_what_the_engine_breaks_costs_no_call(arena):
    model = author()
    assert attack_with_model(arena(), CRASHES_ON_ONE, model, budget=30).status == "broken"
    assert not model.requests


def test_written_tools_break_without_a_reference_and_without_seeing_the_candidate(arena):
    model = author(specs=[SPEC] * 2, brute_forces=BRUTE_FORCES)
    outcome = attack_with_model(arena(BARE), WRONG_ON_NEGATIVES, model, budget=30)
    assert (outcome.status, outcome.counterexample.input) == ("broken", b"1\n-1\n")
    assert not any("max(0" in prompt for prompt in model.prompts)


def test_the_agent_breaks_what_survives(arena):
    script = [calling("check", input=NEEDLE), rejecting("WA", printing(NEEDLE))]
    transcripts = []
    model = author(brute_forces=BRUTE_FORCES, verifier=script)
    outcome = attack_with_model(arena(), WRONG_ON_NEEDLE, model, budget=30, record=transcripts.append)
    assert (outcome.status, outcome.counterexample.expected) == ("broken", b"8\n")
    assert "fails with WA" in transcripts[0].messages[3]["content"]


def test_a_wrong_brute_force_breaks_no_right_program(arena):
    model = author(
        brute_forces=[WRONG_ON_NEGATIVES.source, RIGHT.source], verifier=[rejecting("WA", printing("1\n-1"))]
    )
    assert attack_with_model(arena(), ALSO_RIGHT, model, budget=30).status != "broken"


@pytest.mark.parametrize(
    ("candidate", "turn", "references", "status", "said"),
    [
        (WRONG_ON_NEGATIVES, rejecting("WA", printing("1\n-5")), [RIGHT], "broken", "my reason"),
        (WRONG_ON_NEGATIVES, rejecting("WA", printing("1\n-5")), [], "suspect", "my reason"),
        (CRASHES_ON_ONE, rejecting("WA", printing("1\n5")), [], "broken", "my reason"),
        (WRONG_ON_NEGATIVES, rejecting("WA", printing("1\n-50")), [RIGHT], "survived", "illegal"),
        (WRONG_ON_NEGATIVES, rejecting("WA", printing("1\n5")), [RIGHT], "survived", "does not fail"),
        (WRONG_ON_NEGATIVES, rejecting("WA", "1 / 0"), [RIGHT], "survived", "generator failed"),
        (RIGHT, rejecting("TLE", printing("1\n5")), [], "survived", "does not fail"),
        (RIGHT, rejecting("CE", None), [], "survived", "no input"),
        (Program("print(", ".py"), rejecting("CE", None), [], "broken", "SyntaxError"),
        (RIGHT, calling("submit", verdict="AC"), [], "survived", "no fault"),
        (RIGHT, "Looks fine.", [], "survived", "gave no verdict"),
    ],
)
def test_a_model_s_opinion_is_weighed_by_the_rules_of_evidence(arena, candidate, turn, references, status, said):
    outcome = attack_as_published(arena(references=references), candidate, ScriptedModel(lambda request: turn))
    assert outcome.status == status
    assert said in outcome.diagnosis


def test_a_limit_gives_the_engine_s_result_and_says_so(arena):
    model = Metered(author(brute_forces=BRUTE_FORCES), max_calls=1)
    outcome = attack_with_model(arena(), RIGHT, model, budget=30)
    assert outcome.status == "survived"
    assert "--max-calls" in outcome.diagnosis


def test_a_server_s_failure_is_no_verdict(arena):
    with pytest.raises(Fault):
        attack_with_model(arena(), RIGHT, ScriptedModel(lambda request: Fault("down")), budget=30)


def test_hack_with_a_model_through_the_command(cli, tmp_path):
    write_problem(tmp_path, WRONG_ON_NEGATIVES)
    model = author(specs=[SPEC] * 2, brute_forces=BRUTE_FORCES)
    with chat_server(lambda body: model.sample(Request(body["messages"]))[0].text) as server:
        done = cli("hack", "problem", "negatives.py", "--model", "m", "--base-url", server.url, "--json", cwd=tmp_path)
    assert done.returncode == 1
    assert json.loads(done.stdout)["input"] == "1\n-1\n"


def test_a_spent_quota_ends_the_command_with_the_provider_s_words(cli, tmp_path):
    write_problem(tmp_path, RIGHT)
    with chat_server([refusal(429, "Check your plan.", "insufficient_quota")]) as server:
        model = "--model", "m", "--base-url", server.url
        done = cli("hack", "problem", "right.py", "--method", "arbiter", *model, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (4, "")
    assert done.stderr.endswith("429: Check your plan.\n")
