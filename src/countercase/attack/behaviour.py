"""Telling a new sort of run from one already seen, without looking inside the program."""

from collections.abc import Hashable
from dataclasses import dataclass

from countercase.attack.case import Case
from countercase.problem.model import Data

_BYTES_READ = 200


@dataclass(frozen=True, slots=True)
class Seen:
    """What the strategies learn from one input."""

    case: Case
    output: Data | None
    """The right answer if it is known, else the candidate's."""
    seconds: float = 0.0
    strain: float = 0.0
    """The largest share of a limit, of time or of memory, that a run used."""
    stalled: bool = False
    """A run timed out, which makes such inputs dear."""
    mark: Hashable = None
    """A behaviour that the observer knows better than the output shows, such as how a pool split."""
    coverage: bytes = b""


def outline(output: Data | None) -> Hashable:
    """Words stay as they are and numbers keep their sign, so that a rare answer stands out."""
    if not isinstance(output, bytes):
        return None
    tokens = output[:_BYTES_READ].split()
    return min(len(tokens), 3), *map(_token_class, tokens[:2])


def behaviour(seen: Seen) -> Hashable:
    """The outline, with the magnitude of the answer and which of the input's values it repeats."""
    if seen.mark:
        return seen.mark
    first = seen.output[:_BYTES_READ].split()[:1] if isinstance(seen.output, bytes) else []
    if not first:
        return None
    repeated = tuple(token == first[0] for token in seen.case.data[:_BYTES_READ].split()[:4])
    return outline(seen.output), len(first[0]).bit_length(), len(seen.case.data).bit_length(), repeated


def _token_class(token: bytes) -> bytes:
    if token in (b"0", b"1", b"2", b"-1"):
        return token
    if token.lstrip(b"-").replace(b".", b"").isdigit():
        return b"negative" if token.startswith(b"-") else b"number"
    # An answer that is free text would otherwise be new every time.
    return token.lower() if token.istitle() or token.isupper() else b"text"
