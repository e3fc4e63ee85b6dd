"""A still picture of journeys: each figure at several places on its route, among its prints."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.motion import Array
from modiffae.viewer import style
from modiffae.viewer.actor import Actor
from modiffae.viewer.camera import Cell, camera_across
from modiffae.viewer.drawing import Drawing, Text
from modiffae.viewer.floor import draw_disc, draw_ground, draw_marks, draw_shadow
from modiffae.viewer.following import ground_under
from modiffae.viewer.keyframes import keyframes, well_seen
from modiffae.viewer.lanes import MARGIN, Lanes
from modiffae.viewer.overview import Overview
from modiffae.viewer.pose import draw_body
from modiffae.viewer.stretch import Stretch, stretches
from modiffae.viewer.tracks import footing

_LARGEST_LANE = np.array([1200, 330])  # pixels
_CAPTION = 26  # pixels
_SPACING = 0.9  # metres of route between figures, at least
_CLEAR = 0.5  # metres across the page that keep two figures apart
_MOST_FIGURES = 6  # more would stand on most of the prints
_STEP = 0.7  # seconds of marks beyond each end, as the first figure already stands on a print
_DISC = 0.55  # metres: the reach of a body on the spot, in a picture that it shares with journeys


def travel_strip(actors: Sequence[Actor]) -> Drawing:
    parts = stretches(actors)
    grounds = [
        ground_under(actor.route.points[part.frames])
        for actor, part in zip(actors, parts, strict=True)
    ]
    half = np.max([np.ptp(ground, axis=0) for ground in grounds], axis=0) / 2
    actors = [_framed(actor, ground, half) for actor, ground in zip(actors, grounds, strict=True)]
    rows = [
        _spaced(actor, part) if actor.travels else _some_keyframes(actor, half[0])
        for actor, part in zip(actors, parts, strict=True)
    ]
    poses = [actor.around_focus(row) for actor, row in zip(actors, rows, strict=True)]
    lanes = Lanes(camera_across(poses, half), poses, _LARGEST_LANE, _CAPTION)
    drawing = lanes.sheet(actors)
    for lane, (actor, part, row) in enumerate(zip(actors, parts, rows, strict=True)):
        if actor.travels:
            columns = _draw_journey(drawing, lanes.cell(lane), actor, part, row, half)
            _describe(drawing, lanes, lane, actor, part)
        else:
            columns = _draw_on_the_spot(drawing, lanes.cell(lane), actor, row)
        drawing.texts += [
            Text(f"{frame / actor.rate:.2f} s", x, lanes.bottom(lane) + 18, align="center")
            for frame, x in zip(row, columns, strict=True)
        ]
    return drawing


def _framed(actor: Actor, ground: Array, half: Array) -> Actor:
    """With the start of its `ground` at the left of a floor that reaches `half` (2,) metres."""
    if not actor.travels:
        return replace(actor, focus=footing(actor.body.points))
    focus = [ground[0, 0] + half[0], ground[:, 1].mean(), 0]
    return replace(actor, focus=np.tile(focus, (actor.frames, 1)))


def _spaced(actor: Actor, part: Stretch) -> Array:
    """Frames at even distances, less those in which a figure would hide an earlier one."""
    frames = np.intersect1d(well_seen(actor), part.frames)
    frames = frames if len(frames) else part.frames
    covered, x = actor.route.covered[frames], actor.route.points[:, 0]
    count = int(np.clip(np.ptp(covered) / _SPACING + 1, 3, _MOST_FIGURES))
    options = [
        frames[np.abs(covered[:, None] - np.linspace(covered[0], covered[-1], stops)).argmin(0)]
        for stops in range(count, min(count, _MOST_FIGURES - 1) - 1, -1)
    ]
    kept: list[int] = []
    # Figures that are a whole stride apart would all have one pose.
    for frame in max(options, key=lambda option: _variety(actor, option)):
        if (np.abs(x[kept] - x[frame]) > _CLEAR).all():
            kept.append(frame)
    return np.array(kept)


def _variety(actor: Actor, frames: Array) -> float:
    """How much each pose differs from the one before, in metres."""
    poses = actor.body.points[frames, :, :2] - actor.route.points[frames, None]
    return float(np.nan_to_num(np.abs(np.diff(poses, axis=0))).mean())


def _some_keyframes(actor: Actor, reach: float) -> Array:
    frames = keyframes(actor)
    return frames[np.linspace(0, len(frames) - 1, min(int(reach / _DISC), len(frames)), dtype=int)]


def _draw_journey(
    drawing: Drawing, cell: Cell, actor: Actor, part: Stretch, row: Array, half: Array
) -> Array:
    """Returns how far across (figures,) each figure stands, in pixels."""
    assert actor.marks
    focus, corners = actor.focus[0], np.stack([-half, half])
    draw_ground(drawing, cell, focus, corners)
    for frame in row:
        draw_shadow(drawing, cell, actor, frame, style.FAINT_SHADOW)
    made = actor.marks.made_in(part.first / actor.rate - _STEP, part.last / actor.rate + _STEP)
    draw_marks(drawing, cell, actor, made, focus, corners)
    places = actor.route.points[row] - focus[:2]
    for frame in row[np.argsort(-places[:, 1].round(1), kind="stable")]:
        draw_body(drawing, cell, actor, frame)
    return cell.on_floor(places)[:, 0]


def _draw_on_the_spot(drawing: Drawing, cell: Cell, actor: Actor, row: Array) -> Array:
    """As `_draw_journey`, with a floor for each figure, which says that it has not moved."""
    camera = replace(cell.camera, reach=_DISC, floor=None)
    offsets = (2 * np.arange(len(row)) + 1 - len(row)) * _DISC * cell.scale
    for frame, offset in zip(row, offsets, strict=True):
        own = Cell(camera, cell.centre + [offset, 0], cell.scale)
        draw_disc(drawing, own, actor.focus[frame])
        draw_shadow(drawing, own, actor, frame, style.FAINT_SHADOW)
        draw_body(drawing, own, actor, frame)
    return np.asarray(cell.centre[0] + offsets)


def _describe(drawing: Drawing, lanes: Lanes, lane: int, actor: Actor, part: Stretch) -> None:
    words, partial = (
        f"{actor.route.metres:.1f} m in {actor.seconds:.1f} s",
        not part.is_all_of(actor),
    )
    if partial:
        overview = Overview(actor.route, lanes.width - MARGIN, lanes.top(lane) + 22)
        overview.draw(drawing, part.first, part.last)
    lanes.note(drawing, lane, f"part of {words}" if partial else words, partial)
