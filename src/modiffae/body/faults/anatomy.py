"""Which markers keep their distance on a human body, by their sites."""

from collections import Counter
from functools import lru_cache
from itertools import combinations

import numpy as np

from modiffae.body.faults.links import FIRM, SLIDING, RigidLinks
from modiffae.body.sites import SIDES, Site

# A marker at a joint moves with both segments that meet there.
_AT_JOINTS = {
    "knee": ("thigh", "shank"),
    "ankle": ("shank", "foot"),
    "shoulder": ("upper arm",),
    "elbow": ("upper arm", "forearm"),
    "wrist": ("forearm", "hand"),
}
_LOOSE = ("spine", "back", "face", "fingers", "collar", "toe tip", "hip centre")
_SLIDING = ("knee", "trochanter", "shoulder", "sternum", "clavicle notch")
_LOW = ("heel", "toe", "foot", "hand", "fingers", "wrist")
_CLUSTERS = ("pelvis", "head", "thigh", "shank", "upper arm", "forearm", "hand")
# Metres between bony landmarks, which are placed alike on both sides.
_USUAL = {
    frozenset(pair.split(", ")): metres
    for pair, metres in {
        "asis, psis": 0.19,
        "asis, psis, across": 0.27,
        "knee, ankle": 0.41,
        "ankle, heel": 0.08,
        "ankle, toe": 0.15,
        "heel, toe": 0.2,
        "heel, toe medial": 0.2,
        "heel, toe lateral": 0.18,
        "elbow, wrist radial": 0.26,
        "elbow, wrist ulnar": 0.26,
        "elbow, wrist": 0.26,
        "wrist radial, wrist ulnar": 0.07,
        "wrist radial, hand": 0.09,
        "wrist ulnar, hand": 0.09,
    }.items()
}


@lru_cache(maxsize=16)
def rigid_links(sites: tuple[Site | None, ...]) -> RigidLinks:
    """Among points that have these `sites`."""
    names = [site.name if site else "" for site in sites]
    alone = {name: names.index(name) for name, count in Counter(names).items() if count == 1}
    sides, places = zip(*map(_side_and_place, names), strict=True)
    others = dict(zip(SIDES, SIDES[::-1], strict=True))
    opposites = [
        alone.get(f"{others.get(side)} {place}", at) if names[at] in alone else at
        for at, (side, place) in enumerate(zip(sides, places, strict=True))
    ]
    # Two points for one landmark come from two systems, as in OpenCap's files, and differ.
    segments = [
        _segments_under(site)
        if site and (site.name in alone or place.startswith(_CLUSTERS))
        else set()
        for site, place in zip(sites, places, strict=True)
    ]
    ends = [
        pair for pair in combinations(range(len(sites)), 2) if segments[pair[0]] & segments[pair[1]]
    ]

    def usual(first: int, second: int) -> float:
        across = {"across"} if sides[first] != sides[second] else set()
        known = _USUAL.get(frozenset({places[first], places[second], *across}), np.nan)
        return known if {names[first], names[second]} <= alone.keys() else np.nan

    sliding = [any(places[at].startswith(_SLIDING) for at in pair) for pair in ends]
    return RigidLinks(
        np.array(ends, int).reshape(-1, 2),
        np.array([usual(*pair) for pair in ends]),
        np.where(sliding, SLIDING, FIRM),
        np.array(opposites),
        np.array([(side == SIDES[0]) - (side == SIDES[1]) for side in sides]),
        np.array([place.startswith(_LOW) for place in places]),
    )


def _side_and_place(name: str) -> tuple[str, str]:
    side, _, place = name.partition(" ")
    return (side, place) if side in SIDES else ("", name)


def _segments_under(site: Site) -> set[str]:
    side, place = _side_and_place(site.name)
    if place in _LOOSE or len(site.segments) > 1:
        return set()
    own = _AT_JOINTS.get(place.split()[0], site.segments)
    return {name if name in ("pelvis", "chest", "head") else f"{side} {name}" for name in own}
