import importlib.util
import json
import shutil

import pytest

from countercase.errors import UserError
from countercase.rl.demonstrations import demonstrate
from countercase.rl.plan import last_checkpoint
from countercase.rl.train import train

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"group_size": 1}, "group_size"),
        ({"tools": "all"}, "tools"),
        ({"false_accept_penalty": float("nan")}, "false_accept_penalty"),
        ({"stpes": 3}, "stpes"),
        ({"trl": {"hub_token": "secret"}}, "HF_TOKEN"),
        ({"groups": 17}, "has 16"),
        ({"warm_steps": 1}, "countercase demonstrate"),
        ({"config": "absent.yaml"}, "absent.yaml"),
    ],
)
def test_mistakes_are_named_before_anything_is_loaded_or_written(task_set, tmp_path, settings, message):
    with pytest.raises(UserError, match=message):
        train(task_set, tmp_path / "run", model=MODEL, **settings)
    assert not (tmp_path / "run").exists()


def test_options_override_the_file(task_set, tmp_path, cli):
    (tmp_path / "é c.yaml").write_bytes(b"\xef\xbb\xbfgroups: 40\r\nlearning_rate: 1e-5")
    words = "train", task_set, "--model", MODEL, "--out", "run", "--config", "é c.yaml"
    assert "40 groups" in cli(*words, cwd=tmp_path).stderr
    assert "50 groups" in cli(*words, "--groups", 50, cwd=tmp_path).stderr


@pytest.mark.skipif(importlib.util.find_spec("trl") is not None, reason="the extra is installed")
def test_the_missing_extra_is_named(task_set, tmp_path):
    with pytest.raises(UserError, match=r"countercase\[.*train\]"):
        train(task_set, tmp_path, model=MODEL)


def test_a_checkpoint_cut_by_a_kill_is_not_resumed(tmp_path):
    for step, state in ((9, "{\n}\n"), (10, "{\n}\n"), (20, '{"global'), (30, None)):
        (tmp_path / f"checkpoint-{step}").mkdir()
        if state:
            (tmp_path / f"checkpoint-{step}" / "trainer_state.json").write_text(state)
    assert last_checkpoint(tmp_path).name == "checkpoint-10"


@pytest.mark.real_model
def test_a_small_model_is_warmed_trained_and_resumed(task_set, tmp_path, runner):
    """About ten minutes of one core. It shows the wiring, and nothing of quality."""
    pytest.importorskip("trl")
    from safetensors.torch import load_file

    data, run = shutil.copytree(task_set, tmp_path / "set"), tmp_path / "run"
    demonstrate(data, budget=1, runner=runner)
    settings = {"model": MODEL, "warm_steps": 30, "warm_learning_rate": 3e-4, "learning_rate": 1e-5, "tokens": 320}
    settings |= {"groups": 1, "group_size": 4, "progress": print}
    settings["trl"] = {"gradient_checkpointing": False, "temperature": 0.7, "bf16": True, "use_cpu": True}

    def weights(folder):
        return load_file(run / folder / "model.safetensors")["model.layers.0.mlp.up_proj.weight"]

    assert train(data, run, steps=3, **settings).resumed_from == 0
    assert not weights("checkpoint-3").equal(weights("warm"))
    result = train(data, run, steps=4, **settings)
    assert (result.resumed_from, result.steps) == (3, 4)
    log = [json.loads(line) for line in result.log.read_text().splitlines()]
    steps = [line for line in log if "raw_reward" in line]
    assert [line["step"] for line in steps] == [1, 2, 3, 4]
    assert any(line["reward_std"] > 0 and line["grad_norm"] > 0 for line in steps)
    assert any(line["tool_calls"] > 0 for line in steps) and not any(line["faults"] for line in steps)
    hack_rates = {line["step"]: line["eval_hack_rate"] for line in log if "eval_hack_rate" in line}
    assert result.best == run / f"checkpoint-{max(hack_rates, key=hack_rates.get)}" and result.best.exists()
    with pytest.raises(UserError, match="tokens was 320"):
        train(data, run, steps=5, **settings | {"tokens": 99})
