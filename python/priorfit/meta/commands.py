"""What each `priorfit meta` command does with its options."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import count, islice
from pathlib import Path

from .._core import InputError, parse_duration, thread_count, tiers
from . import studies
from ._files import reading
from .banks import Config, by_id, read_bank, sample_bank, write_bank
from .blocks import Block
from .contests import REPETITIONS, Contest, WinRate
from .corpora import read_corpus, write_task
from .experts import train_experts
from .fit_folders import read_fits, write_fits
from .grids import Grid
from .portfolios import read_portfolio
from .runner import TaskSource, run_grid
from .scores import Scores, read_scores
from .selection import blends_of, select
from .synthetic import Synthetic
from .tasks import Task


def _say(text: str) -> None:
    print(text, file=sys.stderr)


def _sources(given: Namespace) -> Iterable[TaskSource]:
    low, high = given.rows or (None, None)
    recipe = {
        "prior": given.prior,
        "seed": given.seed,
        "realism": given.realism or None,
        "min_rows": low,
        "max_rows": high,
        "max_features": given.max_features,
    }
    recipe = {key: value for key, value in recipe.items() if value is not None}
    if given.corpus is None:
        if given.tasks is None:
            raise InputError("give --tasks N for synthetic tasks, or --corpus FOLDER")
        if given.cap is not None:
            raise InputError("--cap is for --corpus; a prior takes --rows")
        return (Synthetic(index, **recipe) for index in range(given.tasks))
    if recipe:
        raise InputError("--corpus has its own tasks, so the options of a prior have no use")
    tasks = islice(read_corpus(given.corpus), given.tasks)
    return tasks if given.cap is None else (task.capped(given.cap) for task in tasks)


def _loaded(given: Namespace) -> Iterator[Task]:
    sources, threads = iter(_sources(given)), thread_count(given.threads or 0)
    with ThreadPoolExecutor(threads) as pool:
        while batch := list(islice(sources, 8 * threads)):
            yield from pool.map(lambda source: source.load(), batch)


def sample(given: Namespace) -> None:
    if given.format == "folders":
        for task in _loaded(given):
            write_task(task, given.out)
        return
    from . import parquet

    (parquet.write_tasks if given.format == "parquet" else parquet.write_splits)(
        _loaded(given), given.out
    )


def bank(given: Namespace) -> None:
    old = read_bank(given.out) if given.out.exists() else []
    write_bank(given.out, sample_bank(given.model, given.configs, old, given.published))
    _say(f"{given.out} had {len(old)} configs, and has {max(len(old), given.configs)}")


def grid(given: Namespace) -> None:
    configs = read_bank(given.bank or given.out / "bank.jsonl", "lgbm" if given.no_tabprep else "")
    fits = count(1)

    def report(block: Block) -> None:
        for config, error in zip(block.ids, block.errors, strict=True):
            if error:
                _say(f"priorfit: warning: config {config} failed on {block.name}: {error}")
            if (done := next(fits)) % 1000 == 0:
                _say(f"{done:,} fits")

    scores = run_grid(
        given.out,
        configs[: given.configs],
        _sources(given),
        scheduler=given.scheduler,
        threads=given.threads,
        on_block=report,
    )
    _say(f"{next(fits) - 1:,} new fits; {_summary(scores)}")


def _summary(scores: Scores) -> str:
    return f"the grid has {scores.fitted.sum():,} fits, of {len(scores.ids):,} configs on {len(scores.names):,} tasks"


def collect(given: Namespace) -> None:
    if (given.out / "grid.json").exists():
        raise InputError(f"{given.out} is a grid already; collect into a new folder")
    configs = read_bank(given.bank, "lgbm" if given.no_tabprep else "") if given.bank else []
    if given.labels is None:
        found = (
            read_fits(given.source)
            if given.source.is_dir()
            else read_scores(given.source, given.worlds)
        )
        _say(_summary(Grid.create(given.out, configs, found.worlds).gather(found)))
        return
    from .parquet import read_predictions

    if not any(given.source.glob("part-*.parquet")):
        raise InputError(f"{given.source} has no part-*.parquet")
    into = Grid.create(given.out, configs)
    for block in read_predictions(given.source, given.labels):
        into.add(block, block.scores(into.worlds))
    _say(_summary(into.gather()))


def export(given: Namespace) -> None:
    if given.labels is None:
        write_fits(Grid(given.grid), given.out)
    else:
        from .parquet import write_predictions

        write_predictions(Grid(given.grid), given.out, given.labels)


def select_portfolio(given: Namespace) -> None:
    if given.out.resolve().is_relative_to(given.grid.resolve()) and given.out.exists():
        raise InputError(f"{given.out} is in the grid, and would be replaced")
    options = {
        "cost_aware": given.cost_aware,
        "worlds": given.worlds,
        "references": given.references,
        "worlds_per_step": given.worlds_per_step,
        "start": read_portfolio(given.extend).ids if given.extend else None,
        "seed": given.seed,
        "threads": given.threads,
    }
    chosen = {key: value for key, value in options.items() if value is not None}
    portfolio = select(Grid(given.grid), given.k, given.rule, **chosen)
    portfolio.save(given.out)
    _say(
        f"selected {given.k} of {portfolio.protocol['configs']} configs on {portfolio.protocol['datasets']} tasks"
    )


def experts(given: Namespace) -> None:
    options = {
        key: getattr(given, key) for key in ("iterations", "trials", "variants", "seed", "threads")
    }
    seconds = parse_duration(given.time) if given.time else float("inf")
    for row in train_experts(given.folder, given.out, given.skip, seconds, **options):
        accuracies = ", ".join(f"{tier} {row[tier]:.3f}" for tier in tiers)
        print(f"{row['dataset']:20} chose {row['choice']}; {accuracies}")


def _scores_of(path: Path) -> Scores:
    scores = Grid(path).scores() if path.is_dir() else read_scores(path)
    complete = scores.complete()
    if left_out := len(scores.names) - len(complete.names):
        _say(f"priorfit: warning: {path}: {left_out} unfinished or failed tasks are left out")
    return complete


def _check_same_configs(path: Path, other: Iterable[Config]) -> None:
    """Sets are scored by their ids, which must mean the same on both sides."""
    if path.is_dir():
        with reading(path, "a grid"):
            by_id([*Grid(path).bank(), *other])


def _text_of(win: WinRate) -> str:
    return f"{win.rate:.3f} ± {win.margin:.3f} over opponents, ± {win.task_margin:.3f} over tasks"


def _score_set(given: Namespace, contest: Contest) -> None:
    ids = given.ids
    if given.portfolio:
        portfolio = read_portfolio(given.portfolio)
        _check_same_configs(given.grid, portfolio.configs)
        ids = portfolio.ids
    k = given.k or len(ids)
    wins = {
        "win_rate": contest.win_rate(ids[:k]),
        "win_rate_vs_pool": contest.win_rate(ids[:k], len(contest.scores.ids)),
    }
    ratio = contest.time_ratio(ids, min(k, len(ids)))
    if given.json:
        print(json.dumps({**{key: asdict(win) for key, win in wins.items()}, "time_ratio": ratio}))
        return
    print(f"against random sets  {_text_of(wins['win_rate'])}")
    print(f"against the pool     {_text_of(wins['win_rate_vs_pool'])}")
    if ratio is not None:
        print(f"work to match a random set, over its own  {ratio:.3f}")


def _run_study(given: Namespace, contest: Contest) -> None:
    k = given.k or 25
    for path in given.train:
        _check_same_configs(given.grid, Grid(path).bank() if path.is_dir() else [])
    trains = {str(path): _scores_of(path) for path in given.train}
    if given.study in ("scaling", "rules"):
        if len(trains) != 1:
            raise InputError(f"--study {given.study} takes one --train GRID to select on")
        findings = list(getattr(studies, given.study)(contest, *trains.values(), k))
    else:
        findings = list(
            studies.ladder(contest, k)
            if given.study == "ladder"
            else studies.sources(contest, trains, k)
        )
    if given.json:
        print(json.dumps([asdict(finding) for finding in findings]))
    for finding in () if given.json else findings:
        print(f"{finding.series:20} {finding.x or '':>5}  {_text_of(finding.win)}")
    if given.plot:
        from .plots import plot

        x_labels = {"ladder": "configs", "scaling": "configs or tasks"}
        plot(findings, x_labels.get(given.study, "tasks to select on"), given.plot)


def score(given: Namespace) -> None:
    if given.study is None and (given.plot or given.train):
        raise InputError("--plot and --train are for --study")
    scores = _scores_of(given.grid)
    blends = blends_of(Grid(given.grid), scores) if given.rule == "TE" else None
    slow = blends is not None or given.study in ("scaling", "sources")
    contest = Contest(
        scores, blends, given.repetitions or (50 if slow else REPETITIONS), given.seed
    )
    (_run_study if given.study else _score_set)(given, contest)
