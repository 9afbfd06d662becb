from dataclasses import replace

import pytest
from support.maximum import FAILS_SAMPLE, NEVER_NEGATIVE, PROBLEM, RIGHT, SECRETS, Cast, printing
from support.scripted import ScriptedModel, calling, fenced, text_of

from countercase.agents.contest_judge import CappedJudge
from countercase.commands.contest import contest
from countercase.errors import UserError
from countercase.judging.judge import Judge
from countercase.llm.model import LimitReached
from countercase.llm.parallel import concurrently
from countercase.problem.model import Program, Subtask

SUBTASKS = (Subtask("positive", 30, ("1",)), Subtask("negative", 70, ("hidden",)))
CONTEST = replace(PROBLEM, subtasks=SUBTASKS)
ONLY_NEGATIVE = printing("min(0, max(a))")
ACCEPTS = calling("submit", verdict="AC", diagnosis="")
REJECTS = calling("submit", verdict="WA", diagnosis="Wrong.", generator="print(1); print(1)")


def variants(source, count):
    return [f"{source}# {number}\n" for number in range(count)]


def test_each_subtask_has_its_chains_and_counts_its_best_submission(runner):
    def script(request):
        return (
            ACCEPTS if request.tools else fenced(ONLY_NEGATIVE if '"negative"' in text_of(request) else NEVER_NEGATIVE)
        )

    result = contest(CONTEST, chains=2, model=(model := ScriptedModel(script)), runner=runner)
    assert sorted(marks.points for marks in result.submissions) == [(0, 70), (30, 0)]
    assert (result.score, result.expected_score, result.source) == (100, 100, ONLY_NEGATIVE)
    assert {name: len(chains) for name, chains in result.subtasks.items()} == {"positive": 2, "negative": 2}
    assert not [secret for secret in SECRETS for prompt in model.prompts if secret in prompt]


def test_accepted_programs_go_first_and_the_rest_by_lot(runner):
    sources = iter([NEVER_NEGATIVE, ONLY_NEGATIVE, *variants(FAILS_SAMPLE, 2)])

    def script(request):
        if not request.tools:
            return fenced(next(sources))
        return ACCEPTS if NEVER_NEGATIVE in text_of(request) else REJECTS

    result = contest(CONTEST, chains=2, rounds=0, submissions=2, model=ScriptedModel(script), runner=runner)
    assert (len(result.submissions), result.submissions[0].source) == (2, NEVER_NEGATIVE)
    assert result.expected_score == pytest.approx(30 + 70 / 3)


def test_a_chain_that_is_never_accepted_submits_its_last_revision(runner):
    model = Cast([FAILS_SAMPLE, NEVER_NEGATIVE, RIGHT], agent=[REJECTS])
    result = contest(PROBLEM, chains=1, rounds=2, verifier="arbiter", model=model, runner=runner)
    assert ([marks.source for marks in result.submissions], result.score) == ([RIGHT], 100)


def test_the_judges_feedback_spends_submissions_and_never_passes_the_cap(runner):
    model = Cast(variants(FAILS_SAMPLE, 99))
    result = contest(CONTEST, chains=4, submissions=7, feedback="judge", model=model, runner=runner)
    assert (len(result.submissions), result.score, result.expected_score) == (7, 0, 0)
    assert "limit" in {chain.stop for chains in result.subtasks.values() for chain in chains}


def test_the_cap_holds_under_concurrent_submissions(runner):
    judge = CappedJudge(Judge(CONTEST, runner), cap=3)
    with pytest.raises(LimitReached):
        concurrently(judge.submit, [Program(source, ".py") for source in variants(RIGHT, 12)])
    assert len(judge.submitted) == 3


def test_a_problem_with_only_samples_has_no_real_judge(runner):
    with pytest.raises(UserError, match="no official tests"):
        contest(replace(PROBLEM, tests=PROBLEM.samples), model=Cast(), runner=runner)
