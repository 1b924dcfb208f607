import os
import signal
import sys
import threading
from pathlib import Path

import numpy as np
import priorfit
import pytest
from program import BUILD, fit, output_of, random_frame, save


def regression(seed=0):
    X = random_frame("regression", seed=seed)
    return X, X.pop("y")


def python(code):
    path = os.pathsep.join([str(BUILD / "python"), str(Path(__file__).parents[1])])
    return output_of(
        sys.executable, "-c", code, env={**os.environ, "PYTHONPATH": path}, timeout=120
    )


def test_weights_groups_and_validation_match_the_command_line():
    X, y = regression()
    weights, groups = np.arange(600) % 3, np.arange(600) % 41
    table = save(X.assign(y=y, w=weights, g=groups))
    by_file = fit(table, "--k", 2, "--weight", "w", "--group", "g")["validation_loss"]
    by_arrays = priorfit.Regressor(k=2).fit(X, y, sample_weight=weights, groups=groups)
    by_columns = priorfit.Regressor(k=2, weight="w", group="g").fit(
        X.assign(w=weights, g=groups), y
    )
    assert by_arrays.validation_loss_ == by_columns.validation_loss_ == by_file
    assert list(by_arrays.feature_names_in_) == list(X)

    other = regression(seed=1)
    validated = priorfit.Regressor(k=2).fit(X, y, validation=other)
    error = np.sqrt(np.mean((validated.predict(other[0]) - other[1]) ** 2))
    assert validated.report_["blend_loss"] == pytest.approx(
        error, rel=1e-3
    )  # Networks round in training.


def test_the_leaderboard_and_schema_are_data():
    fitted = priorfit.Regressor(k=3).fit(*regression())
    losses = [trial["validation_loss"] for trial in fitted.leaderboard_]
    assert losses == sorted(losses)
    assert sum(trial["weight"] for trial in fitted.leaderboard_) == pytest.approx(1)
    assert [column["type"] for column in fitted.schema_] == ["number", "number", "category"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": -1}, "k cannot be -1"),
        ({"time": "soon"}, "^time takes a duration"),
        ({"rule": "all"}, "rule takes ensemble|best"),
        ({"params": {"leaves": 3}}, "unknown hyperparameter 'leaves'"),
        ({"order_by": "load"}, "the order_by column needs a value in every row"),
    ],
)
def test_bad_options_are_named_as_in_python(options, message):
    with pytest.raises(priorfit.InputError, match=message):
        priorfit.Regressor(**options).fit(*regression())


def test_progress_shows_only_to_a_watcher(capsys, monkeypatch):
    priorfit.Regressor(time=0.5).fit(*regression())
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    priorfit.Regressor(time="500ms").fit(*regression())
    assert "Fitting [" in capsys.readouterr().err


def test_keyboard_interrupt_stops_a_fit_that_holds_no_lock():
    estimator = priorfit.Regressor(
        time="1h", params={"early_stopping_round": 0, "num_iterations": 10**6}
    )
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        estimator.fit(*regression())
    assert not hasattr(estimator, "report_")


def test_predicting_releases_the_gil():
    X = np.random.default_rng(0).random((300_000, 2))
    fitted = priorfit.Regressor(k=1).fit(X[:500], X[:500, 0])
    table = priorfit._tables.from_matrix(X, ["0", "1"], "X")
    done = []
    worker = threading.Thread(
        target=lambda: done.append(fitted._model.predict(table, {"threads": 1}))
    )
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # This thread now runs again only if the worker lets it.
    try:
        worker.start()
        assert not done
    finally:
        sys.setswitchinterval(interval)
    worker.join()


def test_importing_loads_nothing_heavy():
    assert (
        python("import sys, priorfit; print({'numpy', 'sklearn'} & set(sys.modules))") == "set()\n"
    )


@pytest.mark.parametrize(
    "imports", ["priorfit._core, torch, lightgbm", "torch, lightgbm, priorfit"]
)
def test_after_fork_and_beside_pytorch_and_lightgbm(imports):
    code = f"""
import {imports}
import os, numpy as np
X = np.random.default_rng(0).random((5000, 4))
job = lambda: priorfit.Regressor(k=2, folds=2, threads=2).fit(X, X[:, 0]).predict(X).sum()
before = job()
torch.ones(500, 500) @ torch.ones(500, 500)
lightgbm.train(dict(verbosity=-1), lightgbm.Dataset(X, X[:, 0]), 5)
if os.fork() == 0:
    os._exit(0 if job() == before else 1)
print(os.wait()[1], job() == before)
"""
    assert python(code) == "0 True\n"
