"""How a supervisor confines itself and starts confined programs."""

import _queue
import _signal  # type: ignore[import-not-found]
import _thread
import os
import resource

from . import kernel, seccomp
from .protocol import MAX_TASKS

type Stdio = tuple[int, ...]

_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_OPEN_FILES = 1024
_LAUNCHER_STACK = 256 << 10


def set_soft_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    within = hard == resource.RLIM_INFINITY or 0 <= value <= hard
    resource.setrlimit(kind, (value if within else hard, hard))


class Confinement:
    """Making one confines this process. With `isolate` false, only the limits hold."""

    def __init__(self, *, isolate: bool, own_namespace: bool) -> None:
        self.isolate = isolate
        self.scoped_signals = kernel.landlock_version() >= kernel.SIGNAL_SCOPE_VERSION
        kernel.prctl(kernel.SET_CHILD_SUBREAPER, 1)
        # A limit of 0 would still start the machine's crash reporter; 1 is the kernel's sign not to.
        set_soft_limit(resource.RLIMIT_CORE, 1)
        set_soft_limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
        os.umask(0o077)
        # A host that ignores this signal hands that down, and children would then vanish uncounted.
        _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
        if isolate:
            self._isolate(own_namespace)

    def _isolate(self, own_namespace: bool) -> None:
        if os.uname().machine not in seccomp.ARCHITECTURES:
            raise OSError(f"there is no seccomp filter for {os.uname().machine}")
        if not kernel.landlock_version():
            raise OSError("Landlock is missing or switched off (it needs Linux 5.13 or later)")
        counted_alone = kernel.drop_privileges() or own_namespace
        # The watch ends a run that passes MAX_TASKS. This stops a fork loop between two of its looks.
        set_soft_limit(resource.RLIMIT_NPROC, 2 * MAX_TASKS if counted_alone else _tasks_on_machine() + 16 * MAX_TASKS)
        # This closes /proc/PID/fd and /proc/PID/mem to programs that share a launcher's Landlock domain.
        kernel.prctl(kernel.SET_DUMPABLE, 0)
        seccomp.Filter(seccomp.supervisor_filter()).load()
        self._filters = {
            links: seccomp.Filter(seccomp.program_filter(scoped_signals=self.scoped_signals, links=links))
            for links in (False, True)
        }

    def ruleset(self, readable: tuple[str, ...], folder: str) -> int | None:
        return kernel.ruleset(readable, (folder, *_DEVICES)) if self.isolate else None

    def enter_as_child(self, ruleset: int | None, *, links: bool = False) -> None:
        if ruleset is not None:
            kernel.restrict(ruleset)
            self._filters[links].load()
            kernel.prctl(kernel.SET_DUMPABLE, 1)

    def enter_as_thread(self, ruleset: int | None) -> None:
        if ruleset is not None:
            kernel.restrict(ruleset)
            code = seccomp.program_filter(scoped_signals=self.scoped_signals, launcher=_thread.get_native_id())
            seccomp.Filter(code).load()


class Launcher:
    """A confined thread that starts programs.

    `posix_spawn` is twice as fast as `fork`, but runs none of our code in the child. Landlock and seccomp belong to a
    thread and pass to its children, so these are confined from their first instruction while the supervisor is not.
    """

    def __init__(self, confinement: Confinement, ruleset: int | None) -> None:
        self._requests: _queue.SimpleQueue[tuple[tuple[str, ...], dict[str, str], Stdio] | None] = _queue.SimpleQueue()
        self._replies: _queue.SimpleQueue[int | Exception] = _queue.SimpleQueue()
        usual = _thread.stack_size(_LAUNCHER_STACK)
        _thread.start_new_thread(self._serve, (confinement, ruleset))
        _thread.stack_size(usual)
        self._reply()

    def spawn(self, command: tuple[str, ...], environment: dict[str, str], stdio: Stdio) -> int:
        self._requests.put((command, environment, stdio))
        return self._reply()

    def close(self) -> None:
        self._requests.put(None)

    def _reply(self) -> int:
        if isinstance(reply := self._replies.get(), Exception):
            raise reply
        return reply

    def _serve(self, confinement: Confinement, ruleset: int | None) -> None:
        try:
            confinement.enter_as_thread(ruleset)
            self._replies.put(0)
            while request := self._requests.get():
                command, environment, stdio = request
                actions = [(os.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate(stdio)]
                self._replies.put(os.posix_spawn(command[0], command, environment, file_actions=actions))
        except Exception as error:
            self._replies.put(error)


def _tasks_on_machine() -> int:
    with open("/proc/loadavg", "rb") as load:
        return int(load.read().split()[3].partition(b"/")[2])
