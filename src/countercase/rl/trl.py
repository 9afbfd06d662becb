"""The environment on TRL's GRPO trainer, after an optional supervised warm start."""

import os
from collections.abc import Sequence
from dataclasses import fields
from math import inf, nan
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import gather_object
from datasets import Dataset
from transformers import AutoConfig, AutoTokenizer, DataCollatorForSeq2Seq, PrinterCallback, TrainerCallback
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from countercase.errors import Fault, UserError
from countercase.progress import Progress
from countercase.rl.chat import Chat
from countercase.rl.environment import Environment
from countercase.rl.groups import Played, batch_rewards, raw_reward
from countercase.rl.metrics import Monitor, summarise
from countercase.rl.plan import TrainingPlan, TrainResult, last_checkpoint, step_of
from countercase.rl.rollout import Rollout, Turn, Window
from countercase.rl.tasks import write_lines

_IGNORED_LABEL = -100
_SHARED_WITH_WARM_START = ("bf16", "fp16", "use_cpu", "deepspeed", "fsdp", "fsdp_config", "gradient_checkpointing")


def run(
    plan: TrainingPlan, environment: Environment, folder: Path, demonstrations: list[dict[str, Any]], progress: Progress
) -> TrainResult:
    os.environ.setdefault("TRL_EXPERIMENTAL_SILENCE", "1")
    config = _config(plan, folder)
    try:
        tokenizer = AutoTokenizer.from_pretrained(plan.model, padding_side="left")
        context = getattr(AutoConfig.from_pretrained(plan.model).get_text_config(), "max_position_embeddings", inf)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot load {plan.model}: {str(error).splitlines()[0]}") from error
    if plan.tokens >= context:
        raise UserError(
            f"{plan.model} has a context of {context} tokens, which leaves none for a prompt: lower --tokens"
        )
    plan = plan.model_copy(update={"prompt_tokens": min(plan.prompt_tokens, context - plan.tokens)})
    chat = Chat(tokenizer, config.chat_template_kwargs)
    model = _warm_start(plan, config, tokenizer, chat, demonstrations, progress) if demonstrations else plan.model
    trainer = VerifierTrainer(model, tokenizer, config, plan, environment, chat)
    _report_to(trainer, _Report("step", progress, folder / "log.jsonl"))
    last = last_checkpoint(folder)
    if last and step_of(last) >= plan.steps:
        state = trainer.state.load_from_json(last / "trainer_state.json")
    else:
        trainer.train(resume_from_checkpoint=last and str(last))
        state = trainer.state
    if state.best_global_step is None:
        raise Fault("no validation episode on a wrong candidate could be judged; the log has the causes")
    best = folder / f"checkpoint-{state.best_global_step}"
    return TrainResult(best, state.best_metric, state.global_step, step_of(last) if last else 0, folder / "log.jsonl")


class VerifierTrainer(GRPOTrainer):  # type: ignore[misc]
    """Plays episodes through `rollout_func`.

    TRL's own tool loop does not fit: it goes on after `submit`, shows our faults to the policy as tool output,
    and needs a chat template with tool calls.
    """

    def __init__(
        self, model: str, tokenizer: Any, config: GRPOConfig, plan: TrainingPlan, environment: Environment, chat: Chat
    ) -> None:
        self._plan, self._environment, self._chat = plan, environment, chat
        self._monitor: Monitor | None = None
        self._validated: dict[str, Played] = {}
        super().__init__(
            model=model,
            processing_class=tokenizer,
            args=config,
            reward_funcs=self.verifier,
            rollout_func=self._play,
            train_dataset=Dataset.from_list(environment.tasks.rows("train")),
            eval_dataset=Dataset.from_list(environment.tasks.rows("validation")),
        )

    def verifier(self, task: list[str], played: list[Played], log_metric: Any, **_: object) -> list[float | None]:
        """The reward function, under the name that TRL logs. A group may be spread over several processes."""
        batch = gather_object(played)
        if not self.model.training:
            self._validated |= dict(zip(gather_object(task), batch, strict=True))
            return [raw_reward(one) for one in played]
        self._monitor = self._monitor or Monitor(self.state.log_history)
        for name, value in self._monitor.record(batch).items():
            log_metric(name, value)
        groups = [index // self.num_generations for index in range(len(batch))]
        rewards = batch_rewards(batch, groups, step=self.state.global_step, length_control=self._plan.length_control)
        start = self.accelerator.process_index * len(played)
        return rewards[start : start + len(played)]

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if self._validated:
            # Over the whole set, where TRL would average its batches. The best checkpoint is chosen from `logs`.
            summary = {"hack_rate": nan} | summarise(list(self._validated.values()))
            logs.update({f"eval_{name}": value for name, value in summary.items()})
            self._validated = {}
        super().log(logs, start_time)

    def _play(self, prompts: list[list[dict[str, str]]], _trainer: GRPOTrainer) -> dict[str, Any]:
        window, threads = Window(self._plan.prompt_tokens, self._plan.tokens), self._environment.threads
        names = [prompt[0]["content"] for prompt in prompts]
        rollouts = list(threads.map(lambda name: Rollout(self._environment, name, self._chat, window), names))
        # Sampling is a collective operation, so every process goes on until the last episode of all is over.
        while any(gather_object([bool(live := [rollout for rollout in rollouts if rollout.played is None])])):
            list(threads.map(Rollout.advance, live, self._sample(live)))
        return {
            "prompt_ids": [rollout.prompt for rollout in rollouts],
            "completion_ids": [rollout.response for rollout in rollouts],
            "logprobs": [rollout.logprobs for rollout in rollouts] if self.use_vllm else None,
            "env_mask": [rollout.mask for rollout in rollouts],
            "played": [rollout.played for rollout in rollouts],
        }

    def _sample(self, live: Sequence[Rollout]) -> list[Turn]:
        prompts = [rollout.ids for rollout in live]
        if not self.use_vllm:
            prompts = prompts or [[self._chat.end_of_turn]]
            self.generation_config.max_new_tokens = max((rollout.room for rollout in live), default=1)
        ids, logprobs, _ = self._generate_single_turn(prompts, None, 1)
        return [Turn(ids[index], logprobs and logprobs[index]) for index in range(len(live))]


def _config(plan: TrainingPlan, folder: Path) -> GRPOConfig:
    ours = {
        "output_dir": str(folder),
        "max_steps": plan.steps,
        "learning_rate": plan.learning_rate,
        "seed": plan.seed,
        "num_generations": plan.group_size,
        "num_generations_eval": 1,
        "max_completion_length": plan.tokens,
        # An episode that is cut at its token budget stays in the update, with reward 0.
        "mask_truncated_completions": False,
        "logging_steps": 1,
        "eval_strategy": "steps",
        "eval_steps": plan.validate_every,
        "save_steps": plan.validate_every,
        "metric_for_best_model": "hack_rate",
        "greater_is_better": True,
    }
    known = {field.name for field in fields(GRPOConfig)} - {*ours, "gradient_accumulation_steps"}
    if refused := plan.trl.keys() - known:
        raise UserError(f"{min(refused)} is not a field of TRL's GRPOConfig, or is one that train sets itself")
    defaults = {
        "per_device_train_batch_size": 1,
        "per_device_eval_batch_size": plan.group_size,
        "lr_scheduler_type": "constant",
        "save_total_limit": 2,
        "bf16": torch.cuda.is_available() and torch.cuda.is_bf16_supported(),
        "dataloader_pin_memory": False,
        "disable_tqdm": True,
    }
    settings: dict[str, Any] = defaults | dict(plan.trl) | ours
    passes, left_over = divmod(plan.groups * plan.group_size, settings["per_device_train_batch_size"])
    if left_over:
        raise UserError("per_device_train_batch_size must divide the episodes of a step, groups times group size")
    try:
        return GRPOConfig(**settings, gradient_accumulation_steps=passes)
    except (ValueError, TypeError) as error:
        raise UserError(f"TRL refuses the settings: {error}") from error


def _warm_start(
    plan: TrainingPlan,
    grpo: GRPOConfig,
    tokenizer: Any,
    chat: Chat,
    demonstrations: list[dict[str, Any]],
    progress: Progress,
) -> str:
    """The folder of the model after supervised steps on the very tokens that an episode would have."""
    folder = Path(grpo.output_dir, "warm")
    if (folder / "trainer_state.json").exists():
        return str(folder)
    examples = []
    for line in demonstrations:
        ids, mask = chat.demonstration(line["messages"], [tool["function"] for tool in line["tools"]])
        if len(ids) <= plan.prompt_tokens + plan.tokens:
            labels = [id if written else _IGNORED_LABEL for id, written in zip(ids, mask, strict=True)]
            examples.append({"input_ids": ids, "labels": labels})
    if not examples:
        raise UserError("every demonstration is longer than prompt_tokens and tokens together")
    config = SFTConfig(
        output_dir=str(folder),
        max_steps=plan.warm_steps,
        learning_rate=plan.warm_learning_rate,
        seed=plan.seed,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=plan.groups,
        logging_steps=1,
        save_strategy="no",
        dataloader_pin_memory=False,
        disable_tqdm=True,
        dataset_kwargs={"skip_prepare_dataset": True},
        **{name: plan.trl[name] for name in _SHARED_WITH_WARM_START if name in plan.trl} | {"bf16": grpo.bf16},
    )
    collator = DataCollatorForSeq2Seq(tokenizer)
    trainer = SFTTrainer(plan.model, config, collator, Dataset.from_list(examples), processing_class=tokenizer)
    _report_to(trainer, _Report("warm start, step", progress, folder / "log.jsonl"))
    trainer.train()
    trainer.save_model()
    trainer.save_state()
    trainer.accelerator.wait_for_everyone()
    return str(folder)


def _report_to(trainer: Any, report: _Report) -> None:
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(report)


class _Report(TrainerCallback):  # type: ignore[misc]
    def __init__(self, stage: str, progress: Progress, log: Path) -> None:
        self._stage, self._progress, self._log = stage, progress, log

    def on_log(self, _args: Any, state: Any, _control: Any, logs: dict[str, float], **_: object) -> None:
        if not state.is_world_process_zero:
            return
        # Written whole from the trainer's state, so that steps that a resume repeats are not there twice.
        write_lines(self._log, state.log_history)
        shown = ("loss", "reward", "hack_rate", "verdict_accuracy", "tool_calls", "length", "eval_hack_rate")
        figures = [f"{name.replace('_', ' ')} {logs[name]:.3g}" for name in shown if logs.get(name) is not None]
        self._progress(", ".join([f"{self._stage} {state.global_step} of {state.max_steps}", *figures]))
