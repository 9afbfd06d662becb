"""Having a model write a program, and sending it back until it passes a check."""

from collections.abc import Callable, Sequence

from countercase.llm.extract import program_in
from countercase.llm.model import Message, Model, PromptTooLong, Request
from countercase.llm.templates import render, user

MAX_DRAFTS = 3
MAX_DRAFT_TOKENS = 16_384

type Objection = Callable[[str], str | None]
"""What is wrong with a source, or None."""


def write_checked(
    model: Model, opening: Sequence[Message], objection: Objection, *, seed: int, defines: str | None = None
) -> str | None:
    """The first Python source that meets no objection, or None."""
    messages = list(opening)
    for draft in range(MAX_DRAFTS):
        try:
            [reply] = model.sample(Request(messages, max_tokens=MAX_DRAFT_TOKENS, seed=seed))
        except PromptTooLong:
            if not draft:
                raise
            break
        program = program_in(reply, defines=defines)
        complaint = program and objection(program.source)
        if program and not complaint:
            return program.source
        messages = [*messages, reply.message, user(render("redraft", complaint=complaint, truncated=reply.truncated))]
    return None
