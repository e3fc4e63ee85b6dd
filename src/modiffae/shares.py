"""Shares as text. Only all is written as all, and only none as none."""

_MOST_DECIMALS = 8


def percent(share: float) -> str:
    """379 of 380 is "99.7%": with decimals where a whole number would say 0% or 100%."""
    return _short_of_the_ends(100 * share, 100, 0) + "%"


def fraction(share: float, decimals: int = 2) -> str:
    """The same, from 0 to 1."""
    return _short_of_the_ends(share, 1, decimals)


def _short_of_the_ends(part: float, whole: int, decimals: int) -> str:
    part = float(part)  # NumPy's numbers round otherwise than they are printed
    while 0 < part < whole and round(part, decimals) in (0, whole) and decimals < _MOST_DECIMALS:
        decimals += 1
    return f"{part:.{decimals}f}"
