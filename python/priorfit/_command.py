"""What the commands that run in Python share."""

import signal
import sys
import warnings
from argparse import ArgumentTypeError
from collections.abc import Callable

from ._core import InputError


def whole(text: str, least: int = 0) -> int:
    if not (text.isdecimal() and least <= int(text) < 2**31):
        raise ArgumentTypeError(f"it takes a whole number of {least} or more, not {text!r}")
    return int(text)


def count(text: str) -> int:
    return whole(text, 1)


def say(text: str) -> None:
    print(text, file=sys.stderr)


def status_of(command: Callable[[], None]) -> int:
    """Runs it, with messages and an exit status like the program's."""
    # Every file is replaced whole and every run resumes, so there is nothing to wind up.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.formatwarning = lambda message, *_, **__: f"priorfit: warning: {message}\n"
    try:
        command()
    except (InputError, OSError) as error:
        say(f"priorfit: error: {error}")
        return 2 if isinstance(error, InputError) else 1
    return 0
