"""Runs a Python script on input after input in one process. `server.py` is the other side.

Each run gets new globals and streams, and the modules that the script names get their attributes back. What it changes
deeper down stays, which is why the search compares these runs with fresh ones.
"""

import atexit
import os
import resource
import sys
import time
from types import CodeType, ModuleType

from . import warm
from .protocol import CONTROL, EDGES, REPORT, TRACE

_HITS_COUNTED = 16
"""After these a branch is no longer watched in that run, so a long loop goes at full speed."""


def serve(code: CodeType, arguments: tuple[str, ...], folder: str) -> None:
    path = warm.enter(code, arguments, folder)
    codes = [code]
    for one in codes:
        codes += [inner for inner in one.co_consts if isinstance(inner, CodeType)]
    process, branches = os.getpid(), _Branches(codes)
    # A script that opens a standard stream by its number also closes it.
    spares = [os.dup(number) for number in range(3)]
    encoding, errors, stderr = sys.stdin.encoding, sys.stdin.errors, sys.stderr
    named = {"builtins", *(name for one in codes for name in one.co_names)} & (sys.modules.keys() - {"__main__"})
    before = {sys.modules[name]: vars(sys.modules[name]).copy() for name in named}
    depth = sys.getrecursionlimit()
    report = REPORT.pack(0, 0, 0)
    while os.write(CONTROL, report) and os.read(CONTROL, 1):
        began = time.process_time_ns()
        stdin = open(0, encoding=encoding, errors=errors, newline="\n", closefd=False)  # noqa: SIM115
        stdout = open(1, "w", encoding=encoding, errors=errors, closefd=False)  # noqa: SIM115
        vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout, stderr=stderr)
        status = warm.execute(code, path)
        _join_threads()
        atexit._run_exitfuncs()
        status |= not warm.flush(sys.stdout, stdout, stderr)
        vars(sys.modules.pop("__main__")).clear()
        if os.getpid() != process:
            return
        for module, attributes in before.items():
            _put_back(module, attributes)
        sys.setrecursionlimit(depth)
        # Whatever closes a stream as it goes must do so before the stream is put back.
        del stdin, stdout
        vars(sys).update(stdin=None, __stdin__=None, stdout=None, __stdout__=None)
        for number, spare in enumerate(spares):
            os.dup2(spare, number)
        os.pwrite(TRACE, branches.taken(), 0)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        report = REPORT.pack(status, (time.process_time_ns() - began) // 1000, peak)


def _put_back(module: ModuleType, attributes: dict[str, object]) -> None:
    now = module.__dict__
    now.update(attributes)
    if len(now) > len(attributes):
        for name in now.keys() - attributes.keys():
            # A submodule is bound only by its first import.
            if isinstance(now[name], ModuleType):
                attributes[name] = now[name]
            else:
                del now[name]


def _join_threads() -> None:
    threading = sys.modules.get("threading")
    while threading and (others := [one for one in threading.enumerate()[1:] if not one.daemon]):
        others[0].join()


class _Branches:
    def __init__(self, codes: list[CodeType]) -> None:
        self._hits = bytearray(EDGES)
        monitoring, events = sys.monitoring, sys.monitoring.events
        monitoring.use_tool_id(monitoring.COVERAGE_ID, "countercase")
        for event in (events.BRANCH_LEFT, events.BRANCH_RIGHT):
            monitoring.register_callback(monitoring.COVERAGE_ID, event, self._count)
        for code in codes:
            monitoring.set_local_events(monitoring.COVERAGE_ID, code, events.BRANCH_LEFT | events.BRANCH_RIGHT)

    def taken(self) -> bytearray:
        """The hit counts since the last call."""
        hits, self._hits = self._hits, bytearray(EDGES)
        if _HITS_COUNTED in hits:
            sys.monitoring.restart_events()
        return hits

    def _count(self, code: CodeType, source: int, target: int) -> object:
        place = (code.co_firstlineno * 977 + source * 31 + target // 2) % EDGES
        if self._hits[place] == _HITS_COUNTED:
            return sys.monitoring.DISABLE
        self._hits[place] += 1
        return None
