"""Differences in a patient's words."""

from collections.abc import Sequence

from modiffae.differences.measures import BOTH, Measure

_WAYS = {
    "down": {"out": "down", "turn": "lowest point", "back": "up"},
    "up": {"out": "up", "turn": "highest point", "back": "down"},
    "out": {"out": "out", "turn": "turning point", "back": "back"},
}
_MOMENTS = {
    "start": "at the start",
    "out": "on the way {out}",
    "turn": "at the {turn}",
    "back": "on the way {back}",
    "stance": "in mid-stance",
    "swing": "in mid-swing",
}
# The factor on a value, and how it is written.
_UNITS = {
    "m": (100, "{:.0f} cm"),
    "°": (1, "{:.0f}°"),
    "%": (1, "{:.0f}%"),
    "s": (1, "{:.2f} s"),
    "m/s": (1, "{:.2f} m/s"),
    "steps/min": (1, "{:.0f} steps a minute"),
}


def when(moment: str, way: str) -> str:
    return _MOMENTS.get(moment, moment).format(**_WAYS[way])


def clause(measure: Measure, side: str, value: float, reference: float, way: str) -> str:
    factor, written = _UNITS[measure.unit]
    text = (measure.both if side == BOTH else measure.one).format(**_WAYS[way])
    text = text.replace("?", side).replace("~", measure.more if value > reference else measure.less)
    return text.replace("#", written.format(factor * abs(value - reference)))


def sentence(moment: str, clauses: Sequence[str]) -> str:
    listed = ", and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))
    text = f"{moment}{',' * (moment == 'throughout')} {listed}.".lstrip()
    return text[0].upper() + text[1:]
