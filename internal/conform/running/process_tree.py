"""Starting a process so that its descendants can be killed: in a process group or a Windows job."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, Popen

if sys.platform == "win32":
    import _winapi
    import ctypes
    from ctypes.wintypes import DWORD, HANDLE, LARGE_INTEGER

    CREATION_FLAGS = 0x4  # CREATE_SUSPENDED, so that it starts no child before it is in the job
    KILL_ON_JOB_CLOSE = 0x2000
    DIE_ON_UNHANDLED_EXCEPTION = 0x400  # and show no dialog
    EXTENDED_LIMIT_INFORMATION = 9

    class JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION. Only its flags are used."""

        _fields_ = (
            ("time_limits", LARGE_INTEGER * 2),
            ("flags", DWORD),
            ("other_basic_limits", ctypes.c_size_t * 4),
            ("priority_and_scheduling", DWORD * 2),
            ("io_counters", LARGE_INTEGER * 6),
            ("memory_limits", ctypes.c_size_t * 4),
        )

    kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel32.CreateJobObjectW.restype = HANDLE

    def checked(result: int) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

    @contextmanager
    def killing_descendants(process: Popen[bytes]) -> Iterator[None]:
        """Closing the job kills them, even when that is because we were killed ourselves."""
        job = checked(kernel32.CreateJobObjectW(None, None))
        handle = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, process.pid)
        try:
            limits = JobLimits(flags=KILL_ON_JOB_CLOSE | DIE_ON_UNHANDLED_EXCEPTION)
            settings = EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            checked(kernel32.SetInformationJobObject(HANDLE(job), *settings))
            checked(kernel32.AssignProcessToJobObject(HANDLE(job), HANDLE(handle)))
            ctypes.windll.ntdll.NtResumeProcess(HANDLE(handle))
            yield
        finally:
            process.kill()  # in case it never joined the job
            _winapi.CloseHandle(handle)
            _winapi.CloseHandle(job)

else:
    import signal

    CREATION_FLAGS = 0

    @contextmanager
    def killing_descendants(process: Popen[bytes]) -> Iterator[None]:
        try:
            yield
        finally:
            with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def process_tree(
    argv: Sequence[str], env: Mapping[str, str], stdout: int, stderr: int
) -> Iterator[Popen[bytes]]:
    """Start a command, and at the end kill whatever is left of it. It closes both descriptors."""
    try:
        process = Popen(
            argv,
            stdin=DEVNULL,
            stdout=stdout,
            stderr=stderr,
            env=env,
            start_new_session=True,  # ignored on Windows
            creationflags=CREATION_FLAGS,
        )
    finally:
        os.close(stdout)
        os.close(stderr)
    with process, killing_descendants(process):
        yield process
