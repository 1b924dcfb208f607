"""Files that are written whole or not at all, and whose faults are reported by name."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias
from zipfile import BadZipFile

import numpy as np

from ._core import InputError

PathName: TypeAlias = str | PathLike[str]
Json: TypeAlias = dict[str, Any]


@contextmanager
def replacing(path: PathName) -> Iterator[Path]:
    """A hidden name to write to, which becomes `path` unless the block raises."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{token_hex(4)}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: PathName) -> Iterator[Path]:
    """A hidden folder to fill, which becomes `path` unless the block raises."""
    path = Path(path).resolve()
    if path.exists() and (path.is_file() or any(path.iterdir())):
        raise InputError(f"{path} exists and is not an empty folder")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=path.parent) as hidden:
        draft = Path(hidden) / "draft"
        draft.mkdir()
        yield draft
        draft.rename(path)


def require_replaceable(path: PathName, read: Callable[[PathName], object]) -> None:
    """An output may replace only a file of its own kind, which `read` accepts."""
    try:
        if Path(path).exists():
            read(path)
    except InputError as error:
        raise InputError(f"will not replace a file of another kind: {error}") from None


@contextmanager
def reading(path: PathName, what: str) -> Iterator[Path]:
    """Turns whatever goes wrong with a file that should be `what` into an InputError."""
    try:
        yield Path(path)
    except InputError as error:
        raise InputError(str(error) if str(path) in str(error) else f"{path}: {error}") from None
    except KeyError as error:
        raise InputError(f"{path} is not {what}: it lacks {error}") from None
    except OSError as error:
        raise InputError(
            f"cannot read {error.filename or path}: {error.strerror or error}"
        ) from None
    except (
        ValueError,
        TypeError,
        IndexError,
        OverflowError,
        EOFError,
        BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path} is not {what}: {error}") from None


def write_text(path: PathName, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(path: PathName, content: Json) -> None:
    write_text(path, json.dumps(content) + "\n")


def write_arrays(path: PathName, arrays: dict[str, Any], compress: bool = False) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        (np.savez_compressed if compress else np.savez)(file, **arrays)


def read_json(path: Path) -> Json:
    return dict(json.loads(path.read_bytes()))
