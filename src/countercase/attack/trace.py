"""Reading what a served run did inside the program. `sandbox/protocol.py` has the layout."""

import itertools
import struct

from countercase.sandbox.protocol import COMPARISONS, EDGES, OPERANDS

_BUCKETS = bytes((0, 1, 2, 4, *[8] * 4, *[16] * 8, *[32] * 16, *[64] * 96, *[128] * 128))
"""One bit for each range of hit counts, so that one more round of a loop is seldom new."""
_OPERANDS, _STEPS = struct.Struct(f"{OPERANDS}q"), struct.Struct("q")


def features(trace: bytes) -> int:
    """A bit for each edge with its range of hit counts, and for each comparison with its distance."""
    return int.from_bytes(
        trace[:EDGES].translate(_BUCKETS) + trace[EDGES : EDGES + COMPARISONS].rstrip(b"\0"), "little"
    )


def compared(trace: bytes) -> list[tuple[int, int]]:
    """Values that the program compared, and found far apart."""
    operands = _OPERANDS.unpack_from(trace, EDGES + COMPARISONS) if trace else ()
    return [(a, b) for a, b in itertools.batched(operands, 2, strict=True) if a != b]


def steps(trace: bytes) -> int:
    """All its hit counts together; 0 where they are not counted."""
    return int(_STEPS.unpack_from(trace, EDGES + COMPARISONS + _OPERANDS.size)[0]) if trace else 0


def breadth(trace: bytes) -> int:
    return EDGES - trace.count(0, 0, EDGES) if trace else 0
