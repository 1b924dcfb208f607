import json
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from priorfit import meta
from program import BUILD, EXAMPLES, ROOT, fit, output_of, random_frame, refusal, run, save


def plain_climb(validation, test, delta, k, seed):
    """The published definition, with every set deployed afresh."""
    tasks, configs, worlds = delta.shape
    random = np.random.default_rng(seed)
    references = [random.permutation(configs)[:k] for _ in range(worlds)]

    def loss(i, r, subset):
        working = [
            (validation[i, c] + delta[i, c, r], c) for c in subset if not np.isnan(test[i, c])
        ]
        return test[i, min(working)[1]] if working else np.nanmax(test[i])

    def credit(subset):
        return sum(
            np.sign(loss(i, r, references[r]) - loss(i, r, subset))
            for i in range(tasks)
            for r in range(worlds)
        )

    order = []
    while len(order) < k:
        order.append(
            max((c for c in range(configs) if c not in order), key=lambda c: credit([*order, c]))
        )
    return order


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(1, 7))
def test_the_climb_is_the_published_one_ties_and_failures_included(seed, k):
    random = np.random.default_rng(seed)
    validation, test = random.integers(-3, 4, (2, 5, 7)).astype(float)
    delta = random.integers(-1, 2, (5, 7, 3))
    test[:, 1:][random.random((5, 6)) < 0.2] = np.nan
    scores = meta.Scores.from_losses(validation, test, delta)
    assert meta.climb(scores, k, references=3, seed=seed) == plain_climb(
        validation, test, delta, k, seed
    )


def test_the_win_rate_estimates_the_worked_examples():
    nan = np.nan
    scores = meta.Scores.from_losses(
        [[30, 20, 25, 40, nan], [50, 60, 45, 55, 40]], [[31, 35, 28, 45, nan], [52, 47, 55, 49, 50]]
    )
    contest = meta.Contest(scores)
    every_pair = contest.losses(np.array(list(combinations(range(5), 2))))
    assert meta.WinRate.of(contest.losses_of([0, 4]), every_pair).rate == pytest.approx(13 / 20)
    sampled = contest.win_rate([0, 4])
    assert abs(sampled.rate - 13 / 20) < 1.5 * sampled.margin < 0.03


def test_of_two_equals_a_cost_aware_climb_takes_the_cheap_one():
    losses = np.tile(np.random.default_rng(0).random((40, 6)), 2)
    scores = meta.Scores.from_losses(losses, losses)
    scores.work[:] = [10] * 6 + [1] * 6
    assert max(meta.climb(scores, 3)) < 6
    cheap = meta.climb(scores, 6, cost_aware=True)
    assert min(cheap) >= 6
    assert meta.Contest(scores).time_ratio(cheap, 3) < 0.3


def test_an_overhead_lets_a_better_config_lead_a_cheaper_one():
    losses = np.random.default_rng(0).random((200, 4)) - [0, 0, 0, 0.3]
    scores = meta.Scores.from_losses(losses, losses)
    scores.work[:] = [1, 10, 10, 10]
    assert [meta.climb(scores, 1, cost_aware=True, overhead=x) for x in (0, 10)] == [[0], [3]]


def test_a_climb_on_the_heaviest_tasks_sees_only_those(grid):
    scores = meta.Grid(grid).scores()
    heavy = scores.take(scores.work.sum(axis=1) > np.median(scores.work.sum(axis=1)))
    assert meta.select(meta.Grid(grid), 4, heaviest=6).ids == meta.climb(heavy, 4)


@pytest.mark.parametrize("rule", ["T", "TE"])
def test_a_selection_wins_where_it_was_made_extends_and_can_be_fitted(grid, rule):
    select = ("meta", "select", grid, "--rule", rule)
    run(*select, "--k", 3, "--out", "three.json")
    run(*select, "--k", 5, "--extend", "three.json", "--out", "five.json")
    three = meta.read_portfolio("three.json")
    assert meta.read_portfolio("five.json").ids[:3] == three.ids
    scored = json.loads(
        run("meta", "score", grid, "--portfolio", "three.json", "--rule", rule, "--json").stdout
    )
    assert scored["win_rate"]["rate"] > 0.55
    trials = fit(save(random_frame("binary")), "--portfolio", "three.json", "--folds", 2)["trials"]
    assert [trial["params"] for trial in trials] == [config.params for config in three.configs]


@pytest.mark.parametrize(
    ("study", "even"),
    [
        ("ladder", ("random search", 4)),
        ("scaling", ("configs", 4)),
        ("rules", None),
        ("sources", None),
    ],
)
def test_studies_report_and_plot(grid, study, even):
    options = (
        "--study",
        study,
        "--train",
        grid,
        "--k",
        4,
        "--repetitions",
        8,
        "--plot",
        "a.svg",
        "--json",
    )
    findings = json.loads(run("meta", "score", grid, *options).stdout)
    rates = {(finding["series"], finding["x"]): finding["win"]["rate"] for finding in findings}
    assert len(set(rates.values())) > 1
    assert even is None or rates[even] == 0.5
    assert {series for series, _ in rates} <= set(ElementTree.parse("a.svg").getroot().itertext())


def test_unfinished_tasks_are_left_out_not_lost(grid):
    scores = meta.Grid(grid).scores()
    expected = meta.win_rate(scores.take(np.arange(1, 12)), [0, 1])
    scores.fitted[0, 0], scores.test[0, 0] = False, np.nan
    with pytest.warns(UserWarning, match="1 of 12 tasks"):
        assert meta.win_rate(scores, [0, 1]) == expected


def test_bad_requests_are_refused(grid):
    assert "the pool has 12" in refusal("meta", "select", grid, "--out", "a.json")
    assert "no config 99" in refusal("meta", "score", grid, "--ids", "1,99")
    assert "cannot read absent/grid.json" in refusal("meta", "select", "absent", "--out", "a.json")
    meta.Portfolio(meta.sample_bank("mlp", 2)).save("other.json")
    assert "two different configs" in refusal("meta", "score", grid, "--portfolio", "other.json")
    assert "two different configs" in refusal(
        "meta", "select", grid, "--k", 3, "--extend", "other.json", "--out", "a.json"
    )
    assert "another kind" in refusal("meta", "select", grid, "--k", 2, "--out", grid / "bank.jsonl")


@pytest.mark.parametrize("family", ["gbdt", "gbdt-prep", "mlp", "tabm"])
def test_shipped_portfolios_follow_from_the_shipped_grid_and_are_the_default(family):
    shipped = meta.Grid(ROOT / "portfolios" / family / "grid")
    assert all(name.startswith("tabicl") for name in shipped.scores().names)
    assert meta.select(shipped, 25).configs == meta.shipped_portfolio(family, "T_K25").configs
    trials = fit(save(random_frame("binary", 200)), "--model", family, "--k", 2, "--folds", 1)[
        "trials"
    ]
    assert [trial["params"] for trial in trials] == [
        config.params for config in meta.shipped_portfolio(family).configs[:2]
    ]


def test_the_examples_run():
    def printed(name, *arguments):
        return output_of(
            BUILD / "bin" / "priorfit-python", EXAMPLES / "meta" / name, *arguments
        ).splitlines()

    rates = dict(
        line.rsplit(" ", 1) for line in printed("new_rule.py", ROOT / "portfolios/gbdt/grid")
    )
    assert rates.keys() == {"mean rank", "published"}
    assert all(0.45 < float(rate) < 0.65 for rate in rates.values())
    printed("new_prior.py")
    assert json.loads(Path("linear.json").read_text())["protocol"]["datasets"] == 6
    assert [line.split(":")[0] for line in printed("outside_model.py")] == ["{'n_neighbors'"] * 2
