"""An episode's messages as a model's tokens, through its own chat template."""

import json
import re
from collections.abc import Mapping, Sequence
from copy import replace
from typing import Any

from countercase.agents.calls import written_calls
from countercase.errors import UserError
from countercase.llm.model import Message, Reply, Usage
from countercase.llm.replies import read_reply
from countercase.llm.templates import render, user

type Tools = Sequence[Mapping[str, Any]]

_MARK = "countercase-mark"
_ZERO_WIDTH_SPACE = "\u200b"


class Chat:
    """`tokenizer` is one of Transformers'. `template_options` go to its template, such as `enable_thinking`."""

    def __init__(self, tokenizer: Any, template_options: Mapping[str, Any] | None = None) -> None:
        if not tokenizer.chat_template:
            raise UserError(f"{tokenizer.name_or_path} has no chat template: use an instruction-tuned model")
        self._tokenizer = tokenizer
        self._options = dict(template_options or {})
        self._special = {id: token.content for id, token in tokenizer.added_tokens_decoder.items() if token.special}
        self._special_text = re.compile("|".join(map(re.escape, self._special.values())) or "(?!)")
        self.end_of_turn = self._after_a_turn([user(_MARK)])[0]
        self.native_calls = self._template_has_readable_calls()
        """Whether calls take the template's own form, as a server will give them, or else our fenced text."""

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def decode(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=False))

    def count(self, text: str) -> int:
        return len(self.encode(text))

    def ends_turn(self, ids: Sequence[int]) -> bool:
        return bool(ids) and ids[-1] in self._special

    def opening(self, messages: Sequence[Message], tools: Tools) -> list[int]:
        offered = [{"type": "function", "function": tool} for tool in tools] if self.native_calls else None
        return self.encode(self._render(messages, tools=offered))

    def reply(self, ids: Sequence[int], tools: Tools) -> Reply:
        text = self.decode(ids[:-1] if self.ends_turn(ids) else ids)
        reply = read_reply({"role": "assistant", "content": text}, Usage(1, 0, len(ids)))
        if not self.native_calls:
            return reply
        # A call with an id is answered in the tool's role.
        calls = written_calls(reply.text, [tool["name"] for tool in tools])
        return replace(reply, tool_calls=tuple(replace(call, id="call") for call in calls))

    def answer(self, turn: Sequence[int], messages: Sequence[Message]) -> list[int]:
        """What follows the model's turn, up to its next one. Tokens that it has written are never encoded again."""
        ids = self._after_a_turn(messages)
        return ids[1:] if self.ends_turn(turn) and self.ends_turn(ids[:1]) else ids

    def demonstration(self, messages: Sequence[Message], tools: Tools) -> tuple[list[int], list[int]]:
        """The tokens of a policy that made these calls, and a 1 for each that it wrote."""
        first = next(index for index, message in enumerate(messages) if message["role"] == "assistant")
        ids = self.opening(messages[:first], tools)
        mask = [0] * len(ids)
        for message in messages[first:]:
            written = message["role"] == "assistant"
            added = self._calling(message) if written else self.answer(ids, [self._as_answered(message)])
            ids += added
            mask += [int(written)] * len(added)
        return ids, mask

    def _calling(self, message: Message) -> list[int]:
        form = "<tool_call>\n{}\n</tool_call>" if self.native_calls else "```tool\n{}\n```"
        text = "\n".join(form.format(json.dumps(call["function"])) for call in message["tool_calls"])
        return [*self.encode(text), self.end_of_turn]

    def _as_answered(self, message: Message) -> Message:
        return message if self.native_calls else user(render("tool_output", output=message["content"]))

    def _after_a_turn(self, messages: Sequence[Message]) -> list[int]:
        text = self._render([user("."), {"role": "assistant", "content": _MARK}, *messages])
        return self.encode(text.partition(_MARK)[2])

    def _template_has_readable_calls(self) -> bool:
        call = {"type": "function", "function": {"name": _MARK, "arguments": {"a": "b"}}}
        turns = [user("."), {"role": "assistant", "content": "", "tool_calls": [call]}]
        try:
            text = self._render([*turns, {"role": "tool", "tool_call_id": "call", "content": "."}])
        except Exception:  # A template refuses tools in whatever way its author chose.
            return False
        return "<tool_call>" in text and any(found.name == _MARK for found in written_calls(text, ()))

    def _render(self, messages: Sequence[Message], tools: Tools | None = None) -> str:
        defused = [{**message, "content": self._as_text(message["content"])} for message in messages]
        return str(
            self._tokenizer.apply_chat_template(
                defused, tools=tools, add_generation_prompt=True, tokenize=False, **self._options
            )
        )

    def _as_text(self, content: str) -> str:
        """A program that prints the name of a control token must not end a turn with it."""
        return self._special_text.sub(lambda found: found[0][0] + _ZERO_WIDTH_SPACE + found[0][1:], content)
