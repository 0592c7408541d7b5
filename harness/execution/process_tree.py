"""All the processes that a worker has started, wherever they have gone since."""

import ctypes
import os
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_GLANCE = 0.1  # seconds


def fork_keeper(parent: int, folder: str) -> None:
    """Go on as a child. This process stays, to end the tree once that child or `parent` is gone.

    A worker cannot do so itself when it has crashed, or is stuck in compiled code.
    """
    keeper = os.getpid()
    os.setpgid(0, 0)  # Ctrl-C is for the parent, which ends this whole tree.
    if sys.platform == "linux":  # An orphan then stays in the tree.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if worker := os.fork():
        try:
            while os.getppid() == parent and (ended := os.waitpid(-1, os.WNOHANG)[0]) != worker:
                if not ended:
                    time.sleep(_GLANCE)
            end_tree(keeper, folder)
        finally:
            os._exit(1)
    threading.Thread(target=_follow, args=(keeper,), daemon=True).start()


def _follow(keeper: int) -> None:
    """Do not outlive a keeper that was killed."""
    while os.getppid() == keeper:
        time.sleep(_GLANCE)
    os.killpg(0, signal.SIGKILL)


def end_tree(keeper: int, folder: str) -> None:
    """End the keeper, its descendants, its group, and whatever has its folder as TMPDIR."""
    stopped: set[psutil.Process] = set()
    try:
        # One that is stopped starts no other, so this comes to an end.
        while fresh := _members(keeper, folder) - stopped:
            stopped |= fresh
            for process in fresh:
                with suppress(psutil.Error):
                    process.suspend()
    finally:
        for process in stopped:
            with suppress(psutil.Error):
                process.kill()
        with suppress(OSError):
            os.killpg(keeper, signal.SIGKILL)


def _members(keeper: int, folder: str) -> set[psutil.Process]:
    found = set()
    with suppress(psutil.Error):
        root = psutil.Process(keeper)
        found = {root, *root.children(recursive=True)}
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.environ().get("TMPDIR") == folder:
                found.add(process)
    return found - {psutil.Process()}
