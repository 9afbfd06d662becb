"""The agent loop: a model plays an episode to its end."""

from countercase.agents.episode import Episode
from countercase.agents.transcript import Transcript
from countercase.llm.model import Model, PromptTooLong, Request
from countercase.progress import Progress, silent

MAX_REPLY_TOKENS = 16_384


def verify(episode: Episode, model: Model, *, seed: int = 0, progress: Progress = silent) -> Transcript:
    """Plays the episode and closes it. `LimitReached` and a server's `Fault` pass through: neither is a verdict."""
    with episode:
        while not episode.stop:
            turns = episode.transcript.turns
            progress(f"the verifier is on turn {turns + 1} of {episode.budgets.turns}")
            request = Request(
                episode.observe(),
                tools=episode.tools,
                max_tokens=min(episode.tokens_left, MAX_REPLY_TOKENS),
                seed=seed,
                deadline=episode.deadline,
            )
            try:
                [reply] = model.sample(request)
            except TimeoutError:
                episode.end("time")
            except PromptTooLong:
                if not turns:
                    raise
                episode.end("tokens")
            else:
                episode.step(reply)
        return episode.transcript
