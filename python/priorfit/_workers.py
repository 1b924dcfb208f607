"""Runs jobs on this machine's threads or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: Callable[[], int]
    """How many jobs can run now."""
    stop: threading.Event | None
    """Set when local jobs should end; a cluster's end with their client."""

    def results(self, jobs: Iterable[Callable[[], _Result]]) -> Iterator[_Result]:
        """In the order in which they end. Jobs are drawn only as workers come to need them."""
        waiting = iter(jobs)
        running: set[Future[_Result]] = set()
        while running := running | {
            self.executor.submit(job)
            for job in islice(waiting, max(0, 2 * self.count() - len(running)))
        }:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                yield future.result()


@contextmanager
def workers(scheduler: str | None, threads: int) -> Iterator[Workers]:
    if scheduler is not None:
        from distributed import Client

        with Client(scheduler) as client:
            client.wait_for_workers(1)
            executor = client.get_executor(pure=False)
            yield Workers(executor, lambda: max(1, sum(client.nthreads().values())), None)
        return
    stop = threading.Event()
    with ThreadPoolExecutor(threads) as pool:
        try:
            yield Workers(pool, lambda: threads, stop)
        finally:
            stop.set()
