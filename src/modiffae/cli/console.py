"""Results go to standard output; progress and messages to standard error."""

import io
import re
import sys

# Names inside files are users' text: they must not steer the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def escape_what_cannot_be_encoded() -> None:
    """Redirected output on Windows has a code page that lacks most of the world's letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(message: str) -> None:
    print(_CONTROL.sub("?", message), file=sys.stderr, flush=True)


def show(result: str) -> None:
    print(_CONTROL.sub("?", result), flush=True)
