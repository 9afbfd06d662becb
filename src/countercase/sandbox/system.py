"""The parts of this machine that every program may read: its libraries and tools, and this Python."""

import glob
import os
import site
import sys
import sysconfig
from functools import cache

# Not all of /usr, since containers often keep the user's project in /usr/src or /usr/share.
_SYSTEM = (
    *("/bin", "/lib*", "/usr/bin", "/usr/lib*", "/usr/include", "/usr/local/bin", "/usr/local/lib*"),
    *("/usr/local/include", "/usr/share/java", "/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache"),
    *("/etc/java*", "/etc/crypto-policies", "/usr/share/crypto-policies", "/nix/store"),
)

STARTUP = os.path.join(os.path.dirname(os.path.realpath(__file__)), "startup")


def python() -> str:
    """This interpreter, outside any virtual environment, whose folder may be in the user's project."""
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


@cache
def python_packages() -> tuple[str, ...]:
    """Where numpy and the like are installed. Their `.pth` files are not followed: those lead to users' projects."""
    folders = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    return tuple(os.path.realpath(folder) for folder in folders if os.path.isdir(folder))


def python_path(packages: tuple[str, ...]) -> str:
    return ":".join((STARTUP, *packages))


@cache
def readable() -> tuple[str, ...]:
    system = [path for pattern in _SYSTEM for path in sorted(glob.glob(pattern)) if os.path.exists(path)]
    libraries = [os.path.join(sys.base_prefix, "lib"), sysconfig.get_path("stdlib")]
    own = [os.path.dirname(python()), *map(os.path.realpath, filter(os.path.isdir, libraries)), *python_packages()]
    return outermost(*system, *own, STARTUP)


def outermost(*paths: str) -> tuple[str, ...]:
    """The paths without repeats, and without those that lie in another."""
    return tuple(path for path in dict.fromkeys(paths) if not any(path.startswith(f"{other}/") for other in paths))


@cache
def environment() -> dict[str, str]:
    """All that a program sees of an environment, beside HOME and TMPDIR."""
    # Numerical libraries would otherwise start a thread a core, and be charged for their spinning.
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    path = f"{os.path.dirname(python())}:/usr/local/bin:/usr/bin:/bin"
    # Some builds of Python find their own library only by this variable.
    own_libraries = os.path.join(sys.base_prefix, "lib")
    needed = own_libraries in map(os.path.normpath, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    libraries = {"LD_LIBRARY_PATH": os.path.realpath(own_libraries)} if needed else {}
    return {"PATH": path, "LANG": "C.UTF-8", "PYTHONDONTWRITEBYTECODE": "1", **threads, **libraries}
