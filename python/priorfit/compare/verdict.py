"""What a comparison shows, in words."""

import math
from collections.abc import Sequence

from .results import Results

LEVEL = 0.05


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def sample_size(results: Results) -> str:
    """The n of every figure."""
    if not results.on_folds:
        return f"n = {len(results.tables)} tables, {len(results.contenders)} contenders"
    folds = len(results.fold_losses(results.tables[0]))
    return f"n = {folds} fold{'s' * (folds > 1)} of one table, {len(results.contenders)} contenders"


def _lead(results: Results) -> str:
    best = results.leaderboard[0]
    metrics = _listed(sorted({results.metrics[table] for table in results.tables}))
    merit = (
        f"the best mean {metrics}"
        if results.on_folds
        else f"the best mean rank by {metrics}, {best['mean_rank']:.2f}"
    )
    text = f"{best['name']} has {merit} ({sample_size(results)})."
    if best["name"] == results.baseline:
        return text
    return f"{text} Its loss is {best['loss_ratio']:.3f} times that of {results.baseline}."


def _separations(results: Results) -> str:
    best, *others = results.leaderboard
    apart = [row["name"] for row in others if row["p_against_best"] < LEVEL]
    beaten = [name for name in apart if results.leads(best["name"], name)]
    findings = {
        "is better than": beaten,
        "is worse than": [name for name in apart if name not in beaten],
        "cannot be told apart from": [row["name"] for row in others if row["name"] not in apart],
    }
    clauses = (f"{words} {_listed(names)}" for words, names in findings.items() if names)
    return f"{best['name']} {', and '.join(clauses)}."


def _tests(results: Results) -> str:
    pairs = math.comb(len(results.contenders), 2)
    holm = f"with Holm's correction for {pairs} pair{'s' * (pairs > 1)}, at the {LEVEL:.0%} level"
    if results.on_folds:
        if len(results.fold_losses(results.tables[0])) < 2:
            return "One split allows no test of whether that is chance."
        return (
            "By t-tests on the folds with Nadeau and Bengio's correction for their overlap, and "
            f"{holm}: {_separations(results)}"
        )
    p = results.ranking.overall_p
    if not p < LEVEL:
        return (
            f"Friedman's test finds no difference among them (p = {p:.2g}), so the order may be "
            "chance."
        )
    scale = "the logarithms of the losses" if results.mixed_scales else "the losses"
    text = (
        f"Friedman's test finds that they differ (p = {p:.2g}). By Wilcoxon's signed-rank tests on "
        f"{scale}, {holm}: {_separations(results)}"
    )
    needed = math.floor(math.log2(pairs / LEVEL)) + 2
    if len(results.tables) < needed and results.ranking.adjusted_p().min() >= LEVEL:
        return f"{text} No pair could be separated with fewer than {needed} tables."
    return text


def verdict(results: Results) -> str:
    if not results.tables:
        return "No table was finished by every contender, so nothing can be compared."
    if len(results.contenders) == 1:
        return f"Only {results.contenders[0]} has results, so nothing can be compared."
    return f"{_lead(results)} {_tests(results)}"
