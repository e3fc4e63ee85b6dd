"""Which side each edited repetition is done on."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from modiffae.body.sites import SIDES
from modiffae.data.attributes import Attribute, name_key
from modiffae.editing.direction import Direction, Targets
from modiffae.editing.encoding import EncodedClip, encode_clips
from modiffae.errors import ModiffaeError
from modiffae.features.sides import names_tell_sides, working_side
from modiffae.model.stride_novelty import StrideNovelty
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.segments.postures import MOMENTS

SIDE = "side"
Votes = Callable[[], int]  # gives the `side_votes` of a whole recording


def side_attribute(model: Trained) -> tuple[Attribute, ...]:
    """The side, if an edit can choose it and no label names it."""
    free = model.novelty.mirrors.any() and names_tell_sides(model.body) and not _labels_side(model)
    return (Attribute(SIDE, "categorical", SIDES),) * bool(free)


def _labels_side(model: Trained) -> bool:
    return any(name_key(one.name) == SIDE for one in model.public_attributes)


def split_side(model: Trained, targets: Targets) -> tuple[Targets, str | None]:
    """The model's own targets, and the side. A model whose labels name the side takes it as one."""
    asked = [value for name, value in targets.items() if name_key(name) == SIDE]
    if _labels_side(model) or not asked:
        return targets, None
    if not side_attribute(model):
        raise ModiffaeError("this model knows no movement that it can do on either side")
    if len(asked) > 1 or (side := name_key(str(asked[0]))) not in SIDES:
        raise ModiffaeError(f"side is {' or '.join(SIDES)}, not {' and '.join(map(str, asked))}")
    return {name: value for name, value in targets.items() if name_key(name) != SIDE}, side


def is_other_side(model: Trained, side: str) -> bool:
    """Whether clips on that `side` are mirror images of those that the model works on."""
    body = model.body
    if isinstance(model.novelty, StrideNovelty):
        return side != SIDES[int(model.novelty.right)]
    # Each movement is followed by its mirror image.
    usual = model.templates.movements[::2].reshape(-1, MOMENTS, body.size, 3)
    right = working_side(body, usual * np.sqrt(MOMENTS * body.size)).sum() >= 0
    return side != SIDES[int(right)]


def nearer_images(
    model: Trained, clips: Sequence[EncodedClip], direction: Direction
) -> list[EncodedClip]:
    """Where labels tell the sides apart, a clip's mirror image may be nearer to its target than the
    clip is. An edit starts from that, as no blend of two sides is a movement."""
    if model.novelty.mirrors.any() or not model.body.symmetric or direction.same_movement.all():
        return list(clips)
    images = encode_clips(model, [one.clip for one in clips], mirrored=True)
    named = model.labels.categorical
    return [
        image
        if (image.codes == target)[named].sum() > (one.codes == target)[named].sum()
        and not image.rejection_reason
        else one
        for one, image, target in zip(clips, images, direction.target, strict=True)
    ]


def choose_sides(
    model: Trained,
    clips: Sequence[EncodedClip],
    direction: Direction,
    side: str | None,
    votes: Votes | None = None,
) -> list[bool]:
    """Whether each is to be done on the other side than the usual one.

    Each keeps its own. In a new movement, those that have none, as squats, all take the
    recording's commoner one. `votes` are asked for that if the `clips` are only some of its own.
    """
    mirrored, sided = np.array([one.verdict.mirrored for one in clips]), _sided(model, clips)
    if side:
        asked = is_other_side(model, side)
        return list(map(bool, np.where(direction.same_movement & ~sided, mirrored, asked)))
    keeps = direction.same_movement | sided
    commoner = not keeps.all() and (votes() if votes else side_votes(model, clips)) > 0
    return list(map(bool, np.where(keeps, mirrored, commoner)))


def side_votes(model: Trained, clips: Sequence[EncodedClip]) -> int:
    """By how many the one-sided ones on the other side outnumber those on the usual one."""
    sided = compress(clips, _sided(model, clips)) if clips else ()
    return sum(1 if one.verdict.mirrored else -1 for one in sided)


def _sided(model: Trained, clips: Sequence[EncodedClip]) -> Array:
    """(clips,): whether most of those that show its movement are one-sided."""
    movements = np.array([one.codes[model.names_movement] for one in clips])
    peers = (movements[:, None] == movements).all(-1)
    return np.asarray(2 * (peers @ [int(one.verdict.one_sided) for one in clips]) > peers.sum(1))
