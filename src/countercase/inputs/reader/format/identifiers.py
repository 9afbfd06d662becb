"""Names for a spec's variables."""

import builtins
import keyword
import re
from collections.abc import Iterable

_OURS = "s i j i2 j2 i3 j3 entry value itertools math string Fraction spec stated cautious SKIPPED"
_OURS += " tokens require talk collections edge Values"
_RESERVED = frozenset((*_OURS.split(), *keyword.kwlist, *dir(builtins)))


class Identifiers:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {*_RESERVED, *taken}

    def fresh(self, wish: str) -> str:
        """An unused Python identifier, made only of ASCII letters, digits and underscores."""
        stem = re.sub("[^A-Za-z0-9]+", "_", wish).strip("_")[:24]
        # The helpers of the kinds of condition start with "is_".
        stem = {"s": "S"}.get(stem, stem) if stem[:1].isalpha() and not stem.startswith(("is_", "NESTED")) else "x"
        words = (f"{stem}{n + 1 if n else ''}" for n in range(len(self._taken) + 1))
        self._taken.add(ident := next(word for word in words if word not in self._taken))
        return ident
