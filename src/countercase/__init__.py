"""Find the smallest legal input that breaks a program.

Each command is a function here, imported when it is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from countercase.commands.contest import contest as contest
    from countercase.commands.doctor import doctor as doctor
    from countercase.commands.gen import gen as gen
    from countercase.commands.hack import hack as hack
    from countercase.commands.hack_package import hack_package as hack_package
    from countercase.commands.judge import judge as judge
    from countercase.commands.listen import listen as listen
    from countercase.commands.repair import repair as repair
    from countercase.commands.select import select as select
    from countercase.commands.skeletons import checker as checker
    from countercase.commands.skeletons import interactor as interactor
    from countercase.commands.skeletons import try_checker as try_checker
    from countercase.commands.solve import solve as solve
    from countercase.commands.spec import spec as spec
    from countercase.commands.validate import validate as validate
    from countercase.errors import Fault as Fault
    from countercase.errors import UserError as UserError
    from countercase.experiments.bench import bench as bench
    from countercase.judging.runner import Runner as Runner
    from countercase.problem.load import load_problem as load_problem
    from countercase.problem.load import problem_from_statement as problem_from_statement
    from countercase.problem.model import Program as Program
    from countercase.reporting.report import report as report
    from countercase.rl.curate import curate as curate
    from countercase.rl.demonstrations import demonstrate as demonstrate
    from countercase.rl.train import train as train

_COMMANDS = "contest doctor gen hack hack_package judge listen repair select solve spec validate"
_HOMES = {
    **{name: f"commands.{name}" for name in _COMMANDS.split()},
    **dict.fromkeys(("checker", "try_checker", "interactor"), "commands.skeletons"),
    "Fault": "errors",
    "UserError": "errors",
    "bench": "experiments.bench",
    "Runner": "judging.runner",
    "load_problem": "problem.load",
    "problem_from_statement": "problem.load",
    "Program": "problem.model",
    "report": "reporting.report",
    "curate": "rl.curate",
    "demonstrate": "rl.demonstrations",
    "train": "rl.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'countercase' has no attribute {name!r}")
    return getattr(importlib.import_module(f"countercase.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
