"""What each `priorfit meta` command does with its options."""

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import count, islice
from pathlib import Path

from .._command import say
from .._core import InputError, parse_duration, thread_count, tiers
from .._files import new_folder, replacing, require_replaceable
from . import studies
from .banks import Config, read_bank, sample_bank, write_bank
from .blocks import Block
from .contests import REPETITIONS, Contest, WinRate
from .corpora import read_corpus, write_task
from .experts import train_experts
from .fit_folders import read_fits, write_fits
from .grids import Grid
from .portfolios import Portfolio, read_portfolio
from .runner import TaskSource, run_grid
from .scores import Scores, read_scores
from .selection import blends_of, select
from .synthetic import Synthetic
from .tasks import Task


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
    family = given.model or (old[0].family if old else "gbdt")
    write_bank(given.out, sample_bank(family, given.configs, old, given.published))
    say(f"{given.out} had {len(old)} configs, and has {max(len(old), given.configs)}")


def grid(given: Namespace) -> None:
    configs = read_bank(given.bank or given.out / "bank.jsonl", "lgbm" if given.no_tabprep else "")
    fits = count(1)

    def report(block: Block) -> None:
        for config, error in zip(block.ids, block.errors, strict=True):
            if error:
                say(f"priorfit: warning: config {config} failed on {block.name}: {error}")
            if (done := next(fits)) % 1000 == 0:
                say(f"{done:,} fits")

    scores = run_grid(
        given.out,
        configs[: given.configs],
        _sources(given),
        scheduler=given.scheduler,
        threads=given.threads,
        on_block=report,
    )
    say(f"{next(fits) - 1:,} new fits; {_summary(scores)}")


def _summary(scores: Scores) -> str:
    tasks, configs = scores.fitted.shape
    return f"the grid has {scores.fitted.sum():,} fits, of {configs:,} configs on {tasks:,} tasks"


def collect(given: Namespace) -> None:
    configs = read_bank(given.bank, "lgbm" if given.no_tabprep else "") if given.bank else []
    if given.worlds and given.source.is_dir():
        raise InputError("--worlds is for a scores file")
    with new_folder(given.out) as draft:
        if given.labels is None:
            found = (
                read_fits(given.source)
                if given.source.is_dir()
                else read_scores(given.source, given.worlds)
            )
            scores = Grid.create(draft, configs, found.worlds).gather(found)
        else:
            from .parquet import read_predictions

            into = Grid.create(draft, configs)
            for block in read_predictions(given.source, given.labels):
                into.add(block, block.scores(into.worlds))
            scores = into.gather()
        if not scores.fitted.any():
            raise InputError(f"{given.source} has no fits")
    say(_summary(scores))


def export(given: Namespace) -> None:
    if given.labels is None:
        write_fits(Grid(given.grid), given.out)
    else:
        from .parquet import write_predictions

        write_predictions(Grid(given.grid), given.out, given.labels)


def select_portfolio(given: Namespace) -> None:
    require_replaceable(given.out, read_portfolio)
    pool = Grid(given.grid)
    start = read_portfolio(given.extend) if given.extend else Portfolio([])
    pool.require_same(start.configs)
    options = {
        "heaviest": given.heaviest,
        "cost_aware": given.cost_aware,
        "overhead": given.overhead,
        "worlds": given.worlds,
        "references": given.references,
        "worlds_per_step": given.worlds_per_step,
        "start": start.ids or None,
        "seed": given.seed,
        "threads": given.threads,
    }
    chosen = {key: value for key, value in options.items() if value is not None}
    portfolio = select(pool, given.k, given.rule, **chosen)
    portfolio.save(given.out)
    say(
        "selected {k} of {configs} configs on {datasets} tasks".format(
            k=given.k, **portfolio.protocol
        )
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
    return (Grid(path).scores() if path.is_dir() else read_scores(path)).complete()


def _check_same_configs(path: Path, other: Iterable[Config]) -> None:
    if path.is_dir():
        Grid(path).require_same(other)
    else:
        say(f"priorfit: warning: {path} has no bank, so its ids are taken on trust")


def _text_of(win: WinRate) -> str:
    return f"{win.rate:.3f} ± {win.margin:.3f} over opponents, ± {win.task_margin:.3f} over tasks"


def _score_set(given: Namespace, contest: Contest) -> None:
    ids = given.ids
    if given.portfolio:
        portfolio = read_portfolio(given.portfolio)
        _check_same_configs(given.grid, portfolio.configs)
        ids = portfolio.ids
    k = given.k or len(ids)
    if k > len(ids):
        raise InputError(f"--k is {k}, but the set has {len(ids)} configs")
    wins = {
        "win_rate": contest.win_rate(ids[:k]),
        "win_rate_vs_pool": contest.win_rate(ids[:k], len(contest.scores.ids)),
    }
    ratio = contest.time_ratio(ids, k)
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
        from ..report.drawing import styled
        from ..report.study_figure import study_figure

        with styled(), replacing(given.plot) as draft:
            size = f"n = {len(contest.scores.names)} tasks"
            study_figure(given.study, findings, size).savefig(draft)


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
