"""A model behind any server that speaks OpenAI's chat API."""

import json
import logging
import re
from copy import replace
from statistics import fmean
from typing import Any

from countercase.errors import Fault
from countercase.llm.endpoint import Endpoint, Refused
from countercase.llm.meter import Metered
from countercase.llm.model import PromptTooLong, Reply, Request, Usage, estimate_tokens
from countercase.llm.parallel import concurrently
from countercase.llm.replay import Replayed
from countercase.llm.replies import read_reply

# The parameters that we can do without, each with the words in which servers refuse it.
_OPTIONAL = {
    "n": r"\bn\b|completion choice|multiple candidates|candidate_?count",
    "logprobs": r"logprob",
    "temperature": r"temperature",
    "tools": r"\btools\b|tool.?(?:choice|use|calling)|function.?calling",
    "max_tokens": r"max_completion_tokens.{0,3} instead",
}
_TOO_LONG = re.compile(r"context.(?:length|size|window)|too long|too large|maximum.{0,30}tokens|max_tokens", re.I)
_PIECE = re.compile(r"[^\W\d]+|\d+|[^\w\s]+")
_FEWEST_TOKENS_A_PIECE = 0.7


def connect(
    name: str, *, base_url: str | None = None, max_tokens: int | None = None, max_calls: int | None = None
) -> Metered:
    """The named model, with its replies kept on disk and its spending limited. Nothing is sent until it is asked."""
    return Metered(Replayed(Client(name, Endpoint(base_url))), max_tokens=max_tokens, max_calls=max_calls)


class Client:
    """Learns from a server's refusals which parameters it lacks, and does without them from then on."""

    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self.name = f"{model} at {endpoint.address}"
        self._model = model
        self._endpoint = endpoint
        self._lacking: set[str] = set()
        self._warned_of_cut = False

    def sample(self, request: Request) -> list[Reply]:
        replies = [] if "n" in self._lacking else self._ask(request)[: request.count]
        single = [replace(request, count=1)] * (request.count - len(replies))
        return replies + [more[0] for more in concurrently(self._ask, single)]

    def _ask(self, request: Request) -> list[Reply]:
        """At least one reply."""
        body = self._body(request)
        try:
            answer = self._endpoint.post(body, request.deadline)
        except Refused as refusal:
            return self._ask_differently(request, body, str(refusal))
        try:
            replies = _read_answer(answer, request)
        except LookupError, TypeError, AttributeError, ArithmeticError:
            words = self._endpoint.quote(answer)
            raise Fault(f"{self._endpoint.address} did not answer with a chat completion: {words}") from None
        if replies[0].prompt_cut and not self._warned_of_cut:
            self._warned_of_cut = True
            logging.getLogger("countercase").warning(
                "%s seems to cut prompts: it read only %d tokens of a longer one. Raise its context length.",
                self._endpoint.address,
                replies[0].usage.prompt_tokens,
            )
        return replies

    def _ask_differently(self, request: Request, body: dict[str, Any], refusal: str) -> list[Reply]:
        named = {name for name, words in _OPTIONAL.items() if name in body and re.search(words, refusal, re.I)}
        if "max_tokens" not in named and _TOO_LONG.search(refusal):
            if request.max_tokens is None:
                raise PromptTooLong(refusal)
            # The prompt may fit, with less room for the reply than we allowed.
            return self._ask(replace(request, max_tokens=None))
        # A refusal that names nothing is most often of `n` or `logprobs`.
        if lacking := named or body.keys() & {"n", "logprobs"}:
            self._lacking |= lacking
            return self._ask(request)
        raise Fault(refusal)

    def _body(self, request: Request) -> dict[str, Any]:
        optional = {
            "n": request.count if request.count > 1 else None,
            "logprobs": request.logprobs or None,
            "temperature": request.temperature,
            "tools": [{"type": "function", "function": tool} for tool in request.tools] or None,
            "max_completion_tokens" if "max_tokens" in self._lacking else "max_tokens": request.max_tokens,
        }
        given = {name: value for name, value in optional.items() if value is not None and name not in self._lacking}
        return {"model": self._model, "messages": list(request.messages), **given}


def _read_answer(answer: Any, request: Request) -> list[Reply]:
    choices, usage = answer["choices"], answer.get("usage") or {}
    prompt = "\n".join(str(message.get("content") or "") for message in request.messages)
    read = usage.get("prompt_tokens") or 0
    # Tokenizers split at least between words, numbers and signs.
    cut = 0 < read < _FEWEST_TOKENS_A_PIECE * len(_PIECE.findall(prompt))
    each, rest = divmod(usage.get("completion_tokens") or 0, len(choices))
    replies = []
    for index, choice in enumerate(choices):
        written = each + (index < rest) or estimate_tokens(json.dumps(choice["message"]))
        logprobs = [token["logprob"] for token in (choice.get("logprobs") or {}).get("content") or ()]
        reply = read_reply(
            choice["message"],
            Usage(1, 0 if index else read or estimate_tokens(prompt), written),
            truncated=choice.get("finish_reason") == "length",
            logprob=fmean(logprobs) if logprobs else None,
        )
        replies.append(replace(reply, prompt_cut=cut))
    return replies
