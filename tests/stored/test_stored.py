"""What a release stored still opens. Each folder here was written by the release that it is named for."""

import shutil
from pathlib import Path

import pytest
from support import datasets

import countercase
from countercase.agents.hidden_judge import judge_claim
from countercase.agents.transcript import Claim
from countercase.problem.model import Verdict
from countercase.rl.environment import Environment, TrainingRecipe


@pytest.fixture(params=["0.1.0"])
def stored(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "stored"))


def test_a_spec_and_a_saved_test(stored, runner):
    assert countercase.gen("problem", count=3, runner=runner).complete
    wrong = countercase.Program(datasets.STARTS_AT_ZERO, ".py")
    tests = countercase.judge("problem", [wrong], runner=runner).programs[0].tests
    assert [(test.name, test.verdict) for test in tests] == [("sample-1", "AC"), ("hack-001", "WA")]


def test_a_run_resumes_with_nothing_to_do(stored, runner):
    before = Path("run/records.jsonl").read_bytes()
    settings = {"reference": True, "candidates": "pseudo-correct", "budget": 5, "runner": runner}
    assert countercase.bench("verify", "largest.jsonl", out="run", **settings).records == {"engine": 1}
    assert Path("run/records.jsonl").read_bytes() == before


def test_a_training_set_gives_rewards_and_needs_no_judging_again(stored, runner):
    with Environment(TrainingRecipe(data="set"), runner) as environment:
        task = environment.task(next(row["task"] for row in environment.tasks.rows("train") if row["band"] == "1-75"))
        claim = Claim(Verdict.WA, "", "print(99)")
        assert judge_claim(task.arena, task.candidate.program, claim, task.candidate.verdict).broke
    assert countercase.curate("adding.jsonl", "set", runner=runner).judged == 0
