"""Trials in the order of their fitting, and the page of a `tune` run."""

import json
import math
from pathlib import Path

import numpy as np

from .._core import InputError
from .._files import Json, reading
from .drawing import BLUE, GREY, ORANGE, label, new_axes, panels, plain_log, whole_ticks
from .page import Page, Section, counted, loss_name, score

LOG = "trials.jsonl"
_MOST_PANELS = 18


def loss_of(trial: Json) -> float:
    return math.inf if trial["validation_loss"] is None else float(trial["validation_loss"])


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def spelled_params(params: Json) -> str:
    return ", ".join(f"{name}={_spelled(value)}" for name, value in params.items())


def loss_against_work(trials: list[Json], metric: str, blend: float | None = None) -> Section:
    """Trials are marked by fidelity if they have one, and otherwise by family."""
    figure, axes = new_axes(
        f"n = {counted(len(trials), 'trial')}",
        xlabel="work so far (a unit is about a second on one core)",
        ylabel=f"validation loss ({loss_name(metric)})",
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
    ended = np.isfinite(losses)
    finite = losses[ended]
    ceiling = finite.min() + (4 * (np.median(finite) - finite.min()) or np.inf)
    for kind in np.unique(kinds[ended]):
        shown = (kinds == kind) & ended
        axes.plot(work[shown], np.minimum(losses[shown], ceiling), "o", markersize=4, label=kind)
    fidelities = np.array([trial.get("fidelity", 1) for trial in trials])
    whole = ended & (fidelities == fidelities[ended].max())
    best = np.fmin.accumulate(np.where(whole, np.minimum(losses, ceiling), np.nan))
    axes.step(work, best, where="post", color=GREY, label="best so far")
    notes = ["A dot for each trial."]
    if blend is not None:
        axes.axhline(blend, color="k", linestyle="--", linewidth=1, label="the blend")
        notes.append("The blend's loss is on the rows that chose it, before any correction.")
    if whole.sum() < ended.sum():
        notes.append("Only the highest fidelity counts as best.")
    if finite.max() > ceiling:
        notes.append("The worst are drawn at the top edge.")
    axes.autoscale()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return Section("Loss against time", " ".join(notes), figure)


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
    varied = [name for name in names if len({str(one[name]) for one in params if name in one}) > 1]
    if not varied:
        return []
    if len(varied) > _MOST_PANELS:
        note += f" These are {_MOST_PANELS} of the {len(varied)} that vary."
        del varied[_MOST_PANELS:]
    figure, grid = panels(f"n = {counted(len(params), 'config')}", varied, share_y=True)
    whole_ticks(grid[0].yaxis)
    for name, axes in zip(varied, grid, strict=True):
        values = {i: one[name] for i, one in enumerate(params) if name in one}
        numeric = all(type(value) in (int, float) for value in values.values())
        order = sorted(values, key=marked.__getitem__)
        x = [values[i] if numeric else label(_spelled(values[i]), 16) for i in order]
        axes.scatter(
            x,
            [heights[i] for i in order],
            [28 if marked[i] else 12 for i in order],
            [ORANGE if marked[i] else BLUE for i in order],
            alpha=0.7,
            linewidths=0,
        )
        if not numeric:
            axes.margins(x=0.3)
            axes.tick_params(axis="x", labelrotation=30 * (len(set(x)) > 2), labelsize=8)
        elif 0 < 30 * min(map(float, x)) < max(map(float, x)):
            axes.set_xscale("log")
            plain_log(axes.xaxis, 4)
        else:
            axes.locator_params("x", nbins=4)
    figure.supylabel(f"{y_label} (less is better)")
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
        progress = loss_against_work(trials, metric)
        rows = [
            {
                "key": one["key"],
                "family": one["family"],
                loss_name(metric): one["validation_loss"],
                "hyperparameters": spelled_params(one["proposed"]),
            }
            for one in whole
        ]
    marked = [position < max(1, len(whole) // 5) for position in range(len(whole))]
    return Page(
        f"Tuning: {folder.resolve().name}",
        f"Of {counted(len(trials), 'trial')}, {len(whole)} ended at the highest fidelity and "
        f"{len(trials) - len(ended) or 'none'} failed. The best is from {best['family']}. Its "
        f"{metric} is {score(metric, loss_of(best))} on the rows that chose it, which flatters it.",
        [
            progress,
            *hyperparameter_panels(
                "Hyperparameters",
                "A dot for each trial at the highest fidelity. The best fifth are red.",
                [one["proposed"] for one in whole],
                list(range(1, len(whole) + 1)),
                marked,
                "rank by loss",
            ),
            Section("Trials", "Those at the highest fidelity, the best first.", rows=rows),
        ],
    )
