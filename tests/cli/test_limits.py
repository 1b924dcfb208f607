"""Input past a limit is refused quickly, and no fault leaves half a file."""

import gzip
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from program import PRIORFIT, QUICK, fit, random_frame, refusal, run, save


def capped(limit, most):
    return {"preexec_fn": lambda: resource.setrlimit(limit, (most, most))}


def inflating(path, head, block, count):
    path.write_bytes(gzip.compress(head) + gzip.compress(block) * count)


TOO_MUCH = {
    "wide.csv": (
        lambda path: path.write_text(
            f"y,{','.join(f'c{j}' for j in range(100_001))}\n1{',1' * 100_001}\n"
        ),
        "100000",
    ),
    "classes.csv": (
        lambda path: path.write_text("x,y\n" + "".join(f"{i},c{i % 1200}\n" for i in range(6000))),
        "1000",
    ),
    "cell.csv": (lambda path: path.write_text(f"x,y\n1,2\n{'a' * 140_000_000},3\n"), "64 MiB"),
    "bomb.csv.gz": (
        lambda path: inflating(path, b"x,y\n", b"1,2\n" * 2_500_000, 3000),
        "times its size",
    ),
    "book.xlsx": (lambda path: path.write_bytes(b"PK\x03\x04" + bytes(100)), "CSV"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_refusal_needs_little_memory_or_time(name):
    write, words = TOO_MUCH[name]
    write(Path(name))
    start = time.monotonic()
    done = run(
        "fit",
        name,
        "--target",
        "y",
        "--threads",
        2,
        status=2,
        **capped(resource.RLIMIT_AS, 4 << 30),
    )
    assert words in done.stderr.replace(",", "")
    assert time.monotonic() - start < 30


def test_a_memory_limit_is_kept_or_refused():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60_000, 60))).add_prefix("x")
    frame.assign(y=frame["x0"] * frame["x1"]).to_parquet("t.parquet")
    assert "memory" in refusal("fit", "t.parquet", "--target", "y", "--memory", "50MB")
    command = [
        "fit",
        "t.parquet",
        "--target",
        "y",
        "--memory",
        "300MB",
        "--time",
        "3s",
        "--threads",
        "2",
    ]
    with subprocess.Popen([PRIORFIT, *command], stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(1024 * int(line.split()[1]) for line in lines if "VmHWM" in line)])
            time.sleep(0.02)
    assert process.returncode == 0
    assert 50e6 < peak < 300e6


def test_a_full_disk_leaves_the_old_output():
    table = save(random_frame("regression"))
    fit(table, *QUICK)
    run("predict", "model.pfit", table, "--out", "out.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for command in (
        ("fit", table, "--target", "y", *QUICK, "--seed", 1),
        ("predict", "model.pfit", table, "--out", "out.csv"),
    ):
        assert (
            "cannot write" in run(*command, status=1, **capped(resource.RLIMIT_FSIZE, 2000)).stderr
        )
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_kill_leaves_the_old_output():
    fit(table := save(random_frame("regression")), *QUICK)
    Path("out.csv").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    head, _, rows = Path(table).read_bytes().partition(b"\n")
    with subprocess.Popen(
        [PRIORFIT, "predict", "model.pfit", "-", "--out", "out.csv"], stdin=subprocess.PIPE
    ) as process:
        process.stdin.write(head + b"\n" + rows * 3000)
        process.stdin.flush()
        process.send_signal(signal.SIGKILL)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_model_file_keeps_to_max_size():
    table = save(random_frame("multiclass"))
    options = ("--k", 6, "--folds", 3, "--refit")
    free = fit(table, *options)
    size = Path("model.pfit").stat().st_size
    for limit in (size // 2, size // 8):
        assert fit(table, *options, "--max-size", limit)["blend_loss"] < 1.3 * free["blend_loss"]
        assert Path("model.pfit").stat().st_size <= limit
    assert "no model is within --max-size" in refusal(
        "fit", table, "--target", "y", *options, "--max-size", "1KB"
    )


def test_max_latency_binds_only_where_the_blend_is_slower():
    table = save(random_frame("binary"))
    options = ("--k", 4, "--folds", 3, "--refit")
    assert fit(table, *options, "--max-latency", "1s")["trials"] == fit(table, *options)["trials"]
    command = ("fit", table, "--target", "y", *options, "--max-latency")
    assert "no model is within --max-latency" in refusal(*command, "0.001us")
    assert "--max-latency takes a duration" in refusal(*command, "soon")
