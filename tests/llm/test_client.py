import json
import threading
import time

import pytest
from support.chat_server import Answer, chat_server, completion, refusal
from support.scripted import fenced

from countercase.errors import Fault, UserError
from countercase.llm import endpoint
from countercase.llm.client import connect
from countercase.llm.extract import program_in
from countercase.llm.model import LimitReached, PromptTooLong, Request, Usage
from countercase.llm.parallel import concurrently
from countercase.llm.replies import priors
from countercase.llm.templates import user

HELLO = [user("hello")]
SOLUTION = "print(sum(map(int, input().split())))\n"
DRAFT = "print(input())"
KEY = "sk-made-up-for-this-test"


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_PAUSE_SECONDS", 0.001)


def ask(server, messages=HELLO, **settings):
    return connect("m", base_url=server.url).sample(Request(messages, **settings))


@pytest.mark.parametrize(
    "text",
    [
        f"A draft:\n{fenced(DRAFT)}\nThat is wrong. Finally:\n{fenced(SOLUTION)}",
        f"{fenced(SOLUTION)}\nFor example:\n{fenced('print(sum([1, 2]))')}\n{fenced('3', '')}",
        f"<think>\n{fenced(DRAFT)}\n</think>\n{fenced(SOLUTION)}",
        f"<think>\n{fenced(SOLUTION)}\n</think>\nThe program above solves it.",
    ],
)
def test_the_solution_is_found_among_drafts_demos_and_reasoning(text):
    with chat_server([text]) as server:
        assert program_in(ask(server)[0]).source == SOLUTION


def test_a_server_that_ignores_n_is_asked_again():
    with chat_server(["a", "b", "c", "d"]) as server:
        assert sorted(reply.text for reply in ask(server, count=4)) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    "answer",
    [
        refusal(400, "Invalid n value (currently only n = 1 is supported)"),
        refusal(500, "Only one completion choice is allowed"),
        refusal(422, "no"),
    ],
)
def test_a_server_that_refuses_n_is_sent_it_only_once(answer):
    with chat_server(lambda body: answer if "n" in body else "a") as server:
        model = connect("m", base_url=server.url)
        assert [len(model.sample(Request(HELLO, count=4))) for _ in range(2)] == [4, 4]
        assert sum("n" in body for body in server.bodies) == 1
        assert model.usage.calls == 8


def test_priors_follow_logprobs_and_are_uniform_without():
    with chat_server([completion("a", "b", logprobs=[-1.0, -2.0])]) as server:
        assert priors(ask(server, count=2, logprobs=True)) == pytest.approx([0.731, 0.269], abs=1e-3)
    with chat_server([refusal(400, "logprobs is not supported"), completion("a", "b")]) as server:
        assert priors(ask(server, count=2, logprobs=True)) == [0.5, 0.5]


@pytest.mark.parametrize(
    "message",
    [
        {"content": "yes", "reasoning": "hmm"},
        {"content": "yes", "reasoning_content": "hmm"},
        {"content": "<think>hmm</think>\nyes"},
        {"content": "hmm</think>yes"},
        {"content": [{"type": "text", "text": "<think>hmm</think>yes"}]},
    ],
)
def test_reasoning_is_kept_apart(message):
    with chat_server([message]) as server:
        [reply] = ask(server)
    assert (reply.reasoning, reply.text) == ("hmm", "yes")


@pytest.mark.parametrize(
    "message", [{"content": None, "reasoning": fenced(DRAFT)}, {"content": f"<think>{fenced(DRAFT)}\nbut"}]
)
def test_a_reply_cut_while_reasoning_is_truncated_and_has_no_program(message):
    with chat_server([completion(message, finish="length")]) as server:
        [reply] = ask(server)
    assert reply.truncated
    assert program_in(reply) is None
    assert reply.message["content"] is not None


def test_newer_names_for_parameters_are_learnt():
    def reasoning_model(body):
        if "max_tokens" in body:
            return refusal(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        return refusal(400, "'temperature' does not support 0.7") if "temperature" in body else "a"

    with chat_server(reasoning_model) as server:
        assert ask(server, max_tokens=9, temperature=0.7)[0].text == "a"
    assert server.bodies[-1]["max_completion_tokens"] == 9


def test_a_spent_quota_stops_every_request_at_once():
    with chat_server([refusal(429, "You exceeded your current quota.", "insufficient_quota")]) as server:
        model = connect("m", base_url=server.url)
        for _ in range(2):
            with pytest.raises(Fault, match="You exceeded your current quota"):
                model.sample(Request(HELLO))
    assert len(server.bodies) == 1


def test_other_429s_and_overloads_are_waited_out(monkeypatch):
    pauses = []
    monkeypatch.setattr(endpoint.time, "sleep", pauses.append)
    script = [refusal(429, "slow down", retry_after=7), refusal(429, "slow down"), refusal(503, "loading"), "a"]
    with chat_server(script) as server:
        assert ask(server)[0].text == "a"
    assert pauses[0] == 7
    assert pauses[1] < pauses[2]


def test_retries_end():
    with chat_server(lambda body: refusal(500, "broken")) as server, pytest.raises(Fault, match="500: broken"):
        ask(server)
    assert len(server.bodies) == endpoint.RETRIES + 1


def test_a_server_that_has_stopped_is_a_fault():
    with chat_server([]) as server:
        pass
    with pytest.raises(Fault, match="is it running"):
        ask(server)


@pytest.mark.parametrize("body", [b"<html>", {"choices": []}, {"error": "busy"}, [1], {"choices": [{}]}])
def test_an_answer_that_is_no_completion_is_a_fault(body):
    with chat_server([Answer(body)]) as server, pytest.raises(Fault):
        ask(server)


@pytest.mark.parametrize(("read", "cut"), [(2048, True), (5010, False)])
def test_a_cut_prompt_is_noticed_and_its_reply_not_kept(caplog, read, cut):
    with chat_server(lambda body: completion("a", usage={"prompt_tokens": read})) as server:
        for _ in range(2):
            ask(server, [user("word " * 5000)])
    assert ("read only 2048 tokens" in caplog.text) == cut
    assert len(server.bodies) == 1 + cut


def test_a_prompt_is_too_long_only_if_it_is_refused_without_room_for_a_reply():
    too_long = refusal(400, "This model's maximum context length is 4096 tokens.")
    with chat_server([too_long, "a", too_long, too_long]) as server:
        assert ask(server, max_tokens=8000)[0].text == "a"
        with pytest.raises(PromptTooLong):
            ask(server, [user("longer")], max_tokens=8000)


def test_a_rerun_replays_distinct_samples_in_order():
    with chat_server(["a", "b", "c", "d"]) as server:
        first, second = connect("m", base_url=server.url), connect("m", base_url=server.url)
        assert [first.sample(Request(HELLO))[0].text for _ in range(2)] == ["a", "b"]
        assert [reply.text for reply in second.sample(Request(HELLO, count=3))] == ["a", "b", "c"]
        assert ask(server, seed=1)[0].text == "d"
    assert (second.usage.calls, second.usage.cached_calls) == (3, 2)


def test_a_truncated_reply_is_asked_for_again_only_with_more_room():
    with chat_server([completion("a", finish="length"), "all"]) as server:
        assert [ask(server, max_tokens=room)[0].text for room in (1, 1, 50, 99)] == ["a", "a", "all", "all"]


def test_tokens_are_counted_and_limited():
    usage = {"prompt_tokens": 30, "completion_tokens": 21}
    with chat_server(lambda body: completion("a", "b", usage=usage)) as server:
        model = connect("m", base_url=server.url, max_tokens=100)
        for _ in range(2):
            model.sample(Request(HELLO, count=2))
        with pytest.raises(LimitReached, match="--max-tokens"):
            model.sample(Request(HELLO))
    assert model.usage == Usage(4, 60, 42)
    assert [body["max_tokens"] for body in server.bodies] == [50, 24]


def test_requests_run_at_once_and_never_pass_the_call_limit():
    together = threading.Barrier(5, timeout=30)
    with chat_server(lambda body: str(together.wait())) as server:
        model = connect("m", base_url=server.url, max_calls=5)
        with pytest.raises(LimitReached, match="--max-calls"):
            concurrently(model.sample, [Request(HELLO)] * 12)
    assert model.usage.calls == len(server.bodies) == 5


def test_the_caller_stops_waiting_at_its_deadline():
    released = threading.Event()
    with chat_server(lambda body: str(released.wait(30))) as server:
        with pytest.raises(TimeoutError):
            ask(server, deadline=time.monotonic() + 0.2)
        released.set()


def test_the_key_goes_to_the_server_and_nowhere_else(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\r\n")
    monkeypatch.setenv("COUNTERCASE_CACHE", str(tmp_path))
    with chat_server(["a", refusal(401, f"Incorrect API key: {KEY}")]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        model = connect("m")
        model.sample(Request(HELLO))
        with pytest.raises(UserError, match=r"Incorrect API key: \[key\]"):
            model.sample(Request(HELLO))
    assert server.keys[0] == f"Bearer {KEY}"
    [record] = tmp_path.rglob("*.json")
    assert json.loads(record.read_text())["message"]["content"] == "a"
    assert KEY not in record.read_text() + model.name


@pytest.mark.parametrize("url", [None, "localhost:8000", "http://localhost:port/v1"])
def test_a_missing_or_malformed_server_is_refused_before_anything_is_sent(url):
    with pytest.raises(UserError, match="--base-url"):
        connect("m", base_url=url)
