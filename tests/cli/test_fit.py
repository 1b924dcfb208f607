import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from program import EXAMPLES, PRIORFIT, QUICK, ROOT, fit, predict, random_frame, refusal, run, save

TRAIN, TEST = EXAMPLES / "train.csv", EXAMPLES / "test.csv"


def test_the_readme_job():
    command = [ROOT / "scripts" / "run", "fit", TRAIN, "--target", "cancelled", "--test", TEST]
    shown = subprocess.run(
        [*command, "--predictions", "p.csv"], capture_output=True, text=True, check=True
    ).stdout
    for part in ("identifier", "holds dates", "Leaderboard", "Validation loss", "Test loss"):
        assert part in shown
    assert run("predict", "model.pfit", TEST).stdout == Path("p.csv").read_text()
    assert json.loads(run("evaluate", "model.pfit", TEST, "--json").stdout)["loss"] < 0.2
    inspected = run("inspect", "model.pfit").stdout
    for part in ("weekly_hours", "Members", "num_leaves=", "Validation loss"):
        assert part in inspected


def test_json_report_matches_inspect():
    report = fit(TRAIN, "--k", 2, "--test", TEST, target="cancelled")
    assert (report["task"], report["metric"], len(report["trials"])) == ("binary", "roc_auc", 2)
    assert report["test_loss"] == 1 - report["test"]["scores"]["roc_auc"]
    assert report["seconds"] > 0
    inspected = json.loads(run("inspect", "model.pfit", "--json").stdout)
    assert inspected.items() <= report.items()


def test_one_exact_configuration_and_a_portfolio_file_agree():
    table = save(random_frame("regression"))
    params = {"num_leaves": 7, "extra_trees": True, "num_iterations": 40, "early_stopping_round": 0}
    direct = fit(table, *(f"--param={name}={value}" for name, value in params.items()))
    assert [(t["params"], t["rounds"]) for t in direct["trials"]] == [(params, 40)]
    Path("p.json").write_text(json.dumps({"configs": [{"params": params}, {}]}))
    assert fit(table, "--portfolio", "p.json", "--k", 1)["trials"] == direct["trials"]


def test_a_time_limit_ends_the_search():
    report = fit(save(random_frame("binary")), "--time", "300ms")
    assert 1 <= len(report["trials"]) < 4000


@pytest.mark.parametrize("family", ["tabm", "mlp", "tabpack"])
def test_a_networks_built_in_portfolio_learns(family):
    report = fit(
        TRAIN, "--model", family, "--k", 1, "--folds", 2, "--test", TEST, target="cancelled"
    )
    assert report["trials"][0]["family"] == family
    assert report["test_loss"] < 0.2


def test_guesses_can_be_overridden():
    frame = random_frame("binary").assign(
        y=lambda f: f["size"].round().clip(-2, 2), code=[1, 2] * 300
    )
    assert fit(save(frame), *QUICK)["task"] == "multiclass"
    overrides = ("--task", "regression", "--type", "code=category", "--type", "load=ignored")
    report = fit("table.csv", *QUICK, *overrides)
    types = {column["name"]: column["type"] for column in report["columns"]}
    assert (report["task"], types["code"], types["load"]) == ("regression", "category", "ignored")


@pytest.mark.parametrize("folds", [1, 4])
def test_labels_keep_their_spelling_and_a_single_row_is_a_class(folds):
    frame = random_frame("multiclass").replace({"low": "None", "mid": "007", "high": "très, très"})
    frame.loc[5, "y"] = "<=50K"
    fit(save(frame), "--k", 1, "--folds", folds)
    predictions = predict("model.pfit", "table.csv")
    labels = ["007", "<=50K", "None", "très, très"]
    assert list(predictions) == ["prediction", *(f"proba_{label}" for label in labels)]
    assert np.allclose(predictions.iloc[:, 1:].sum(axis=1), 1)
    assert (predictions["prediction"] == frame["y"]).mean() > 0.7


@pytest.mark.parametrize("family", ["gbdt", "tabm"])
def test_groups_and_time_order_remove_a_falsely_good_score(family):
    rng = np.random.default_rng(0)
    site = np.repeat(np.arange(60), 10)
    frame = pd.DataFrame(
        {"site": site, "x": site + rng.random(600), "y": rng.normal(size=60)[site]}
    )
    command = (save(frame), "--model", family, "--k", 1)
    assert fit(*command)["validation_loss"] < 0.6
    assert fit(*command, "--group", "site")["validation_loss"] > 0.7
    assert fit(*command, "--order-by", "site")["validation_loss"] > 0.7


def test_a_validation_table_is_the_split():
    other = save(random_frame("regression", seed=1), "other.csv")
    report = fit(save(random_frame("regression")), "--k", 1, "--validation", other, "--test", other)
    assert report["validation_loss"] == pytest.approx(report["test_loss"], rel=1e-12)


def test_weights_steer_the_fit():
    frame = pd.DataFrame({"x": np.arange(400) / 7, "y": [0.0, 10.0] * 200, "w": [1, 9] * 200})
    fit(save(frame), "--task", "regression", "--weight", "w", *QUICK)
    assert predict("model.pfit", "table.csv")["prediction"].mean() == pytest.approx(9, abs=0.2)


def interrupt_a_fit():
    """Presses Ctrl-C once the progress bar, which needs a terminal, shows a result."""
    screen, terminal = pty.openpty()
    command = [PRIORFIT, "fit", TRAIN, "--target", "cancelled", "--time", "100s"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"best loss" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=50)
    os.close(screen)
    assert process.returncode == 1


def test_ctrl_c_saves_the_best_model_but_never_over_a_file():
    interrupt_a_fit()
    first = Path("model.pfit").read_bytes()
    interrupt_a_fit()
    assert Path("model.pfit").read_bytes() == first
    assert len(predict("model.interrupted-1.pfit", TEST)) == 500


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "t.csv has no header row"),
        ("x,y\n", "t.csv has 0 rows"),
        ("x,z\n1,2\n2,3\n", "t.csv has no column 'y'; its columns are: x, z"),
        ("x,y\n1,a\n2,a\n", "t.csv, column 'y': the target has only one class, 'a'"),
        ("x,y\n1,\n2,\n", "the target is empty"),
        ("x,y\n1,a\n\n2,b,c\n", "t.csv, row 4: it has 3 cells, but the header has 2"),
        ("x,y\n1,2,3\n4,5,6\n7,8,9\n", "t.csv, row 2: it has 3 cells"),
        ('x,y\n1,a\n2,"b\n3,a\n', "t.csv, row 3: a quote is never closed"),
        ("x,x,y\n1,2,a\n2,1,b\n", "two columns are named 'x'"),
        ("x,e,y\n1,,a\n1,,b\n", "no usable column: 'x' (constant), 'e' (empty)"),
        ("x,y\n1,0.5\n2,1.5\n3,2.5\n4,oops\n", "t.csv, row 5, column 'y': 'oops' is not a number"),
    ],
)
def test_bad_tables_are_refused(text, message):
    Path("t.csv").write_text(text)
    assert message in refusal("fit", "t.csv", "--target", "y")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--param", "num_leaves=1"), "'num_leaves' must be an integer from 2"),
        (("--param", "depth=3"), "unknown hyperparameter 'depth'"),
        (("--model", "tabm", "--param", "embedding=spline"), "must be one of none, linear"),
        (("--model", "tabm", "--param", "layers=relu dense:4"), "layer 2, 'dense:4'"),
        (("--time", "soon"), "--time takes a duration"),
        (("--k", "-1"), "--k"),
        (("--task", "ranking"), "--task takes binary|multiclass|regression"),
        (("--positive", "maybe"), "the classes are 'sick' and 'well'"),
        (("--group", "nobody"), "no column 'nobody'"),
        (("--out", "table.csv"), "also uses that file"),
        (("--out", "absent/m.pfit"), "cannot write absent/m.pfit"),
        (("--test", "absent.csv"), "cannot read absent.csv: No such file"),
        (("--test", TEST), "test.csv has no column 'size'"),
        (("--portfolio", "table.csv"), "table.csv is not a portfolio"),
    ],
)
def test_bad_options_are_refused(options, message):
    assert message in refusal("fit", save(random_frame("binary")), "--target", "y", *options)


@pytest.mark.parametrize(
    "family",
    [
        "gbdt",
        "forest",
        "linear",
        "svm",
        "tabm",
        "mlp",
        "tabpack",
        "text-simple",
        "text-medium",
        "text-complex",
    ],
)
def test_the_manual_lists_todays_hyperparameters(family):
    page = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    assert run("fit", "--list-params", family).stdout.split("\n", 2)[2] in page


@pytest.mark.parametrize("kernel", ["rbf", "laplace"])
def test_weighing_columns_lets_a_kernel_ignore_noise(kernel):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(800, 15))).add_prefix("x")
    frame["y"] = np.sin(frame["x0"]) + frame["x1"] * (1 + frame["x0"])
    options = ("--model", "svm", "--param", "method=ridge", "--param", f"kernel={kernel}")
    options += ("--folds", 2, "--test", save(frame[400:], "test.csv"))
    plain, weighed = (
        fit(save(frame[:400]), *options, "--param", f"weigh_columns={flag}")["test_loss"]
        for flag in ("false", "true")
    )
    assert weighed < 0.8 * plain
