"""Who is in a file and how they stand, whether it holds points or a rig."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from modiffae.body.axes import SIGNED_AXES, to_z_up
from modiffae.body.gaps import ever_seen
from modiffae.body.human.anatomy import LEG, LEG_JOINTS, POINTS, both_sides
from modiffae.body.human.completion import Joints
from modiffae.body.human.plausibility import Implausible, faces_backwards, leg_length
from modiffae.body.names import subjects_of
from modiffae.body.placement import WorldTransform
from modiffae.body.sites import (
    SIDES,
    Site,
    sites_of,
    split_prefixes,
)
from modiffae.errors import MappingNeeded
from modiffae.motion import Array, Motion

MAPPABLE = (*LEG_JOINTS, *both_sides("? toe, ? shoulder, ? elbow, ? wrist, head"))


def people_in(motion: Motion, mapping: Mapping[str, str] | None) -> dict[str, dict[int, Site]]:
    """Each subject's points that are seen and have a known site, by their place in the file."""
    seen = ever_seen(motion.positions).tolist()
    people: dict[str, dict[int, Site]] = defaultdict(dict)
    for subject, places in subjects_of(motion).items():
        names = tuple(motion.names[at] for at in places)
        prefixes = [prefix for prefix, _ in split_prefixes(names)]
        several = len(set(prefixes) - {""}) > 1
        people[subject] = {}
        for at, prefix, site in zip(places, prefixes, sites_of(names, mapping), strict=True):
            if site and seen[at]:
                people[prefix if several and prefix else subject][at] = site
    return people


def mapping_needed(motion: Motion, cause: str, joints: list[str]) -> MappingNeeded:
    rows = " / ".join(f"?,{joint}" for joint in joints)
    return MappingNeeded(
        f"{motion.source}: {cause}. Give --mapping a table with your name for each ?: "
        f"yours,model / {rows}",
        MAPPABLE,
    )


def world_of(legs: Joints, up: Array | None) -> WorldTransform:
    """From some frames of points near the leg joints. The size is a first guess."""
    spans = np.concatenate([legs[f"{side} hip"] - legs[f"{side} ankle"] for side in SIDES])
    size = leg_length(legs)
    if not 0 < size < np.inf:
        raise Implausible("its legs have no length")
    axes = to_z_up(SIGNED_AXES[np.argmax(SIGNED_AXES @ spans.sum(0))] if up is None else up)
    # Game engines and some cameras have left-handed axes.
    return WorldTransform(
        axes * [[-1], [1], [1]] if faces_backwards(legs) else axes, LEG / size, 0.0
    )


def seen_points(names: set[str]) -> Array:
    shown = names | {"pelvis"}
    if {"left shoulder", "right shoulder"} <= shown or "neck" in shown:
        shown |= {"neck", "chest"}
    return np.array([name in shown for name in POINTS])


def set_aside(faults: list[str]) -> tuple[str, ...]:
    return tuple(f"{fault}, so it was set aside" for fault in dict.fromkeys(faults))
