"""The findings of one of `meta score`'s studies, as a figure."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from ..meta.studies import Finding
from .drawing import GREY, label, listing, new_axes, plain_log

_RATE = "win rate against random sets"
_X_LABELS = {"ladder": "configs", "scaling": "configs or tasks", "sources": "tasks to select on"}


def study_figure(study: str, findings: Sequence[Finding], size: str = "") -> Figure:
    """Bars are the margins for the opponents. `size` states the n."""
    if findings[0].x is None:
        figure, axes = listing(size, [finding.series for finding in findings], xlabel=_RATE)
        rates, margins = zip(*((f.win.rate, f.win.margin) for f in findings), strict=True)
        axes.errorbar(rates, range(len(rates)), xerr=margins, fmt="o")
        axes.axvline(0.5, color=GREY, linewidth=0.8)
        return figure
    figure, axes = new_axes(size, xscale="log", xlabel=_X_LABELS[study], ylabel=_RATE)
    for series in dict.fromkeys(finding.series for finding in findings):
        points = [(f.x, f.win.rate, f.win.margin) for f in findings if f.series == series]
        x, y, spread = zip(*points, strict=True)
        axes.errorbar(x, y, yerr=spread, marker="o", label=label(series, 40))
    axes.axhline(0.5, color=GREY, linewidth=0.8)
    plain_log(axes.xaxis)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
