"""The page of a `compare` run."""

from collections import Counter, defaultdict

from ..compare.results import Results
from ..compare.verdict import sample_size, verdict
from . import comparison_figures as figures
from .page import Page, Section, counted, loss_name


def _leaderboard(results: Results) -> Section:
    rows = [
        {
            "contender": row["name"],
            "mean loss": results.losses[0, j] if results.on_folds else None,
            "mean rank": round(row["mean_rank"], 2),
            "loss ratio": row["loss_ratio"],
            "Elo": round(row["elo"]),
            "95% interval": "{:.0f} to {:.0f}".format(*row["elo_interval"])
            if row["elo_interval"] and row["name"] != results.baseline
            else None,
            "adjusted p against the best": row["p_against_best"],
            "seconds to fit": row["fit_seconds"],
        }
        for j, row in zip(results.ranking.order, results.leaderboard, strict=True)
    ]
    loss = (
        f"The loss is {loss_name(results.metrics[results.tables[0]])}, and its ratio is"
        if results.on_folds
        else "Loss ratios are geometric means, and relative"
    )
    return Section(
        "Leaderboard",
        f"{loss} to the baseline, {results.baseline}, whose Elo is fixed at 1000; "
        f"{sample_size(results)}.",
        rows=rows,
    )


def _rating(elo: float, low: float, high: float) -> str:
    """The baseline has no interval, nor has a group of one table."""
    return f"{elo:.0f}" + f" ({low:.0f} to {high:.0f})" * bool(high - low >= 1)


def _elo_tables(results: Results) -> list[Section]:
    by_group = {
        f"{name} (n = {len(tables)})": results.elo(tables)
        for name, tables in results.table_groups.items()
    }
    groups: list[dict[str, object]] = [
        {"contender": results.contenders[j]}
        | {name: _rating(*elo[j]) for name, elo in by_group.items()}
        for j in results.ranking.order
    ]
    best: dict[str, dict[str, object]] = defaultdict(dict)
    for row in sorted(results.leaderboard, key=lambda row: -row["elo"]):
        best[row["family"]].setdefault(row["regime"], round(row["elo"]))
    regimes = dict.fromkeys(sorted({row["regime"] for row in results.leaderboard}))
    by_regime = [{"model": family, **regimes, **ratings} for family, ratings in best.items()]
    sections = (
        [Section("Elo by group of tables", "With 95% intervals.", rows=groups)] if by_group else []
    )
    if len(regimes) > 1:
        sections.append(
            Section(
                "Elo by regime",
                f"The best of each model in each regime; {sample_size(results)}.",
                rows=by_regime,
            )
        )
    return sections


def _findings(results: Results) -> list[Section]:
    unit = "fold" if results.on_folds else "table"
    sections = [
        _leaderboard(results),
        Section(
            "Critical difference",
            "A bar joins contenders of which no two can be told apart, by the verdict's tests.",
            figures.critical_difference(results),
        ),
        Section(
            "Scores against the baseline",
            f"A dot for each {unit}, and a bar for the mean. Ratios beyond 5 are drawn at 5.",
            figures.against_baseline(results),
        ),
        Section(
            "Rank distribution",
            f"The number of {unit}s on which each contender took each place. Ties are shared.",
            figures.rank_distribution(results),
        ),
        Section(
            "Time against gain",
            "Up and left is better. Times include tuning and preprocessing. Twice the baseline's "
            "loss, or more, is drawn at -100%.",
            figures.time_against_gain(results),
        ),
        Section(
            "Elo against latency",
            "Up and left is better."
            + " Grey lines are 95% intervals, from resampling the tables." * (not results.on_folds),
            figures.elo_against_latency(results),
        ),
        *_elo_tables(results),
    ]
    if figure := figures.calibration(results):
        sections.append(
            Section(
                "Calibration",
                "Points under the line are overconfident. Their area is their share of the rows.",
                figure,
            )
        )
    if results.on_folds:
        return sections
    losses = [
        {"table": table, "loss": loss_name(results.metrics[table])}
        # The space keeps a contender named "table" from replacing that column.
        | {f"{results.contenders[j]} ": row[j] for j in results.ranking.order}
        for table, row in zip(results.tables, results.losses.tolist(), strict=True)
    ]
    return [*sections, Section("Losses", "Means over folds; less is better.", rows=losses)]


def _coverage(results: Results) -> list[Section]:
    failed = Counter(name for _, name, _ in results.failures)
    finished = Counter(name for done in results.finished.values() for name in done)
    tables = len(results.store.tables)
    counts: list[dict[str, object]] = [
        {
            "contender": name,
            "finished": finished[name],
            "failed": failed[name],
            "not run": tables - finished[name] - failed[name],
        }
        for name in results.entered
    ]
    left_out = [f"Left out {name}: {reason}" for name, reason in sorted(results.left_out.items())]
    failures: list[dict[str, object]] = [
        {"table": table, "contender": name, "cause": cause}
        for table, name, cause in (
            *results.failures,
            *((*pair, "no better than a constant; still counted") for pair in results.at_prior),
        )
    ]
    return [
        Section(
            "Coverage",
            f"The figures use {len(results.tables)} of {counted(tables, 'table')}: those that "
            "every contender in them finished.",
            rows=counts,
            items=left_out,
        ),
        Section(
            "Failures",
            "" if failures else "No cell failed, or did as badly as a constant.",
            rows=failures,
        ),
    ]


def comparison_page(results: Results) -> Page:
    findings = _findings(results) if results.tables else []
    return Page(
        f"Comparison: {results.store.folder.resolve().name}",
        verdict(results),
        [*findings, *_coverage(results)],
    )
