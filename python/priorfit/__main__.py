"""The `priorfit` command: runs `meta`, and hands the rest to the C++ program in the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    # Python ignores this signal, and the program would inherit that: `predict | head` should end.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if sys.argv[1:2] == ["meta"]:
        from .meta.cli import main as run_meta

        sys.exit(run_meta(sys.argv[2:]))
    os.execv(Path(__file__).parent / "_native" / "priorfit", ["priorfit", *sys.argv[1:]])


if __name__ == "__main__":
    main()
