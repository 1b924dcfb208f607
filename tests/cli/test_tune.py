import json
import subprocess
import time
from pathlib import Path

import pytest
from priorfit.meta import shipped_portfolio
from program import PRIORFIT, predict, random_frame, refusal, run, save

SHORT = ("--folds", 2, "--param", "early_stopping_round=10")


def tune(table, *arguments):
    return json.loads(run("tune", table, "--target", "y", "--json", *arguments).stdout)


def log_of(folder="model.run"):
    return [json.loads(line) for line in Path(folder, "trials.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    "options",
    [
        ("--model", "gbdt"),
        ("--model", "gbdt", "--fidelity", "rows"),
        ("--model", "gbdt-prep", "--search", "lambda_l2=default", "--param", "oafe_max_feats=5"),
        ("--model", "forest"),
        ("--model", "linear", "--search", "C=0.01:10:log"),
        ("--model", "svm"),
        ("--model", "mlp", "--param", "width=16", "--param", "epochs=9"),
    ],
)
def test_bohb_promotes_cheap_trials_and_saves_a_model(options):
    table = save(random_frame("regression", rows=2000))
    report = tune(table, "--trials", 4, "--folds", 2, *options)
    trials = report["trials"]
    assert [round(1 / trial["fidelity"]) for trial in trials] == [3, 3, 3, 1]
    assert report["best_params"] == trials[-1]["params"]
    [first] = [trial for trial in trials[:3] if trial["proposed"] == trials[-1]["params"]][:1]
    assert first["work"] < trials[-1]["work"]
    assert len(predict("model.pfit", table)) == 2000


def test_a_killed_search_resumes_to_the_same_model():
    table = save(random_frame("multiclass", rows=1500))
    options = (*SHORT, "--trials", 60)
    command = [PRIORFIT, "tune", table, "--target", "y", *map(str, options)]
    log = Path("model.run/trials.jsonl")
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (log.exists() and log.read_text().count("\n") >= 5):
            time.sleep(0.002)
        process.kill()
    done = log.read_text().count("\n")
    log.write_text(log.read_text() + '{"family":"gb')
    resumed = tune(table, *options)
    assert sum(trial["resumed"] for trial in resumed["trials"]) == done >= 5
    assert len({record["key"] for record in log_of()}) == len(log_of())
    tune(table, *options, "--out", "whole.pfit")
    assert predict("model.pfit", table).equals(predict("whole.pfit", table))


def test_a_changed_table_or_a_damaged_file_is_not_reused():
    frame = random_frame("regression")
    options = (*SHORT, "--method", "random", "--trials", 3)
    first = tune(save(frame), *options)
    Path(f"model.run/{log_of()[0]['key']}.pfit").write_text("damaged")
    again = tune("table.csv", *options)
    assert [trial["resumed"] for trial in again["trials"]] == [False, True, True]
    assert again["validation_loss"] == first["validation_loss"]
    frame.loc[0, "size"] += 1
    assert not any(trial["resumed"] for trial in tune(save(frame), *options)["trials"])


def test_only_whole_trials_are_saved_and_a_small_space_ends():
    table = save(random_frame("regression"))
    fixed = (*SHORT, "--param", "learning_rate=0.02", "--search", "num_leaves=3,4")
    trials = tune(table, *fixed, "--time", "100s")["trials"]
    assert len(trials) <= 6
    assert {trial["params"]["learning_rate"] for trial in trials if trial["weight"]} == {0.02}
    hurried = run("tune", table, "--target", "y", *fixed, "--trials", 1)
    assert "no trial reached full fidelity" in hurried.stderr


def test_another_programs_log_is_left_alone():
    Path("model.run").mkdir()
    Path("model.run/trials.jsonl").write_text('{"mine": 1}')
    assert "not a trial's record" in refusal("tune", save(random_frame("binary")), "--target", "y")


def test_a_grid_after_a_portfolio():
    grid = ("--method", "grid", "--search", "num_leaves=3,5", "--search", "max_depth=1:3")
    trials = tune(save(random_frame("binary")), *SHORT, *grid, "--k", 2)["trials"]
    first = [config.params["num_leaves"] for config in shipped_portfolio("gbdt").configs[:2]]
    assert [trial["params"]["num_leaves"] for trial in trials] == [*first, 3, 3, 3, 5, 5, 5]
    assert {trial["params"]["early_stopping_round"] for trial in trials} == {10}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--search", "num_leaves=9:3"), "takes LOW:HIGH"),
        (("--search", "num_leaves=1:3"), "must be an integer from 2"),
        (("--search", "lambda_l1=0:1:log"), "must start above zero"),
        (("--search", "max_bin=default"), "no default range"),
        (("--search", "max_bin=9,99", "--param", "max_bin=9"), "both fixed"),
        (("--method", "grid"), "narrow it with --search"),
        (("--method", "tpe", "--fidelity", "rows"), "is for --method bohb"),
        (("--model", "linear", "--fidelity", "steps"), "no steps to shorten"),
        (("--run", "table.csv"), "cannot write table.csv"),
    ],
)
def test_bad_searches_are_refused(options, message):
    assert message in refusal("tune", save(random_frame("binary")), "--target", "y", *options)
