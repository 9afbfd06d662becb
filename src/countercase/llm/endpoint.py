"""HTTP to a chat server, with retries, and errors that hold no key."""

import os
import random
import re
import time
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from countercase.errors import Fault, UserError

if TYPE_CHECKING:
    import openai

DEFAULT_URL = "https://api.openai.com/v1"
RETRIES = 7
RETRIES_TO_CONNECT = 3
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 60.0
REPLY_SECONDS = 1800.0

_SHOWN_CHARACTERS = 400
# llama.cpp answers 500, not 400, to a parameter that it lacks.
_LACKS_A_PARAMETER = re.compile("Unsupported param|requires --|Only one completion|not supported")


class Refused(Fault):
    """The server will not take the request as it is."""


class Endpoint:
    def __init__(self, base_url: str | None) -> None:
        self._url = base_url or os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        self._spent: Fault | None = None
        self.address = _address(self._url)
        if self._url == DEFAULT_URL and not self._key:
            raise UserError("give the model's server with --base-url, or set OPENAI_API_KEY to use OpenAI's")
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError("OPENAI_API_KEY holds a character that no key has")

    def post(self, body: dict[str, Any], deadline: float | None) -> object:
        """The server's answer, parsed if it is JSON. Raises `TimeoutError` at the deadline."""
        import openai

        attempt = 0
        while True:
            if self._spent:
                raise self._spent
            try:
                timeout = _seconds_left(deadline)
                return self._client.post("/chat/completions", body=body, cast_to=object, options={"timeout": timeout})
            except openai.APIStatusError as error:
                pause = self._pause_after_status(error, attempt)
            except openai.APITimeoutError:
                _seconds_left(deadline)
                raise Fault(f"{self.address} gave no reply in time") from None
            except openai.APIConnectionError:
                if attempt >= RETRIES_TO_CONNECT:
                    raise Fault(f"cannot reach the model server at {self.address}: is it running?") from None
                pause = _backoff(attempt)
            except ValueError:
                raise Fault(f"{self.address} sent broken JSON") from None
            time.sleep(min(pause, _seconds_left(deadline)))
            attempt += 1

    def quote(self, words: object) -> str:
        """A server's words on one line. Some repeat the key in them."""
        line = " ".join(str(words).split())
        return (line.replace(self._key, "[key]") if self._key else line)[:_SHOWN_CHARACTERS]

    def _pause_after_status(self, error: openai.APIStatusError, attempt: int) -> float:
        """Raises unless the request is worth sending again."""
        status = error.status_code
        words = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        message = f"{self.address} answered {status}: {self.quote(words)}"
        if status == 402 or "insufficient_quota" in str(error.body):
            self._spent = Fault(message)
            raise self._spent from None
        if status in (401, 403):
            raise UserError(f"{message} (check OPENAI_API_KEY)") from None
        if status == 404:
            raise UserError(f"{message} (check --model, and that --base-url ends in /v1)") from None
        if status in (400, 413, 422, 501) or (status == 500 and _LACKS_A_PARAMETER.search(message)):
            raise Refused(message) from None
        if attempt >= RETRIES or not (status in (408, 409, 429) or status >= 500):
            raise Fault(message) from None
        with suppress(ValueError):
            return min(max(0.0, float(error.response.headers.get("retry-after", ""))), LONGEST_PAUSE_SECONDS)
        return _backoff(attempt)

    @cached_property
    def _client(self) -> openai.OpenAI:
        import openai

        # The SDK's own retries would go on after the quota is spent.
        return openai.OpenAI(base_url=self._url, api_key=self._key or "none", max_retries=0)


def _address(url: str) -> str:
    """The URL without the parts that may hold a secret."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.netloc.rpartition("@")[2] + parts.path.rstrip("/")
    raise UserError("--base-url must be a URL such as http://localhost:8000/v1")


def _backoff(attempt: int) -> float:
    return min(FIRST_PAUSE_SECONDS * 2.0**attempt, LONGEST_PAUSE_SECONDS) * random.uniform(0.75, 1.0)


def _seconds_left(deadline: float | None) -> float:
    left = REPLY_SECONDS if deadline is None else min(deadline - time.monotonic(), REPLY_SECONDS)
    if left <= 0:
        raise TimeoutError
    return left
