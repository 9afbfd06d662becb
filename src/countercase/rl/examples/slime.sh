#!/usr/bin/env bash
# The published recipe on slime. Run it from slime's checkout, on a started Ray cluster whose rollout node has
# countercase and the set. Its arguments go on to slime: the model's own (scripts/models/), and parallelism.
#
#   SET=/data/set MODEL=/models/qwen3-4b MEGATRON_MODEL=/models/qwen3-4b_torch_dist RUN=/runs/verifier \
#     bash slime.sh "${MODEL_ARGS[@]}" --actor-num-gpus-per-node 8 --colocate
set -euo pipefail

mkdir -p "$RUN"
cat > "$RUN/countercase.yaml" <<YAML
countercase:
  data: "$SET"
  tools: published
  false_accept_penalty: 0
  length_control: true
YAML

python3 train.py \
  --hf-checkpoint "$MODEL" --ref-load "$MEGATRON_MODEL" --load "$RUN" --save "$RUN" --save-interval 20 \
  --prompt-data "$SET/train.jsonl" --input-key task --rollout-shuffle \
  --eval-prompt-data validation "$SET/validation.jsonl" --eval-interval 20 --n-samples-per-eval-prompt 1 \
  --custom-config-path "$RUN/countercase.yaml" \
  --custom-generate-function-path countercase.rl.slime.generate \
  --rollout-sample-hook-path countercase.rl.slime.stamp_step \
  --custom-reward-post-process-path countercase.rl.slime.post_process \
  --custom-rollout-log-function-path countercase.rl.slime.log_step \
  --custom-eval-rollout-log-function-path countercase.rl.slime.log_validation \
  --advantage-estimator grpo --num-rollout 500 \
  --rollout-batch-size 32 --n-samples-per-prompt 8 --global-batch-size 256 \
  --rollout-max-prompt-len 8192 --rollout-max-response-len 24576 --rollout-temperature 1 \
  --optimizer adam --lr 1e-6 --lr-decay-style constant \
  --use-dynamic-batch-size --max-tokens-per-gpu 32768 \
  --attention-dropout 0 --hidden-dropout 0 \
  "$@"
