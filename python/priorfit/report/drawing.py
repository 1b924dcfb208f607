"""The look of every figure, and the kinds that several pages draw."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from unicodedata import east_asian_width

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
                "figure.constrained_layout.hspace": 0.08,
                "figure.labelsize": 9,
                "axes.formatter.useoffset": False,
                "legend.frameon": False,
                "savefig.dpi": 150,
            }
        ),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph")  # The viewer's fonts draw an SVG's text.
        yield


def _fitting(text: str, most: int) -> str:
    """Its start, up to a width in Latin letters."""
    widths = accumulate(1 + (east_asian_width(letter) in "WF") for letter in text)
    return text[: sum(width <= most for width in widths)]


def label(text: object, most: int = 28) -> str:
    """Short, and without the control characters that XML forbids. Similar names tend to differ at
    their ends, so it is the middle that goes."""
    plain = "".join(letter if letter.isprintable() else " " for letter in str(text))
    if _fitting(plain, most) == plain:
        return plain
    return f"{_fitting(plain, most // 2)}…{_fitting(plain[::-1], (most - 1) // 2)[::-1]}"


def _new_figure(height: float, size: str) -> Figure:
    """`size` is its n, which must be in a figure that is saved alone too."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    figure.suptitle(size, x=0.99, ha="right", color=GREY, size=9)
    return figure


def new_axes(size: str, height: float = 3.8, **settings: object) -> tuple[Figure, Axes]:
    figure = _new_figure(height, size)
    axes = figure.subplots()
    axes.set(**settings)
    return figure, axes


def listing(size: str, names: Sequence[object], **settings: object) -> tuple[Figure, Axes]:
    """Axes with a line for each name, at 0, 1, 2... from the top."""
    figure, axes = new_axes(size, 1.1 + 0.27 * len(names), **settings)
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    return figure, axes


def panels(
    size: str, titles: Sequence[object], columns: int = 3, share_y: bool = False
) -> tuple[Figure, list[Axes]]:
    rows, columns = math.ceil(len(titles) / columns), min(columns, len(titles))
    figure = _new_figure(0.8 + 2.1 * rows, size)
    found: list[Axes] = []
    for position, title in enumerate(titles, start=1):
        found.append(
            figure.add_subplot(
                rows, columns, position, sharey=found[0] if share_y and found else None
            )
        )
        found[-1].set_title(label(title, 96 // columns))
    return figure, found


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))


def plain_log(axis: Axis, most: int = 8) -> None:
    """Ticks for a logarithmic axis. The usual ones are formulas, which are turned off."""
    low, high = sorted(axis.get_view_interval())
    decades = math.log10(high / low)
    if decades < 0.7:
        axis.set_major_locator(MaxNLocator(5, steps=(1, 2, 5, 10)))
    else:
        subs = (1, 2, 5) if 3 * decades < most else (1, 3) if 2 * decades < most else (1,)
        axis.set_major_locator(LogLocator(subs=subs, numticks=most + 1))
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def named_points(
    size: str, names: Sequence[str], x: Sequence[float], y: Sequence[float], **settings: object
) -> tuple[Figure, Axes]:
    """On a logarithmic x axis. Points crowd, so their names stand in a column, joined by lines."""
    figure, axes = new_axes(size, max(3.8, 1 + 0.22 * len(names)), xscale="log", **settings)
    for place, i in enumerate(np.argsort(y)):
        color = f"C{place % 10}"
        axes.plot(x[i], y[i], "o", color=color, zorder=4)
        axes.annotate(
            label(names[i]),
            (x[i], y[i]),
            (1.04, (place + 0.5) / len(names)),
            textcoords="axes fraction",
            va="center",
            arrowprops={"arrowstyle": "-", "color": color, "alpha": 0.4, "relpos": (0, 0.5)},
        )
    plain_log(axes.xaxis)
    return figure, axes


def heat_map(axes: Axes, values: ArrayLike, columns: Sequence[object], cell: str = "") -> None:
    """Into a `listing`. `cell` is a format for the values that are not zero."""
    matrix = np.asarray(values, float)
    axes.imshow(matrix, cmap="Blues", aspect="auto", vmin=0, interpolation="none")
    texts = [label(name) for name in columns]
    widest = max(map(len, texts))
    axes.set_xticks(range(len(texts)), texts)
    if widest > 2 and widest * len(texts) > 70:
        axes.set_xticks(range(len(texts)), texts, rotation=60, ha="right", rotation_mode="anchor")
        if figure := axes.get_figure(root=True):
            figure.set_figheight(figure.get_figheight() + 0.06 * widest)
    for row, column in np.argwhere(matrix) if cell else ():
        dark = matrix[row, column] > 0.6 * matrix.max()
        axes.text(
            column,
            row,
            format(matrix[row, column], cell),
            ha="center",
            va="center",
            size=min(9, 170 / len(texts)),
            color="w" if dark else "k",
        )


def reliability(axes: Axes, predicted: ArrayLike, actual: ArrayLike, shares: ArrayLike) -> None:
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    axes.plot(predicted, actual, color=BLUE)
    axes.scatter(predicted, actual, 6 + 150 * np.asarray(shares), BLUE, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.locator_params(nbins=5)
