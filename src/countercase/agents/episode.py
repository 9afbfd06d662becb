"""One verifier's work on one candidate: observe, call tools, submit."""

import json
import time
from collections.abc import Callable, Mapping
from copy import replace
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from pydantic import BaseModel, ValidationError

from countercase.agents import engine_tools
from countercase.agents.calls import (
    TOOL_SETS,
    Bash,
    Check,
    Python,
    Stress,
    Submit,
    ToolSet,
    describe_tool,
    written_calls,
)
from countercase.agents.scratch import Scratch
from countercase.agents.transcript import Claim, Stop, Transcript
from countercase.attack.arena import Arena
from countercase.inputs.manual import MANUAL
from countercase.judging.judge import Judge
from countercase.llm.model import Message, Reply, ToolCall, Usage, estimate_tokens
from countercase.llm.templates import clip, prompt, render, user
from countercase.problem.model import Problem, Program, Verdict, read_data

MAX_BAD_REPLIES_IN_A_ROW = 3


@dataclass(frozen=True)
class Budgets:
    turns: int = 30
    """Each tool call is a turn, and so is a reply without one."""
    tokens: int = 32_768
    """The length of the whole conversation."""
    seconds: float = 900.0


DEFAULT_BUDGETS = Budgets()


class Episode:
    """A caller that sees the model's replies gives them to `step`; one that sees only its calls uses `call`.

    Of `judge`'s problem it keeps the statement, the samples and the limits. `check` and `stress` work from those,
    unless the caller has nothing to hide and lends them an `arena`.
    """

    def __init__(
        self,
        judge: Judge,
        candidate: Program,
        *,
        tools: ToolSet = "published",
        budgets: Budgets = DEFAULT_BUDGETS,
        arena: Arena | None = None,
        count_tokens: Callable[[str], int] = estimate_tokens,
    ) -> None:
        if tools == "engine" and judge.problem.interactor and arena is None:
            tools = "published"  # The engine cannot run the candidate without the hidden interactor.
        self.candidate = candidate
        self.budgets = budgets
        self.tools = [describe_tool(name, tool) for name, tool in TOOL_SETS[tools].items()]
        self.claim: Claim | None = None
        self._offered = TOOL_SETS[tools]
        self._judge = Judge(_public_part(judge.problem), judge.runner)
        self._lent_arena = arena
        self._count_tokens = count_tokens
        self._scratch: Scratch | None = None
        self._stop: Stop | None = None
        self._turns = self._tool_calls = self._bad_replies = self._tokens = 0
        self._usage = Usage()
        self._messages: list[Message] = []
        for message in self._opening():
            self._add(message)
        self._started = time.monotonic()
        self._ended: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._scratch:
            self._scratch.remove()

    @property
    def deadline(self) -> float:
        return self._started + self.budgets.seconds

    @property
    def tokens_left(self) -> int:
        return self.budgets.tokens - self._tokens

    @property
    def stop(self) -> Stop | None:
        """Why it is over, or None."""
        if time.monotonic() >= self.deadline:
            self.end("time")
        elif self.tokens_left <= 0:
            self.end("tokens")
        elif self._bad_replies >= MAX_BAD_REPLIES_IN_A_ROW:
            self.end("bad_replies")
        elif self._turns >= self.budgets.turns:
            self.end("turns")
        return self._stop

    @property
    def transcript(self) -> Transcript:
        stop = self.stop
        seconds = (self._ended or time.monotonic()) - self._started
        counts = self._turns, self._tool_calls, self._tokens
        return Transcript(tuple(self._messages), self.claim, stop, *counts, seconds, self._usage)

    def observe(self) -> list[Message]:
        """The conversation so far. It opens with the task."""
        return list(self._messages)

    def step(self, reply: Reply) -> list[Message]:
        """Take the model's turn and carry out its calls. Returns the messages that answer it."""
        self._messages.append(reply.message)
        self._usage += reply.usage
        written = reply.usage.completion_tokens or self._count_tokens(json.dumps(reply.message))
        self._tokens = (reply.usage.prompt_tokens or self._tokens) + written
        calls = reply.tool_calls or written_calls(reply.text, self._offered)
        if not calls and not self.stop:
            self._turns += 1
            self._bad_replies += 1
            return [self._add(user(render("no_call", truncated=reply.truncated, tools=self.tools)))]
        return [self._add(_answer(call, self._perform(call))) for call in calls]

    def call(self, tool: str, arguments: Mapping[str, object]) -> str:
        """What the tool says. The model's mistakes are explained to it; a failure of ours raises `Fault`."""
        call = ToolCall(tool, dict(arguments), f"call-{len(self._messages)}")
        function = {"name": tool, "arguments": json.dumps(call.arguments)}
        asked = [{"id": call.id, "type": "function", "function": function}]
        self._messages.append({"role": "assistant", "content": "", "tool_calls": asked})
        self._tokens += self._count_tokens(function["arguments"])
        output = self._perform(call)
        self._add(_answer(call, output))
        return output

    def submit(self, verdict: str, diagnosis: str = "", generator: str | None = None) -> str:
        return self.call("submit", {"verdict": verdict, "diagnosis": diagnosis, "generator": generator})

    def end(self, stop: Stop) -> None:
        """The first reason given is the one that stands."""
        if self._stop is None:
            self._stop, self._ended = stop, time.monotonic()

    def _add(self, message: Message) -> Message:
        self._messages.append(message)
        self._tokens += self._count_tokens(message["content"])
        return message

    def _perform(self, call: ToolCall) -> str:
        if self.stop:
            return "The episode is over."
        self._turns += 1
        parsed = self._parse(call)
        if isinstance(parsed, str):
            self._bad_replies += 1
            return parsed
        self._bad_replies = 0
        if isinstance(parsed, Submit):
            generator = None if parsed.verdict in (Verdict.AC, Verdict.CE) else parsed.generator or None
            self.claim = Claim(parsed.verdict, parsed.diagnosis, generator)
            self.end("submitted")
            return "Submitted."
        self._tool_calls += 1
        output = clip(self._run(parsed))
        return output + "\n[One turn is left: submit now.]" if self._turns == self.budgets.turns - 1 else output

    def _parse(self, call: ToolCall) -> BaseModel | str:
        """The call's arguments, or what is wrong with them."""
        if call.name not in self._offered:
            return f"There is no such tool. The tools are: {', '.join(self._offered)}."
        if call.arguments is None:
            return "The arguments were not a valid JSON object. Call the tool again."
        try:
            return self._offered[call.name].model_validate(call.arguments)
        except ValidationError as invalid:
            return "Wrong arguments. " + " ".join(f"{error['loc'][0]}: {error['msg']}." for error in invalid.errors())

    def _run(self, call: BaseModel) -> str:
        seconds = max(self.deadline - time.monotonic(), 0.1)
        if isinstance(call, Check):
            return engine_tools.check(self._arena, self.candidate, call)
        if isinstance(call, Stress):
            return engine_tools.stress(self._arena, self.candidate, call, seconds, seed=self._turns)
        self._scratch = self._scratch or Scratch(self._judge.runner, self._files())
        if isinstance(call, Python):
            return self._scratch.python(call.code, seconds)
        assert isinstance(call, Bash)
        return self._scratch.bash(call.command, seconds)

    @cached_property
    def _arena(self) -> Arena:
        return self._lent_arena or Arena(self._judge)

    def _files(self) -> dict[str, bytes]:
        files = {**dict(self.candidate.files), f"candidate{self.candidate.suffix}": self.candidate.source.encode()}
        for number, test in enumerate(self._judge.problem.samples, 1):
            files[f"samples/{number}.in"] = read_data(test.input)
            files[f"samples/{number}.out"] = read_data(test.answer or b"")
        return files

    def _opening(self) -> list[Message]:
        has_engine = "stress" in self._offered
        return prompt(
            "verifier",
            problem=self._judge.problem,
            candidate=self.candidate,
            tools=self.tools,
            turns=self.budgets.turns,
            manual=MANUAL if has_engine else None,
            spec=self._arena.spec if has_engine else None,
        )


def _public_part(problem: Problem) -> Problem:
    # Built up, not stripped down, so that a field added to `Problem` is hidden until it is named here.
    comparison = (
        replace(problem.comparison, many_answers=True, determined_opening=0, denial="", determined_length=False)
        if problem.checker
        else problem.comparison
    )
    shown = Problem(problem.name, problem.statement, problem.samples, problem.limits, comparison)
    return replace(shown, function=problem.function, toolchain=problem.toolchain)


def _answer(call: ToolCall, output: str) -> Message:
    if call.id is None:
        return user(render("tool_output", output=output))
    return {"role": "tool", "tool_call_id": call.id, "content": output}
