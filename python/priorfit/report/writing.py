"""Finds what a path holds, and writes its page."""

import re
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from .._core import InputError, version
from .._files import PathName, replacing, write_text
from ..compare.results import Results
from ..compare.store import INDEX
from .comparison import comparison_page
from .drawing import styled
from .meta_runs import experts_page, grid_page
from .model import model_page
from .page import Page, Section, number
from .trials import LOG, tuning_page

FIGURE_FORMATS = ("svg", "png")


def _page_of(source: Path, options: dict[str, Any]) -> Page:
    """It takes the options that it uses out of `options`."""
    if not source.is_dir():
        return model_page(source, options.pop("table", None))
    if (source / INDEX).exists():
        view = {
            key: options.pop(key)
            for key in ("metric", "baseline", "only", "averages")
            if key in options
        }
        return comparison_page(Results(source, **view))
    if (source / "grid.json").exists():
        return grid_page(source, options.pop("portfolio", None))
    if (source / LOG).exists():
        return tuning_page(source)
    if (source / "searches").exists():
        return experts_page(source)
    raise InputError(f"{source} is not a run of compare, tune, meta grid or meta experts")


def _embedded(figure: Figure) -> str:
    """As an image, in which a browser runs no script."""
    svg = BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"


def _cell(value: object) -> object:
    return number(value) if isinstance(value, float) else "" if value is None else value


def _columns(section: Section) -> dict[str, str]:
    """The headings of the columns that hold anything, each with its class in the template."""
    kinds = {}
    for heading in section.rows[0]:
        if values := [row[heading] for row in section.rows if row[heading] is not None]:
            longest = max(len(str(value)) for value in values)
            text = "short" if longest <= 30 else "long" if longest > 80 else ""
            kinds[heading] = text if isinstance(values[0], str) else "number"
    return kinds


def _html(page: Page) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"embedded": _embedded, "cell": _cell, "columns": _columns}
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.render(page=page, version=version)


def _file_name(section: Section) -> str:
    return re.sub(r"\W+", "-", section.title.lower())


def write(
    source: PathName,
    out: PathName,
    *,
    figures: PathName | None = None,
    figure_format: str = "svg",
    **options: Any,  # noqa: ANN401
) -> None:
    """Writes the page of a model file or a run folder and, into the folder `figures`, its figures.

    A model takes a `table` to explain it on, a grid a `portfolio`, and a comparison the options of
    `priorfit.compare.Results`.
    """
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the page's name must end in .html, but is {out}")
    if figure_format not in FIGURE_FORMATS:
        raise InputError(f"a figure's format is svg or png, not {figure_format!r}")
    if figures is not None and Path(figures).is_file():
        raise InputError(f"the figures need a folder, but {figures} is a file")
    options = {key: value for key, value in options.items() if value}
    inputs = {
        Path(path).resolve()
        for path in (source, options.get("table"), options.get("portfolio"))
        if path
    }
    with styled():
        page = _page_of(Path(source), options)
        if options:
            raise InputError(f"the option {min(options)} has no use for {source}")
        files = {
            Path(figures, f"{_file_name(section)}.{figure_format}"): section.figure
            for section in page.sections
            if figures is not None and section.figure is not None
        }
        for path in (Path(out), *files):
            if path.resolve() in inputs:
                raise InputError(f"{path} is an input, and will not be overwritten")
        write_text(out, _html(page))
        for path, figure in files.items():
            with replacing(path) as draft:
                figure.savefig(draft)
