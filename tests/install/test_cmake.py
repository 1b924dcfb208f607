import os
import re
from pathlib import Path

import pytest
from program import BUILD, EXAMPLES, ROOT, output_of

TEST = EXAMPLES / "test.csv"
LAYERS = [
    "base",
    "table",
    "model",
    "metrics",
    "features",
    "learners",
    "search",
    "meta",
    "compare",
    "io",
    "c",
    "cli",
]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    output_of("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def build_example(name, prefix):
    """With the system's compilers if it has them, as another project would."""
    path = {"PATH": f"{os.defpath}:{os.environ['PATH']}"}
    cmake = ROOT / ".conda" / "bin" / "cmake"
    output_of(cmake, "-GNinja", EXAMPLES / name, "-B.", f"-DCMAKE_PREFIX_PATH={prefix}", env=path)
    output_of(cmake, "--build", ".", env=path)


def test_a_cpp_project_builds_on_the_installed_package(prefix):
    build_example("cpp", prefix)
    printed = output_of("./fit_and_predict", EXAMPLES / "train.csv", "cancelled", TEST).split()
    lines = output_of(prefix / "bin" / "priorfit", "predict", "model.pfit", TEST).splitlines()
    assert printed == [f"{float(line.split(',')[-1]):g}" for line in lines[1:]]


def test_a_c_project_builds_on_the_installed_package(prefix, model):
    build_example("c", prefix)
    names, values = (line.split(",") for line in TEST.read_text().splitlines()[:2])
    printed = output_of("./predict_row", model, *map("=".join, zip(names, values, strict=True)))
    expected = output_of(prefix / "bin" / "priorfit", "predict", model, TEST).splitlines()[1]
    assert printed.split()[::2] == ["no", "yes"]
    assert list(map(float, printed.split()[1::2])) == list(map(float, expected.split(",")[1:]))


@pytest.mark.parametrize("pattern", ["lib/*_predict.so", "lib/*_c.so", "python/priorfit/_core*.so"])
def test_light_libraries_link_no_arrow_and_no_openmp(pattern):
    [library] = BUILD.glob(pattern)
    linked = output_of("ldd", library)
    assert "libzstd" in linked
    assert not re.search("libarrow|libparquet|libpriorfit_train|libg?omp", linked)


@pytest.mark.parametrize("name", ["predict", "c"])
def test_prediction_needs_no_onednn(name):
    assert "libdnnl" in output_of("ldd", BUILD / "lib" / "libpriorfit_train.so")
    assert "libdnnl" not in output_of("ldd", BUILD / "lib" / f"libpriorfit_{name}.so")


def test_the_neural_tests_configure_without_arrow():
    without = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Arrow", "Parquet")]
    output_of(ROOT / ".conda" / "bin" / "cmake", "-S", ROOT, "-B.", "--preset=neural", *without)
    rules = Path("build.ninja").read_text()
    assert "bin/priorfit_neural_tests" in rules
    assert "libarrow" not in rules


def test_the_c_library_exports_only_its_functions():
    exported = output_of("nm", "-Dj", "--defined-only", BUILD / "lib" / "libpriorfit_c.so").split()
    header = Path(ROOT / "include" / "priorfit" / "priorfit_c.h").read_text()
    assert sorted(exported) == sorted(re.findall(r" (priorfit_\w+)\(", header))


def test_layers_import_only_earlier_ones():
    assert {path.name for path in (ROOT / "src").iterdir() if path.is_dir()} == set(LAYERS)
    for position, layer in enumerate(LAYERS):
        for path in (ROOT / "src" / layer).rglob("*.*"):
            imported = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert imported <= {"priorfit", *LAYERS[: position + 1]}, path
