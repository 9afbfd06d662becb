"""Run a Python script in a fork of the supervisor, as `python main.py` would run it."""

import _frozen_importlib_external
import _io
import atexit
import builtins
import gc
import marshal
import os
import site
import sys
from types import CodeType, ModuleType

from .startup import sitecustomize  # noqa: F401

_FRAMES_UNDER_SCRIPT = 10
_GONE_IN_3_15 = {"__cached__": None} if sys.version_info < (3, 15) else {}


def prepare() -> None:
    """Make this interpreter, which started without `site`, look like one that has just started a script."""
    site.setquit()
    site.setcopyright()
    site.sethelper()
    _hide_frames(_FRAMES_UNDER_SCRIPT)
    for name in [name for name in sys.modules if name.partition(".")[0] == __package__]:
        del sys.modules[name]
    sys.path_importer_cache.clear()


def preload(modules: tuple[str, ...]) -> None:
    for name in modules:
        try:
            __import__(name)
        except ImportError:  # The script will meet the same error, on its own line.
            continue


def load(script: str, compiled: int) -> CodeType:
    """The script's code, from the memory file `compiled`, which this fills if it is empty. Exits on a syntax error."""
    # Otherwise a collection would touch, and so copy, every page of the supervisor's heap.
    gc.freeze()
    code: CodeType | None
    try:
        code = marshal.loads(os.pread(compiled, os.fstat(compiled).st_size, 0))
    except EOFError:
        code = None
    if code is None:
        try:
            with open(script, "rb", buffering=0) as source:
                code = compile(source.readall(), script, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
            sys.__excepthook__(type(error), error.with_traceback(None), None)
            os._exit(1)
        os.pwrite(compiled, marshal.dumps(code), 0)
    os.close(compiled)
    return code


def enter(code: CodeType, arguments: tuple[str, ...], folder: str) -> str:
    """Returns the script's path."""
    script = code.co_filename
    sys.argv = [script, *arguments]
    sys.path.insert(0, folder)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    return f"{folder}/{script.rpartition('/')[2]}"


def run(code: CodeType, arguments: tuple[str, ...], folder: str) -> int:
    """Run the script and shut down as the interpreter does. Returns the exit status."""
    status = execute(code, enter(code, arguments, folder))
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    flushed = flush(sys.stdout, sys.stderr)
    if _flush_open_files():
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        sys.modules.pop("__main__", None)
        gc.collect()
    return status if flush(sys.stdout, sys.stderr) and flushed else 120


def _flush_open_files() -> bool:
    """Flush the files that the script did not close. Returns whether any of its objects has a finaliser."""
    objects = gc.get_objects()
    kinds = [kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")]
    if files := {kind for kind in kinds if issubclass(kind, _io._IOBase)}:
        flush(*[value for value in objects if type(value) in files])
    return bool(kinds)


def execute(code: CodeType, path: str) -> int:
    main = sys.modules["__main__"] = ModuleType("__main__")
    loader = _frozen_importlib_external.SourceFileLoader("__main__", path)
    vars(main).update(__loader__=loader, __builtins__=builtins, __file__=path, **_GONE_IN_3_15)
    try:
        exec(code, vars(main))
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 0xFF
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        below_us = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(below_us), below_us)
        return 1
    return 0


def flush(*streams: object) -> bool:
    flushed = True
    for stream in streams:
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()  # type: ignore[attr-defined]
        except Exception:
            flushed = False
    return flushed


def _hide_frames(count: int) -> None:
    """Keep the supervisor's frames, which lie under the script's, from counting towards its recursion limit."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    most = 2**31 - 1

    def setrecursionlimit(limit: int, /) -> None:
        set_limit(min(limit + count, most) if 0 < limit <= most else limit)

    set_limit(get_limit() + count)
    vars(sys).update(getrecursionlimit=lambda: get_limit() - count, setrecursionlimit=setrecursionlimit)
