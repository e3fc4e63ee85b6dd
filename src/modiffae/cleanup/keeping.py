"""Keeping parts of the body exactly as they were, relative to what they hang on."""

from collections.abc import Sequence

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import carry
from modiffae.data.attributes import name_key
from modiffae.errors import ModiffaeError
from modiffae.motion import Array

TIMING, STEPS = "timing", "steps"


def keepable(body: Body, walks: bool) -> tuple[str, ...]:
    return (*body.parts, TIMING, *[STEPS] * walks)


def parts_to_keep(
    body: Body, only: Sequence[str], keep: Sequence[str], walks: bool = False
) -> frozenset[str]:
    """From the names given, which may be joined by commas. Keeping a part keeps the timing too.
    In `walks` only the legs do that, and they keep the steps as well."""

    def known(names: Sequence[str], valid: Sequence[str]) -> set[str]:
        names = [names] if isinstance(names, str) else names
        asked = {name_key(name) for joined in names for name in joined.split(",")} - {""}
        if unknown := sorted(asked - set(valid)):
            raise ModiffaeError(f"there is no part '{unknown[0]}'; use {', '.join(valid)}")
        return asked

    changed, kept = (
        known(only, list(body.parts)),
        known(keep, keepable(body, walks)),
    )
    if both := changed & kept:
        raise ModiffaeError(f"{', '.join(sorted(both))} cannot be both kept and changed")
    kept |= set(body.parts) - changed if changed else set()
    if kept >= set(body.parts):
        raise ModiffaeError("every part is kept, so there is nothing to edit")
    if walks:
        return frozenset(kept | {TIMING, STEPS} if "legs" in kept else kept)
    return frozenset(kept | {TIMING} if kept else ())


def keep_parts(body: Body, edited: Array, source: Array, kept: frozenset[str]) -> Array:
    """`edited` (frames, points, 3) with the `kept` parts of `source`.

    Kept legs stay where they were in the room, and the rest of the body rides on their pelvis.
    """
    pelvis, chest = (list(body.girdles[name]) for name in ("pelvis", "chest"))
    points = {name: list(own) for name, own in body.parts.items()}
    result = np.copy(edited)
    if "legs" in kept:
        # Shifted but not turned, so that the edited trunk keeps its lean against gravity.
        result += (source[:, pelvis] - edited[:, pelvis]).mean(1, keepdims=True)
        result[:, points["legs"] + pelvis] = source[:, points["legs"] + pelvis]
    if "trunk" in kept:
        result[:, points["trunk"]] = _carry(source, pelvis, result, points["trunk"])
    for part in set(points) & {"arms", "head"}:
        if part in kept:
            own = points[part] + chest
            result[:, own] = _carry(source, chest, result, own)
    for part in set(points) & {"arms", "head"} - kept:
        result[:, points[part]] = _carry(edited, chest, result, points[part])
    return result


def held_segments(body: Body, kept: frozenset[str]) -> tuple[int, ...]:
    """The joints of an own skeleton that keep their rotation against their parent, which for the
    root is the room. Its points alone do not say that, as a joint may aim at another part."""
    if not (body.layout and body.layout.skeleton):
        return ()
    held = np.isin(list(body.parts), list(kept))[body.part_of]
    held[body.chain.root] = "legs" in kept
    return tuple(np.flatnonzero(held[: len(body.layout.skeleton.joints)]).tolist())


def _carry(origin: Array, girdle: list[int], target: Array, moved: list[int]) -> Array:
    """The `moved` points of `origin`, taken along as its `girdle` is laid on that of `target`."""
    return carry(origin[:, moved], origin[:, girdle], target[:, girdle])
