"""Telling a new sort of run from one already seen: by its answer, or by its way through the programs."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from countercase.attack import trace
from countercase.attack.case import Case
from countercase.problem.model import Data

_BYTES_READ = 200
_LENGTHS = (64, 512, 3000)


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
    traces: tuple[bytes, ...] = ()
    """One for each program, empty where its run was not served."""


class Coverage:
    """An input is new if it does what no input of about its length or less has done, so each path gets a short one."""

    def __init__(self) -> None:
        self._reached = defaultdict[int, list[int]](lambda: [0] * (len(_LENGTHS) + 1))

    def new_path(self, seen: Seen) -> Hashable:
        """Names one thing that is new; None if nothing is."""
        rank, found = bisect(_LENGTHS, len(seen.case.data)), None
        for program, one in enumerate(seen.traces):
            reached, features = self._reached[program], trace.features(one)
            if (together := features | reached[rank]) != reached[rank]:
                found = program, (together ^ reached[rank]).bit_length()
                reached[rank:] = [known | features for known in reached[rank:]]
        return found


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
