"""Takes out of a new Python what would fail a right program. Each interpreter in the sandbox imports this first.

It runs on judges' interpreters too, from Python 3.8.
"""

from __future__ import annotations

import _thread
import os
import sys

TYPE_CHECKING = False  # Importing `typing` would slow every run.
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_FRAMES_SHOWN = 100


def _printed_in_c(hook: Callable[..., object]) -> Callable[..., None]:
    """From 3.13 the `traceback` module prints crashes, and needs seconds for a deep one. Without it, C code does."""

    def report(*error: Any) -> None:
        module = sys.modules.get("traceback")
        # The C code gives up on this one.
        if not issubclass(getattr(error[0], "exc_type", error[0]), MemoryError):
            sys.modules["traceback"] = None  # type: ignore[assignment]
        try:
            hook(*error)
        finally:
            sys.modules.pop("traceback", None)
            if module:
                sys.modules["traceback"] = module

    return report


class _ForkingProcesses:
    """From 3.14 `multiprocessing` starts a process by way of a socket, and the sandbox has none."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "multiprocessing":
            return None
        from importlib.machinery import PathFinder

        if (spec := PathFinder.find_spec(name, path)) and spec.loader:
            load = spec.loader.exec_module

            def load_forking(module: ModuleType) -> None:
                load(module)
                if context := sys.modules.get("multiprocessing.context"):
                    context._default_context._default_context = context._concrete_contexts["fork"]
                    context._concrete_contexts["forkserver"] = context._concrete_contexts["spawn"]

            spec.loader.exec_module = load_forking  # type: ignore[method-assign]
        return spec


def _tell_stack_bounds() -> None:
    """From 3.14 an interpreter that cannot read its own memory map, as one that a shell starts, assumes 4 MB."""
    import ctypes
    import resource

    size = resource.getrlimit(resource.RLIMIT_STACK)[0]
    if size > 0 and hasattr(ctypes.pythonapi, "PyUnstable_ThreadState_SetStackProtection"):
        top = ctypes.c_size_t.in_dll(ctypes.CDLL(None), "__libc_stack_end").value
        ctypes.pythonapi.PyThreadState_Get.restype = ctypes.c_void_p
        words = ctypes.pythonapi.PyThreadState_Get(), top - size, size
        ctypes.pythonapi.PyUnstable_ThreadState_SetStackProtection(*map(ctypes.c_void_p, words))


sys.tracebacklimit = _FRAMES_SHOWN
if sys.version_info >= (3, 13):
    sys.excepthook = _printed_in_c(sys.excepthook)
    _thread._excepthook = _printed_in_c(_thread._excepthook)
if sys.version_info >= (3, 14):
    sys.meta_path.insert(0, _ForkingProcesses())
    try:
        os.close(os.open("/proc/self/maps", os.O_RDONLY))
    except OSError:
        _tell_stack_bounds()
