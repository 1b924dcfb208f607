"""`priorfit compare`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from .._command import count, say, status_of, whole
from .._core import InputError
from .cells import Cell
from .results import Results
from .runner import run
from .store import INDEX
from .verdict import verdict

_VIEW = ("metric", "baseline", "only", "averages")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def add_view_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("judging a comparison").add_argument
    add("--metric", metavar="NAME", help="default: each task's; a new run is also tuned for it")
    add("--baseline", metavar="NAME", help="default: a random forest, or the first contender")
    add("--only", type=_names, metavar="A,B,C", help="the contenders to show")
    add(
        "--average",
        dest="averages",
        action="append",
        default=[],
        metavar="HOW=A+B",
        help="add a mean by probability, logit or rank",
    )


def view_of(given: Namespace) -> dict[str, Any]:
    return {key: getattr(given, key) for key in _VIEW}


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="priorfit compare",
        description="Finds which model is really better on some tables.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "tables",
        type=Path,
        help="a table, a folder of them or with a manifest.csv, or a finished run",
    )
    add(
        "--models",
        type=_names,
        metavar="A,B,C",
        help="each NAME, NAME:grid, NAME:tpe=N, NAME:ensemble=N or NAME:10s",
    )
    add("--out", type=Path, metavar="RUN", help="resumed and extended if it exists")
    add("--target", metavar="COLUMN", help="in a collection, by default the manifest's or the last")
    add("--task", choices=("binary", "multiclass", "classification", "regression"))
    add("--group", metavar="COLUMN", help="rows that share its value stay in one fold")
    add("--folds", type=count, metavar="N", help="outer folds; default: 4")
    add("--inner", type=count, metavar="N", help="folds for tuning; default: 4")
    add(
        "--own-split",
        action="store_true",
        default=None,
        help="use each table's test file in place of outer folds",
    )
    add("--cap", type=count, metavar="N", help="most rows of a table")
    add("--seed", type=whole, metavar="N")
    add(
        "--threads",
        type=count,
        metavar="N",
        help="for each contender; with fewer than all, cells run side by side",
    )
    add("--limit", metavar="TIME", help="for one cell; default: 1h")
    add("--retry", action="store_true", default=None, help="run failed cells again")
    add("--scheduler", metavar="ADDRESS", help="of a Dask cluster")
    add("--separator", metavar="CHARACTER")
    add("--encoding", metavar="NAME")
    add("--decimal", choices=("point", "comma"))
    add("--date-order", choices=("mdy", "dmy"))
    add("--json", action="store_true")
    add_view_options(parser)
    return parser


def _announce(table: str, contender: str, cell: Cell) -> None:
    say(
        f"{table}, {contender}: "
        + (f"failed: {cell.error}" if cell.error else f"{cell.fit_seconds.sum():.1f} s")
    )


def _print_text(results: Results) -> None:
    width = max(map(len, ["contender", *results.contenders]))
    if results.tables:
        print(f"{'contender':{width}}  mean rank  loss ratio    Elo  fit seconds")
    line = "{name:{0}}  {mean_rank:9.2f}  {loss_ratio:10.3f}  {elo:5.0f}  {fit_seconds:11.2f}"
    for row in results.leaderboard:
        print(line.format(width, **row))
    for table, name, cause in results.failures:
        print(f"On {table}, {name} failed: {cause}")
    if results.failures:
        print("To run failed cells again, add --retry to the command that fitted them")
    for name, reason in sorted(results.left_out.items()):
        print(f"Left out {name}: {reason}")
    for table, name in results.at_prior:
        print(f"On {table}, {name} does no better than a constant")
    print(f"\n{verdict(results)}")


def _print_json(results: Results) -> None:
    summary = {
        "verdict": verdict(results),
        "baseline": results.baseline,
        "leaderboard": results.leaderboard,
        "metrics": {table: results.metrics[table] for table in results.tables},
        "losses": {
            table: dict(zip(results.contenders, row, strict=True))
            for table, row in zip(results.tables, results.losses.tolist(), strict=True)
        },
        "failures": results.failures,
        "left_out": results.left_out,
        "no_better_than_prior": results.at_prior,
    }
    print(json.dumps(summary))


def _compare(given: Namespace) -> None:
    folder = given.tables
    options = {key: value for key, value in vars(given).items() if key not in ("json", *_VIEW)}
    options = {key: value for key, value in options.items() if value is not None}
    if not (folder / INDEX).exists():
        if not (given.models and given.out):
            raise InputError("give --models and --out, or name a finished run")
        run(**options, metric=given.metric, on_cell=_announce)
        folder = given.out
    elif options.keys() != {"tables"}:
        raise InputError(f"{folder} is a run; to fit more, name the tables and give it as --out")
    (_print_json if given.json else _print_text)(Results(folder, **view_of(given)))


def main(arguments: list[str]) -> int:
    given = _parser().parse_args(arguments)
    return status_of(lambda: _compare(given))
