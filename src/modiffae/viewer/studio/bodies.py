"""What the studio draws in place of the player's mannequin: named points, or a character."""

from typing import Any

import numpy as np

from modiffae import formats
from modiffae.body.sites import split_prefixes
from modiffae.viewer.packing import packed
from modiffae.viewer.studio.tab import Result

_HEADROOM = 1.3  # a skin reaches past its skeleton


def with_bodies(result: Result, naming: bool) -> dict[str, Any]:
    """The data of the result's scene."""
    assert result.scene and result.motion
    data, character = result.scene.data(), formats.character_of(result.motion)
    motions = [result.motion, *([result.edit.motion] if result.edit else [])]
    for motion, actor, own in zip(motions, result.scene.actors, data["actors"], strict=False):
        frames, place = slice(None, None, round(motion.rate / actor.rate)), actor.placement
        if naming:
            points = packed(place.apply(motion.positions[frames]), "<f4")
            labels = [rest for _, rest in split_prefixes(tuple(motion.names))]
            own["named"] = {"names": motion.names, "labels": labels, "points": points}
        elif character:
            tracks = [
                (node, kind, packed(values[frames], "<f4"))
                for node, moved in character.tracks(motion).items()
                for kind, values in moved.items()
            ]
            matrix = np.column_stack([place.matrix, -place.origin]).ravel().tolist()
            own["skin"] = {"matrix": matrix, "tracks": tracks}
    if character:
        data["camera"]["above"] *= _HEADROOM
    return data
