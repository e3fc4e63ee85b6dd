"""Vicon's full-body Plug-in Gait marker set. A ? in a name stands for L and for R."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TypeVar

from modiffae.body.own.marker_set import MarkerSet, SegmentDefinition

T = TypeVar("T")

_MARKERS = (
    "LFHD RFHD LBHD RBHD C7 T10 CLAV STRN RBAK LSHO LUPA LELB LFRM LWRA LWRB LFIN "
    "RSHO RUPA RELB RFRM RWRA RWRB RFIN LASI RASI LPSI RPSI "
    "LTHI LKNE LTIB LANK LHEE LTOE RTHI RKNE RTIB RANK RHEE RTOE"
)
_PATHS = (
    "T10 LPSI RPSI",
    "?PSI ?ASI",
    "T10 RBAK C7 CLAV STRN",
    "C7 LBHD RBHD",
    "?BHD ?FHD",
    "?PSI ?THI ?KNE ?TIB ?ANK ?HEE ?TOE",
    "C7 ?SHO ?UPA ?ELB ?FRM ?WRA ?WRB",
    "?WRA ?FIN",
)


def _both_sides(table: Mapping[str, T], rename: Callable[[T, str], T]) -> dict[str, T]:
    words = {"L": "left", "R": "right"}
    return {
        key.replace("? ", f"{word} ").replace("?", side): rename(value, side)
        for side, word in words.items()
        for key, value in table.items()
    }


def _name(name: str, side: str) -> str:
    return name.replace("? ", "left " if side == "L" else "right ").replace("?", side)


def _segment(blends: SegmentDefinition, side: str) -> SegmentDefinition:
    start, end, twist = (
        {_name(name, side): weight for name, weight in blend.items()}
        for blend in (blends.start, blends.end, blends.twist)
    )
    return SegmentDefinition(start, end, twist)


_KNEE_AHEAD = {"?KNE": 0.4, "?ANK": -0.4, "?ASI": 0.4, "?PSI": -0.4}
_WRIST = {"?WRA": 0.5, "?WRB": 0.5}
_FOOT = {"?TOE": 1.0, "?HEE": -1.0}
_THUMB = {"?WRA": 1.0, "?WRB": -1.0}
# A thigh or upper arm takes its twist from the bent joint below it, and from the foot or the
# thumb's side when that joint is straight.
_SEGMENTS = {
    "head": SegmentDefinition(
        {"LBHD": 0.5, "RBHD": 0.5}, {"LFHD": 0.5, "RFHD": 0.5}, {"LFHD": 1, "RFHD": -1}
    ),
    "chest": SegmentDefinition({"T10": 1}, {"C7": 1}, {"CLAV": 1, "C7": -1}),
    "pelvis": SegmentDefinition(
        {"LPSI": 0.5, "RPSI": 0.5}, {"LASI": 0.5, "RASI": 0.5}, {"LASI": 1, "RASI": -1}
    ),
    "? upper arm": SegmentDefinition(
        {"?ELB": 1}, {"?SHO": 1}, {"?WRA": 1.5, "?WRB": -0.5, "?ELB": -1}
    ),
    "? forearm": SegmentDefinition(_WRIST, {"?ELB": 1}, _THUMB),
    "? hand": SegmentDefinition({"?FIN": 1}, _WRIST, _THUMB),
    "? thigh": SegmentDefinition({"?KNE": 1}, {"?ASI": 1}, {**_FOOT, **_KNEE_AHEAD}),
    "? shank": SegmentDefinition({"?ANK": 1}, {"?KNE": 1}, _FOOT),
    "? foot": SegmentDefinition({"?TOE": 1}, {"?HEE": 1}, {"?ANK": 1, "?HEE": -1}),
}

PLUG_IN_GAIT = MarkerSet(
    name="Plug-in Gait",
    markers=tuple(_MARKERS.split()),
    parents=_both_sides(
        {child: parent for path in _PATHS for parent, child in pairwise(path.split())}, _name
    ),
    centred=_both_sides(
        {
            "?UPA": ("?SHO", "?ELB"),
            "?FRM": ("?ELB", "?WRA"),
            "?THI": ("?PSI", "?KNE"),
            "?TIB": ("?KNE", "?ANK"),
            "RBAK": ("T10", "C7"),
        },
        lambda ends, side: (_name(ends[0], side), _name(ends[1], side)),
    ),
    aliases=_both_sides(
        {
            "?FWT": "?ASI",
            "?ASIS": "?ASI",
            "?BWT": "?PSI",
            "?PSIS": "?PSI",
            "?SHN": "?TIB",
            "?FRA": "?FRM",
            "?HEL": "?HEE",
            "RBAC": "RBAK",
        },
        _name,
    ),
    segments=_both_sides(_SEGMENTS, _segment),
    rides_on=_both_sides(
        {
            "?UPA": "? upper arm",
            "?FRM": "? forearm",
            "?THI": "? thigh",
            "?TIB": "? shank",
            "RBAK": "chest",
        },
        _name,
    ),
)

KNOWN_SETS = (PLUG_IN_GAIT,)
