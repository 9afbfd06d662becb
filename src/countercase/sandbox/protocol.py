"""What the host and a supervisor say to each other.

Messages hold only sizes and settings. Sources, inputs and outputs travel in a *parcel*, a memory file that the
supervisor copies from and to inside the kernel. So a program forked from it finds no other run's data in its heap.

The supervisor imports this module, so it avoids `dataclasses` and `typing`, which would double its start-up time.
"""

import _socket
import marshal
import os
import struct
from types import SimpleNamespace

type Span = tuple[int, int]
"""An offset and a length in a parcel."""
type Task = tuple[tuple[str, ...], Span, list[tuple[str, Span]]]
"""One run: its further arguments, its input, and the files to put in its working folder."""

MAX_TASKS = 64
"""Processes and threads of one run."""
TRACE_BYTES, EDGES, COMPARISONS, OPERANDS = 4096, 2048, 1024, 126
"""A served run's trace: a hit count for each edge; for each comparison, a bit for each distance between its operands;
pairs of operands, of eight bytes each; and the number of steps."""
CONTROL, TRACE = 3, 4
"""A server's descriptors."""
REPORT = struct.Struct("3q")
"""What a server says after each run: its status, its CPU microseconds, and its peak KiB."""
LARGEST_STACK = 4 << 30
SIGABRT, SIGKILL, SIGSYS = 6, 9, 31
_HEADER = struct.Struct("I")


class Job(SimpleNamespace):
    """One program under one set of limits, and the runs to make of it."""

    command: tuple[str, ...]
    environment: dict[str, str]
    readable: tuple[str, ...]
    folder: str | None
    """A compiler's or a shell's lasting working folder, in place of one that is emptied after each run."""
    start: str
    """`spawn` is the fastest. `exec` also lets the program read /proc/self. `warm` runs the Python script that is the
    command's last word in a fork of the supervisor, and `compile` only compiles it."""
    server: tuple[str, ...]
    """Starts a server of the program, to make as many of the runs as it can. A warm script is its own server."""
    core: int | None
    """Where served runs are made. None leaves the choice to the kernel."""
    digest: str
    """Names a warm script's compiled code."""
    preload: tuple[str, ...]
    time: float
    idle: float
    """Seconds that the program may spend asleep or blocked."""
    memory: int
    output: int
    keep: tuple[str, ...]
    deadline: float | None
    until_failure: bool
    tasks: list[Task]


class RunFacts(SimpleNamespace):
    """What one run did."""

    status: int
    """The exit status; negative for a signal."""
    exceeded: str | None
    """`time`, `idle`, `memory`, `output`, `disk` or `tasks`."""
    compiled: bool
    time: float
    memory: int
    ended: float
    """By `time.monotonic`."""
    output: Span
    stderr: Span
    trace: Span
    """Empty unless a server made the run."""
    files: list[tuple[str, Span]]


def send(channel: _socket.socket, message: dict[str, object], descriptors: tuple[int, ...] = ()) -> None:
    body = marshal.dumps(message)
    data = _HEADER.pack(len(body)) + body
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack(f"{len(descriptors)}i", *descriptors))]
    sent = channel.sendmsg([data], rights if descriptors else [], _socket.MSG_NOSIGNAL)
    if sent < len(data):
        channel.sendall(data[sent:], _socket.MSG_NOSIGNAL)


def receive(channel: _socket.socket) -> tuple[SimpleNamespace, list[int]]:
    """The next message and its descriptors. The two sides take turns, so a read never holds part of another."""
    data, rights, _, _ = channel.recvmsg(1 << 16, _socket.CMSG_SPACE(16), _socket.MSG_CMSG_CLOEXEC)
    descriptors = [number for _, _, packed in rights for (number,) in struct.iter_unpack("i", packed)]
    while len(data) < _HEADER.size or len(data) < _HEADER.size + _HEADER.unpack_from(data)[0]:
        if not (more := channel.recv(1 << 16)):
            raise EOFError
        data += more
    return SimpleNamespace(**marshal.loads(data[_HEADER.size :])), descriptors


def copy(source: int, span: Span, target: int) -> int:
    """Copy a span to the target's position without reading it. Returns how much there was."""
    offset, length = span
    done = 0
    while done < length and (sent := os.sendfile(target, source, offset + done, length - done)):
        done += sent
    return done
