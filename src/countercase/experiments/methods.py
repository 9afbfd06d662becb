"""The methods of each task, and the presets that give the papers' tables."""

from dataclasses import dataclass, field
from typing import Any, Literal

import yaml
from pydantic import PositiveFloat, PositiveInt, TypeAdapter

from countercase.errors import UserError
from countercase.experiments.settings import Method, Task
from countercase.solving import settings as search

_PUBLISHED_FEEDBACK = ("judge", "V", "D", "X", "VD", "VX", "DX", "VDX")

METHODS: dict[Task, dict[str, Method]] = {
    "verify": {
        "engine": Method(arguments={"method": "engine"}, needs_model=False),
        "default": Method(arguments={}),
        "arbiter": Method(arguments={"method": "arbiter"}),
        "no-tools": Method(arguments={"method": "arbiter", "tools": "none"}),
    },
    "select": {
        **{
            name: Method(arguments={"method": name}, needs_model=False)
            for name in ("agreement", "majority", "samples", "random")
        },
        "default": Method(arguments={"method": "agreement"}),
        "votes": Method(arguments={"method": "votes"}),
    },
    "repair": {
        "default": Method(arguments={}),
        **{name: Method(arguments={"feedback": name, "verifier": "arbiter"}) for name in _PUBLISHED_FEEDBACK},
    },
    "solve": {
        **{name: Method(arguments={"method": name}) for name in search.METHODS},
        **{name: Method(arguments={"method": "advermcts", "ablations": [name]}) for name in search.ABLATIONS},
    },
    "contest": {
        "default": Method(arguments={}),
        **{name: Method(arguments={"feedback": name, "verifier": "arbiter"}) for name in _PUBLISHED_FEEDBACK},
    },
}

_Language = Literal["python", "cpp"]
_REVISING = {"chains": PositiveInt, "rounds": PositiveInt, "verifier": Literal["engine", "arbiter"]}
_ADJUSTABLE: dict[Task, dict[str, Any]] = {
    "verify": {},
    "select": {"votes": PositiveInt},
    "repair": _REVISING,
    "solve": dict.fromkeys(("rollouts", "width", "attacker_rollouts", "pool_size"), PositiveInt)
    | {"max_seconds": PositiveFloat, "ablations": list[str], "language": _Language},
    "contest": _REVISING | {"submissions": PositiveInt, "language": _Language},
}


@dataclass(frozen=True)
class Preset:
    task: Task
    methods: tuple[str, ...]
    settings: dict[str, Any] = field(default_factory=dict)


_SELECTORS = ("random", "votes:votes=1", "votes:votes=8", "default")
PRESETS = {
    "advermcts": Preset(
        "solve",
        ("one-sample", "best-of-n", "thought-mcts", "advermcts", "default", "hidden-verifier"),
        {"per_split": 100},
    ),
    "advermcts-ablations": Preset("solve", ("advermcts", *search.ABLATIONS), {"per_split": 100}),
    "arbiter-hacking": Preset("verify", ("no-tools", "arbiter", "engine", "default")),
    "arbiter-selection-8": Preset("select", _SELECTORS, {"draw": True, "pool": 8}),
    "arbiter-selection-64": Preset("select", _SELECTORS, {"draw": True, "pool": 64}),
    "arbiter-repair": Preset("repair", ("judge", "V", "VD", "VX", "VDX", "default"), {"draw": True, "pool": 8}),
    "arbiter-contest": Preset("contest", ("judge", "VD", "default")),
}


def preset_named(name: str, task: Task) -> Preset:
    names = [name for name, preset in PRESETS.items() if preset.task == task]
    if name not in names:
        raise UserError(f"{task} has no preset {name!r}: choose from {', '.join(names)}")
    return PRESETS[name]


def default_method(task: Task, has_model: bool) -> str:
    model_free = (name for name, method in METHODS[task].items() if not method.needs_model)
    return "default" if has_model else next(model_free, "default")


def method_named(text: str, task: Task) -> Method:
    """`NAME`, or `NAME:KEY=VALUE,KEY=VALUE` to change some of its command's arguments."""
    name, _, changes = text.partition(":")
    if name not in METHODS[task]:
        raise UserError(f"{task} has no method {name!r}: choose from {', '.join(METHODS[task])}")
    method, adjustable = METHODS[task][name], _ADJUSTABLE[task]
    try:
        given = yaml.safe_load("{" + changes.replace("=", ": ") + "}")
        arguments = {key: TypeAdapter(adjustable[key]).validate_python(value) for key, value in given.items()}
    except KeyError, ValueError, yaml.YAMLError:
        keys = ", ".join(adjustable) or "none"
        raise UserError(f"cannot read the method {text!r}: write NAME:KEY=VALUE; {task}'s keys are {keys}") from None
    return method.model_copy(update={"arguments": method.arguments | arguments})
