"""A collection's manifest.csv."""

from dataclasses import dataclass
from pathlib import Path

from ._core import InputError
from ._files import Json, reading
from ._reader import read_table

_TABLE_ENDINGS = (".csv", ".tsv", ".parquet", ".arff")


@dataclass(frozen=True)
class Entry:
    name: str
    train: Path
    test: Path | None = None
    target: str | None = None
    """By default, the last column."""
    task: str | None = None
    group: str | None = None
    """A column whose rows stay in one fold."""
    tag: str | None = None
    """Names a group of tables."""

    @property
    def options(self) -> Json:
        return {"target": self.target, "task": self.task, "group": self.group}


def table_files(folder: Path) -> dict[str, Path]:
    """By name, which is without the endings unless two files would share it."""
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*")):
        plain = Path(path.stem) if path.suffix.lower() in (".gz", ".zst", ".bz2") else path
        if path.is_file() and plain.suffix.lower() in _TABLE_ENDINGS:
            found[path.name if plain.stem in found else plain.stem] = path
    return found


def _entry(folder: Path, row: dict[str, str]) -> Entry:
    name = row["name"]
    parts = table_files(folder / name)
    train = folder / row["file"] if row.get("file") else parts.get("train")
    train = train or table_files(folder).get(name, folder / name / "train.csv")
    test = folder / row["test"] if row.get("test") else parts.get("test")
    return Entry(
        name, train, test, *(row.get(key) or None for key in ("target", "task", "group", "tag"))
    )


def read_manifest(folder: Path) -> list[Entry]:
    with reading(folder / "manifest.csv", "a manifest") as path:
        table = read_table(path)
        keys = [name.casefold() for name in table.names]
        rows = zip(*map(table.cells, table.names), strict=True)
        entries = [_entry(folder, dict(zip(keys, row, strict=True))) for row in rows]
        if len({entry.name for entry in entries}) < len(entries):
            raise InputError("two tables have one name")
        return entries
