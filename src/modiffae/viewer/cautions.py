"""What a reader must know before copying a figure, with no name from a file and no option."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from modiffae.motion import Motion
from modiffae.viewer.actor import LONGEST_BRIDGE, Actor

if TYPE_CHECKING:
    from modiffae.differences.comparison import Comparison
    from modiffae.editing.outcome import Edit

_LOOKS = 2000  # frames in which gaps are looked for
_MOST_REGIONS = 3  # that are named
_REGIONS = {
    "head": ("head", "nose", "face"),
    "arm": ("shoulder", "arm", "elbow", "forearm"),
    "hand": ("wrist", "hand", "fingers"),
    "leg": ("thigh", "knee", "shank"),
    "foot": ("ankle", "heel", "toe", "foot"),
}


def about_edit(edit: "Edit") -> Iterator[str]:
    if failed := dict.fromkeys(check.name for check in edit.checks if not check.passed):
        yield f"Do not copy this edit: it failed the physical check ({', '.join(failed)})."
    if edit.motion is edit.source:
        yield "Nothing was changed" + (": it is already as asked." if edit.reached else ".")
    if edit.request.force:
        yield "This edit was forced: the usual safeguards were switched off."
    if not edit.reached:
        yield "The target was not reached" + (
            ", or not throughout." if len(edit.after.repetitions) > 1 else "."
        )
    if edit.doubts:
        yield "The model cannot be relied on to judge this change."
    if not edit.after.familiar and not edit.request.examples:
        yield "The result is unlike the movements that the model knows."
    if edit.motion is not edit.source and any(one.reason != "a pause" for one in edit.left_alone):
        yield "Part of the recording was left as it was."
    if edit.distrusted_points:
        yield "Some markers or joints were out of place, so the recorded figure may be wrong there."


def about_comparison(comparison: "Comparison") -> Iterator[str]:
    if not comparison.same_movement:
        yield "These are different movements."
    if comparison.mirrored:
        yield "The reference was done on the other side, so its mirror image is shown."


def about_gaps(motions: Sequence[Motion], actors: Sequence[Actor]) -> Iterator[str]:
    for motion, actor in zip(motions, actors, strict=False):
        if regions := _regions_with_gaps(motion, actor):
            where = " and the ".join(filter(None, [", the ".join(regions[:-1]), regions[-1]]))
            where = f"the {where}" if len(regions) <= _MOST_REGIONS else "much of the body"
            whose = f" in “{actor.title}”" * (len(motions) > 1)
            yield f"Markers are missing on {where}{whose}, so the figure may be wrong there."


def _regions_with_gaps(motion: Motion, actor: Actor) -> list[str]:
    sites, step = actor.placement.sites, 1 + motion.frames // _LOOKS
    unseen = ~np.isfinite(motion.positions[::step, list(sites), 0])
    # Before the person arrives and after they leave, nothing is missing.
    present = np.flatnonzero(~unseen.all(1))
    if not len(present):
        return []
    lost = unseen[present[0] : present[-1] + 1].sum(0) * step / motion.rate > LONGEST_BRIDGE
    regions = (_region(site) for site, gone in zip(sites.values(), lost, strict=True) if gone)
    return list(dict.fromkeys(regions))


def _region(site: str) -> str:
    words = site.split()
    region = next((name for name, own in _REGIONS.items() if {*own} & {*words}), "")
    if region in ("", "head"):
        return region or "trunk"
    return f"{words[0]} {region}"
