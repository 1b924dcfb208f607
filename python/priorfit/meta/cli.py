"""The options of `priorfit meta`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from .._command import count, status_of, whole
from .._core import families
from . import commands
from .selection import RULES
from .synthetic import PRIORS


def _range(text: str) -> tuple[int, int]:
    low, _, high = text.partition(":")
    return count(low), count(high or low)


def _ids(text: str) -> list[int]:
    return list(dict.fromkeys(whole(word.strip()) for word in text.split(",")))


def _figure(text: str) -> Path:
    if Path(text).suffix.lower() not in (".svg", ".png", ".pdf"):
        raise ArgumentTypeError("the name must end in .svg, .png or .pdf")
    return Path(text)


def _add_threads(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=whole, metavar="N", help="default: every core")


def _add_tasks(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("tasks").add_argument
    add("--tasks", type=count, metavar="N", help="the first N")
    add("--prior", choices=PRIORS, help=f"default: {PRIORS[0]}")
    add("--seed", type=whole, metavar="N", help="of the corpus")
    add("--realism", action="store_true", help="add missing values, skew, imbalance and more")
    add("--rows", type=_range, metavar="LOW:HIGH", help="default: the prior's")
    add("--max-features", type=count, metavar="N", help="default: the prior's")
    add("--corpus", type=Path, metavar="FOLDER", help="stored tasks, in place of a prior's")
    add("--cap", type=count, metavar="N", help="most training rows of a stored task")
    _add_threads(parser)


def _add_bank(parser: ArgumentParser) -> None:
    parser.add_argument("--bank", type=Path, metavar="FILE", help="configs to add to the grid's")
    parser.add_argument(
        "--no-tabprep", action="store_true", help="ignore the bank's TabPrep settings"
    )


def _sample(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, help="a folder; for splits, a file")
    parser.add_argument("--format", choices=("folders", "parquet", "splits"), default="folders")
    _add_tasks(parser)


def _bank(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", choices=families, help="default: the bank's, or gbdt")
    add("--configs", type=count, required=True, metavar="N", help="its size afterwards")
    add("--published", action="store_true", help="draw from the published search space")
    add("--out", type=Path, required=True, metavar="FILE", help="extended if it exists")


def _grid(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar="GRID", help="resumed if it exists"
    )
    _add_bank(parser)
    parser.add_argument("--configs", type=count, metavar="N", help="only the bank's first N")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster")
    _add_tasks(parser)


def _select(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("grid", type=Path)
    add("--out", type=Path, required=True, metavar="FILE")
    add("--k", type=count, default=25, metavar="N", help="configs to select; default: 25")
    add("--rule", choices=RULES, default="T", help="deploy the best member, or a blend")
    add("--cost-aware", action="store_true", help="order by gain per unit of work")
    add("--worlds", type=whole, metavar="N", help="bootstraps of the validation rows; default: all")
    add("--references", type=count, metavar="N", help="random sets to beat; default: 16")
    add("--worlds-per-step", type=count, metavar="N", help="for a quicker TE; default: all")
    add("--overhead", type=float, metavar="X", help="added to each cost, whose mean is 1")
    add("--heaviest", type=count, metavar="N", help="only the N tasks that took the most work")
    add("--extend", type=Path, metavar="FILE", help="a portfolio to start from")
    add("--seed", type=whole, metavar="N", help="of the references")
    _add_threads(parser)


def _score(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("grid", type=Path, help="or a scores file")
    what = parser.add_mutually_exclusive_group(required=True).add_argument
    what("--portfolio", type=Path, metavar="FILE")
    what("--ids", type=_ids, metavar="A,B,C")
    what("--study", choices=("ladder", "scaling", "rules", "sources"))
    add(
        "--train",
        type=Path,
        action="append",
        default=[],
        metavar="GRID",
        help="a study selects on it",
    )
    add("--k", type=count, metavar="N", help="size of the sets; default: the portfolio's, or 25")
    add("--rule", choices=RULES, default="T", help="deploy the best member, or a blend")
    add("--repetitions", type=count, metavar="N", help="default: 2,000, or 50 where each is slow")
    add("--seed", type=whole, default=0, metavar="N", help="of the random sets")
    add("--plot", type=_figure, metavar="FILE", help="draw the study")
    add("--json", action="store_true")


def _collect(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        type=Path,
        help="a model's folder of fits or of Parquet predictions, or a scores file",
    )
    add("--out", type=Path, required=True, metavar="GRID")
    add("--labels", type=Path, metavar="FILE", help="of Parquet predictions")
    add("--worlds", type=Path, metavar="FILE", help="of a scores file")
    _add_bank(parser)


def _export(parser: ArgumentParser) -> None:
    parser.add_argument("grid", type=Path)
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument(
        "--labels", type=Path, metavar="FILE", help="write these and Parquet predictions"
    )


def _experts(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="with a manifest.csv, and NAME/train.csv.gz for each set")
    add("--out", type=Path, required=True, metavar="RUN", help="resumed if it exists")
    add("--skip", action="append", default=[], metavar="NAME", help="a set to leave out altogether")
    add("--time", metavar="TIME", help="such as 10m; no search starts after it")
    add("--iterations", type=count, default=10, metavar="N", help="of the selector; default: 10")
    add("--trials", type=count, default=12, metavar="N", help="of each search; default: 12")
    add("--variants", type=whole, default=5, metavar="N", help="of each set; default: 5")
    add("--seed", type=whole, default=0, metavar="N")
    _add_threads(parser)


_Command = tuple[Callable[[ArgumentParser], None], Callable[[Namespace], None], str]
_COMMANDS: dict[str, _Command] = {
    "sample": (_sample, commands.sample, "Write synthetic tasks"),
    "bank": (_bank, commands.bank, "Draw a family's configs, or more of them"),
    "grid": (_grid, commands.grid, "Fit every config on every task"),
    "select": (_select, commands.select_portfolio, "Climb to a portfolio"),
    "score": (_score, commands.score, "Score a set against random ones, or run a study"),
    "experts": (_experts, commands.experts, "Train the experts that choose a text model's tier"),
    "collect": (_collect, commands.collect, "Make a grid of PriorTune's files"),
    "export": (_export, commands.export, "Write a grid as PriorTune's fit folders or Parquet"),
}


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="priorfit meta", description="Selects portfolios on synthetic tables."
    )
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, (add_options, _, summary) in _COMMANDS.items():
        add_options(
            subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        )
    given = parser.parse_args(arguments)
    return status_of(lambda: _COMMANDS[given.command][1](given))
