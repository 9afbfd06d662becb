"""Telling a run that did something new inside the program."""

from countercase.sandbox.protocol import COVERAGE_BYTES

_EDGES = COVERAGE_BYTES // 2
_BUCKETS = bytes((0, 1, 2, 4, *[8] * 4, *[16] * 8, *[32] * 16, *[64] * 96, *[128] * 128))
"""One bit for each range of hit counts, so that one more round of a loop is seldom new."""


class Coverage:
    def __init__(self) -> None:
        self._reached = 0

    def add(self, coverage: bytes) -> int | None:
        """The number of an edge, a hit count or a distance of a comparison that no earlier run had, if there is one."""
        features = int.from_bytes(coverage[:_EDGES].translate(_BUCKETS) + coverage[_EDGES:])
        reached, earlier = self._reached | features, self._reached
        self._reached = reached
        return (reached ^ earlier).bit_length() if reached != earlier else None
