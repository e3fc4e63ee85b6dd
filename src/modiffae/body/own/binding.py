"""From a file's points to an own body: upright, of the reference size, with no gaps."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from modiffae.body.axes import SIGNED_AXES, guess_up, to_z_up
from modiffae.body.binding import Binding, check_gaps, check_recording, check_together
from modiffae.body.body import Body
from modiffae.body.faults.anatomy import rigid_links
from modiffae.body.faults.mending import bind_mended, find_faults
from modiffae.body.floor import floor_height
from modiffae.body.geometry import kabsch, length
from modiffae.body.names import without_subject
from modiffae.body.own.layout import Layout
from modiffae.body.placement import WorldTransform
from modiffae.body.point_binding import PointBinding
from modiffae.body.rig_binding import RigBinding
from modiffae.body.sites import group_sites, is_on_skin, sites_of
from modiffae.body.timing import bridge_gaps
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion


def bind_own(
    body: Body,
    layout: Layout,
    motion: Motion,
    subject: str | None,
    mapping: Mapping[str, str],
    mending: bool = True,
) -> Binding:
    assert layout.prior and layout.segments
    check_recording(motion)
    found = layout.find(motion, subject, mapping)
    check_gaps(found.points, motion.source)
    world = _world(body, found.points, None if body.upright else guess_up(motion), motion.source)
    tracks, places = world.apply(found.points), found.columns.tolist()
    # By anatomy, as an own body also takes for rigid what merely stood still in its clips.
    sites = tuple(sites_of(body.names))
    mending &= not layout.skeleton and is_on_skin(group_sites(sites, places))
    if mending and (faults := find_faults(tracks, rigid_links(sites))):
        again = partial(bind_own, body, layout, subject=subject, mapping=mapping, mending=False)
        return bind_mended(motion, places, 0, faults, again)
    points = layout.prior.fill(tracks, body.steadiness)
    check_together(points, motion)
    shared: dict[str, Any] = {
        "motion": motion,
        "world": world,
        "points": points,
        "in_view": (0, motion.frames),
        "segments": layout.segments,
        "seen": np.ones(body.size, bool),
        "sources": {
            name: (without_subject(motion.names[at]),)
            for name, at in zip(body.names, places, strict=True)
            if at >= 0
        },
        "subject": found.subject,
        "in_company": found.in_company,
    }
    if layout.skeleton:
        driven = {at: segment for segment, at in enumerate(places) if at >= 0}
        return RigBinding(**shared, sensor="rig", driven=driven, anchors=(places[0],))
    absent = " ".join(name for name in body.names if name not in found.named)
    rides_on = layout.marker_set.rides_on if layout.marker_set else {}
    return PointBinding(
        **shared,
        sensor="markers",
        notes=(f"inferred the absent markers {absent} for the model; they stay absent",)
        * bool(absent),
        named={at: (rides_on[name],) for name, at in found.named.items() if name in rides_on},
        direct={at: point for point, at in enumerate(places) if at >= 0},
        has_floor=bool(body.feet),
        guessed=_guessed(body, tracks),
    )


def _guessed(body: Body, tracks: Array) -> Array:
    """(frames, points): where a marker and all its neighbours on the chain are in a gap."""
    seen = np.isfinite(tracks[..., 0])
    return np.asarray(seen.any(0) & ~(seen @ (body.chain.hops <= 1)))


def _world(body: Body, points: Array, up: Array | None, source: str) -> WorldTransform:
    seen = np.asarray(np.isfinite(points[..., 0]).any(0))
    sample = bridge_gaps(points)[np.linspace(0, len(points) - 1, 24).astype(int)]
    axes = to_z_up(up_by_pose(sample[::3, seen], body.reference[seen]) if up is None else up)
    parents = np.array(body.chain.parents)
    links = seen & seen[parents] & (parents >= 0)
    own_size = length(sample[:, links] - sample[:, parents[links]]).mean(0).sum()
    if not 0 < own_size < np.inf:
        raise ModiffaeError(f"{source}: its points do not form a body")
    scale = float(body.pose.usual_lengths[links].sum() / own_size)
    heights, root = sample @ axes[2], body.chain.root
    if seen[list(body.feet)].any():
        heights = heights[:, body.feet] - body.foot_heights / scale
    elif not body.feet and seen[root]:
        # With no floor to stand on, a root held in place is the one fixed height.
        heights = heights[:, [root]] - body.reference[root, 2] / scale
    return WorldTransform(axes, scale, float(floor_height(heights)))


def up_by_pose(poses: Array, reference: Array) -> Array:
    """The signed axis (3,) that stands `poses` (poses, points, 3) most like `reference`."""
    rising = kabsch(poses, reference)[..., 2].sum(0)
    return np.asarray(SIGNED_AXES[np.argmax(SIGNED_AXES @ rising)])
