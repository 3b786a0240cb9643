"""The file that a trace goes to, kept apart from the files of the program that is traced.

The two share a process. A program may close every descriptor, as a daemon does, and then open a
file of its own under the same number. So each write first checks what the descriptor refers to.
"""

# These are imported by name because events come until the last module has been emptied.
import os
from errno import EBADF, ENOENT
from os import O_APPEND, close, devnull, dup, dup2, stat, write
from os import open as open_descriptor
from stat import S_IFMT, S_IFREG

STDOUT, STDERR = 1, 2
HIGHEST_DESCRIPTOR = 255
"""The highest descriptor number that every platform allows by default."""
WRITE_BYTES = os.O_WRONLY | getattr(os, "O_BINARY", 0)

type Identity = tuple[int, int, int]


def identity(file: int | str) -> Identity | None:
    """What tells one file from another. None if a descriptor is closed, or a path names nothing."""
    try:
        status = stat(file)
    except OSError as error:
        if error.errno not in (EBADF, ENOENT):
            raise
        return None
    return S_IFMT(status.st_mode), status.st_dev, status.st_ino


class Destination:
    def __init__(self, fd: int, path: str | None = None) -> None:
        """Takes over `fd`, which is open on the absolute `path`, or else is a copy of stdout."""
        self.path = path
        self.fd = move_up(fd)
        self._identity = identity(self.fd)
        self._encoding = os.device_encoding(self.fd) or "utf-8"

    def write(self, text: str) -> None:
        data = text.encode(self._encoding, "backslashreplace")
        while data:
            if identity(self.fd) != self._identity:
                self.fd = move_up(self._reopen())
            data = data[write(self.fd, data) :]

    def _reopen(self) -> int:
        found = identity(self.path or STDOUT)
        if found is not None and found == self._identity:
            if self.path is None:
                return dup(STDOUT)
            if found[0] == S_IFREG:  # Opening a named pipe could wait for ever.
                return open_descriptor(self.path, WRITE_BYTES | O_APPEND)
        raise OSError(EBADF, "the program closed its file descriptor")


def move_up(fd: int) -> int:
    """Give a descriptor a high number, and return that.

    A new file gets the lowest free number. So the program's files are numbered as usual, and
    another thread's does not take ours between the check and the write.
    """
    for number in range(HIGHEST_DESCRIPTOR, fd, -1):
        if identity(number) is None:
            try:
                dup2(fd, number, inheritable=False)
            except OSError:  # It is above this process's limit.
                continue
            close(fd)
            return number
    return fd


_STANDARD_STREAMS = {fd: identity(fd) for fd in (STDOUT, STDERR)}


def is_still_standard(fd: int) -> bool:
    """Whether stdout or stderr is still one of the two files that the process began with."""
    found = identity(fd)
    return found is not None and found in _STANDARD_STREAMS.values()


def notify(message: str) -> None:
    """Tell the user, unless the program has put a file of its own in place of stderr."""
    try:
        if is_still_standard(STDERR):
            write(STDERR, f"genmirror: {message}\n".encode("utf-8", "backslashreplace"))
    except OSError:
        pass  # There is nowhere left to say it.


def silence_standard_streams() -> None:
    streams = [fd for fd in (STDOUT, STDERR) if is_still_standard(fd)]
    null = move_up(open_descriptor(devnull, WRITE_BYTES))
    for fd in streams:
        dup2(null, fd)
    close(null)
