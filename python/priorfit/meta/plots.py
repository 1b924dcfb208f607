"""Findings as a figure."""

from collections.abc import Sequence

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from ._files import PathName, replacing
from .studies import Finding


def plot(findings: Sequence[Finding], x_label: str, path: PathName) -> None:
    """In the format that the name's ending asks for. Bars are the margins for the opponents."""
    # Series are named after users' folders, in which a dollar sign is no formula.
    with rc_context({"text.parse_math": False, "svg.fonttype": "none"}), replacing(path) as draft:
        figure = Figure(figsize=(6.4, 3.8), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        rates = [finding.win.rate for finding in findings]
        if findings[0].x is None:
            margins = [finding.win.margin for finding in findings]
            axes.errorbar(rates, [finding.series for finding in findings], xerr=margins, fmt="o")
            axes.axvline(0.5, color="grey", linewidth=0.8)
            axes.invert_yaxis()
            axes.set_xlabel("win rate against random sets")
        else:
            for series in dict.fromkeys(finding.series for finding in findings):
                points = [(f.x, f.win.rate, f.win.margin) for f in findings if f.series == series]
                x, y, spread = zip(*points, strict=True)
                axes.errorbar(x, y, yerr=spread, marker="o", label=series)
            axes.axhline(0.5, color="grey", linewidth=0.8)
            axes.set(xscale="log", xlabel=x_label, ylabel="win rate against random sets")
            axes.xaxis.set_major_formatter(ScalarFormatter())
            axes.tick_params(axis="x", which="minor", labelbottom=False)
            axes.legend(frameon=False)
        figure.savefig(draft)
