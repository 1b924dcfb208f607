"""Text models beside scikit-learn's TF-IDF with a linear SVM, and fastText's autotune."""

import json
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean, mean
from timeit import repeat

import numpy as np
import pandas as pd
import priorfit
from collection import BIN, CORES, Json, Table, measure, read_rows, read_tables
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

SECONDS = 20
TIER_SECONDS = 3
TIERS = ("text-simple", "text-medium", "text-complex")
EXPERTS = Path(__file__).resolve().parent.parent / "portfolios" / "experts.json"
FASTTEXT = BIN.parents[1] / "fasttext" / "bin" / "python"


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def speedups(train: pd.DataFrame, target: str) -> Json:
    """From strings to a fitted model, with the same settings. Ours must validate on something."""
    X, y = train.drop(columns=target), train[target]
    documents = X.iloc[:, 0].tolist()
    params: Json = {"tokens": "scikit-learn", "ngrams": 2, "min_df": 1, "max_terms": 10**8}

    def ours(threads: int) -> float:
        model = priorfit.Classifier(model="text", params=params, metric="log_loss", threads=threads)
        return min(repeat(lambda: model.fit(X, y, validation=(X[:8], y[:8])), number=1, repeat=3))

    vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    peer = min(
        repeat(lambda: LinearSVC().fit(vectorizer.fit_transform(documents), y), number=1, repeat=2)
    )
    return {"speedup": peer / ours(CORES), "speedup_one_thread": peer / ours(1)}


def fit(table: Table, command: str, *options: str | Path) -> Json:
    arguments: list[str | Path] = [
        table.train,
        "--target",
        table.target,
        "--task",
        table.task,
        "--test",
        table.test,
    ]
    done = subprocess.run(
        [BIN / "priorfit", command, *arguments, *options, "--json"],
        stdout=subprocess.PIPE,
        check=True,
    )
    report: Json = json.loads(done.stdout)
    return report | {"error": 1 - report["test"]["scores"]["accuracy"]}


def fasttext_error(train: pd.DataFrame, test: pd.DataFrame, target: str, folder: Path) -> float:
    """Its autotune validates on a tenth of the rows."""
    codes = {label: code for code, label in enumerate(sorted({*train[target], *test[target]}))}
    shuffled = train.sample(frac=1, random_state=0)
    cut = len(train) // 10
    for name, frame in {"train": shuffled[cut:], "valid": shuffled[:cut], "test": test}.items():
        texts = (
            " ".join(re.findall(r"\w+|\S", text.lower()))
            for text in frame.drop(columns=target).iloc[:, 0]
        )
        lines = (
            f"__label__{codes[label]} {text}\n"
            for label, text in zip(frame[target], texts, strict=True)
        )
        (folder / name).write_text("".join(lines), encoding="utf-8")
    script = (
        "import fasttext; model = fasttext.train_supervised('train', verbose=0,"
        f" autotuneValidationFile='valid', autotuneDuration={SECONDS}, thread={CORES});"
        " print(1 - model.test('test')[1])"
    )
    return float(
        subprocess.run([FASTTEXT, "-c", script], cwd=folder, capture_output=True, check=True).stdout
    )


def mixed_errors(table: Table, train: pd.DataFrame, test: pd.DataFrame) -> Json:
    """With three made-up columns beside the text, each a noisy hint of the label."""
    random = np.random.default_rng(0)
    classes = np.unique([*train[table.target], *test[table.target]])
    centres = random.normal(size=(len(classes), 3)) * 0.7
    frames = [
        frame.join(
            pd.DataFrame(
                random.normal(centres[np.searchsorted(classes, frame[table.target])])
            ).add_prefix("x")
        )
        for frame in (train, test)
    ]
    texts = [name for name in train if name != table.target]
    losses = {}
    for name, dropped in {"both": [], "text": ["x0", "x1", "x2"], "numbers": texts}.items():
        X, unseen = (frame.drop(columns=[table.target, *dropped]) for frame in frames)
        model = priorfit.Classifier(time=TIER_SECONDS).fit(X, train[table.target])
        losses[name] = 1 - model.score(unseen, test[table.target])
    return losses


def score(table: Table, peer_error: float, folder: Path) -> Json:
    train, test = read(table.train), read(table.test)
    experts = json.loads(EXPERTS.read_text())
    experts["experts"] = [
        expert for expert in experts["experts"] if table.name not in expert["trained_on"]
    ]
    (folder / "experts.json").write_text(json.dumps(experts))
    model = folder / "model.pfit"
    ours = fit(
        table, "fit", "--time", f"{SECONDS}s", "--experts", folder / "experts.json", "--out", model
    )

    short = test.apply(lambda column: column if column.name == table.target else column.str[:80])
    short.to_csv(folder / "short.csv", index=False)
    request = table.request() | {"test": str(folder / "short.csv")}
    figures = {
        "error_ratio": ours["error"] / peer_error,
        "error_ratio_fasttext": ours["error"] / fasttext_error(train, test, table.target, folder),
        "row_microseconds": 1e6
        * measure("serve", model=str(model), table=request, rows=1000)["row"],
        "megabytes": model.stat().st_size / 1e6,
        "seconds": ours["seconds"],
        **speedups(train, table.target),
    }
    mixed = mixed_errors(table, train, test)
    figures |= {f"mixed_over_{name}": mixed["both"] / mixed[name] for name in ("numbers", "text")}
    errors = {
        tier: fit(
            table,
            "tune",
            "--model",
            tier,
            "--time",
            f"{TIER_SECONDS}s",
            "--rule",
            "best",
            "--out",
            model,
        )["error"]
        for tier in TIERS
    }
    chosen = next((tier for tier in TIERS if tier in ours["choice"]), TIERS[0])
    regrets = {
        name: errors[tier] - min(errors.values())
        for name, tier in {"selector": chosen, **{t: t for t in TIERS}}.items()
    }
    print(
        f"{table.name:16} error {ours['error']:.4f}",
        *(f"{key} {value:.3g} " for key, value in (figures | errors).items()),
        chosen,
        flush=True,
    )
    return figures | {"regrets": regrets}


def run(folder: Path) -> Json:
    peers = {row["dataset"]: 1 - float(row["accuracy"]) for row in read_rows(folder / "peers.csv")}
    rows = []
    for table in read_tables(folder):
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(score(table, peers[table.name], Path(scratch)))
    means = (
        "speedup",
        "speedup_one_thread",
        "error_ratio",
        "error_ratio_fasttext",
        "row_microseconds",
        "mixed_over_numbers",
        "mixed_over_text",
    )
    regrets = {name: mean(row["regrets"][name] for row in rows) for name in rows[0]["regrets"]}
    return {
        **{key: geometric_mean(max(row[key], 1e-3) for row in rows) for key in means},
        "max_row_microseconds": max(row["row_microseconds"] for row in rows),
        "selector_regret": regrets.pop("selector"),
        "fixed_tier_regret": regrets,
        "max_seconds": max(row["seconds"] for row in rows),
        "median_megabytes": np.median([row["megabytes"] for row in rows]),
        "sets": len(rows),
    }
