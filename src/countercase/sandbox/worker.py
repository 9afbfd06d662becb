"""The host's handle on one supervisor: start it, inside bubblewrap where that works, and give it jobs."""

import os
import resource
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from functools import cache

from countercase.errors import Fault
from countercase.sandbox import folders, kernel, supervisor, system
from countercase.sandbox.protocol import LARGEST_STACK, Job, RunFacts, receive, send

_SECONDS_TO_START, _SECONDS_TO_STOP = 60, 5
_SCRATCH_BYTES = 1 << 30
_SOURCE = os.path.dirname(os.path.realpath(supervisor.__file__))
# The supervisor is imported as a package of its own, so that it pays for none of ours.
_BOOT = "import sys; sys.path.append(sys.argv[2]); from sandbox.supervisor import main; sys.path.pop(); main()"


class WorkerLost(Fault):
    """The supervisor died. Its job can be given to another."""


class Worker:
    def __init__(self, *, isolate: bool, jail: bool, mounts: tuple[str, ...], writable: tuple[str, ...]) -> None:
        """Inside a jail only the system, `mounts` and `writable` exist. Each job then narrows that with Landlock."""
        self.jail, self.mounts = jail, mounts
        self.core: int | None = None
        self.scratch = "/tmp/countercase-work" if jail else _new_scratch()
        self._channel, theirs = socket.socketpair()
        command = [system.python(), "-SsP", "-c", _BOOT, str(theirs.fileno()), os.path.dirname(_SOURCE)]
        environment = system.environment() | {"PYTHONHASHSEED": "0", "HOME": self.scratch, "TMPDIR": self.scratch}
        # Otherwise each fork would look up library symbols again.
        environment["LD_BIND_NOW"] = "1"
        with theirs, open(kernel.memory_file(), "rb") as log:
            self._process = subprocess.Popen(
                [*_with_largest_stack(), *(_bubblewrap(mounts, writable) if jail else ()), *command],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env=environment,
                cwd="/",
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
            theirs.close()
            self._greet(isolate, log.fileno())

    @property
    def pid(self) -> int:
        """Also the id of the process group that holds the supervisor and all that it starts."""
        return self._process.pid

    def _greet(self, isolate: bool, log: int) -> None:
        settings = {"isolate": isolate, "scratch": self.scratch, "packages": system.python_packages()}
        try:
            self._channel.settimeout(_SECONDS_TO_START)
            send(self._channel, settings | {"own_namespace": self.jail and os.getuid() != 0})
            reply, _ = receive(self._channel)
        except (EOFError, OSError) as error:
            self.stop()
            last_words = os.pread(log, 4096, 0).decode(errors="replace").strip().rpartition("\n")[2]
            raise WorkerLost(f"the sandbox did not start: {last_words or 'its supervisor died'}") from error
        except BaseException:
            self.stop()
            raise
        if reply.error:
            self.stop()
            raise Fault(f"cannot isolate programs: {reply.error}; --no-sandbox runs them without isolation")

    def submit(self, job: Job, descriptors: tuple[int, ...]) -> None:
        """`descriptors` are the parcels of inputs and of outputs, then any pipes for standard input and output."""
        try:
            self._channel.settimeout(_SECONDS_TO_START + 60 * (job.time + job.idle))
            send(self._channel, vars(job), descriptors)
        except OSError as error:
            raise WorkerLost("the sandbox's supervisor died") from error

    def collect(self) -> list[RunFacts]:
        try:
            reply, _ = receive(self._channel)
        except (EOFError, OSError) as error:
            raise WorkerLost("the sandbox's supervisor died") from error
        if reply.error:
            raise WorkerLost(f"the sandbox failed: {reply.error}")
        return [RunFacts(**facts) for facts in reply.runs]

    def hang_up(self) -> None:
        """Tell the supervisor to end its run and exit. Any thread may call this."""
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_WR)

    def stop(self) -> None:
        if self._process.returncode is not None:
            return
        self.hang_up()
        with suppress(OSError):
            self._channel.settimeout(_SECONDS_TO_STOP)
            while self._channel.recv(1 << 16):
                pass
        self._channel.close()
        # A supervisor that was killed has left its program running.
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.wait()
        if not self.jail:
            with suppress(OSError):
                folders.empty(self.scratch)
                os.rmdir(self.scratch)


def has_bubblewrap() -> bool:
    return shutil.which("bwrap") is not None and os.environ.get("COUNTERCASE_BUBBLEWRAP") != "0"


def _with_largest_stack() -> list[str]:
    """Python fixes its stack's bounds as it starts, and its forks keep them. Each job then lowers the limit."""
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    size = LARGEST_STACK if hard == resource.RLIM_INFINITY else min(hard, LARGEST_STACK)
    return ["/bin/sh", "-c", f'ulimit -S -s {size >> 10}; unset PWD; exec "$@"', "sh"]


def _bubblewrap(mounts: tuple[str, ...], writable: tuple[str, ...]) -> list[str]:
    # Root stays outside a user namespace, so that the supervisor can take a user id of its own.
    namespaces = ["ipc", "pid", "net", "uts", *([] if os.getuid() == 0 else ["user"])]
    # As process 1 the supervisor takes every program with it when it dies.
    command = [shutil.which("bwrap") or "bwrap", *(f"--unshare-{name}" for name in namespaces), "--as-pid-1"]
    command += ["--proc", "/proc", "--dev", "/dev", *_size_option(), "--tmpfs", "/tmp"]
    for path in system.outermost(*system.readable(), *mounts, _SOURCE):
        command += ["--ro-bind", path, path]
    for path in writable:
        command += ["--bind", path, path]
    return command


@cache
def _size_option() -> tuple[str, ...]:
    """Bubblewrap has it from version 0.7."""
    usage = subprocess.run(["bwrap", "--help"], capture_output=True, check=False).stdout
    return ("--size", str(_SCRATCH_BYTES)) if b"--size" in usage else ()


def _new_scratch() -> str:
    return f"{_scratch_parent()}/countercase-{os.urandom(8).hex()}"


@cache
def _scratch_parent() -> str:
    """Memory is faster than a disk, but a container's /dev/shm is often tiny."""
    roomy = os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > _SCRATCH_BYTES
    return os.path.realpath("/dev/shm" if roomy else tempfile.gettempdir())
