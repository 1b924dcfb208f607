import os
import signal
import subprocess
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from priorfit import InputError, meta
from program import BUILD, PRIORFIT, SMALL_TASKS, assert_same_scores, random_frame, refusal, run
from sklearn import metrics


def command(grid, *more, tasks=12):
    return [
        *map(
            str,
            (
                "meta",
                "grid",
                "--bank",
                grid / "bank.jsonl",
                "--tasks",
                tasks,
                *SMALL_TASKS,
                "--out",
                "new",
                *more,
            ),
        )
    ]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.003)


def blocks():
    return list(Path("new/fits").glob("*/[0-9]*.npz"))


def test_losses_are_scikit_learns(grid):
    opened = meta.Grid(grid)
    scores = opened.scores()
    assert set(scores.kinds) == {"regression", "binary", "multiclass"}
    for name, kind, losses in zip(scores.names, scores.kinds, scores.test, strict=True):
        block = opened.predictions(name)
        score = {
            "regression": metrics.root_mean_squared_error,
            "binary": lambda y, p: 1 - metrics.roc_auc_score(y, p),
            "multiclass": metrics.log_loss,
        }[kind]
        assert losses == pytest.approx([score(block.test_labels, p) for p in block.test], abs=1e-5)
    assert scores.worlds == 16
    assert 0 < np.median(scores.delta.std(axis=2) / (scores.validation + 1e-9)) < 0.5


def test_it_grows_along_both_axes_without_refitting_even_from_its_matrices(grid):
    run(*command(grid, "--configs", 5, "--threads", 1, tasks=7))
    for block in blocks():
        block.unlink()
    assert f"{12 * 12 - 5 * 7} new fits" in run(*command(grid)).stderr
    assert run(*command(grid)).stderr.startswith("0 new fits")
    assert_same_scores(meta.Grid("new").scores(), meta.Grid(grid).scores())


def test_a_kill_between_its_two_matrices_loses_nothing(grid):
    run(*command(grid, "--configs", 5, tasks=7))
    old = Path("new/scores.npz").read_bytes()
    run(*command(grid))
    Path("new/scores.npz").write_bytes(old)
    assert_same_scores(meta.Grid("new").scores(), meta.Grid(grid).scores())


def test_it_resumes_after_a_kill(grid):
    with subprocess.Popen([PRIORFIT, *command(grid, "--threads", 1)]) as process:
        wait_for(lambda: len(blocks()) >= 2)
        process.kill()
    left = 12 - len(blocks())
    assert left > 0
    assert f"{12 * left} new fits" in run(*command(grid)).stderr
    assert_same_scores(meta.Grid("new").scores(), meta.Grid(grid).scores())


def test_a_cluster_that_loses_a_worker_gives_the_local_result(grid):
    from distributed import Client

    def start(stack, *arguments):
        process = subprocess.Popen(arguments, stderr=subprocess.DEVNULL)
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    dask = (BUILD / "bin" / "priorfit-python", "-m", "dask")
    loopback = (
        "--host",
        "127.0.0.1",
        "--dashboard-address",
        "127.0.0.1:0",
        "--no-dashboard",
        "--scheduler-file",
        "cluster.json",
    )
    with ExitStack() as stack:
        start(stack, *dask, "scheduler", "--port", "0", *loopback)
        workers = [
            start(stack, *dask, "worker", "--nthreads", "1", "--no-nanny", *loopback)
            for _ in range(2)
        ]
        client = stack.enter_context(Client(scheduler_file="cluster.json", timeout=60))
        client.wait_for_workers(2, timeout=60)
        # A stopped worker keeps the jobs that it is given, so the run cannot end before the kill.
        os.kill(workers[0].pid, signal.SIGSTOP)
        running = start(stack, PRIORFIT, *command(grid, "--scheduler", client.scheduler.address))
        wait_for(blocks)
        assert running.poll() is None
        workers[0].kill()
        assert running.wait(60) == 0
    assert_same_scores(meta.Grid("new").scores(), meta.Grid(grid).scores())


def test_a_changed_task_or_config_is_refused_not_mixed_in():
    task, bank = meta.Synthetic(0, max_rows=300, max_features=4).load(), meta.sample_bank("gbdt", 2)
    meta.run_grid("new", bank, [task])
    with pytest.raises(InputError, match="differs from the one of that name"):
        meta.run_grid("new", bank, [replace(task, y=task.y + 1)])
    with pytest.raises(InputError, match="two different configs have the id 0"):
        meta.run_grid("new", meta.sample_bank("linear", 2), [task])


def test_test_rows_do_not_shape_a_fit():
    task = meta.Synthetic(0, max_rows=300, max_features=6).load()
    y, x = task.y.copy(), task.x_num.copy()
    y[task.test], x[task.test] = 9, -9
    bank = [
        replace(meta.sample_bank(family, 1)[0], id=i)
        for i, family in enumerate(["gbdt", "gbdt-prep", "mlp"])
    ]
    scores = meta.run_grid("new", bank, [task, replace(task, name="z", y=y, x_num=x)])
    np.testing.assert_array_equal(*scores.validation)
    assert (scores.test[0] < scores.test[1]).all()


def test_an_outside_models_failure_costs_one_cell():
    def model(task, config):
        return np.full(len(task.val), 1 / config.id), np.zeros(len(task.test))

    bank = [meta.Config(i, "other", {}) for i in range(2)]
    scores = meta.run_grid("new", bank, [meta.Synthetic(0, max_rows=300)], model=model)
    assert np.isnan(scores.test).tolist() == [[True, False]]
    assert "ZeroDivisionError" in meta.Grid("new").predictions(scores.names[0]).errors[0]


def test_real_tables_are_typed_as_fit_types_them(grid):
    Path("real/a").mkdir(parents=True)
    Path("real/manifest.csv").write_text("name,task,target\na,binary,y\n")
    for seed, part in enumerate(("train", "test")):
        random_frame("binary", seed=seed).to_csv(f"real/a/{part}.csv.gz", index=False)
    (task,) = meta.read_corpus("real")
    assert (task.x_num.shape, task.x_cat.shape, len(task.val)) == ((1200, 2), (1200, 1), 120)
    run(
        "meta",
        "grid",
        "--bank",
        grid / "bank.jsonl",
        "--corpus",
        "real",
        "--cap",
        300,
        "--out",
        "new",
    )
    assert meta.Grid("new").scores().test.max() < 0.2


def test_a_bank_keeps_its_ids_as_it_grows():
    run("meta", "bank", "--model", "mlp", "--configs", 3, "--published", "--out", "a.jsonl")
    first = Path("a.jsonl").read_text()
    run("meta", "bank", "--model", "mlp", "--configs", 5, "--published", "--out", "a.jsonl")
    assert Path("a.jsonl").read_text().startswith(first)
    assert meta.read_bank("a.jsonl") == meta.sample_bank("mlp", 5, published=True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "bad.jsonl, line 2 is not a config"),
        ('{"family": "gbdt"}', "line 2 is not a config: it lacks 'config_id'"),
        ('{"config_id": 1, "lightgbm": {"leaves": 3}}', "unknown hyperparameter 'leaves'"),
        ('{"config_id": 1, "family": "other"}', "'other' is not ours"),
    ],
)
def test_a_bad_bank_is_refused_before_anything_is_written(line, message):
    Path("bad.jsonl").write_text('{"config_id": 0, "family": "gbdt"}\n' + line)
    assert message in refusal("meta", "grid", "--bank", "bad.jsonl", "--tasks", 1, "--out", "new")
