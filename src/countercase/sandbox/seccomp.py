"""The system calls that programs may not make, as two seccomp filters.

Loading a filter takes time in proportion to its length. So the long one is loaded once, by the supervisor, and
inherited. The short one holds only the calls that the supervisor itself needs.
"""

import ctypes
import errno
import os
import resource
import struct

from . import kernel
from .protocol import SIGABRT

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

type Call = tuple[int, int | None]
"""A system call's number on each of the architectures, in their order."""
type Code = list[bytes]

# fmt: off
_FORBIDDEN: dict[str, Call] = {
    # The network.
    "socket": (41, 198), "connect": (42, 203), "bind": (49, 200),
    # Other processes.
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271), "kcmp": (312, 272),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240), "setpriority": (141, 140),
    "ioprio_set": (251, 30), "sched_setparam": (142, 118), "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274), "migrate_pages": (256, 238), "move_pages": (279, 239),
    # Objects that outlast a process.
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195), "semget": (64, 190), "semop": (65, 193),
    "semctl": (66, 191), "semtimedop": (220, 192), "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188),
    "msgctl": (71, 187), "mq_open": (240, 180), "mq_unlink": (241, 181), "add_key": (248, 217),
    "request_key": (249, 218), "keyctl": (250, 219),
    # What Landlock does not govern about files.
    "truncate": (76, 45), "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "setxattr": (188, 5),
    "lsetxattr": (189, 6), "fsetxattr": (190, 7), "removexattr": (197, 14), "lremovexattr": (198, 15),
    "fremovexattr": (199, 16), "getxattr": (191, 8), "lgetxattr": (192, 9), "inotify_add_watch": (254, 27),
    "fanotify_init": (300, 262), "fallocate": (285, 47),
    # Parts of the kernel that no solution needs.
    "unshare": (272, 97), "setns": (308, 268), "mount": (165, 40), "bpf": (321, 280), "perf_event_open": (298, 241),
    "userfaultfd": (323, 282), "syslog": (103, 116), "open_by_handle_at": (304, 265), "io_setup": (206, 0),
}
_CALLS: dict[str, Call] = {
    "open": (2, None), "openat": (257, 56), "ioctl": (16, 29), "fcntl": (72, 25), "clone": (56, 220),
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "utimensat": (280, 88), "setsid": (112, 157),
    "setpgid": (109, 154), "sched_setaffinity": (203, 122), "socketpair": (53, 199), "kill": (62, 129),
    "tkill": (200, 130), "tgkill": (234, 131), "setrlimit": (160, 164), "prlimit": (302, 261),
    "memfd_create": (319, 279),
}
# fmt: on
_FILTER_MODE = 2
_FIRST_RECENT_CALL, _FACCESSAT2 = 424, 439
_RECENT_CALLS = (
    _FACCESSAT2,
    kernel.PIDFD_OPEN,
    kernel.CLOSE_RANGE,
    kernel.CREATE_RULESET,
    kernel.ADD_RULE,
    kernel.RESTRICT_SELF,
)

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_NEW_NAMESPACES, _CLONE_PARENT = 0x7E020000, 0x8000
_AF_UNIX, _SOCK_STREAM, _SOCK_SEQPACKET = 1, 1, 5
_SET_OWNER_COMMANDS = (8, 15, 1024)  # F_SETOWN, F_SETOWN_EX, F_SETLEASE: each has the kernel signal or block others.
_PLAIN_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX


def _step(operation: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, if_true, if_false, value)


def _fail(number: int) -> Code:
    return [_step(_RETURN, 0x50000 | number)]


_ALLOW, _KILL = [_step(_RETURN, 0x7FFF0000)], [_step(_RETURN, 0x80000000)]
_DENY, _PRETEND = _fail(errno.EPERM), _fail(0)


def _when(value: int, then: Code, test: int = _IF_EQUAL) -> Code:
    return [_step(test, value, 0, len(then)), *then]


def _argument(index: int, *, high: bool = False) -> Code:
    return [_step(_LOAD, 16 + 8 * index + 4 * high)]


def _among(values: tuple[int, ...], then: Code, otherwise: Code) -> Code:
    return [step for value in values for step in _when(value, then)] + otherwise


def _if_null(index: int, then: Code) -> Code:
    return _argument(index) + _when(0, _argument(index, high=True) + _when(0, then))


def _dispatch(rules: dict[str, Code]) -> Code:
    column = list(ARCHITECTURES).index(os.uname().machine)
    code = [_step(_LOAD, 0)]
    for name, rule in rules.items():
        if (number := (_CALLS.get(name) or _FORBIDDEN[name])[column]) is not None:
            code += _when(number, rule)
    return code


def _no_truncating_read(flags: int) -> Code:
    """Before its third version, Landlock takes this for a read."""
    return [*_argument(flags), _step(_AND, os.O_ACCMODE | os.O_TRUNC), *_among((os.O_TRUNC,), _DENY, _ALLOW)]


def _only_private_mode(mode: int) -> Code:
    """Landlock does not govern modes. A linker needs this one, which gives nobody else any access."""
    return [*_argument(mode), _step(_AND, 0o7777), *_among((0o700,), _ALLOW, _PRETEND)]


def supervisor_filter() -> Code:
    # A datagram socket could send to any named socket; the other kinds reach only their own pair.
    connected = [*_argument(1), _step(_AND, 0xF), *_among((_SOCK_STREAM, _SOCK_SEQPACKET), _ALLOW, _DENY)]
    rules = dict.fromkeys(_FORBIDDEN, _DENY) | {
        "fallocate": _fail(errno.EOPNOTSUPP),
        "getxattr": _fail(errno.EOPNOTSUPP),
        "lgetxattr": _fail(errno.EOPNOTSUPP),
        "socketpair": _argument(0) + _among((_AF_UNIX,), connected, _DENY),
        "open": _no_truncating_read(1),
        "openat": _no_truncating_read(2),
        "chmod": _only_private_mode(1),
        "fchmod": _only_private_mode(1),
        "fchmodat": _only_private_mode(2),
        "utimensat": _if_null(1, _ALLOW) + _PRETEND,
        "ioctl": _argument(1) + _among(_PLAIN_IOCTLS, _ALLOW, _fail(errno.ENOTTY)),
        "fcntl": _argument(1) + _among(_SET_OWNER_COMMANDS, _DENY, _ALLOW),
        "clone": _argument(0) + _when(_NEW_NAMESPACES | _CLONE_PARENT, _DENY, _IF_ANY_BIT) + _ALLOW,
        "sched_setaffinity": _argument(0) + _among((0,), _ALLOW, _PRETEND),
        # Every process stays in the supervisor's group, where it can be found and killed.
        "setsid": _PRETEND,
        "setpgid": _PRETEND,
    }
    native = [_step(_LOAD, 4), _step(_IF_EQUAL, ARCHITECTURES[os.uname().machine], 1, 0), *_KILL]
    # Libraries fall back from calls that the kernel seems not to have, such as clone3 and io_uring.
    recent = _among(_RECENT_CALLS, _ALLOW, _fail(errno.ENOSYS))
    return native + _dispatch(rules) + _when(_FIRST_RECENT_CALL, recent, _IF_AT_LEAST) + _ALLOW


def program_filter(*, scoped_signals: bool, launcher: int | None = None, links: bool = False) -> Code:
    """`launcher` is the thread that starts the program: Landlock cannot tell the two apart.

    Only a command that `links` programs may change a file's mode.
    """
    adjustable = (resource.RLIMIT_STACK, resource.RLIMIT_AS, resource.RLIMIT_DATA)
    own_limit = _argument(1) + _among(adjustable, _ALLOW, _PRETEND)
    rules = {
        "memfd_create": _fail(errno.ENOSYS),
        "setrlimit": _argument(0) + _among(adjustable, _ALLOW, _PRETEND),
        "prlimit": _if_null(2, _ALLOW) + _argument(0) + _among((0,), own_limit, _DENY),
    }
    if not links:
        rules |= dict.fromkeys(("chmod", "fchmod", "fchmodat"), _PRETEND)
    if not scoped_signals:
        # A filter cannot know the caller's id. `abort` must still work, so it ends the caller, by SIGSYS.
        rules |= {"kill": _DENY, "tkill": _DENY, "tgkill": _argument(2) + _among((SIGABRT,), _KILL, _DENY)}
    elif launcher is not None:
        for name, target in (("kill", 0), ("tkill", 0), ("tgkill", 1)):
            rules[name] = _argument(target) + _among((launcher,), _DENY, _ALLOW)
    return _dispatch(rules) + _ALLOW


class Filter:
    def __init__(self, code: Code) -> None:
        self._steps = ctypes.create_string_buffer(b"".join(code))
        self._program = struct.pack("HP", len(code), ctypes.addressof(self._steps))

    def load(self) -> None:
        """Put the calling thread, and all that it starts, under the filter."""
        kernel.prctl(kernel.SET_SECCOMP, _FILTER_MODE, self._program)
