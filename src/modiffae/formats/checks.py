"""Limits and refusals that every format shares. Causes are worded to follow a file's name."""

from modiffae.errors import ModiffaeError

# One hour of 200 points at 250 Hz is 2.9 GB of C3D.
MAX_FILE_BYTES = 4 * 2**30
MIN_RATE, MAX_RATE = 0.001, 1_000_000
# The key in `Motion.extras` that lists the parts of a file which were passed over.
UNREAD = "unread"
# The key of the glTF character that a motion came from.
CHARACTER = "character"


def choose_rate(given: float | None, stated: float, problem: str = "states no frame rate") -> float:
    """The user's rate if there is one, else the file's."""
    rate = stated if given is None else given
    if MIN_RATE <= rate <= MAX_RATE:
        return float(rate)
    if given is None:
        raise ModiffaeError(f"{problem}; give the frames a second with --rate")
    raise ModiffaeError(f"the rate must be from {MIN_RATE} to {MAX_RATE:,} Hz, not {given:g}")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def cut_off(promised: int, found: int, advice: str = "") -> ModiffaeError:
    return ModiffaeError(
        f"is cut off: its header promises {promised:,} frames and it holds {found:,}{advice}"
    )


def check_expansion(numbers: int, file_bytes: int) -> None:
    """Refuse a small file whose header would have it fill the memory with blanks."""
    if numbers > 8 * file_bytes + 100_000:
        raise ModiffaeError("is damaged: its header names far more points than it has data for")
