"""The main job from a plain venv, with no conda environment on any path."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from program import EXAMPLES, ROOT, output_of

OUTSIDE = [folder for folder in os.get_exec_path() if not Path(folder).is_relative_to(ROOT)]
PLAIN = {**os.environ, "PATH": os.pathsep.join(OUTSIDE)}
JOB = """
import csv, sys, numpy, priorfit
rows = list(csv.DictReader(open(sys.argv[1])))
y = [row.pop("cancelled") for row in rows]
fitted = priorfit.Classifier(k=2).fit(rows, y)
assert (fitted.predict_proba(rows) == priorfit.load("model.pfit").predict_proba(rows)).all()
print(open("/proc/self/maps").read())
"""


def install_and_run_the_job(*requirement):
    python = shutil.which("python3", path=PLAIN["PATH"]) or sys.executable
    output_of(python, "-m", "venv", "venv", env=PLAIN)
    output_of("venv/bin/pip", "install", "--quiet", *requirement, env=PLAIN)
    train = EXAMPLES / "train.csv"
    fit = ("fit", train, "--target", "cancelled", "--test", EXAMPLES / "test.csv", "--k", "2")
    assert json.loads(output_of("venv/bin/priorfit", *fit, "--json", env={}))["test_loss"] < 0.2
    [package] = Path("venv").resolve().glob("lib/*/site-packages/priorfit")
    mapped = output_of("venv/bin/python", "-c", JOB, train, env={})
    linked = output_of("ldd", package / "_native" / "priorfit", env=PLAIN)
    assert f"{package}/_native/libhwy" in mapped
    assert f"{package}/_native/libarrow" in linked.replace("/./", "/")
    assert "libarrow" not in mapped
    assert python == sys.executable or ".conda" not in mapped + linked


def test_the_wheel():
    wheels = output_of(ROOT / "scripts" / "package", env=PLAIN)
    assert "cp311-cp311" in wheels
    assert "cp312-abi3" in wheels
    output_of(sys.executable, "-m", "venv", "bare")
    from_dist = ("--no-index", "--no-deps", "--find-links", ROOT / "dist", "priorfit")
    output_of("bare/bin/pip", "install", "--quiet", *from_dist)
    assert output_of(
        "bare/bin/python", "-c", "import priorfit; print(priorfit.__version__)"
    ).strip()
    python = shutil.which("python3", path=PLAIN["PATH"]) or sys.executable
    tag = "cp311" if output_of(python, "-V").startswith("Python 3.11") else "abi3"
    install_and_run_the_job(next(wheel for wheel in wheels.split() if tag in Path(wheel).name))


@pytest.mark.slow
def test_pip_install_from_git():
    install_and_run_the_job(f"git+{ROOT.as_uri()}")
