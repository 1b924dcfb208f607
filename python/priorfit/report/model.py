"""The page of a model file."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .._core import InputError, load
from .._files import Json, PathName
from .._reader import read_table
from .drawing import BLUE, GREY, heat_map, label, listing, new_axes, panels, reliability
from .page import Page, Section, counted, is_score, loss_name, score
from .trials import loss_against_work, loss_of, spelled_params

_MOST_CLASSES = 30
_MOST_COLUMNS = 25
_MOST_EFFECTS = 9
_MOST_LINES = 6


def _lead(report: Json) -> str:
    metric = report["metric"]
    text = (
        f"It predicts {report['target']} ({report['task']}), and learnt from {report['rows']:,} "
        f"rows. On new rows, expect its {metric} to be {score(metric, report['validation_loss'])}"
    )
    if "baseline_loss" in report:
        if None not in report["validation_interval"]:
            ends = sorted(report["validation_interval"], reverse=is_score(metric))
            text += f", with a 95% interval of {' to '.join(score(metric, end) for end in ends)}"
        text += f". The best constant prediction has {score(metric, report['baseline_loss'])}"
    better = "more" if is_score(metric) else "less"
    return f"{text}; {better} is better. Validation: {report['validation']}."


def _size(report: Json) -> str:
    return f"n = {report['rows']:,} rows; {report['validation']}"


def _warnings(report: Json) -> Section:
    items = [*report["leaks"]]
    if report["validation_loss"] >= report.get("baseline_loss", np.inf):
        items.append("The model does no better than a constant.")
    if report["interrupted"]:
        items.append("The fit was interrupted.")
    for column in report["columns"]:
        if not column["used"]:
            items.append(f"{column['name']} is not used: {column['reason']}.")
        elif column.get("missing", 0) >= 0.25:
            items.append(f"{column['name']} is missing in about {column['missing']:.0%} of rows.")
    return Section("Data warnings", "" if items else "There are none.", items=items)


def _leaderboard(in_order: list[Json], metric: str) -> Section:
    numbered = [{"trial": number, **trial} for number, trial in enumerate(in_order, start=1)]
    trials = sorted(numbered, key=loss_of)
    rows = [
        {
            "trial": trial["trial"],
            "family": trial["family"],
            loss_name(metric): trial["validation_loss"],
            "weight": trial["weight"],
            "hyperparameters": trial["error"] or spelled_params(trial["params"]),
        }
        for trial in trials
    ]
    members = sorted(
        (trial for trial in trials if trial["weight"]), key=lambda trial: -trial["weight"]
    )
    figure, axes = listing(
        f"n = {counted(len(members), 'member')}",
        [f"{trial['family']} (trial {trial['trial']})" for trial in members],
        xlabel="weight in the blend",
    )
    axes.barh(range(len(members)), [trial["weight"] for trial in members], color=BLUE)
    return Section(
        "Leaderboard and blend",
        f"The blend has {len(members)} of {counted(len(trials), 'trial')}.",
        figure,
        rows,
    )


def _confusion(report: Json) -> Section:
    shares = np.zeros((len(report["classes"]),) * 2)
    for pair in report["confusions"]:
        shares[pair["actual"], pair["predicted"]] = pair["share"]
    kept = np.sort(np.argsort(-shares.sum(axis=1), kind="stable")[:_MOST_CLASSES])
    names = [report["classes"][k] for k in kept]
    figure, axes = listing(_size(report), names, xlabel="predicted", ylabel="actual")
    heat_map(axes, 100 * shares[np.ix_(kept, kept)], names, ".1f")
    return Section(
        "Confusion",
        "Per cent of the validation rows"
        + f", for the {len(kept)} commonest classes" * (len(kept) < len(shares))
        + ".",
        figure,
    )


def _validation(report: Json) -> Iterator[Section]:
    if not report.get("validation_bins"):
        return
    share, predicted, actual, low, high = (
        np.array([one[key] for one in report["validation_bins"]], float)
        for key in ("share", "predicted", "actual", "low", "high")
    )
    if report["task"] == "regression":
        figure, axes = new_axes(_size(report), xlabel="prediction", ylabel="target less prediction")
        axes.fill_between(predicted, low, high, color=BLUE, alpha=0.15)
        axes.plot(predicted, actual - predicted, "o-", color=BLUE)
        axes.axhline(0, color=GREY, linewidth=0.8)
        yield Section(
            "Residuals",
            "Validation rows, binned by prediction: the mean, which is zero if it is calibrated, "
            "and the middle 90%.",
            figure,
        )
        return
    yield _confusion(report)
    figure, axes = new_axes(
        _size(report),
        xlabel=f"probability of {label(report['positive'] or 'the likeliest class')}",
        ylabel="how often it was so",
    )
    reliability(axes, predicted, actual, share)
    yield Section(
        "Calibration",
        "Validation rows, binned by probability. A point's area is its share of them.",
        figure,
    )


def _predictions(column: Json) -> NDArray[np.float64]:
    """Its effect's values by outputs."""
    return np.vstack([point["prediction"] for point in column["effect"]])


def _tick(value: str | None, kind: str) -> str:
    if value and kind == "number":
        with suppress(ValueError):  # It may be spelt with a unit.
            return f"{float(value):.6g}"
    return label(value or "missing", 19 if kind == "date" else 14)


def _draw_effect(axes: Axes, column: Json, outputs: dict[int, str]) -> None:
    points = column["effect"]
    values = _predictions(column)
    ordered = column["type"] in ("number", "date")
    joined = [i for i, point in enumerate(points) if ordered and point["value"]]
    for output, name in outputs.items():
        # A legend leaves out what starts with an underscore, hence the space.
        (dots,) = axes.plot(values[:, output], "o", markersize=3, label=f" {label(name)}")
        axes.plot(joined, values[joined, output], color=dots.get_color())
    axes.set_xlim(-0.5, len(points) - 0.5)
    # From the end, where the missing value is.
    ticks = range(len(points) - 1, -1, -2 if len(joined) > 6 else -1)
    axes.set_xticks(
        ticks,
        [_tick(points[i]["value"], column["type"]) for i in ticks],
        rotation=45,
        ha="right",
        size=7,
    )


def _leading(shown: list[Json], columns: list[Json]) -> str:
    return f"n = {len(shown)} of {counted(len(columns), 'column')}, by importance"


def _explanation(
    columns: list[Json], classes: list[str], positive: str | None, source: str
) -> Iterator[Section]:
    shown = columns[:_MOST_COLUMNS]
    figure, axes = listing(
        _leading(shown, columns),
        [column["name"] for column in shown],
        xlabel="mean size of its contribution" + " to a probability" * bool(classes),
    )
    axes.barh(range(len(shown)), [column["importance"] for column in shown], color=BLUE)
    yield Section("Importance", f"Shapley values of the whole blend, on {source}.", figure)
    if not (shown := [column for column in columns if column["effect"]][:_MOST_EFFECTS]):
        return
    note = (
        "The mean prediction when every row is given one value. It describes the model, and need "
        "not be a cause. Values are spaced evenly, not to scale."
    )
    swings = np.sum([np.ptp(_predictions(column), axis=0) for column in shown], axis=0)
    lines = [classes.index(positive)] if positive else np.argsort(-swings)[:_MOST_LINES].tolist()
    outputs = {output: classes[output] if classes else "" for output in sorted(lines)}
    note += f" These {_MOST_LINES} classes move most." * (len(classes) > _MOST_LINES)
    figure, grid = panels(
        _leading(shown, columns), [column["name"] for column in shown], share_y=True
    )
    for column, axes in zip(shown, grid, strict=True):
        _draw_effect(axes, column, outputs)
    figure.supylabel(
        f"probability of {label(positive or 'each class', 20)}" if classes else "prediction"
    )
    if len(outputs) > 1:
        figure.set_figheight(figure.get_figheight() + 0.5)
        figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    yield Section("Effects", note, figure)


def model_page(path: PathName, table: PathName | None) -> Page:
    model = load(path)
    report = json.loads(model.describe())
    sections = [
        _warnings(report),
        _leaderboard(report["trials"], report["metric"]),
        loss_against_work(report["trials"], report["metric"], report.get("blend_loss")),
        *_validation(report),
    ]
    try:
        columns = json.loads(model.explain(read_table(table) if table else None, {}))
    except InputError as error:
        if table is not None:
            raise
        sections.append(Section("Importance and effects", f"Give --table to see them: {error}"))
    else:
        source = (
            f"rows of {Path(table).name}" if table else "rows made up from each column's quantiles"
        )
        sections += _explanation(columns, report["classes"], report["positive"], source)
    return Page(f"Model: {Path(path).name}", _lead(report), sections)
