"""System calls that Python does not wrap: Landlock, capabilities and `prctl`."""

import ctypes
import os
import stat
import struct

SET_DUMPABLE, SET_SECCOMP, SET_CHILD_SUBREAPER = 4, 22, 36
_SET_SECUREBITS, _SET_NO_NEW_PRIVS, _CAP_AMBIENT, _CAP_AMBIENT_RAISE = 28, 38, 47, 2
_NO_SETUID_FIXUP, _CAP_DAC_OVERRIDE, _CAPABILITY_VERSION = 4, 1, 0x20080522
_UNUSED_USERS = 1 << 30

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_SCOPE_SOCKETS_AND_SIGNALS = 3
SIGNAL_SCOPE_VERSION = 6


class Kernel:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_void_p] * 4]
        self._libc.syscall.argtypes = [ctypes.c_void_p] * 5
        self.landlock: int = max(0, self._libc.syscall(_CREATE_RULESET, 0, 0, 1, 0))
        """The version of Landlock; 0 without it."""

    def prctl(self, option: int, first: int, second: int | bytes = 0) -> None:
        _checked(self._libc.prctl(option, first, second, 0, 0), "prctl")

    def drop_privileges(self) -> bool:
        """Give up every capability for good. Returns whether this process now has a user id of its own."""
        own_user = os.getuid() == 0 and self._leave_root()
        # The interpreter and the cache may be in root's home. Landlock still decides what can be opened.
        kept = 1 << _CAP_DAC_OVERRIDE if own_user else 0
        header, sets = struct.pack("Ii", _CAPABILITY_VERSION, 0), struct.pack("6I", kept, kept, kept, 0, 0, 0)
        _checked(self._libc.capset(header, sets), "capset")
        if own_user:
            self.prctl(_CAP_AMBIENT, _CAP_AMBIENT_RAISE, _CAP_DAC_OVERRIDE)
        self.prctl(_SET_NO_NEW_PRIVS, 1)
        return own_user

    def _leave_root(self) -> bool:
        """Become a user that nobody else is, because the kernel's limit on processes does not bind root."""
        user = _UNUSED_USERS + int.from_bytes(os.urandom(3))
        with open("/proc/self/status", "rb") as status:
            effective = int(status.read().partition(b"CapEff:")[2].split()[0], 16)
        if not effective >> _CAP_DAC_OVERRIDE & 1:
            return False
        try:
            self.prctl(_SET_SECUREBITS, _NO_SETUID_FIXUP)
            os.setresuid(user, user, user)
        except OSError:  # The root of a container that has no other ids to give.
            return False
        return True

    def ruleset(self, readable: tuple[str, ...], writable: tuple[str, ...]) -> int:
        """A Landlock ruleset that allows these paths and nothing else."""
        handled = (1 << _RIGHTS_BY_VERSION.get(self.landlock, 16)) - 1
        scopes = _SCOPE_SOCKETS_AND_SIGNALS if self.landlock >= SIGNAL_SCOPE_VERSION else 0
        attributes = struct.pack("QQQ", handled, 0, scopes)
        ruleset = _checked(self._libc.syscall(_CREATE_RULESET, attributes, len(attributes), 0, 0), "Landlock")
        for path in readable:
            self._allow(ruleset, path, _EXECUTE | _READ_FILE | _READ_DIR)
        for path in writable:
            self._allow(ruleset, path, handled & ~_MAKE_DEVICES)
        return ruleset

    def _allow(self, ruleset: int, path: str, rights: int) -> None:
        target = os.open(path, os.O_PATH)
        try:
            if not stat.S_ISDIR(os.fstat(target).st_mode):
                rights &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
            _checked(self._libc.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, target), 0), "Landlock")
        finally:
            os.close(target)

    def restrict(self, ruleset: int) -> None:
        """Put the calling thread, and all that it starts, under the ruleset."""
        _checked(self._libc.syscall(_RESTRICT_SELF, ruleset, 0, 0, 0), "Landlock")


def _checked(result: int, what: str) -> int:
    if result < 0:
        raise OSError(f"{what} failed: {os.strerror(ctypes.get_errno())}")
    return result
