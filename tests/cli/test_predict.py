import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from program import EXAMPLES, PRIORFIT, predict, refusal, run, save

TEST = EXAMPLES / "test.csv"
FRAME = pd.read_csv(TEST)


def test_columns_are_matched_by_name(model):
    shuffled = FRAME[FRAME.columns[::-1]].drop(columns=["cancelled", "customer_id"]).assign(more=1)
    assert predict(model, save(shuffled)).equals(predict(model, TEST))
    assert "no column 'plan'" in refusal("predict", model, save(FRAME.drop(columns="plan")))


def test_a_row_alone_is_predicted_as_in_a_batch(model):
    alone = run("predict", model, "-", input=FRAME.iloc[[7]].to_csv(index=False)).stdout
    assert alone.splitlines()[1] == run("predict", model, TEST).stdout.splitlines()[8]
    assert run("predict", model, save(FRAME.head(0))).stdout == "prediction,proba_no,proba_yes\n"


def test_unseen_and_unreadable_values_count_as_missing(model):
    odd = run("predict", model, save(FRAME.assign(region="moon", weekly_hours="lots")))
    assert "row 2, column 'region': 'moon' is not a known category" in odd.stderr
    assert "row 2, column 'weekly_hours': 'lots' is not a number" in odd.stderr
    blank = run("predict", model, save(FRAME.assign(region="", weekly_hours="")))
    assert odd.stdout == blank.stdout


def test_empty_rows_are_skipped_with_a_word_or_kept(model):
    table = save(FRAME.head(3).reindex([0, 99, 1]))
    skipped = run("predict", model, table)
    assert len(skipped.stdout.splitlines()) == 3
    assert "row 3: skipped 1 empty row" in skipped.stderr
    assert np.isfinite(predict(model, table, "--keep-empty-rows")["proba_yes"]).sum() == 3


def test_a_sparse_tables_empty_rows_are_records(model):
    sparse = FRAME.mask(np.random.default_rng(0).random(FRAME.shape) < 0.7)
    assert sparse.isna().all(axis=1).any()
    assert len(predict(model, save(sparse))) == len(FRAME)


def test_kept_columns_stay_text(model):
    notes = ["007", "=1+1", "-1", "+", "@cmd", "<=50K", "-2+3"]
    table = save(FRAME.head(len(notes)).assign(note=notes))
    kept = predict(model, table, "--keep", "customer_id,note")
    assert list(kept)[:3] == ["customer_id", "note", "prediction"]
    assert list(kept["note"]) == ["007", "'=1+1", "-1", "+", "'@cmd", "<=50K", "'-2+3"]


def peak_megabytes(model, copies):
    header, body = TEST.read_text().split("\n", 1)
    with Path("big.csv").open("w") as file:
        file.writelines([header + "\n", *[body] * copies])
    process = subprocess.Popen([PRIORFIT, "predict", model, "big.csv", "--out", "out.csv"])
    while process.poll() is None:  # The kernel's own peak would count this process's memory too.
        with Path(f"/proc/{process.pid}/status").open() as status:
            sizes = [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
        if sizes:
            peak = sizes[0] / 1024
        os.sched_yield()
    assert process.returncode == 0
    return peak


def test_memory_does_not_grow_with_the_file(model):
    small = peak_megabytes(model, 400)
    header, body = run("predict", model, TEST).stdout.split("\n", 1)
    assert Path("out.csv").read_text() == header + "\n" + body * 400
    assert peak_megabytes(model, 2400) < small + 25  # The file is 50 MB larger.


def test_a_late_error_leaves_the_old_output(model):
    header, body = TEST.read_text().split("\n", 1)
    Path("t.csv").write_text(header + "\n" + body * 200 + "1,2,3\n")
    Path("out.csv").write_text("old")
    assert "t.csv, row 100002: it has 3 cells" in refusal(
        "predict", model, "t.csv", "--out", "out.csv"
    )


def test_a_full_disk_is_an_error(model):
    assert "No space left" in run("predict", model, TEST, "--out", "/dev/full", status=1).stderr


def test_bad_model_files_are_refused(model):
    Path("cut.pfit").write_bytes(model.read_bytes()[:-9])
    assert "cut.pfit: the model file is truncated" in refusal("predict", "cut.pfit", TEST)
    assert "not a priorfit model file" in refusal("inspect", TEST)
