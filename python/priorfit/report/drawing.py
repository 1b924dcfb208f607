"""The look of every figure, and the kinds that several pages draw."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

BLUE = "#2166ac"
ORANGE = "#d6604d"
GREY = "#8792a0"
WIDTH = 8.4


@contextmanager
def styled() -> Iterator[None]:
    """Figures must be both made and saved within it."""
    with (
        rc_context(
            {
                "text.parse_math": False,  # A dollar sign in a user's name is no formula.
                "svg.fonttype": "none",
                "svg.hashsalt": "priorfit",
                "font.size": 9,
                "axes.titlesize": 9,
                "axes.spines.top": False,
                "axes.spines.right": False,
                "legend.frameon": False,
                "savefig.dpi": 150,
            }
        ),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph")  # The viewer's fonts draw an SVG's text.
        yield


def label(text: object, most: int = 28) -> str:
    """Short, and without the control characters that XML forbids."""
    plain = "".join(letter if letter.isprintable() else " " for letter in str(text))
    return plain if len(plain) <= most else f"{plain[: most - 1]}…"


def new_axes(height: float = 3.8, title: str = "", **settings: object) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="right", color=GREY)
    axes.set(**settings)
    return figure, axes


def listing(names: Sequence[object], title: str = "", **settings: object) -> tuple[Figure, Axes]:
    """Axes with a line for each name, at 0, 1, 2... from the top."""
    figure, axes = new_axes(1.1 + 0.27 * len(names), title, **settings)
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    return figure, axes


def panels(
    titles: Sequence[object], columns: int = 3, share_y: bool = False
) -> tuple[Figure, list[Axes]]:
    rows = math.ceil(len(titles) / columns)
    figure = Figure(figsize=(WIDTH, 0.4 + 2.1 * rows), layout="constrained")
    found: list[Axes] = []
    for position, title in enumerate(titles, start=1):
        found.append(
            figure.add_subplot(
                rows, columns, position, sharey=found[0] if share_y and found else None
            )
        )
        found[-1].set_title(label(title, 34))
    return figure, found


def plain_log(axis: Axis) -> None:
    """Ticks for a logarithmic axis. The usual ones are formulas, which are turned off."""
    low, high = sorted(axis.get_view_interval())
    decades = math.log10(high / low)
    if decades < 0.7:
        axis.set_major_locator(MaxNLocator(5))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 2.5 else (1,)))
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def named_points(axes: Axes, names: Sequence[str], x: ArrayLike, y: ArrayLike) -> None:
    """On a logarithmic x axis. A name moves down until it covers no other."""
    axes.plot(x, y, "o", color=BLUE)
    axes.set_xscale("log")
    axes.margins(x=0.2, y=0.1)
    axes.autoscale_view()
    plain_log(axes.xaxis)
    points = np.column_stack([np.asarray(x), np.asarray(y)])
    places = axes.transData.transform(points) * 72 / axes.figure.dpi
    taken: list[tuple[float, float, float]] = []
    for i in np.argsort(-places[:, 1]):
        text, (left, level) = label(names[i]), places[i]
        right = left + 5.2 * len(text) + 6
        for other_left, other_right, other_level in taken:
            if left < other_right and other_left < right and level > other_level - 10:
                level = other_level - 10
        taken.append((left, right, level))
        axes.annotate(
            text,
            tuple(points[i]),
            (6, level - places[i, 1]),
            textcoords="offset points",
            va="center",
        )


def heat_map(axes: Axes, values: ArrayLike, columns: Sequence[object], cell: str = "") -> None:
    """Into a `listing`. `cell` is a format for the values that are not zero."""
    matrix = np.asarray(values, float)
    axes.imshow(matrix, cmap="Blues", aspect="auto", vmin=0, interpolation="none")
    texts = [label(name) for name in columns]
    turned = sum(map(len, texts)) > 70
    axes.set_xticks(
        range(len(texts)), texts, rotation=60 * turned, ha="right" if turned else "center"
    )
    for row, column in np.argwhere(matrix) if cell else ():
        dark = matrix[row, column] > 0.6 * matrix.max()
        axes.text(
            column,
            row,
            format(matrix[row, column], cell),
            ha="center",
            va="center",
            color="w" if dark else "k",
        )


def reliability(axes: Axes, predicted: ArrayLike, actual: ArrayLike, shares: ArrayLike) -> None:
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    axes.plot(predicted, actual, color=BLUE)
    axes.scatter(predicted, actual, 6 + 150 * np.asarray(shares), BLUE, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1))
