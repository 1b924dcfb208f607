import pytest
from program import EXAMPLES, fit


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A small blend, fitted on the example table."""
    path = tmp_path_factory.mktemp("model") / "model.pfit"
    fit(EXAMPLES / "train.csv", "--k", 3, "--out", path, target="cancelled")
    return path
