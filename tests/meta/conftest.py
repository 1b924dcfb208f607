import pytest
from program import SMALL_TASKS, run


@pytest.fixture(scope="session")
def grid(tmp_path_factory):
    """Twelve configs on twelve tasks of every kind. Tests must not change it."""
    folder = tmp_path_factory.mktemp("meta")
    run("meta", "bank", "--configs", 12, "--out", folder / "bank.jsonl")
    run(
        "meta",
        "grid",
        "--bank",
        folder / "bank.jsonl",
        "--tasks",
        12,
        *SMALL_TASKS,
        "--out",
        folder / "grid",
    )
    return folder / "grid"
