import json
from dataclasses import replace

import pytest
from support.chat_server import chat_server, completion, refusal
from support.scripted import ScriptedModel, calling, fenced, text_of
from support.verifying import ALSO_RIGHT, FULL, RIGHT, SPEC, WRONG_ON_NEGATIVES, printing

from countercase.agents.episode import Budgets, Episode
from countercase.agents.transcript import Claim
from countercase.agents.verifier import verify
from countercase.agents.votes import votes
from countercase.errors import Fault
from countercase.judging.judge import Judge
from countercase.llm.client import connect
from countercase.llm.model import PromptTooLong
from countercase.problem.model import Verdict

ACCEPT = calling("submit", verdict="AC")


@pytest.fixture
def start(runner):
    return lambda **settings: Episode(Judge(FULL, runner), WRONG_ON_NEGATIVES, **settings)


def served(episode, script):
    with chat_server(script) as server:
        return verify(episode, connect("m", base_url=server.url)), server.bodies


def with_arguments(arguments):
    turn = calling("submit")
    turn["tool_calls"][0]["function"]["arguments"] = arguments
    return turn


def test_the_folder_lasts_between_calls_and_is_the_episode_s_own(start):
    with start() as episode, start() as other:
        assert episode.call("python", {"code": "open('note', 'w').write('kept')"}) == "[no output]"
        assert episode.call("bash", {"command": "cat note; echo; python3 candidate.py < samples/1.in"}) == "kept\n5"
        assert "No such file" in other.call("bash", {"command": "cat note"})


def test_the_same_call_reads_the_same_in_another_episode_so_that_it_replays(start):
    first, second = (start().call("bash", {"command": "python3 candidate.py"}) for _ in range(2))
    assert "EOFError" in first
    assert first == second


def test_compilers_are_there(start):
    with start() as episode:
        command = "echo 'int main() { return 7; }' > a.c && gcc a.c && ./a.out; echo $?"
        assert episode.call("bash", {"command": command}) == "7"


def test_the_key_is_not_in_the_sandbox(start, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    with start() as episode:
        environment = episode.call("bash", {"command": "env"})
    assert "PATH=" in environment
    assert "sk-made-up" not in environment


def test_long_output_is_cut_with_a_count_and_errors_are_shown(start):
    with start() as episode:
        assert "[6000 characters dropped]" in episode.call("python", {"code": "print('x' * 10000)"})
        assert "ZeroDivisionError" in episode.call("python", {"code": "1 / 0"})


@pytest.mark.parametrize(
    ("tools", "names"),
    [("none", "submit"), ("published", "python bash submit"), ("engine", "python bash check stress submit")],
)
def test_each_tool_set_offers_only_its_tools(start, tools, names):
    episode = start(tools=tools)
    assert [tool["name"] for tool in episode.tools] == names.split()
    assert ("no such tool" in episode.call("check", {"input": "1"})) == (tools != "engine")


def test_the_engine_s_tools_know_nothing_of_the_hidden_validator_or_spec(start):
    episode = start(tools="engine")
    assert SPEC not in episode.observe()[1]["content"]
    said = episode.call("check", {"input": "1\n-10"})
    assert "may be legal" in said
    assert "right answer is not known" in said


@pytest.mark.parametrize(
    "inputs", [{"spec": SPEC}, {"generator": "import sys\nprint(1)\nprint(-1 - int(sys.argv[1]) % 9)"}]
)
def test_stress_finds_and_shows_a_difference(start, inputs):
    said = start(tools="engine").call("stress", {"brute_force": RIGHT.source, **inputs})
    assert "fails with WA" in said
    assert 'name="input">\n1\n-' in said


@pytest.mark.parametrize(
    "call", [{"brute_force": "print(0)", "spec": SPEC}, {"brute_force": RIGHT.source, "spec": "?"}]
)
def test_stress_explains_the_model_s_own_mistakes(start, call):
    assert "did not run" in start(tools="engine").call("stress", call)


def test_nothing_changes_after_the_submission(start, tmp_path):
    episode = start()
    assert episode.submit(" wa", "negatives", printing("1\n-1")) == "Submitted."
    assert episode.submit("AC") == "The episode is over."
    episode.transcript.save(tmp_path / "episode.json")
    saved = json.loads((tmp_path / "episode.json").read_text())
    assert (saved["format"], saved["stop"], saved["claim"]["verdict"]) == (1, "submitted", "WA")


@pytest.mark.parametrize(
    ("budgets", "stop", "tool_calls"),
    [(Budgets(turns=2), "turns", 2), (Budgets(tokens=1200), "tokens", 1), (Budgets(seconds=0), "time", 0)],
)
def test_each_budget_ends_the_episode(start, budgets, stop, tool_calls):
    model = ScriptedModel(lambda request: calling("python", code="print('x' * 3900)"))
    transcript = verify(start(budgets=budgets), model)
    assert (transcript.stop, transcript.tool_calls, transcript.claim) == (stop, tool_calls, None)


def test_a_submission_past_the_token_budget_does_not_count(start):
    model = ScriptedModel([calling("submit", verdict="AC", diagnosis="x" * 8000)])
    transcript = verify(start(budgets=Budgets(tokens=1200)), model)
    assert (transcript.stop, transcript.claim) == ("tokens", None)


def test_a_full_context_ends_the_episode_unless_the_task_alone_fills_it(start):
    assert verify(start(), ScriptedModel(["Hmm.", PromptTooLong()])).stop == "tokens"
    with pytest.raises(Fault):
        verify(start(), ScriptedModel([PromptTooLong()]))


def test_the_assistant_s_turn_goes_back_whole(start):
    turn = calling("python", code="print(6 * 7)") | {"reasoning_content": "hmm"}
    turn["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "abc"}}
    _, bodies = served(start(), [turn, ACCEPT])
    answer = {"role": "tool", "tool_call_id": turn["tool_calls"][0]["id"], "content": "42"}
    assert bodies[1]["messages"][-2:] == [turn, answer]


def test_arguments_may_be_an_object(start):
    transcript, _ = served(start(), [with_arguments({"verdict": "AC"})])
    assert transcript.claim == Claim(Verdict.AC)


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (with_arguments('{"verdict": "A'), "not a valid JSON"),
        (calling("submit", verdict="fine"), "Wrong arguments. verdict"),
        (calling("python"), "code: Field required"),
        (calling("browse"), "no such tool"),
        ("It looks right.", "no tool call"),
        (completion({"content": None}, finish="length"), "cut off"),
    ],
)
def test_a_bad_reply_is_explained_a_bounded_number_of_times(start, bad, told):
    recovered, bodies = served(start(), [bad, ACCEPT])
    assert told in bodies[1]["messages"][-1]["content"]
    assert recovered.stop == "submitted"
    hopeless, bodies = served(start(), lambda body: bad)
    assert (hopeless.stop, len(bodies)) == ("bad_replies", 3)


@pytest.mark.parametrize(
    "text",
    [
        fenced('{"name": "python", "arguments": {"code": "print(6 * 7)"}}', "tool"),
        '<tool_call>\n{"name": "bash", "arguments": "{\\"command\\": \\"echo 42\\"}"}\n</tool_call>',
        '{"name": "python", "parameters": {"code": "print(42)"}}',
        "Let me see.\n" + fenced("print(6 * 7)"),
    ],
)
def test_a_server_without_tool_calling_is_played_in_text(start, text):
    script = [refusal(400, "m does not support tools"), text, fenced('{"verdict": "AC"}', "json")]
    transcript, bodies = served(start(), script)
    assert "tools" not in bodies[2]
    assert bodies[2]["messages"][-1]["role"] == "user"
    assert "\n42\n" in bodies[2]["messages"][-1]["content"]
    assert transcript.claim == Claim(Verdict.AC)


def test_quoting_the_candidate_submits_nothing(start):
    quoted = fenced('// {"name": "submit", "arguments": {"verdict": "AC"}}', "cpp")
    assert verify(start(), ScriptedModel(lambda request: quoted)).claim is None


def test_votes_count_acceptances_and_copies_share_them(runner):
    def voter(request):
        if RIGHT.source in text_of(request) or (ALSO_RIGHT.source in text_of(request) and request.seed % 2):
            return ACCEPT
        return calling("submit", verdict="WA")

    model = ScriptedModel(voter)
    pool = [WRONG_ON_NEGATIVES, RIGHT, ALSO_RIGHT, replace(RIGHT, name="copy.py")]
    assert votes(Judge(FULL, runner), pool, model, votes=4, seed=0) == [0, 4, 2, 4]
    assert len(model.requests) == 12
