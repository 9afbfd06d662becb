"""The adapters against stand-ins for the few names that they use. Neither trainer runs without GPUs."""

import asyncio
import importlib
import json
import sys
from enum import Enum
from types import SimpleNamespace as Namespace

import numpy
import pytest
from support.training import Characters, hack, task_in, turn

SHORT, LONG = [hack(80)], [turn("bash", command="true"), hack(80)]
HARMLESS, DOWN = [hack(5)], [ConnectionError("the server is down")]


@pytest.fixture
def adapter(monkeypatch, environment):
    def load(name, modules):
        for module, names in modules.items():
            monkeypatch.setitem(sys.modules, module, Namespace(**names))
        monkeypatch.delitem(sys.modules, f"countercase.rl.{name}", raising=False)
        loaded = importlib.import_module(f"countercase.rl.{name}")
        monkeypatch.setattr(loaded, "lasting_environment", lambda recipe: environment())
        return loaded

    return load


def next_turn(script):
    if isinstance(ids := script.pop(0), Exception):
        raise ids
    return ids


@pytest.fixture
def slime(adapter, task_set):
    args = Namespace(partial_rollout=False, use_rollout_routing_replay=False, rollout_top_p=1.0)
    vars(args).update(sglang_router_ip="router", sglang_router_port=1, rollout_max_prompt_len=None)
    vars(args).update(countercase={"data": task_set}, apply_chat_template_kwargs={}, grpo_std_normalization=False)
    state = type("State", (), {"args": args, "tokenizer": Characters(), "aborted": False})()
    script, logged = [], {}

    async def post(url, payload):
        ids = next_turn(script)[: payload["sampling_params"]["max_new_tokens"]]
        tokens = [(-0.5, id, None) for id in ids]
        return {"meta_info": {"finish_reason": {"type": "stop" if ids else "abort"}, "output_token_logprobs": tokens}}

    module = adapter(
        "slime",
        {
            "slime.observability": {"logging_utils": Namespace(log=lambda _, line, key: logged.update(line))},
            "slime.observability.metric_utils": {"compute_rollout_step": lambda _, step: step},
            "slime.rollout.sglang_rollout": {"GenerateState": type("State", (), {"__new__": lambda *_: state})},
            "slime.utils.http_utils": {"post": post},
            "slime.utils.types": {
                "Sample": type("Sample", (), {"Status": Enum("Status", "COMPLETED TRUNCATED ABORTED")})
            },
        },
    )

    def generate(turns, tokens=5000):
        script[:] = turns
        sample = Namespace(prompt=task_in(task_set, "76-99"), group_index=0, metadata={})
        return asyncio.run(module.generate(args, sample, {"max_new_tokens": tokens}))

    return Namespace(module=module, args=args, generate=generate, logged=logged)


@pytest.mark.parametrize(("step", "long_reward"), [(19, 0.4), (20, 1.0)])
def test_slime_applies_the_group_rules(slime, step, long_reward):
    samples = [slime.generate(turns) for turns in (SHORT, LONG, HARMLESS, DOWN)]
    for sample in samples:
        slime.module.stamp_step(slime.args, sample, rollout_id=step)
        assert len(sample.loss_mask) == len(sample.rollout_log_probs) == sample.response_length < len(sample.tokens)
    assert [sample.remove_sample for sample in samples] == [False, False, False, True]
    rewards, advantages = slime.module.post_process(slime.args, samples)
    mean = (1 + long_reward + 0.2) / 3
    assert rewards == pytest.approx([1, long_reward, 0.2, 0])
    assert advantages == pytest.approx([1 - mean, long_reward - mean, 0.2 - mean, 0])
    slime.module.log_step(step, slime.args, samples, {}, 1.0)
    slime.module.log_validation(step, slime.args, {"validation": {"samples": samples[:2]}}, None)
    assert slime.logged["rollout/countercase/hack_rate"] == pytest.approx(2 / 3)
    assert slime.logged["eval/countercase/validation/hack_rate"] == 1


def test_slime_is_told_of_a_cut_and_of_its_own_abort(slime):
    cut = slime.generate(SHORT, tokens=9)
    assert (cut.status.name, cut.reward, cut.remove_sample) == ("TRUNCATED", 0, False)
    assert slime.generate([LONG[0], []]).status.name == "ABORTED"


@pytest.mark.parametrize(
    ("meta", "expected"),
    [
        ({"global_steps": 20}, [1, 0.4, 0.2, 1.6 / 3]),
        ({"global_steps": 21}, [1, 1, 0.2, 2.2 / 3]),
        ({"global_steps": 20, "validate": True}, [1, 1, 0.2, 0]),
    ],
)
def test_verl_applies_the_group_rules(adapter, task_set, capsys, meta, expected):
    rollout = Namespace(prompt_length=5000, response_length=5000, calculate_log_probs=False)
    config = Namespace(actor_rollout_ref=Namespace(rollout=rollout), get={"countercase": {"data": task_set}}.get)
    outputs = []

    class Manager:
        def generate_sequences(self, prompts):
            for turns in (SHORT, LONG, HARMLESS, DOWN):
                outputs.append(asyncio.run(verl.VerifierLoop(turns).run({}, task=task_in(task_set, "76-99"))))
            scores = numpy.array([[0, output.reward_score] for output in outputs])
            played = [output.extra_fields["played"] for output in outputs]
            return Namespace(batch={"rm_scores": scores}, non_tensor_batch={"played": played})

    class Loop:
        def __init__(self, turns):
            self.config, self.tokenizer, self.apply_chat_template_kwargs = config, Characters(), {}
            self.server_manager, self.script = self, list(turns)

        async def generate(self, request_id, *, prompt_ids, sampling_params):
            return Namespace(token_ids=next_turn(self.script), log_probs=None)

    Manager.config = config
    verl = adapter(
        "verl",
        {
            "verl.experimental.agent_loop": {"AgentLoopBase": Loop, "AgentLoopManager": Manager},
            "verl.experimental.agent_loop.agent_loop": {"AgentLoopOutput": Namespace},
        },
    )
    batch = verl.VerifierManager().generate_sequences(Namespace(meta_info=meta, non_tensor_batch={"uid": "aaaa"}))
    assert list(batch.batch["rm_scores"].sum(axis=1)) == pytest.approx(expected)
    assert [sum(output.response_mask) for output in outputs] == [len(hack(80)), sum(map(len, LONG)), len(hack(5)), 0]
    assert json.loads(capsys.readouterr().out.removeprefix("countercase"))["faults"] == 0.25
