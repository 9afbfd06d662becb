"""One `Reply` from the many ways in which servers write an assistant's turn."""

import json
from collections.abc import Sequence
from math import exp
from typing import Any

from countercase.llm.extract import split_reasoning
from countercase.llm.model import Message, Reply, ToolCall, Usage


def read_reply(message: Message, usage: Usage, *, truncated: bool = False, logprob: float | None = None) -> Reply:
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content)
    tagged, text = split_reasoning(content)
    reasoning = message.get("reasoning") or message.get("reasoning_content") or tagged
    sent = [{**call, "id": call.get("id") or f"call-{n}"} for n, call in enumerate(message.get("tool_calls") or ())]
    calls = tuple(
        ToolCall(call["function"]["name"], read_arguments(call["function"].get("arguments")), call["id"])
        for call in sent
    )
    return Reply(text, _returnable(message, sent, calls), usage, str(reasoning), calls, truncated, logprob)


def _returnable(message: Message, sent: list[Message], calls: Sequence[ToolCall]) -> Message:
    """The turn with every field that the server sent, mended only where servers refuse their own output."""
    whole = {"role": "assistant"} | {key: value for key, value in message.items() if value not in (None, [])}
    if not calls:
        return {"content": ""} | whole
    mended = [
        {**raw, "function": {**raw["function"], "arguments": "{}"}} if call.arguments is None else raw
        for raw, call in zip(sent, calls, strict=True)
    ]
    return {"content": None} | whole | {"tool_calls": mended}


def read_arguments(arguments: object) -> dict[str, Any] | None:
    """A tool call's arguments, sent as an object or as its JSON."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments or "{}", strict=False)
        except ValueError, RecursionError:
            return None
    return arguments if isinstance(arguments, dict) else None


def priors(replies: Sequence[Reply]) -> list[float]:
    """How likely the model found each reply, summing to 1. Uniform when the server gives no log-probabilities."""
    logprobs = [reply.logprob for reply in replies if reply.logprob is not None]
    if len(logprobs) < len(replies):
        logprobs = [0.0] * len(replies)
    weights = [exp(logprob - max(logprobs)) for logprob in logprobs]
    return [weight / sum(weights) for weight in weights]
