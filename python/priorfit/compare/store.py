"""A comparison's folder. docs/compare.md has its format."""

from dataclasses import asdict
from hashlib import blake2b
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .._core import InputError
from .._files import Json, PathName, read_json, reading, write_arrays, write_json
from .cases import Case, Settings
from .cells import Cell
from .contender import Contender

FORMAT = 1
INDEX = "compare.json"


def _key(name: str) -> str:
    return blake2b(name.encode(errors="backslashreplace"), digest_size=6).hexdigest()


class Store:
    def __init__(self, folder: PathName) -> None:
        self.folder = Path(folder)
        with reading(self.folder / INDEX, "a comparison's index") as path:
            index = read_json(path)
            if index["format"] > FORMAT:
                raise InputError("it was written by a newer priorfit")
            self.settings = Settings(**index["settings"])
            self.tables: dict[str, Json] = dict(index["tables"])
            self.contenders: dict[str, Json] = dict(index["contenders"])
            self.skipped: dict[str, str] = dict(index["skipped"])

    @classmethod
    def create(cls, folder: PathName, given: Json) -> Self:
        """Opens or starts one. The settings that are `given` must be its own."""
        path = Path(folder)
        started = (path / INDEX).exists()
        if not started and (path.is_file() or any(path.glob("[!.]*"))):
            raise InputError(f"{path} exists, and is neither a comparison nor an empty folder")
        if not (started and cls(path).tables):  # A run that read no table binds nothing.
            empty: Json = {key: {} for key in ("tables", "contenders", "skipped")}
            write_json(
                path / INDEX, {"format": FORMAT, "settings": asdict(Settings(**given)), **empty}
            )
        store = cls(path)
        held = asdict(store.settings)
        for name, value in asdict(Settings(**held | given)).items():
            if name != "metric" and value != held[name]:
                raise InputError(f"{path} has {name} = {held[name]}, not {value}; use a new folder")
        return store

    def _save(self) -> None:
        parts = {"tables": self.tables, "contenders": self.contenders, "skipped": self.skipped}
        write_json(
            self.folder / INDEX, {"format": FORMAT, "settings": asdict(self.settings), **parts}
        )

    def add_contenders(self, contenders: list[Contender]) -> None:
        for contender in contenders:
            about = {
                "key": _key(contender.name),
                "family": contender.family,
                "regime": contender.regime.label,
                "recipe": contender.model.recipe,
            }
            if self.contenders.setdefault(contender.name, about) != about:
                raise InputError(
                    f"{contender.name} is not the model of that name in {self.folder}; "
                    "use another name or a new folder"
                )
        self._save()

    def twin_of(self, case: Case) -> str | None:
        """Another table of the same content."""
        twins = (
            name
            for name, about in self.tables.items()
            if about["content"] == f"{case.content:016x}"
        )
        return next((name for name in twins if name != case.entry.name), None)

    def skip(self, name: str, reason: str) -> None:
        """A table that is stored already keeps its cells."""
        if name not in self.tables:
            self.skipped[name] = reason
            self._save()

    def add_table(self, case: Case) -> None:
        name = case.entry.name
        if name in self.tables:
            if self.tables[name]["fingerprint"] != case.fingerprint:
                raise InputError(
                    f"{name} differs from the table of that name in {self.folder}; use a new folder"
                )
            return
        arrays = {"rows": case.rows, "labels": case.labels, "folds": case.folds}
        write_arrays(self.folder / _key(name) / "table.npz", arrays, compress=True)
        self.skipped.pop(name, None)
        self.tables[name] = {
            "key": _key(name),
            "target": case.entry.target,
            "task": case.task,
            "classes": case.classes,
            "rows": len(case.train),
            "tag": case.entry.tag,
            "content": f"{case.content:016x}",
            "fingerprint": case.fingerprint,
        }
        self._save()

    def truth(self, table: str) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Each predicted row's label and fold."""
        with (
            reading(self.folder / _key(table) / "table.npz", "a table's labels") as path,
            np.load(path) as file,
        ):
            return file["labels"], file["folds"]

    def _cell_path(self, table: str, contender: str) -> Path:
        return self.folder / _key(table) / f"{_key(contender)}.npz"

    def add_cell(self, table: str, contender: str, cell: Cell) -> None:
        write_arrays(self._cell_path(table, contender), vars(cell))

    def cell(self, table: str, contender: str) -> Cell | None:
        if not (path := self._cell_path(table, contender)).exists():
            return None
        with reading(path, "a cell"), np.load(path) as file:
            return Cell(
                file["predictions"],
                file["fit_seconds"],
                file["predict_seconds"],
                file["error"].item(),
            )
