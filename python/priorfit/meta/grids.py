"""A grid's folder. docs/meta.md has its format."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from .. import _core
from .._core import InputError
from .._files import PathName, read_json, reading, write_arrays, write_json
from .banks import Config, by_id, read_bank, write_bank
from .blocks import Block
from .scores import Scores, read_scores
from .tasks import check_name

FORMAT = 1
WORLDS = 16


class Grid:
    """Blocks are added one file at a time, and `gather` merges their scores into the matrices."""

    def __init__(self, folder: PathName) -> None:
        self.folder = Path(folder)
        if self.folder.is_file():
            raise InputError(
                f"{folder} is a file, not a grid; `meta collect` makes a grid of scores"
            )
        with reading(self.folder / "grid.json", "a grid's description") as path:
            about = read_json(path)
            if about["format"] > FORMAT:
                raise InputError("it was written by a newer priorfit")
            self.worlds = int(about["worlds"])
            self.learner_version = int(about["learner_version"])

    @classmethod
    def create(cls, folder: PathName, bank: Iterable[Config] = (), worlds: int = WORLDS) -> "Grid":
        """Opens or starts a grid, and adds `bank` to its own."""
        path = Path(folder)
        # A record is checked, and spells equal configs alike.
        given = [Config.from_record(config.record()) for config in bank]
        if not (path / "grid.json").exists():
            if any(path.glob("*.npz")) or (path / "bank.jsonl").exists():
                raise InputError(f"{path} is not a grid, and has files that one would replace")
            about = {"format": FORMAT, "worlds": worlds, "learner_version": _core.learner_version}
            write_json(path / "grid.json", about)
        grid = cls(path)
        with reading(path, "a grid"):
            whole = by_id([*grid.bank(), *given])
        write_bank(path / "bank.jsonl", whole.values())
        return grid

    def bank(self) -> list[Config]:
        path = self.folder / "bank.jsonl"
        return read_bank(path) if path.exists() else []

    def require_same(self, configs: Iterable[Config]) -> None:
        """Sets are named by ids, which must mean here what they do in `configs`."""
        with reading(self.folder, "a grid"):
            by_id([*self.bank(), *configs])

    def add(self, block: Block, scores: Scores) -> None:
        path = self.folder / "fits" / check_name(block.name) / f"{block.ids.min()}.npz"
        write_arrays(
            path, asdict(block) | {f"scores_{key}": array for key, array in vars(scores).items()}
        )

    def _block_files(self, name: str | None = None) -> list[Path]:
        found = (
            (self.folder / "fits").glob("*/*.npz")
            if name is None
            else (self.folder / "fits" / check_name(name)).glob("*.npz")
        )
        return sorted(path for path in found if path.stem.isdecimal())

    def scores(self) -> Scores:
        """Of every cell fitted so far, even if the run was killed."""
        parts = []
        matrices, worlds = self.folder / "scores.npz", self.folder / "worlds.npz"
        if matrices.exists():
            parts.append(read_scores(matrices, worlds))
        gathered = {
            (name, config)
            for part in parts
            for name, fitted in zip(part.names.tolist(), part.fitted, strict=True)
            for config in part.ids[fitted].tolist()
        }
        for path in self._block_files():
            if (path.parent.name, int(path.stem)) not in gathered:
                with reading(path, "a block of fits"), np.load(path) as file:
                    parts.append(
                        Scores(
                            **{field.name: file[f"scores_{field.name}"] for field in fields(Scores)}
                        )
                    )
        return Scores.merged(parts)

    def gather(self, *more: Scores) -> Scores:
        scores = Scores.merged([self.scores(), *more])
        scores.save(self.folder / "scores.npz", self.folder / "worlds.npz")
        return scores

    def has_predictions(self, name: str) -> bool:
        return bool(self._block_files(name))

    def predictions(self, name: str, ids: Sequence[int] | None = None) -> Block:
        blocks = []
        for path in self._block_files(name):
            with reading(path, "a block of fits"), np.load(path) as file:
                arrays = {field.name: file[field.name] for field in fields(Block)}
                arrays |= {key: array.item() for key, array in arrays.items() if not array.ndim}
                blocks.append(Block(**arrays))
        if not blocks:
            raise InputError(
                f"{self.folder} has no predictions for task {name}; fit it in a new folder"
            )
        return Block.joined(blocks, ids)
