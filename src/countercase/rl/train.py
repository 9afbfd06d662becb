"""`train`: a verifier, by GRPO on TRL, in a run folder that the same call resumes."""

import os
from pathlib import Path
from typing import Any

import yaml

from countercase import store
from countercase.errors import UserError
from countercase.extras import require_extra
from countercase.judging.runner import Runner
from countercase.progress import Progress, silent
from countercase.rl.environment import Environment, read_settings
from countercase.rl.plan import TrainingPlan, TrainResult, last_checkpoint
from countercase.rl.tasks import TaskSet, read_lines

FORMAT = 1
_HEADER = "train.json"
_FREE_ON_RESUME = {"steps", "jobs"}


def train(
    data: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    model: str | os.PathLike[str],
    config: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> TrainResult:
    """`data` is a set from `curate`, and `model` a name on the Hugging Face hub or a folder.

    `settings` are fields of `TrainingPlan`. They override those in `config`, a YAML file.
    """
    given = {name: value for name, value in settings.items() if value is not None}
    plan = read_settings(TrainingPlan, {**_read_config(config), **given, "data": data, "model": os.fspath(model)})
    if "hub_token" in plan.trl:
        raise UserError("settings are saved in the run, so give the token in HF_TOKEN and not as hub_token")
    tasks = TaskSet(data)
    tasks.check()
    if all(row["band"] == "100" for row in tasks.rows("validation")):
        raise UserError(f"{data} has no wrong candidate for validation, so no hack rate: curate more problems")
    if (count := len(tasks.rows("train"))) < plan.groups:
        raise UserError(f"a step of {plan.groups} groups needs as many tasks, and {data} has {count}: lower --groups")
    demonstrations = _demonstrations(tasks, plan) if plan.warm_steps else []
    require_extra("train", "train")
    from countercase.rl import trl

    folder = Path(out).resolve()
    store.claim_folder(folder / _HEADER)
    _keep_settings(folder, plan, tasks)
    with Runner(jobs=plan.jobs, sandbox=plan.sandbox) as runner, Environment(plan, runner) as environment:
        return trl.run(plan, environment, folder, demonstrations, progress)


def _read_config(path: str | os.PathLike[str] | None) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(Path(path).read_text(encoding="utf-8-sig", errors="replace")) if path else None
    except (OSError, yaml.YAMLError) as error:
        raise UserError(f"cannot read {path}: {' '.join(str(error).split())}") from error
    if not isinstance(settings, dict | None):
        raise UserError(f"{path} must hold settings as `name: value`")
    return settings or {}


def _demonstrations(tasks: TaskSet, plan: TrainingPlan) -> list[dict[str, Any]]:
    # The set may have been split anew since they were made.
    training = {row["task"] for row in tasks.rows("train")}
    lines = read_lines(tasks.demonstrations, "countercase demonstrate")
    if usable := [line for line in lines if line["task"] in training and line["tool_set"] == plan.tools]:
        return usable
    raise UserError(
        f"no demonstration is for these tasks and tools: run `countercase demonstrate --tools {plan.tools}`"
    )


def _keep_settings(folder: Path, plan: TrainingPlan, tasks: TaskSet) -> None:
    """Changed settings are refused, unless the run has nothing yet to lose."""
    header = folder / _HEADER
    names = [row["task"] for split in ("train", "validation") for row in tasks.rows(split)]
    # The set is known by its tasks and not by its path, so that it may move.
    now = {"format": FORMAT, **plan.model_dump(mode="json"), "data": store.digest(names)}
    if last_checkpoint(folder) or (folder / "warm" / "trainer_state.json").exists():
        [before] = read_lines(header, "countercase train")
        store.check_same_settings(folder, before, {name: now[name] for name in now if name not in _FREE_ON_RESUME})
    store.save(header, now)
