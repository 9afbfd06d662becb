"""The integers that a good hacker tries."""

import math
import random
from collections.abc import Callable, Sequence

from .rules import origin, parse_integer, spell

_LANDMARKS = (
    *(2**15, 2**16, 46341, 2**24, 2**31, 2**32, 94906267, 3037000500, 2**53, 2**62, 2**63, 2**64),
    *(998244353, 10**9 + 7, 720720, 735134400, 963761198400, 897612484786617600),
)
_LONGEST_PRIME_BITS = 80


def is_probable_prime(n: int) -> bool:
    return n in (2, 3, 5, 7) or (n > 7 and all(pow(base, n - 1, n) == 1 for base in (2, 3, 5, 7)))


class Integers:
    """Each method draws from lo..hi in one manner, called a mood."""

    def __init__(self, rng: random.Random, constants: Sequence[int]) -> None:
        self._rng, self._constants = rng, constants
        self._width = rng.choice((1, 2, 2, 3, 4, 6, 10, 10))
        self._medium = rng.choice((20, 30, 100, 100, 1000, 10000))
        self._palette: list[int] = []
        self.earlier: list[int] = []
        """Values already in the input, for `related`."""

    def mood(self, name: str) -> Callable[[int, int], int]:
        draw: Callable[[int, int], int] = getattr(self, name)
        return draw

    def uniform(self, lo: int, hi: int) -> int:
        span = hi - lo + 1
        return lo + (int(self._rng.random() * span) if span < 1 << 40 else self._rng.randrange(span))

    def lowest(self, lo: int, hi: int) -> int:
        return lo

    def highest(self, lo: int, hi: int) -> int:
        return hi

    def tiny(self, lo: int, hi: int) -> int:
        return self._around(origin(lo, hi), self._width, lo, hi)

    def medium(self, lo: int, hi: int) -> int:
        return self._around(origin(lo, hi), self._medium, lo, hi)

    def top(self, lo: int, hi: int) -> int:
        return self._around(hi, self._width, lo, hi)

    def ends(self, lo: int, hi: int) -> int:
        end = self._rng.choice((lo, hi, hi, origin(lo, hi)))
        return end if self._rng.random() < 0.6 else self._around(end, 2, lo, hi)

    def any_magnitude(self, lo: int, hi: int) -> int:
        return self._around(origin(lo, hi), 1 << self.uniform(0, (hi - lo).bit_length()), lo, hi)

    def special(self, lo: int, hi: int) -> int:
        top = max(abs(lo), abs(hi), 2)
        for _ in range(6):
            kind = self._rng.choice((self._constant, self._constant, self._power, self._figure, self._digits))
            value = kind(top) + self._nudge()
            if lo < 0 and self._rng.random() < 0.4:
                value = -value
            if lo <= value <= hi:
                return value
        return self.ends(lo, hi)

    def related(self, lo: int, hi: int) -> int:
        """Equal or nearly equal to something made of earlier values."""
        for _ in range(4 if self.earlier else 0):
            a, b, small = self._rng.choice(self.earlier), self._rng.choice(self.earlier), self.uniform(2, 5)
            times = self.any_magnitude(1, max(1, hi // max(1, abs(a))))
            derived = (a, a, a, -a, a + b, abs(a - b), a * b, a * small, a // small, a * times, a * times + b)
            value = self._rng.choice((*derived, a // b if b else 0, math.isqrt(abs(a)), hi - a)) + self._nudge()
            if lo <= value <= hi:
                return value
        return self._rng.choice((self.medium, self.any_magnitude, self.special, self.uniform))(lo, hi)

    def few(self, lo: int, hi: int) -> int:
        """The whole input takes its values from the same two or three."""
        if not self._palette:
            first = self._rng.choice((self.tiny, self.medium, self.mixed))(lo, hi)
            self._palette = [first, first + self.uniform(1, self._width), self.mixed(lo, hi)][: self.uniform(2, 3)]
        value = self._rng.choice(self._palette)
        return value if lo <= value <= hi else self.mixed(lo, hi)

    def mixed(self, lo: int, hi: int) -> int:
        moods = (self.tiny, self.medium, self.uniform, self.ends, self.any_magnitude, self.special, self.related)
        return self._rng.choice(moods)(lo, hi)

    def _around(self, centre: int, width: int, lo: int, hi: int) -> int:
        return self.uniform(max(lo, centre - width), min(hi, centre + width))

    def _nudge(self) -> int:
        return self._rng.choice((0, 0, 0, 0, 0, 1, 1, -1, -1, 2, -2))

    def _scale(self, top: int) -> int:
        """A magnitude up to `top`, often `top` itself: precision and overflow fail only there."""
        return self.uniform(top // 2, top) if self._rng.random() < 0.35 else self.any_magnitude(1, top)

    def _constant(self, top: int) -> int:
        if not self._constants or self._rng.random() < 0.15:
            return self._rng.choice(_LANDMARKS)
        a, b = self._rng.choice(self._constants), self._rng.choice(self._constants)
        return self._rng.choice((a, a, a, a, a + b, a * b, a * self.any_magnitude(1, max(1, top // max(1, abs(a))))))

    def _power(self, top: int) -> int:
        base = self._rng.choice((2, 2, 2, 10, 10, 3, 5, self.uniform(2, 40), *self.earlier[-1:]))
        base = base if base > 1 else 2
        power: int = base ** int(math.log(self._scale(top), base) + 1e-9)
        return power * self._rng.choice((1, 1, 1, 1, 2, 3, 5, self.uniform(1, 9)))

    def _figure(self, top: int) -> int:
        """Squares, primes and their kin."""
        scale = self._scale(top)
        root = math.isqrt(scale)
        if scale.bit_length() > _LONGEST_PRIME_BITS:
            return root * root
        match self._rng.randrange(8):
            case 0 | 1:
                return root * root
            case 2:
                side = math.isqrt(2 * scale)
                return side * (side - 1) // 2
            case 3:
                return int(round(scale ** (1 / 3)) ** 3)
            case 4:
                return _prime_below(scale)
            case 5:
                return _prime_below(root) * _prime_below(root - self._rng.choice((0, 0, root // 3)))
            case 6:
                smooth, largest = 1, self._rng.choice((7, 30, 120))
                primes = [_prime_below(self.uniform(2, largest)) for _ in range(4)]
                while smooth * (factor := self._rng.choice(primes)) <= scale:
                    smooth *= factor
                return smooth
            case _:
                a, b = 1, 2
                while b <= scale:
                    a, b = b, a + b
                return a

    def _digits(self, top: int) -> int:
        """Few distinct digits, in base 10 or 2."""
        rng, scale = self._rng, self._scale(top)
        if rng.random() < 0.25:
            ones = (1 << scale.bit_length()) - 1
            bit = 1 << rng.randrange(scale.bit_length())
            return rng.choice((ones ^ bit, ones // 2 + 1 | bit, ones // 3, ones ^ bit - 1))
        length = len(spell(scale))
        named = [str(constant) for constant in self._constants if 0 <= constant <= 9]
        palette = [rng.choice(named if named and rng.random() < 0.5 else "00199123456789") for _ in range(3)]
        digits = rng.choices(palette[: rng.choice((1, 2, 2, 2, 3))], k=length)
        if rng.random() < 0.4:
            digits[rng.choice((0, -1, rng.randrange(length)))] = rng.choice("0123456789")
        if rng.random() < 0.15:
            digits[length - length // 2 :] = digits[: length // 2][::-1]
        return parse_integer("".join(digits))


def _prime_below(n: int) -> int:
    return next((candidate for candidate in range(n, 2, -1) if is_probable_prime(candidate)), 2)
