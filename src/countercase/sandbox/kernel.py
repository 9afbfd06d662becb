"""System calls that Python does not wrap, or that its portable builds, such as conda's and uv's, leave out."""

import ctypes
import os
import stat
import struct

SET_DUMPABLE, SET_SECCOMP, SET_CHILD_SUBREAPER = 4, 22, 36
_SET_SECUREBITS, _SET_NO_NEW_PRIVS, _CAP_AMBIENT, _CAP_AMBIENT_RAISE = 28, 38, 47, 2
_NO_SETUID_FIXUP, _CAP_DAC_OVERRIDE, _CAPABILITY_VERSION = 4, 1, 0x20080522
_UNUSED_USERS = 1 << 30
_NO_RANDOM_ADDRESSES, _CLOSE_ON_EXEC = 0x40000, 1
_THREAD_ATTRIBUTES_BYTES = 128

PIDFD_OPEN, CLOSE_RANGE, CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 434, 436, 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_SCOPE_SOCKETS_AND_SIGNALS = 3
SIGNAL_SCOPE_VERSION = 6

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_void_p] * 4]
_libc.syscall.argtypes = [ctypes.c_void_p] * 5


def memory_file() -> int:
    return _checked(_libc.memfd_create(b"countercase", _CLOSE_ON_EXEC), "memfd_create")


def process_descriptor(pid: int) -> int:
    """A descriptor that becomes readable when the process ends."""
    return _checked(_libc.syscall(PIDFD_OPEN, pid, 0, 0, 0), "pidfd_open")


def close_from(lowest: int) -> None:
    if _libc.syscall(CLOSE_RANGE, lowest, 2**31 - 1, 0, 0) < 0:
        os.closerange(lowest, os.sysconf("SC_OPEN_MAX"))


def current_core() -> int:
    return max(0, int(_libc.sched_getcpu()))


def prefer_fixed_addresses() -> None:
    """Older sanitizers crash at random under the wide address randomisation of newer kernels."""
    _libc.personality(_NO_RANDOM_ADDRESSES)


def set_thread_stacks(size: int) -> None:
    """The stack of a new thread. The C library would otherwise keep the limit under which this process began."""
    attributes = ctypes.create_string_buffer(_THREAD_ATTRIBUTES_BYTES)
    _libc.pthread_attr_init(attributes)
    _libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(size))
    _libc.pthread_setattr_default_np(attributes)


def prctl(option: int, first: int, second: int | bytes = 0) -> None:
    _checked(_libc.prctl(option, first, second, 0, 0), "seccomp" if option == SET_SECCOMP else "prctl")


def drop_privileges() -> bool:
    """Give up capabilities for good. Returns whether this process now has a user id of its own."""
    own_user = os.getuid() == 0 and _leave_root()
    # The interpreter and the cache may be in root's home. Landlock still decides what can be opened.
    kept = 1 << _CAP_DAC_OVERRIDE if own_user else 0
    header, sets = struct.pack("Ii", _CAPABILITY_VERSION, 0), struct.pack("6I", kept, kept, kept, 0, 0, 0)
    _checked(_libc.capset(header, sets), "capset")
    if own_user:
        prctl(_CAP_AMBIENT, _CAP_AMBIENT_RAISE, _CAP_DAC_OVERRIDE)
    prctl(_SET_NO_NEW_PRIVS, 1)
    return own_user


def _leave_root() -> bool:
    """Become a user that nobody else is, because the kernel's limit on processes does not bind root."""
    user = _UNUSED_USERS + int.from_bytes(os.urandom(3))
    with open("/proc/self/status", "rb") as status:
        effective = int(status.read().partition(b"CapEff:")[2].split()[0], 16)
    if not effective >> _CAP_DAC_OVERRIDE & 1:
        return False
    try:
        prctl(_SET_SECUREBITS, _NO_SETUID_FIXUP)
        os.setresuid(user, user, user)
    except OSError:  # The root of a container that has no other ids to give.
        return False
    return True


def landlock_version() -> int:
    """0 without Landlock."""
    return max(0, int(_libc.syscall(CREATE_RULESET, 0, 0, 1, 0)))


def ruleset(readable: tuple[str, ...], writable: tuple[str, ...]) -> int:
    """A Landlock ruleset that allows these paths and nothing else."""
    version = landlock_version()
    handled = (1 << _RIGHTS_BY_VERSION.get(version, 16)) - 1
    attributes = struct.pack("QQQ", handled, 0, _SCOPE_SOCKETS_AND_SIGNALS if version >= SIGNAL_SCOPE_VERSION else 0)
    rules = _checked(_libc.syscall(CREATE_RULESET, attributes, len(attributes), 0, 0), "Landlock")
    for path in readable:
        _allow(rules, path, _EXECUTE | _READ_FILE | _READ_DIR)
    for path in writable:
        _allow(rules, path, handled & ~_MAKE_DEVICES)
    return rules


def _allow(rules: int, path: str, rights: int) -> None:
    target = os.open(path, os.O_PATH)
    try:
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
        _checked(_libc.syscall(ADD_RULE, rules, 1, struct.pack("=Qi", rights, target), 0), "Landlock")
    finally:
        os.close(target)


def restrict(rules: int) -> None:
    """Put the calling thread, and all that it starts, under a ruleset."""
    _checked(_libc.syscall(RESTRICT_SELF, rules, 0, 0, 0), "Landlock")


def _checked(result: int, what: str) -> int:
    if result < 0:
        raise OSError(f"{what} failed: {os.strerror(ctypes.get_errno())}")
    return result
