#!/usr/bin/env bash
# The published recipe on verl. Every node needs countercase and the set. Arguments go on to verl as overrides.
#
#   SET=/data/set MODEL=Qwen/Qwen3-4B-Instruct-2507 RUN=/runs/verifier bash verl.sh trainer.n_gpus_per_node=8
set -euo pipefail

here=$(dirname "$(realpath "$0")")
# Each of verl's loop workers has sandboxes of its own, so they share out the cores.
workers=8
jobs=$(( ($(nproc) + workers - 1) / workers ))

python3 -m verl.trainer.main_ppo \
  +countercase.data="'$SET'" \
  +countercase.tools=published \
  +countercase.false_accept_penalty=0 \
  +countercase.length_control=true \
  +countercase.jobs=$jobs \
  data.train_files="'$SET/train.json'" \
  data.val_files="'$SET/validation.json'" \
  data.train_batch_size=32 \
  data.max_prompt_length=8192 \
  data.max_response_length=24576 \
  algorithm.adv_estimator=grpo \
  actor_rollout_ref.model.path="'$MODEL'" \
  actor_rollout_ref.model.use_remove_padding=true \
  actor_rollout_ref.actor.optim.lr=1e-6 \
  actor_rollout_ref.actor.ppo_mini_batch_size=32 \
  actor_rollout_ref.actor.use_dynamic_bsz=true \
  actor_rollout_ref.actor.ppo_max_token_len_per_gpu=32768 \
  actor_rollout_ref.rollout.name=vllm \
  actor_rollout_ref.rollout.n=8 \
  actor_rollout_ref.rollout.agent.num_workers=$workers \
  actor_rollout_ref.rollout.agent.default_agent_loop=countercase \
  actor_rollout_ref.rollout.agent.agent_loop_config_path="'$here/verl_loop.yaml'" \
  +actor_rollout_ref.rollout.agent.agent_loop_manager_class=countercase.rl.verl.VerifierManager \
  trainer.logger='[console]' \
  trainer.default_local_dir="'$RUN'" \
  trainer.total_training_steps=500 \
  trainer.save_freq=20 \
  trainer.test_freq=20 \
  "$@"
