"""Fits configs by tasks, on this machine's threads or on a Dask cluster."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._core import InputError
from .._files import PathName
from .._workers import workers
from .banks import Config
from .blocks import Block
from .grids import Grid
from .scores import Scores
from .tasks import Task

OutsideModel: TypeAlias = Callable[[Task, Config], tuple[ArrayLike, ArrayLike]]
"""Returns predictions for the validation and test rows: values, or each class's probability."""

# Enough to repay making or sending the task, and little to lose in a kill.
_CONFIGS_PER_BLOCK = 50


class TaskSource(Protocol):
    """A task, or a recipe for one that a worker can follow."""

    @property
    def name(self) -> str: ...
    def load(self) -> Task: ...


def _predict(
    task: Task, engine: _core.MetaTask, config: Config, model: OutsideModel | None
) -> tuple[ArrayLike, ArrayLike, float | None, str]:
    if model is None or config.family in _core.families:
        return engine.fit(config.family, config.params, config.seed or 0)
    try:
        return *model(task, config), None, ""
    except Exception as error:  # It costs one cell, as our own failed fits do.
        return (), (), None, repr(error)


def _fit_block(
    source: TaskSource,
    configs: Sequence[Config],
    model: OutsideModel | None,
    worlds: int,
    version: int,
    stop: threading.Event | None = None,
) -> tuple[Block, Scores]:
    if version != _core.learner_version:
        raise InputError("a worker has another release of priorfit, whose learners differ")
    task = source.load()
    engine = task.to_engine()
    width = 1 if task.kind == "regression" else task.y.max() + 1
    val, test = (
        np.full((len(configs), len(rows), width), np.nan, np.float32)
        for rows in (task.val, task.test)
    )
    work, seconds, errors = [], [], []
    for i, config in enumerate(configs):
        if stop is not None and stop.is_set():
            raise InterruptedError
        start = time.perf_counter()
        on_val, on_test, counted, error = _predict(task, engine, config, model)
        seconds.append(time.perf_counter() - start)
        work.append(seconds[-1] if counted is None else counted)
        errors.append(error)
        for rows, given in () if error else ((val[i], on_val), (test[i], on_test)):
            if np.size(given) != rows.size or np.shape(given)[0] != len(rows):
                raise InputError(
                    f"task {task.name}, config {config.id}: predictions must have the shape "
                    f"{rows.shape}, but have {np.shape(given)}"
                )
            rows[:] = np.reshape(given, rows.shape)
    kept = slice(None) if task.kind == "multiclass" else -1
    block = Block(
        name=task.name,
        kind=task.kind,
        fingerprint=task.fingerprint,
        ids=np.array([config.id for config in configs]),
        val_labels=task.y[task.val],
        test_labels=task.y[task.test],
        val=val[..., kept],
        test=test[..., kept],
        work=np.array(work),
        seconds=np.array(seconds),
        errors=np.array(errors),
    )
    return block, block.scores(worlds)


class _Ledger:
    """Which cells a grid has, and of what content."""

    def __init__(self, grid: Grid) -> None:
        self._folder = grid.folder
        scores = grid.scores()
        self._fingerprints = dict(zip(scores.names, scores.fingerprints, strict=True))
        self._fitted = {
            name: set(scores.ids[row].tolist())
            for name, row in zip(scores.names, scores.fitted, strict=True)
        }

    def check(self, name: str, fingerprint: str) -> None:
        if self._fingerprints.setdefault(name, fingerprint) != fingerprint:
            raise InputError(
                f"task {name} differs from the one of that name in {self._folder}; use a new folder"
            )

    def jobs(
        self, tasks: Iterable[TaskSource], bank: Sequence[Config]
    ) -> Iterator[tuple[TaskSource, list[Config]]]:
        for source in tasks:
            if isinstance(source, Task):
                self.check(source.name, source.fingerprint)
            fitted = self._fitted.setdefault(source.name, set())
            missing = [config for config in bank if config.id not in fitted]
            fitted.update(config.id for config in missing)
            for first in range(0, len(missing), _CONFIGS_PER_BLOCK):
                yield source, missing[first : first + _CONFIGS_PER_BLOCK]


def run_grid(
    folder: PathName,
    bank: Sequence[Config],
    tasks: Iterable[TaskSource],
    *,
    model: OutsideModel | None = None,
    scheduler: str | None = None,
    threads: int | None = None,
    on_block: Callable[[Block], None] | None = None,
) -> Scores:
    """Fits each config of `bank` on each task, unless `folder` has that cell already.

    `model` fits the configs whose family is not ours. `scheduler` is a Dask scheduler's address.
    The result does not depend on the workers, or on earlier kills.
    """
    if model is None and (unknown := {config.family for config in bank} - set(_core.families)):
        raise InputError(f"the family {min(unknown)!r} is not ours, and no outside model is given")
    grid = Grid.create(folder, bank)
    if grid.learner_version != _core.learner_version:
        raise InputError(
            f"{folder} was fitted by learners that have since changed; use a new folder"
        )
    ledger = _Ledger(grid)

    with workers(scheduler, _core.thread_count(threads or 0)) as pool:
        fit = partial(
            _fit_block,
            model=model,
            worlds=grid.worlds,
            version=grid.learner_version,
            stop=pool.stop,
        )
        for block, scores in pool.results(partial(fit, *job) for job in ledger.jobs(tasks, bank)):
            ledger.check(block.name, block.fingerprint)
            grid.add(block, scores)
            if on_block is not None:
                on_block(block)
    return grid.gather()
