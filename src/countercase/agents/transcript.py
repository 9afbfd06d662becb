"""What an episode leaves behind."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from countercase import store
from countercase.llm.model import Message, Usage
from countercase.problem.model import Verdict

type Stop = Literal["submitted", "turns", "tokens", "time", "bad_replies"]


@dataclass(frozen=True)
class Claim:
    """What a verifier submits: an opinion, until its input has been judged."""

    verdict: Verdict
    diagnosis: str = ""
    generator: str | None = None


@dataclass(frozen=True)
class Transcript:
    messages: tuple[Message, ...]
    claim: Claim | None
    stop: Stop | None
    """None while the episode goes on."""
    turns: int
    tool_calls: int
    """Without `submit`."""
    tokens: int
    """The length of the conversation."""
    seconds: float
    usage: Usage
    format: int = 1

    def save(self, path: Path) -> None:
        store.save(path, self)
