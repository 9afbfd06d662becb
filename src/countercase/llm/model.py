"""What the rest of the package knows of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from countercase.errors import CountercaseError, Fault

type Message = dict[str, Any]
"""One turn, in the form of OpenAI's chat API."""

_BYTES_A_TOKEN = 4


class LimitReached(CountercaseError):
    """The limit on tokens or calls is spent. A search that meets it gives its best so far."""

    exit_status = 2


class PromptTooLong(Fault):
    """The prompt does not fit the server's context."""


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    """Replies, however the server batched them."""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_calls: int = 0
    """How many of the calls were replayed from disk."""

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.calls + other.calls,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
            self.cached_calls + other.cached_calls,
        )


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    count: int = 1
    """How many independent replies to draw."""
    tools: Sequence[Mapping[str, Any]] = ()
    """Each with `name`, `description` and `parameters`, a JSON schema."""
    temperature: float | None = None
    max_tokens: int | None = None
    """For each reply."""
    logprobs: bool = False
    seed: int = 0
    """Requests that differ in seed never share a cached reply. Nor does a request that is repeated within a run."""
    deadline: float | None = None
    """A `time.monotonic()` past which the caller stops waiting, with `TimeoutError`."""


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any] | None
    """None when the model wrote something other than a JSON object."""
    id: str | None = None
    """None for a call written in the reply's text."""


@dataclass(frozen=True)
class Reply:
    text: str
    """Without the reasoning."""
    message: Message
    """The turn as the server sent it. It goes back whole when the conversation continues."""
    usage: Usage
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    truncated: bool = False
    """It was cut at a token limit, so a missing program is not a compile error."""
    logprob: float | None = None
    """The mean over its tokens, when asked for and given."""
    prompt_cut: bool = False
    """The server seems to have read only part of the prompt."""


class Model(Protocol):
    """Thread-safe: callers make requests concurrently."""

    @property
    def name(self) -> str:
        """Tells models apart: replies and written tools are kept under it."""
        ...

    def sample(self, request: Request) -> list[Reply]:
        """Exactly `request.count` replies. Raises `LimitReached` at a limit and `Fault` when the server fails."""
        ...


def estimate_tokens(text: str) -> int:
    """A count for where no tokenizer or server gives one."""
    return -(-len(text.encode(errors="replace")) // _BYTES_A_TOKEN)
