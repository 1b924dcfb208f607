import re
import subprocess
from pathlib import Path

from program import BUILD, EXAMPLES, ROOT

LAYERS = ["base", "table", "model", "metrics", "features", "learners", "search", "io", "cli"]


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_another_project_builds_on_the_installed_package():
    prefix = Path("installed").resolve()
    output_of("cmake", "--install", BUILD, "--prefix", prefix)
    compiler = f"-DCMAKE_CXX_COMPILER={ROOT}/.conda/bin/g++"
    output_of(
        "cmake", "-GNinja", EXAMPLES / "cpp", "-B.", f"-DCMAKE_PREFIX_PATH={prefix}", compiler
    )
    output_of("cmake", "--build", ".")
    test = EXAMPLES / "test.csv"
    printed = output_of("./fit_and_predict", EXAMPLES / "train.csv", "cancelled", test).split()
    lines = output_of(prefix / "bin" / "priorfit", "predict", "model.pfit", test).splitlines()
    assert printed == [f"{float(line.split(',')[-1]):g}" for line in lines[1:]]


def test_the_prediction_library_links_no_arrow_and_no_training():
    libraries = output_of("ldd", BUILD / "lib" / "libpriorfit_predict.so")
    assert "libzstd" in libraries
    assert not re.search("arrow|parquet|priorfit_train|gomp", libraries)


def test_layers_import_only_earlier_ones():
    assert {path.name for path in (ROOT / "src").iterdir() if path.is_dir()} == set(LAYERS)
    for position, layer in enumerate(LAYERS):
        for path in (ROOT / "src" / layer).rglob("*.*"):
            imported = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert imported <= {"priorfit", *LAYERS[: position + 1]}, path
