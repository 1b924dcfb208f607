"""Runs the built program as a user would."""

import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "release"
PRIORFIT = BUILD / "bin" / "priorfit"
EXAMPLES = ROOT / "examples"
QUICK = ("--param", "num_iterations=30", "--folds", 2)
SMALL_TASKS = ("--rows", "200:400", "--max-features", 8, "--realism")


def run(*arguments, status=0, **options):
    command = [PRIORFIT, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == status, done.stderr
    return done


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def fit(table, *arguments, target="y"):
    return json.loads(run("fit", table, "--target", target, "--json", *arguments).stdout)


def predict(model, table, *arguments):
    text = run("predict", model, table, *arguments).stdout
    return pd.read_csv(io.StringIO(text), keep_default_na=False, float_precision="round_trip")


def refusal(*arguments):
    """The message of a command that must exit 2 and leave no file behind."""
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    done = run(*arguments, status=2)
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before
    return done.stderr


def save(frame, name="table.csv"):
    frame.to_csv(name, index=False)
    return name


def random_frame(task, rows=600, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "size": rng.normal(size=rows).round(3),
            "load": np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows).round(3)),
            "kind": rng.choice([f"kind {i}" for i in range(12)], rows),
        }
    )
    signal = frame["size"] + frame["kind"].str[5:].astype(int) % 3 + rng.normal(size=rows) / 2
    frame["y"] = {
        "regression": np.exp(signal / 2),
        "binary": np.where(signal > 1.5, "sick", "well"),
        "multiclass": np.select([signal < 0, signal < 1.5], ["low", "mid"], "high"),
    }[task]
    return frame


def assert_same_scores(
    found, expected, keys=("validation", "test", "delta", "work", "fingerprints")
):
    for key in ("names", "kinds", "ids", "fitted", *keys):
        np.testing.assert_array_equal(getattr(found, key), getattr(expected, key), key)


def random_texts(task, rows=400, seed=0, classes=3, alphabet="abcdefghijklmnop", space=" "):
    """Each document has a few words of its class, among more that mean nothing."""
    words = [
        "".join(letters)
        for letters in np.random.default_rng(0).choice(list(alphabet), (50 + 4 * classes, 4))
    ]
    rng = np.random.default_rng(seed)
    labels = rng.permutation(rows) % (2 if task == "binary" else classes)
    picks = np.hstack(
        [rng.integers(0, 50, (rows, 6)), 50 + 4 * labels[:, None] + rng.integers(0, 4, (rows, 2))]
    )
    texts = [space.join(words[i] for i in row) for row in rng.permuted(picks, axis=1)]
    return pd.DataFrame(
        {
            "text": texts,
            "y": 100 * labels + rng.normal(size=rows)
            if task == "regression"
            else [f"c{k}" for k in labels],
        }
    )


FAMILIES = {
    "gbdt": ("num_iterations=60", "learning_rate=0.2", "min_data_in_leaf=2"),
    "gbdt-prep": ("num_iterations=60", "learning_rate=0.2", "min_data_in_leaf=2"),
    "forest": ("n_estimators=20",),
    "linear": ("C=10",),
    "svm": ("kernel=rbf",),
    "mlp": ("epochs=30", "width=32", "learning_rate=0.01"),
    "tabm": ("epochs=30", "width=32", "members=2", "learning_rate=0.01"),
    "tabpack": ("epochs=30", "width=32", "members=2"),
    "text-simple": ("C=10",),
    "text-medium": ("components=64",),
    "text-complex": ("learning_rate=0.02",),
}


def small(family):
    """The options for one quick trial of a family."""
    return ("--model", family, *(word for param in FAMILIES[family] for word in ("--param", param)))
