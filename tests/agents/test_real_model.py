"""The wiring, against a real server: set REAL_MODEL and REAL_MODEL_URL. A weak model will do."""

import json
import os

import pytest
from support.verifying import FULL, RIGHT, SPEC, WRONG_ON_NEGATIVES, write_problem

from countercase.agents.episode import Budgets, Episode
from countercase.agents.hidden_judge import judge_claim
from countercase.agents.reward import reward
from countercase.agents.verifier import verify
from countercase.attack.arena import Arena
from countercase.judging.judge import Judge
from countercase.llm.client import connect

pytestmark = pytest.mark.real_model


@pytest.fixture
def served():
    if not {"REAL_MODEL", "REAL_MODEL_URL"} <= os.environ.keys():
        pytest.skip("set REAL_MODEL and REAL_MODEL_URL")
    return os.environ["REAL_MODEL"], os.environ["REAL_MODEL_URL"]


def test_hack_never_breaks_a_right_program(served, cli, tmp_path):
    write_problem(tmp_path, RIGHT)
    (tmp_path / "problem/spec.py").write_text(SPEC)
    model = "--model", served[0], "--base-url", served[1], "--max-tokens", 300
    done = cli("hack", "problem", "right.py", *model, "--budget", 1, "--json", cwd=tmp_path, timeout=900)
    print(done.stdout, done.stderr)
    assert (done.returncode, json.loads(done.stdout)["status"]) in {(0, "survived"), (3, "suspect")}


def test_an_episode_ends_and_is_judged(served, runner):
    judge = Judge(FULL, runner)
    episode = Episode(judge, WRONG_ON_NEGATIVES, budgets=Budgets(turns=4, tokens=1000))
    transcript = verify(episode, connect(served[0], base_url=served[1]))
    facts = judge_claim(Arena(judge, references=[RIGHT]), WRONG_ON_NEGATIVES, transcript.claim)
    print(transcript, facts, reward(facts), sep="\n")
    assert transcript.stop is not None
    assert transcript.usage.completion_tokens > 0
    assert (reward(facts) >= 0.9) == facts.broke
