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
from .page import Page
from .trials import LOG, tuning_page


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
    if isinstance(value, float):
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
    return "" if value is None else value


def _html(page: Page) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"embedded": _embedded, "cell": _cell}
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.render(page=page, version=version)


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
    if Path(out).resolve() in {
        Path(path).resolve() for path in (source, options.get("table") or source)
    }:
        raise InputError(f"{out} is an input, and will not be overwritten")
    options = {key: value for key, value in options.items() if value}
    with styled():
        page = _page_of(Path(source), options)
        if options:
            raise InputError(f"the option {min(options)} has no use for {source}")
        write_text(out, _html(page))
        for section in page.sections:
            if figures is not None and section.figure is not None:
                name = re.sub(r"\W+", "-", section.title.lower())
                with replacing(Path(figures) / f"{name}.{figure_format}") as draft:
                    section.figure.savefig(draft)
