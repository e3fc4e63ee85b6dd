"""From where to look, and how a point in the room falls on the page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.motion import Array
from modiffae.viewer.actor import Actor
from modiffae.viewer.following import IN_FRAME
from modiffae.viewer.style import DISTANCE, ELEVATION, TRAVEL_ELEVATION
from modiffae.viewer.tracks import mean_of_seen

# Always oblique: from the very front a bend is invisible, and from the side one limb hides another.
_AZIMUTHS = np.radians([-32, 32, -45, 45, -58, 58])
_FLESH = 0.11  # metres from a point to the outside of the body, at most


@dataclass(frozen=True, eq=False)
class Camera:
    azimuth: float  # radians from the body's front towards its left
    height: float  # metres from the floor to the top of what is shown
    reach: float  # metres from the focus to the side of what is shown
    elevation: float = ELEVATION  # radians that it looks down
    floor: Array | None = None  # (2,) metres from the focus to the edges of a journey's floor

    @property
    def distance(self) -> float:
        return DISTANCE * max(self.height / 2, self.reach)

    @property
    def floor_radius(self) -> float:
        return float(np.clip(0.9 * self.reach, 0.3 * self.height, 2 * self.height))

    def project(self, points: Array) -> tuple[Array, Array]:
        """For `points` (..., 3) in metres from the focus: their places (..., 2) on the page, in
        metres rightward and downward, and how much nearness magnifies them (...)."""
        rightward, towards = _axes(self.azimuth, self.elevation)
        centred = points - [0, 0, self.height / 2]
        zoom = self.distance / np.maximum(self.distance - centred @ towards, self.distance / 4)
        page = np.stack([centred @ rightward, centred @ np.cross(rightward, towards)], axis=-1)
        return page * zoom[..., None], zoom

    def bounds(self, poses: Sequence[Array]) -> tuple[Array, Array]:
        """The corners (2,) on the page of a box around all `poses` (..., 3) and the floor."""
        page, _ = self.project(_pooled(poses))
        floor, _ = self.project(self.floor_rim())
        page = np.concatenate([page - _FLESH, page + _FLESH, floor])
        limit = 1.3 * (self.height + self.reach)  # a stray marker must not shrink the body
        return np.maximum(page.min(0), -limit), np.minimum(page.max(0), limit)

    def floor_rim(self) -> Array:
        """(corners, 3) metres from the focus."""
        if self.floor is not None:
            return np.pad(rectangle(np.stack([-self.floor, self.floor])), ((0, 0), (0, 1)))
        turn = np.linspace(0, 2 * np.pi, 72, endpoint=False)
        return self.floor_radius * np.stack([np.cos(turn), np.sin(turn), 0 * turn], axis=1)


@dataclass(frozen=True, eq=False)
class Cell:
    """The part of a drawing that one pose takes."""

    camera: Camera
    centre: Array  # (2,) pixels: where the camera's axis meets the page
    scale: float  # pixels a metre

    def project(self, points: Array) -> tuple[Array, Array]:
        """Pixels (..., 2), and pixels a metre (...), at `points` (..., 3) from the focus."""
        page, zoom = self.camera.project(points)
        return self.centre + self.scale * page, self.scale * zoom

    def on_floor(self, places: Array) -> Array:
        """Pixels (..., 2) at `places` (..., 2) on the floor, in metres from the focus."""
        return self.project(np.concatenate([places, 0 * places[..., :1]], axis=-1))[0]


def camera_for(actors: Sequence[Actor]) -> Camera:
    """Looks across a journey, or else across the movement from the side that moves more."""
    samples = [sample_of(actor) for actor in actors]
    if (ground := actors[0].ground) is not None:
        return camera_across(samples, np.minimum(np.ptp(ground, axis=0) / 2, IN_FRAME))
    points = _pooled(samples)
    reach = np.percentile(np.hypot(points[:, 0], points[:, 1]), 99.8) + _FLESH
    merits = sum(map(_merits, samples))
    return Camera(float(_AZIMUTHS[np.argmax(merits)]), _height(points), float(reach))


def camera_across(poses: Sequence[Array], floor: Array) -> Camera:
    """Square to X, so that travel runs rightward and equal strides look equal. It stands well
    back, or a route that veers towards it would be magnified."""
    reach = max(float(floor.max()), float(IN_FRAME[0]))
    return Camera(-np.pi / 2, _height(_pooled(poses)), reach, TRAVEL_ELEVATION, floor)


def rectangle(corners: Array) -> Array:
    """All four corners (4, 2), from the low and the high one (2, 2)."""
    return corners[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]


def sample_of(actor: Actor) -> Array:
    """Poses (frames, points, 3) from all through the motion, in metres from the focus."""
    return actor.around_focus(np.arange(0, actor.frames, max(1, actor.frames // 150)))


def _height(points: Array) -> float:
    return max(float(np.percentile(points[:, 2], 99.8)) + _FLESH, 0.2)


def _pooled(poses: Sequence[Array]) -> Array:
    """All the seen points (points, 3)."""
    points = np.concatenate([pose.reshape(-1, 3) for pose in poses])
    return np.asarray(points[np.isfinite(points @ np.ones(3))])


def _axes(azimuth: float, elevation: float) -> tuple[Array, Array]:
    """Unit vectors (3,) to the right of the page, and out of it."""
    cosine, sine, level = np.cos(azimuth), np.sin(azimuth), np.cos(elevation)
    return np.array([-sine, cosine, 0]), np.array([level * cosine, level * sine, np.sin(elevation)])


def _merits(poses: Array) -> Array:
    """(azimuths,): how much of the movement in `poses` (frames, points, 3) each shows."""
    rightward, towards = np.stack([_axes(azimuth, ELEVATION) for azimuth in _AZIMUTHS], -1)
    usual = np.nan_to_num(mean_of_seen(poses.swapaxes(0, 1)))
    movement = np.nan_to_num(poses - usual)
    seen_across = ((movement.reshape(-1, 3) @ rightward) ** 2).sum(0)
    nearness = (movement**2).sum(0).sum(-1) @ np.tanh(usual @ towards)
    return np.asarray(seen_across + 0.1 * nearness) / len(poses)
