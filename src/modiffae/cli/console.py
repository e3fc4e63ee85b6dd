"""Results go to standard output; progress and messages to standard error."""

import re
import sys

# Names inside files are users' text: they must not steer the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def say(message: str) -> None:
    print(_CONTROL.sub("?", message), file=sys.stderr, flush=True)


def show(result: str) -> None:
    print(_CONTROL.sub("?", result), flush=True)
