"""Runs a fit on another thread, so that this one can show progress and hear Ctrl-C."""

import sys
from concurrent.futures import ThreadPoolExecutor, wait

from ._core import Fit, Model, Table

_SECONDS_PER_FRAME = 0.2
_BAR = 24
_LINE = 72


def someone_is_watching() -> bool:
    in_notebook = type(sys.stdout).__module__.startswith(("ipykernel", "google.colab"))
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def draw(line: str) -> None:
    # Terminals and notebooks both redraw a line after a carriage return.
    print(f"\r{line:{_LINE}}\r", end="", file=sys.stderr, flush=True)


def describe(fraction: float, trials: int, best_loss: float | None) -> str:
    best = "" if best_loss is None else f", best loss {best_loss:.5g}"
    return f"Fitting [{'=' * int(fraction * _BAR):{_BAR}}] {fraction:.0%} trials {trials}{best}"


def run(fit: Fit, table: Table, show: bool | None) -> Model:
    show = someone_is_watching() if show is None else show
    drawn = False
    with ThreadPoolExecutor(1) as thread:
        try:
            future = thread.submit(fit.run, table)
            while not wait([future], _SECONDS_PER_FRAME).done:
                if show:
                    draw(describe(*fit.progress()))
                    drawn = True
        finally:
            fit.stop()
            if drawn:
                draw("")
    fit.raise_warnings()
    return future.result()
