"""Fits the cells that a comparison lacks."""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from .. import _core
from .._core import InputError
from .._files import Json, PathName
from .._manifest import Entry
from .._reader import read_table
from .._workers import workers
from . import native
from .adapters import ADAPTERS
from .cases import Case, read_collection
from .cells import Cell, fit_cell
from .contender import Contender, Model
from .isolation import end_children, isolated
from .outside import Estimator, Outside
from .results import Results
from .store import Store

_READING = ("separator", "encoding", "decimal", "date_order")


def _model_of(family: str, given: object) -> Model:
    if given is not None:
        return (given if isinstance(given, Estimator) else Estimator(given)).as_model()
    if family in native.NAMES:
        return native.Native(family)
    if family not in ADAPTERS:
        raise InputError(
            f"there is no model {family!r}; there are {', '.join([*native.NAMES, *ADAPTERS])}"
        )
    return ADAPTERS[family]


def _contender(name: str, given: object) -> Contender:
    contender = Contender(name, _model_of(name.partition(":")[0], given))
    model, method = contender.model, contender.regime.method
    timed = model.keeps_time if isinstance(model, Outside) else contender.family in ("auto", "text")
    if timed and method not in ("default", "time"):
        raise InputError(f"{contender.family} tunes itself, so {name} can have only a time")
    if isinstance(model, Outside) and not (timed or model.space or method == "default"):
        raise InputError(f"{name} has no parameters to tune")
    return contender


def _cases(entries: list[Entry], store: Store, reading: Json) -> Iterator[Case]:
    for entry in entries:
        try:
            table = read_table(entry.train, reading.get("separator"), reading.get("encoding"))
            case = Case.of(entry, table, store.settings, reading)
            if twin := store.twin_of(case):
                raise InputError(f"it has the same rows as {twin}")
        except InputError as error:
            if len(entries) == 1:
                raise
            warnings.warn(f"skipping {entry.name}: {error}", stacklevel=2)
            store.skip(entry.name, str(error))
            continue
        store.add_table(case)
        yield case
    if not store.tables:
        raise InputError("none of the tables can be used")


def _job(
    names: tuple[str, str],
    fit: Callable[[], Cell],
    threads: int,
    limit: float,
    stop: threading.Event | None,
) -> tuple[str, str, Cell]:
    return *names, isolated(fit, threads, limit, stop)


def run(
    tables: PathName,
    models: Iterable[str] | Mapping[str, Any],
    out: PathName,
    *,
    target: str | None = None,
    task: str | None = None,
    group: str | None = None,
    threads: int | None = None,
    limit: float | str = "1h",
    retry: bool = False,
    scheduler: str | None = None,
    on_cell: Callable[[str, str, Cell], None] | None = None,
    **options: Any,  # noqa: ANN401
) -> Results:
    """Fits each of `models` on each table, unless the folder `out` has that cell already.

    `tables` is a file or a collection. `models` has names such as "gbdt", "lightgbm:tpe=20" or
    "auto:10s", or maps names to None, a scikit-learn estimator or an `Estimator`. A contender has
    `threads`, and as many cells run at once as leave it that many cores. A cell fails once it has
    run for `limit`; with `retry`, failed ones run again. The other options are those of `Settings`,
    and `fit`'s `separator`, `encoding`, `decimal` and `date_order`.
    """
    given = (
        models
        if isinstance(models, Mapping)
        else dict.fromkeys(models.split(",") if isinstance(models, str) else models)
    )
    contenders = [_contender(name.strip(), model) for name, model in given.items()]
    if not contenders:
        raise InputError("there is no model to compare")
    entries = read_collection(Path(tables), target, task, group)
    seconds = _core.parse_duration(str(limit))
    reading = {key: options.pop(key, None) for key in _READING}
    store = Store.create(out, {key: value for key, value in options.items() if value is not None})
    store.add_contenders(contenders)
    cores = _core.thread_count(0)
    threads = threads or (1 if scheduler else cores)

    def jobs(stop: threading.Event | None) -> Iterator[Callable[[], tuple[str, str, Cell]]]:
        for case in _cases(entries, store, reading):
            for contender in contenders:
                names = (case.entry.name, contender.name)
                if (cell := store.cell(*names)) is None or (retry and cell.error):
                    fit = partial(
                        fit_cell, case, contender, store.settings, reading | {"threads": threads}
                    )
                    yield partial(_job, names, fit, threads, seconds, stop)

    try:
        with workers(scheduler, max(1, cores // threads)) as pool:
            for table, name, cell in pool.results(jobs(pool.stop)):
                store.add_cell(table, name, cell)
                if on_cell is not None:
                    on_cell(table, name, cell)
    finally:
        end_children()
    return Results(out, metric=options.get("metric"))
