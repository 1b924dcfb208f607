"""The `priorfit` command: hands over to the C++ program that the package carries."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    # Python ignores this signal, and the program would inherit that: `predict | head` should end.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "_native" / "priorfit", ["priorfit", *sys.argv[1:]])


if __name__ == "__main__":
    main()
