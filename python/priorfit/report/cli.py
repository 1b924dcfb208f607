"""`priorfit report`."""

from argparse import ArgumentParser
from pathlib import Path

from .._command import status_of
from ..compare.cli import add_view_options
from .writing import FIGURE_FORMATS, write


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="priorfit report",
        description="Writes a page about a model or a run.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "source",
        type=Path,
        help="a model file, or a run of compare, tune, meta grid or meta experts",
    )
    add("--out", type=Path, required=True, metavar="FILE.html")
    add("--figures", type=Path, metavar="FOLDER", help="write each figure there too")
    add(
        "--format",
        dest="figure_format",
        choices=FIGURE_FORMATS,
        default="svg",
        help="of those figures; default: svg",
    )
    add("--table", type=Path, metavar="FILE", help="rows on which to explain a model")
    add("--portfolio", type=Path, metavar="FILE", help="to mark among a grid's configs")
    add_view_options(parser)
    given = parser.parse_args(arguments)
    return status_of(lambda: write(**vars(given)))
