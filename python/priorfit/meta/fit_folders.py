"""PriorTune's folders of fits: MODEL/DATASET/ID/report.json."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .._core import InputError
from .._files import PathName, new_folder, read_json, reading, write_arrays, write_json, write_text
from .grids import Grid
from .scores import Scores, flipped
from .tasks import SCORE_NAMES, TASK_TYPES, check_name


def write_fits(grid: Grid, folder: PathName) -> None:
    """A folder for each fitted cell, with its predictions if the grid has them."""
    with new_folder(folder) as draft:
        _write_fits(grid, draft)


def _write_fits(grid: Grid, folder: Path) -> None:
    scores = grid.scores()
    records = {config.id: config.record() for config in grid.bank()}
    native = {
        "val": flipped(scores.validation, scores.kinds),
        "test": flipped(scores.test, scores.kinds),
    }
    for task, (name, kind) in enumerate(zip(scores.names, scores.kinds, strict=True)):
        block = grid.predictions(name) if grid.has_predictions(name) else None
        for column in np.flatnonzero(scores.fitted[task]):
            config = int(scores.ids[column])
            cell = folder / check_name(name) / str(config)
            values = {part: matrix[task, column] for part, matrix in native.items()}
            worked = np.isfinite(list(values.values())).all()
            seconds = float(scores.seconds[task, column])
            report = {
                "config": records.get(config),
                "config_id": config,
                "dataset": name,
                "task_type": TASK_TYPES[kind],
                "score_name": SCORE_NAMES[kind],
                "metrics": {
                    part: {SCORE_NAMES[kind]: value} for part, value in values.items() if worked
                },
                **({"time_seconds": seconds} if np.isfinite(seconds) else {}),
            }
            write_json(cell / "report.json", report)
            if worked and block is not None and config in block.ids:
                row = block.ids.tolist().index(config)
                write_arrays(
                    cell / "predictions.npz", {"val": block.val[row], "test": block.test[row]}
                )
            write_json(cell / "status.json", {"status": "done" if worked else "failed"})
            write_text(cell / ("DONE" if worked else "FAILED"), "")


def _read_task(folder: Path) -> Iterator[Scores]:
    cells = [
        c
        for c in folder.iterdir()
        if re.fullmatch(r"[0-9]+", c.name)
        and any((c / mark).exists() for mark in ("DONE", "FAILED"))
    ]
    scores = Scores.blank([folder.name], [int(cell.name) for cell in cells])
    scores.fitted[:] = True
    for column, cell in enumerate(cells):
        if not (cell / "DONE").exists():
            continue
        with reading(cell / "report.json", "a fit's report") as path:
            report = read_json(path)
            metrics = report["metrics"]
            # A binary fit may report cross-entropy too, so ROC AUC is looked for first.
            known = [
                k
                for k, score in SCORE_NAMES.items()
                if score in metrics["val"] and report.get("score_name", score) == score
            ]
            if not known:
                raise InputError(f"metrics.val has none of {', '.join(SCORE_NAMES.values())}")
            scores.kinds[0] = kind = known[0]
            values = np.array(
                [[metrics[part][SCORE_NAMES[kind]] for part in ("val", "test")]], float
            )
            scores.validation[0, column], scores.test[0, column] = flipped(values, kind)[0]
            scores.work[0, column] = scores.seconds[0, column] = report.get("time_seconds", np.nan)
    if scores.kinds[0]:
        yield scores


def read_fits(folder: PathName) -> Scores:
    """The scores of one model's folder. Fits with neither DONE nor FAILED count as not run."""
    with reading(folder, "a folder of fits") as path:
        parts = [
            part for task in sorted(path.iterdir()) if task.is_dir() for part in _read_task(task)
        ]
    if not parts:
        raise InputError(f"{folder} has no DATASET/ID/DONE")
    return Scores.merged(parts)
