"""Pages, as headless Chromium shows them."""

import base64
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from priorfit import compare, report
from program import QUICK, SMALL_TASKS, fit, random_frame, random_texts, refusal, run, save
from sklearn.dummy import DummyClassifier

MARKUP = "<script>alert(1)</script>$x^$ & \x01日本"


def shown(source, **options):
    """The page's headings, its text, and its figures' text."""
    report.write(source, "page.html", **options)
    page = Path("page.html").read_text()
    assert not re.search(r"<script|https?:", page)
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', unescape(page))
    drawn = "".join(
        text
        for image in images
        for text in ElementTree.fromstring(base64.b64decode(image)).itertext()
    )
    return re.findall("<h2>(.*?)</h2>", page), unescape(page), drawn


@pytest.mark.parametrize("task", ["regression", "binary", "multiclass"])
def test_a_models_page(task):
    frame = (
        random_frame(task).rename(columns={"size": MARKUP}).replace({"well": MARKUP, "low": MARKUP})
    )
    found = fit(save(frame.assign(same=1)), *QUICK)
    headings, text, drawn = shown("model.pfit", table="table.csv" if task == "binary" else None)
    assert {"Leaderboard and blend", "Loss against time", "Importance", "Effects"} < set(headings)
    assert ("Residuals" if task == "regression" else "Confusion") in headings
    loss = found["validation_loss"]
    expected = float(re.search(r"to be ([\d.]+)", text)[1])
    assert expected == pytest.approx(1 - loss if task == "binary" else loss, rel=1e-3)
    assert "same is not used" in text
    assert re.search(r"<script>alert.*….*\$ &  日本", drawn)
    assert drawn.count("n = ") == len(headings) - 1


def test_a_text_model_asks_for_a_table():
    fit(save(random_texts("binary")), "--model", "text-simple", "--k", 1)
    assert "Give --table" in shown("model.pfit")[1]


@pytest.mark.skipif(not shutil.which("chromium"), reason="it needs chromium on the PATH")
def test_chromium_draws_every_figure_and_runs_nothing():
    fit(save(random_frame("binary").rename(columns={"y": MARKUP})), *QUICK, target=MARKUP)
    run("report", "model.pfit", "--out", "page.html", "--figures", "figures", "--format", "png")
    Path("probe.html").write_text(
        "<iframe src=page.html onload='const d = this.contentDocument; document.title = "
        "[d.scripts.length, [...d.images].filter(i => i.naturalWidth > 500).length]'></iframe>"
    )
    flags = [
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        "--user-data-dir=profile",
        "--disable-background-networking",
        "--dump-dom",
    ]
    done = subprocess.run(
        ["chromium", *flags, Path("probe.html").resolve().as_uri()],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert len(list(Path("figures").glob("*.png"))) == 6
    assert "<title>0,6</title>" in done.stdout


def test_a_comparisons_page():
    Path("set").mkdir()
    for seed in range(8):
        save(random_frame("binary" if seed % 2 else "multiclass", 150, seed), f"set/<b>{seed}.csv")
    models = {"linear": None, "linear:tpe=2": None, "<script>": DummyClassifier()}
    results = compare.run("set", models, "run", folds=2, inner=2)
    headings, text, drawn = shown("run")
    assert compare.verdict(results) in text
    assert re.search("Friedman.*Wilcoxon.*Holm.*is better than.*<script>", compare.verdict(results))
    assert {"Critical difference", "Elo by regime", "Elo by group of tables", "Calibration"} < set(
        headings
    )
    assert drawn.count("n = 8 tables") == 5
    assert "n = 1,200 rows of 8 classification tables" in drawn
    compare.run("set/<b>0.csv", models, "one", target="y", folds=3, inner=2)
    assert "Nadeau" in shown("one")[1]


def test_the_pages_of_searches():
    run(
        "tune",
        save(random_frame("binary", 200)),
        "--target",
        "y",
        "--trials",
        8,
        "--folds",
        2,
        "--param",
        "early_stopping_round=5",
        "--run",
        "tuning",
    )
    assert "fidelity 0.33" in shown("tuning")[2]
    run("meta", "bank", "--configs", 8, "--out", "bank.jsonl")
    run("meta", "grid", "--bank", "bank.jsonl", "--tasks", 4, *SMALL_TASKS, "--out", "grid")
    assert shown("grid")[0] == ["Ladder", "Scaling", "Selected against sampled hyperparameters"]


def test_what_is_refused(model):
    assert ".html" in refusal("report", model, "--out", model)
    assert "not a run" in refusal("report", ".", "--out", "page.html")
    assert "baseline" in refusal("report", model, "--baseline", "a", "--out", "page.html")


def test_a_figure_does_not_replace_an_input(model):
    shutil.copy(model, "importance.svg")
    assert "is an input" in refusal("report", "importance.svg", "--out", "a.html", "--figures", ".")
    assert Path("importance.svg").read_bytes() == Path(model).read_bytes()
