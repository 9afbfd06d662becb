"""The sequences, grids and graphs that a good hacker tries."""

import itertools
import math
import random
from collections.abc import Callable

from .rules import Edge, GraphRule

SEQUENCE_SHAPES = (
    *("random",) * 6,
    *("equal", "outlier", "few", "few", "rising", "falling", "nearly_sorted", "ramp", "ramp_down"),
    *("periodic", "alternating", "palindrome", "mountain", "blocks", "walk", "thue_morse"),
)
TREE_SHAPES = ("random", "random", "path", "path", "star", "caterpillar", "binary", "broom", "deep", "spider")
_MOST_TRULY_SHUFFLED = 20_000

# Bucket counts that libstdc++'s hash tables pass through, in current and older releases.
_BUCKET_COUNTS = (172933, 85229, 107897, 126271, 42043, 20753, 10273, 5087, 2357, 1109)


def sequence(shape: str, count: int, lo: int, hi: int, draw: Callable[[], int], rng: random.Random) -> list[int]:
    """`count` values, at least one. `draw` gives single values in lo..hi."""

    def draws(amount: int = count) -> list[int]:
        return [draw() for _ in range(amount)]

    match shape:
        case "equal":
            return [draw()] * count
        case "outlier":
            values = [draw()] * count
            values[rng.choice((0, -1, rng.randrange(count)))] = rng.choice((draw(), lo, hi, values[0] + 1))
            return values
        case "few":
            return rng.choices(draws(rng.choice((2, 2, 3, 5))), k=count)
        case "rising" | "falling":
            return sorted(draws(), reverse=shape == "falling")
        case "nearly_sorted":
            values, i, j = sorted(draws()), rng.randrange(count), rng.randrange(count)
            values[i], values[j] = values[j], values[i]
            return values
        case "ramp" | "ramp_down":
            step = rng.choice((1, 1, 2, max(1, (hi - lo) // count)))
            start = max(lo, min(draw(), hi - step * (count - 1)))
            values = [lo + (start - lo + step * index) % (hi - lo + 1) for index in range(count)]
            return values if shape == "ramp" else values[::-1]
        case "periodic":
            return (draws(period := rng.randint(2, 4)) * (count // period + 1))[:count]
        case "alternating":
            return ([lo, hi] * count)[rng.randrange(2) :][:count]
        case "palindrome":
            half = draws((count + 1) // 2)
            return half + half[: count // 2][::-1]
        case "mountain":
            values = sorted(draws(), reverse=rng.random() < 0.5)
            return values[::2] + values[1::2][::-1]
        case "blocks":
            cuts = [0, *sorted(rng.randint(0, count) for _ in range(rng.randint(1, 4))), count]
            return [value for start, end in itertools.pairwise(cuts) for value in [draw()] * (end - start)]
        case "walk":
            return list(itertools.accumulate(rng.choices((-1, 0, 1), k=count - 1), initial=draw()))
        case "thue_morse":
            pair = draws(2)
            return [pair[index.bit_count() % 2] for index in range(count)]
        case "against_cpp_hash":
            fitting = [buckets for buckets in _BUCKET_COUNTS if (hi - lo) // buckets >= min(count, buckets // 2 + 1)]
            buckets = next((buckets for buckets in fitting if buckets // 2 < count), 1)
            return [lo + index * buckets % ((hi - lo) // buckets * buckets + buckets) for index in range(count)]
        case "against_python_hash":
            return _against_python_hash(count)
        case _:
            return draws()


def _against_python_hash(count: int) -> list[int]:
    """Fill the probe sequence of one key in CPython's dict, then look that key up again and again."""
    mask = (1 << (count * 3 // 4).bit_length()) - 1
    victim = slot = perturb = 1
    values = [mask + 1 + victim]
    for _ in range(min(count // 2, mask * 2 // 3 - 2)):
        perturb >>= 5
        slot = (5 * slot + perturb + 1) & mask
        values.append(slot or mask + 1)
    return (values + [victim] * count)[:count]


def tree_parents(shape: str, n: int, rng: random.Random) -> list[int]:
    """Parents of the vertices 1..n-1, each below its child."""
    spine, legs = max(1, n // 2), rng.choice((2, math.isqrt(n) + 1, n // 2 + 1))
    rules: dict[str, Callable[[int], int]] = {
        "path": lambda child: child - 1,
        "star": lambda child: 0,
        "binary": lambda child: (child - 1) // 2,
        "caterpillar": lambda child: child - 1 if child < spine else child % spine,
        "broom": lambda child: min(child, spine) - 1,
        "spider": lambda child: max(0, child - legs),
        "deep": lambda child: max(0, child - 1 - int(rng.random() * 4)),
        "random": lambda child: int(rng.random() * child),
    }
    return list(map(rules[shape], range(1, n)))


def graph_edges(shape: str, rule: GraphRule, rng: random.Random) -> list[Edge]:
    """A skeleton that `fit_edges` trims or fills with random edges."""
    n, m = rule.n, rule.m
    style = rng.random()
    edges: list[Edge] = []
    if style < 0.12 and not rule.forest:
        edges = list(itertools.islice(((u, v) for v in range(n) for u in range(v)), m))
    elif style < 0.24 and not rule.forest:
        # Layers joined to their neighbours hold exponentially many paths.
        edges = [(u, v) for u in range(min(n, m)) for v in (u // 2 * 2 + 2, u // 2 * 2 + 3) if v < n]
    elif style < 0.34 and not rule.forest and n:
        # A few hubs, each joined to all the rest: no odd cycle, and as many short even ones as can be.
        hubs = rng.choice((2, max(2, m // n), math.isqrt(m) + 1))
        edges = list(itertools.islice(((u, v) for v in range(hubs, n) for u in range(hubs)), m))
    elif rule.connected or style < 0.65:
        edges = [(parent, child) for child, parent in enumerate(tree_parents(shape, min(n, m + 1), rng), 1)]
        if shape == "path" and n:
            edges.append((len(edges), 0))
    elif n:
        edges = [(int(rng.random() * n), int(rng.random() * n)) for _ in range(m)]
    edges = edges[:m]
    if rng.random() < 0.5:
        labels = _shuffled(n, rng)
        edges = [(labels[u], labels[v]) for u, v in edges]
    arrangement = rng.random()
    if arrangement < 0.4:
        edges = [edges[index] for index in _shuffled(len(edges), rng)]
        return edges if rule.directed else [edge if rng.random() < 0.5 else edge[::-1] for edge in edges]
    return edges[::-1] if arrangement < 0.55 else edges


def _shuffled(count: int, rng: random.Random) -> list[int]:
    if count < _MOST_TRULY_SHUFFLED:
        return rng.sample(range(count), count)
    # A long stride scatters as well, and is ten times as quick.
    stride = next(step for step in range(rng.randint(count // 4, count // 2), count) if math.gcd(step, count) == 1)
    return [index % count for index in range(count // 3, count // 3 + count * stride, stride)]


def letters(alphabet: str, count: int, rng: random.Random) -> str:
    """Random letters, evenly or with one of them common."""
    weights = [1.0] * len(alphabet)
    weights[rng.randrange(len(alphabet))] = rng.choice((1, 1, 3, 10, max(10, count // 8))) * len(alphabet) / 2
    return "".join(rng.choices(alphabet, weights, k=count))


def grid_cells(height: int, width: int, alphabet: str, rng: random.Random) -> str:
    a, b = rng.choice(alphabet), rng.choice(alphabet)
    match rng.randrange(14):
        case 0:
            return a * (height * width)
        case 1:
            return letters(alphabet, width, rng) * height
        case 2:
            return "".join(letter * width for letter in letters(alphabet, height, rng))
        case 3:
            return "".join(((a + b) * width)[row % 2 :][:width] for row in range(height))
        case 4:
            walls = (b * (width - 1) + a, a + b * (width - 1))
            return "".join(walls[row // 2 % 2][:width] if row % 2 else a * width for row in range(height))
        case 5:
            top, bottom = sorted((rng.randint(0, height), rng.randint(0, height)))
            left, right = sorted((rng.randint(0, width), rng.randint(0, width)))
            inside = a * left + b * (right - left) + a * (width - right)
            return a * (top * width) + inside * (bottom - top) + a * ((height - bottom) * width)
        case _:
            return letters(alphabet, height * width, rng)
