"""Trials in the order of their fitting, and the page of a `tune` run."""

import json
import math
from pathlib import Path

import numpy as np

from .._core import InputError
from .._files import Json, reading
from .drawing import BLUE, GREY, ORANGE, label, new_axes, panels, plain_log
from .page import Page, Section

LOG = "trials.jsonl"
_MOST_PANELS = 18


def loss_of(trial: Json) -> float:
    return math.inf if trial["validation_loss"] is None else float(trial["validation_loss"])


def spelled_params(params: Json) -> str:
    return ", ".join(
        f"{name}={value:.3g}" if isinstance(value, float) else f"{name}={value}"
        for name, value in params.items()
    )


def loss_against_work(trials: list[Json], metric: str, blend: float | None = None) -> Section:
    """Trials are marked by fidelity if they have one, and otherwise by family."""
    figure, axes = new_axes(
        xlabel="work so far (a unit is about a second on one core)",
        ylabel=f"validation loss ({metric})",
    )
    work, losses = (
        np.cumsum([trial["work"] for trial in trials]),
        np.array([loss_of(trial) for trial in trials]),
    )
    kinds = np.array(
        [
            f"fidelity {trial['fidelity']:.2g}" if "fidelity" in trial else trial["family"]
            for trial in trials
        ]
    )
    finite = losses[np.isfinite(losses)]
    ceiling = finite.min() + 4 * (np.median(finite) - finite.min()) or np.inf
    for kind in np.unique(kinds):
        shown = (kinds == kind) & np.isfinite(losses)
        axes.plot(work[shown], np.minimum(losses[shown], ceiling), "o", markersize=4, label=kind)
    fidelities = np.array([trial.get("fidelity", 1) for trial in trials])
    best = np.minimum.accumulate(np.where(fidelities == fidelities.max(), losses, np.inf))
    axes.step(work, np.minimum(best, ceiling), where="post", color=GREY, label="best so far")
    if blend is not None:
        axes.axhline(blend, color=ORANGE, linestyle="--", label="the blend")
    figure.legend(loc="outside right upper")
    return Section(
        "Loss against time",
        f"n = {len(trials)} trials."
        + " The worst are drawn at the top edge." * bool(finite.max() > ceiling),
        figure,
    )


def hyperparameter_panels(
    title: str,
    note: str,
    params: list[Json],
    heights: list[float],
    marked: list[bool],
    y_label: str,
) -> list[Section]:
    """A panel for each hyperparameter that varies; no section if none does."""
    names = dict.fromkeys(name for one in params for name in one)
    varied = [name for name in names if len({str(one[name]) for one in params if name in one}) > 1][
        :_MOST_PANELS
    ]
    if not varied:
        return []
    figure, grid = panels(varied, share_y=True)
    for name, axes in zip(varied, grid, strict=True):
        values = {i: one[name] for i, one in enumerate(params) if name in one}
        numeric = all(type(value) in (int, float) for value in values.values())
        order = sorted(values, key=marked.__getitem__)
        x = [values[i] if numeric else label(values[i], 10) for i in order]
        axes.scatter(
            x,
            [heights[i] for i in order],
            12,
            [ORANGE if marked[i] else BLUE for i in order],
            alpha=0.7,
            linewidths=0,
        )
        if numeric and 0 < 30 * min(x) < max(x):
            axes.set_xscale("log")
            plain_log(axes.xaxis)
    figure.supylabel(y_label, size=9)
    return [Section(title, note, figure)]


def tuning_page(folder: Path) -> Page:
    with reading(folder / LOG, "a log of trials") as path:
        # A kill may have torn the last line.
        every = [
            dict(json.loads(line)) for line in path.read_text("utf-8").split("\n")[:-1] if line
        ]
        trials = [trial for trial in every if trial["metric"] == every[-1]["metric"]]
        if not (ended := [trial for trial in trials if math.isfinite(loss_of(trial))]):
            raise InputError("no trial has ended well")
        top = max(trial["fidelity"] for trial in ended)
        whole = sorted((trial for trial in ended if trial["fidelity"] == top), key=loss_of)
        best, metric = whole[0], whole[0]["metric"]
        rows = [
            {
                "key": one["key"],
                "family": one["family"],
                "loss": one["validation_loss"],
                "hyperparameters": spelled_params(one["proposed"]),
            }
            for one in whole
        ]
    marked = [position < max(1, len(whole) // 5) for position in range(len(whole))]
    return Page(
        f"Tuning: {folder.resolve().name}",
        f"Of {len(trials)} trials, {len(whole)} ran at the highest fidelity and "
        f"{len(trials) - len(ended)} failed. "
        f"The best, a {best['family']}, has a {metric} loss of {best['validation_loss']:.4g} on "
        "the rows that chose it, which flatters it.",
        [
            loss_against_work(trials, metric),
            *hyperparameter_panels(
                "Hyperparameters",
                f"n = {len(whole)} trials at the highest fidelity. The best fifth are red.",
                [one["proposed"] for one in whole],
                list(range(1, len(whole) + 1)),
                marked,
                "rank by loss",
            ),
            Section("Trials", rows=rows),
        ],
    )
