"""The `priorfit` command: runs its Python commands, and hands the rest to the C++ program."""

import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    if sys.argv[1:2] in (["compare"], ["meta"], ["report"]):
        try:
            sys.exit(import_module(f"priorfit.{sys.argv[1]}.cli").main(sys.argv[2:]))
        except ModuleNotFoundError as error:
            sys.exit(f"priorfit: error: {error}; install priorfit[{sys.argv[1]}]")
    # Python ignores this signal, and the program would inherit that: `predict | head` should end.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "_native" / "priorfit", ["priorfit", *sys.argv[1:]])


if __name__ == "__main__":
    main()
