"""Working folders, which a program may have filled with anything."""

import os
import stat

_MAX_ENTRIES = 10_000
_BLOCK = 512


def holds_more_than(folder: str, limit: int) -> bool:
    """Whether there are more than `limit` bytes in the folder, or too many files to count."""
    pending, size, entries = [folder], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as found:
                for entry in found:
                    details = entry.stat(follow_symlinks=False)
                    size, entries = size + details.st_blocks * _BLOCK, entries + 1
                    if size > limit or entries > _MAX_ENTRIES:
                        return True
                    if stat.S_ISDIR(details.st_mode):
                        pending.append(entry.path)
        except OSError:  # The program is changing it.
            continue
    return False


def empty(folder: str) -> None:
    """Remove all that is in the folder, however deep and whatever its modes."""
    while names := os.listdir(folder):
        for name in names:
            path = f"{folder}/{name}"
            try:
                os.unlink(path)
            except IsADirectoryError:
                _dissolve(path, folder)


def _dissolve(path: str, into: str) -> None:
    """Remove a folder, and move its subfolders up, so that no path grows too long."""
    os.chmod(path, 0o700)
    for name in os.listdir(path):
        try:
            os.unlink(f"{path}/{name}")
        except IsADirectoryError:
            os.chmod(f"{path}/{name}", 0o700)
            os.rename(f"{path}/{name}", f"{into}/{os.urandom(8).hex()}")
    os.rmdir(path)


def open_kept(name: str) -> int | None:
    """Open a plain file in the current folder. A link could make the supervisor read what the program may not."""
    if os.path.realpath(name) != os.path.abspath(name) or not os.path.isfile(name) or not os.access(name, os.R_OK):
        return None
    return os.open(name, os.O_RDONLY)
