"""The engine's statistics against SciPy and scikit-learn, on seeded random cases."""

from itertools import combinations

import numpy as np
import pytest
from priorfit import _core
from scipy import special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, brier_score_loss

SEEDS = range(12)


def holm(p_values):
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(
        np.minimum(1, np.sort(p_values) * np.arange(len(order), 0, -1))
    )
    return adjusted


def random_losses(seed):
    """With ties for odd seeds."""
    rng = np.random.default_rng(seed)
    losses = rng.random((rng.integers(15, 80), 5)) + np.arange(5) * 0.12
    return np.round(8 * losses) if seed % 2 else losses


def wilcoxon(differences):
    kept = differences[differences != 0]
    exact = len(kept) <= 50 and len(set(np.abs(kept))) == len(kept)
    return stats.wilcoxon(kept, method="exact" if exact else "asymptotic").pvalue


@pytest.mark.parametrize("seed", SEEDS)
def test_ranks_and_tests_across_tables(seed):
    losses = random_losses(seed)
    ranking, pairs = _core.Ranking(losses, False), list(combinations(range(5), 2))
    np.testing.assert_array_equal(ranking.ranks(), stats.rankdata(losses, axis=1))
    assert ranking.overall_p == pytest.approx(stats.friedmanchisquare(*losses.T).pvalue)
    adjusted = ranking.adjusted_p()
    np.testing.assert_allclose(
        [adjusted[pair] for pair in pairs],
        holm([wilcoxon(losses[:, a] - losses[:, b]) for a, b in pairs]),
    )
    runs = [
        (a, b)
        for a, b in pairs
        if all(adjusted[pair] >= 0.05 for pair in combinations(ranking.order[a : b + 1], 2))
    ]
    assert ranking.groups == [
        run
        for run in runs
        if not any(other != run and other[0] <= run[0] and run[1] <= other[1] for other in runs)
    ]


def test_the_test_on_folds_allows_for_their_overlap():
    losses = np.random.default_rng(0).random((5, 2)) + np.array([0, 0.5])
    differences = losses[:, 0] - losses[:, 1]
    t = differences.mean() / np.sqrt(differences.var(ddof=1) * (1 / 5 + 1 / 4))
    assert _core.Ranking(losses, True).adjusted_p()[0, 1] == pytest.approx(
        2 * stats.t.sf(abs(t), 4)
    )


def test_elo_is_a_logistic_regression_on_games():
    tables = [random_losses(seed)[: 2 + seed % 3] for seed in range(30)]
    games = [
        (
            np.eye(5)[a] - np.eye(5)[b],
            won,
            (0.5 if fold[a] == fold[b] else (fold[a] < fold[b]) == won) / len(table),
        )
        for table in tables
        for fold in table
        for a, b in combinations(range(5), 2)
        for won in (False, True)
    ]
    x, y, weights = map(np.array, zip(*games, strict=True))
    strengths = LogisticRegression(C=1e6, fit_intercept=False, tol=1e-8).fit(x, y, weights).coef_[0]
    elo, low, high = np.transpose(_core.rate(tables, 2))
    np.testing.assert_allclose(elo, 1000 + (strengths - strengths[2]) * 400 / np.log(10), atol=3)
    assert ((low < elo) & (elo < high)).tolist() == [True, True, False, True, True]


@pytest.mark.parametrize("seed", SEEDS)
def test_metrics_of_stored_predictions(seed):
    rng = np.random.default_rng(seed)
    classes = 2 + seed % 3
    labels = rng.integers(0, classes, 200)
    counts = rng.integers(1, 12, (200, classes)) + 4 * np.eye(classes)[labels] + np.pi
    p = counts / counts.sum(axis=1, keepdims=True)
    scored, hot = _core.Scored(labels, p), np.eye(classes)[labels]
    assert 1 - scored.loss("weighted_pr_auc") == pytest.approx(
        average_precision_score(hot, p, average="weighted")
    )
    assert scored.loss("brier") == pytest.approx(brier_score_loss(labels, p))
    gaps = np.bincount(
        np.ceil(p.max(axis=1) * 10).astype(int), (p.argmax(axis=1) == labels) - p.max(axis=1)
    )
    assert scored.loss("ece") == pytest.approx(np.abs(gaps).sum() / 200, abs=0.01)
    assert not scored.no_better_than_prior()
    assert _core.Scored(labels, np.tile(p[0], (200, 1))).no_better_than_prior()


def test_averages():
    stack = np.random.default_rng(0).dirichlet([1, 2, 3], (4, 50))
    np.testing.assert_allclose(_core.average(list(stack), "probability"), stack.mean(axis=0))
    odds = special.expit(special.logit(stack).mean(axis=0))
    np.testing.assert_allclose(
        _core.average(list(stack), "logit"), odds / odds.sum(axis=1, keepdims=True)
    )
    np.testing.assert_allclose(
        _core.average(list(stack), "rank"), stats.rankdata(stack, axis=1).mean(axis=0) / 50
    )
