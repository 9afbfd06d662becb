"""Time and memory limits, as statements give them."""

import re

from countercase.problem.model import Limits

_GAP = r"(?: per test(?: case)?)?[\s:：=*|$-]{0,12}(?:is )?"
_AMOUNT = r"(\d{1,9}(?:[.,]\d{1,3})?)[\s$]{0,3}"
_TIME = re.compile(rf"(?:time limit|実行時間制限){_GAP}{_AMOUNT}(ms|msec|milliseconds?|s|secs?|seconds?)\b", re.I)
_MEMORY = re.compile(rf"(?:memory limit|メモリ制限){_GAP}{_AMOUNT}([kmg])(?:i?b|[a-z]{{3}}bytes?)\b", re.I)
_MEBIBYTES = {"k": 1 / 1024, "m": 1, "g": 1024}


def limit_phrases(text: str) -> list[str]:
    return [" ".join(found[0].split()) for pattern in (_TIME, _MEMORY) if (found := pattern.search(text))]


def stated_limits(text: str) -> Limits:
    time = memory = None
    if found := _TIME.search(text):
        time = _amount(found[1]) / (1000 if found[2].lower().startswith("m") else 1)
    if found := _MEMORY.search(text):
        memory = _amount(found[1]) * _MEBIBYTES[found[2].lower()]
    return limits_from(time, memory)


def limits_from(time: float | None, memory: float | None, fallback: Limits | None = None) -> Limits:
    """Seconds and MiB where they are given, else the fallback's."""
    fallback = fallback or Limits(defaulted=("time", "memory"))
    given = {"time": time, "memory": memory}
    return Limits(
        time=time or fallback.time,
        memory=max(1, round(memory)) if memory else fallback.memory,
        output=fallback.output,
        defaulted=tuple(name for name in fallback.defaulted if not given[name]),
    )


def _amount(number: str) -> float:
    """A comma sets off thousands before three digits, and decimals otherwise."""
    return float(re.sub(r",(?=\d{3})", "", number).replace(",", "."))
