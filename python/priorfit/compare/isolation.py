"""Fits cells in another process, so that a crash or a hang costs only one of them."""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from .cells import Cell

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class _Child:
    """It has a process group and a temporary folder of its own, and both end with it."""

    def __init__(self, threads: int) -> None:
        self._connection, theirs = Pipe()
        self._folder = Path(mkdtemp(prefix="priorfit-"))
        environment = os.environ | dict.fromkeys(_THREAD_VARIABLES, str(threads))
        environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(self._folder)}
        with (self._folder / "log").open("ab") as log, theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-c",
                    f"from {__name__} import serve; serve({theirs.fileno()})",
                ],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                env=environment,
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: bytes, limit: float, stop: threading.Event | None) -> Cell:
        deadline = time.monotonic() + limit
        os.truncate(self._folder / "log", 0)
        try:
            self._connection.send_bytes(job)
            while not self._connection.poll(0.1):
                if not self.alive:  # A process that it forked keeps the connection open.
                    raise EOFError
                if stop is not None and stop.is_set():
                    self.end()
                    raise InterruptedError
                if time.monotonic() > deadline:
                    self.end()
                    return Cell(error=f"it ran past the limit of {limit:g} s")
            cell: Cell = self._connection.recv()
        except (EOFError, ConnectionError):
            last_words = (
                (self._folder / "log").read_text(errors="replace").strip().splitlines()[-1:]
            )
            status = self._process.wait()
            self.end()
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return Cell(error=": ".join([f"it crashed ({how})", *last_words]))
        return cell

    def end(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        self._connection.close()
        shutil.rmtree(self._folder, ignore_errors=True)


# Children are kept between cells, since importing a library can take longer than fitting with it.
_idle: dict[int, queue.SimpleQueue[_Child]] = {}


def isolated(
    job: Callable[[], Cell], threads: int, limit: float, stop: threading.Event | None
) -> Cell:
    import cloudpickle  # It can send a class that the user's script defines.

    idle = _idle.setdefault(threads, queue.SimpleQueue())
    try:
        child = idle.get_nowait()
    except queue.Empty:
        child = _Child(threads)
    cell = child.run(cloudpickle.dumps(job), limit, stop)
    if child.alive:
        idle.put(child)
    return cell


def end_children() -> None:
    for idle in _idle.values():
        while not idle.empty():
            idle.get().end()


def _end_with_parent(lifeline: int, folder: str) -> None:
    os.read(lifeline, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def serve(descriptor: int) -> None:
    warnings.simplefilter("ignore")
    watcher = threading.Thread(target=_end_with_parent, args=[os.dup(0), gettempdir()], daemon=True)
    watcher.start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # A prompt fails, where it would hang.
    connection = Connection(descriptor)
    with suppress(EOFError):
        while True:
            connection.send(pickle.loads(connection.recv_bytes())())
    watcher.join()
