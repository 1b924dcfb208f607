"""A comparison's figures. Each is of the complete cases, and states their number."""

import math

import numpy as np
from matplotlib.figure import Figure

from ..compare.results import Results
from ..compare.verdict import sample_size
from .drawing import (
    BLUE,
    GREY,
    ORANGE,
    heat_map,
    label,
    listing,
    named_points,
    new_axes,
    panels,
    plain_log,
    reliability,
)
from .page import counted, loss_name, number


def _names(results: Results) -> list[str]:
    return [row["name"] for row in results.leaderboard]


def against_baseline(results: Results) -> Figure:
    ratios = results.loss_ratios
    if results.on_folds:
        losses = results.fold_losses(results.tables[0]) + 1e-12
        ratios = losses / losses[:, [results.contenders.index(results.baseline)]]
    figure, axes = listing(
        sample_size(results),
        _names(results),
        xscale="log",
        xlabel=f"loss over that of {label(results.baseline)} (less is better)",
    )
    for line, j in enumerate(results.ranking.order):
        axes.plot(
            ratios[:, j].clip(0.2, 5),
            np.full(len(ratios), line),
            "o",
            color=BLUE,
            alpha=0.35,
            markersize=4,
        )
        axes.plot(
            np.clip(results.leaderboard[line]["loss_ratio"], 0.2, 5),
            line,
            "|",
            color=ORANGE,
            markersize=13,
            markeredgewidth=2.5,
        )
    axes.axvline(1, color=GREY, linewidth=0.8)
    plain_log(axes.xaxis)
    return figure


def critical_difference(results: Results) -> Figure:
    """As Demšar (2006) draws it."""
    ranking, names = results.ranking, _names(results)
    merits = [ranking.merits[j] for j in ranking.order]
    low, high = (merits[0], merits[-1]) if results.on_folds else (1, len(names))
    high = high if high > low else low + 1
    span = high - low
    half, bars = math.ceil(len(names) / 2), 0.5 * len(ranking.groups)
    figure, axes = new_axes(sample_size(results), 1.2 + 0.26 * (half + bars), yticks=[])
    axes.set(xlim=(low - 0.8 * span, high + 0.8 * span), ylim=(half + bars + 0.8, 0))
    axes.set_xticks(
        np.linspace(low, high, 4)
        if results.on_folds
        else range(1, len(names) + 1, 1 + len(names) // 16)
    )
    axes.xaxis.set_major_formatter(lambda tick, _: number(tick))
    axes.xaxis.set_ticks_position("top")
    axes.xaxis.set_label_position("top")
    merit_name = loss_name(results.metrics[results.tables[0]]) if results.on_folds else "rank"
    axes.set_xlabel(f"mean {merit_name} (less is better)")
    axes.spines[:].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(low, high))
    for position, (name, merit) in enumerate(zip(names, merits, strict=True)):
        left = position < half
        level = bars + 1 + (position if left else len(names) - 1 - position)
        end = low - 0.03 * span if left else high + 0.03 * span
        axes.plot([merit, merit, end], [0, level, level], color=GREY, linewidth=0.9)
        axes.text(
            end + (-0.01 if left else 0.01) * span,
            level,
            f"{label(name, 26)} ({number(merit) if results.on_folds else f'{merit:.2f}'})",
            ha="right" if left else "left",
            va="center",
        )
    for bar, (first, last) in enumerate(ranking.groups, start=1):
        axes.plot([merits[first], merits[last]], [0.5 * bar] * 2, color=BLUE, linewidth=3.5)
    return figure


def rank_distribution(results: Results) -> Figure:
    ranks = results.ranking.ranks()[:, results.ranking.order]
    places = np.arange(1, ranks.shape[1] + 1)
    # Tied contenders share the places that they span.
    ties = (ranks[:, :, None] == ranks[:, None, :]).sum(axis=2, keepdims=True)
    counts = ((np.abs(ranks[:, :, None] - places) < ties / 2) / ties).sum(axis=0)
    figure, axes = listing(sample_size(results), _names(results), xlabel="rank")
    heat_map(axes, counts.round(1), places.tolist(), "g" if counts.max() < 100 else ".0f")
    return figure


def time_against_gain(results: Results) -> Figure:
    rows = results.leaderboard
    figure, axes = named_points(
        sample_size(results),
        _names(results),
        [row["fit_seconds"] for row in rows],
        [100 * (1 - min(row["loss_ratio"], 2)) for row in rows],
        xlabel="median seconds to fit one fold",
        ylabel=f"% less loss than {label(results.baseline)}",
    )
    axes.axhline(0, color=GREY, linewidth=0.8)
    return figure


def elo_against_latency(results: Results) -> Figure:
    rows = results.leaderboard
    latencies = [1e6 * row["row_seconds"] for row in rows]
    figure, axes = named_points(
        sample_size(results),
        _names(results),
        latencies,
        [row["elo"] for row in rows],
        xlabel="median microseconds to predict a row, in a batch",
        ylabel="Elo",
    )
    if not results.on_folds:
        axes.vlines(
            latencies, *np.transpose([row["elo_interval"] for row in rows]), color=GREY, alpha=0.6
        )
    return figure


def calibration(results: Results) -> Figure | None:
    """None without classification tables."""
    tables = [table for table in results.tables if results.store.tables[table]["classes"]]
    if not tables:
        return None
    ece = dict(zip(results.contenders, np.nanmean(results.outcomes("ece"), axis=0), strict=True))
    names = [name for name in _names(results) if not name.startswith("rank=")]
    rows = sum(len(results.store.truth(table)[0]) for table in tables)
    size = f"n = {rows:,} rows of {counted(len(tables), 'classification table')}"
    figure, grid = panels(size, names, 4)
    for name, axes in zip(names, grid, strict=True):
        share, predicted, actual = np.transpose(
            [one for table in tables for one in results.finished[table][name].bins]
        )
        tenths = np.minimum(10 * predicted, 9).astype(int)
        sums = np.array([np.bincount(tenths, share * values) for values in (1, predicted, actual)])
        sums = sums[:, sums[0] > 0]
        reliability(axes, sums[1] / sums[0], sums[2] / sums[0], sums[0] / len(tables))
        axes.text(0.04, 0.92, f"ECE {ece[name]:.3f}")
    figure.supxlabel("probability of the likeliest class")
    figure.supylabel("how often it was right")
    return figure
