"""The human body's points among markers or keypoints."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from modiffae.body.geometry import carry, cross, dot, length, perpendicular, unit
from modiffae.body.human.anatomy import LEG_JOINTS
from modiffae.body.human.completion import (
    CHEST_SHARE,
    OUTWARDS,
    UP,
    Joints,
    add_trunk,
    middle_joint,
    neck_between,
)
from modiffae.body.human.hinge_axes import elbow_axis, knee_axis
from modiffae.body.sites import SIDES, Sites
from modiffae.body.timing import looks
from modiffae.motion import Array

# Metres from a skin marker in to its joint's centre.
_DEPTH = {"knee": 0.055, "ankle": 0.04, "shoulder": 0.045, "elbow": 0.035}
_HALF_HIPS = 0.085  # metres from the midline to a hip's centre
# Sites that roughly show each joint of a leg, the best first.
_ROUGHLY = {
    "hip": ("hip centre", "hip", "trochanter", "asis", "psis", "thigh"),
    "knee": ("knee centre", "knee", "knee medial", "thigh", "shank"),
    "ankle": ("ankle centre", "ankle", "ankle medial", "heel", "foot", "toe"),
    "toe": ("toe", "toe tip", "toe medial", "toe lateral"),
}


def rough_legs(sites: Sites) -> dict[str, tuple[int, ...]]:
    """The points near each leg joint: enough to tell the size, and which way is up."""
    options = {
        f"{side} {joint}": [sites[name] for site in own if (name := f"{side} {site}") in sites]
        for side in SIDES
        for joint, own in _ROUGHLY.items()
    }
    return {joint: found[0] for joint, found in options.items() if found}


def lacking_legs(sites: Sites) -> list[str]:
    """The joints of the legs that no point tells of."""
    rough = rough_legs(sites)
    lacking = [joint for joint in LEG_JOINTS if joint not in rough]
    on_pelvis = (f"{side} {site}" for side in SIDES for site in _ROUGHLY["hip"][:-1])
    if not any(map(sites.get, on_pelvis)) and len(sites.get("pelvis", ())) < 3:
        lacking += ["left hip", "right hip"]
    return [joint for joint in LEG_JOINTS if joint in lacking]


class Locator:
    """Works out joints from `tracks` (frames, points, 3): metres, Z up, without gaps."""

    def __init__(self, tracks: Array, sites: Sites, on_skin: bool) -> None:
        self._tracks, self._sites, self._on_skin = tracks, sites, on_skin
        self.joints: Joints = {}
        self.sources: dict[str, tuple[int, ...]] = {}  # the points that each joint came from
        self._pelvis()
        for side in SIDES:
            self._leg(side)
        self._thorax()
        for side in SIDES:
            self._arm(side)
        if on_skin:
            self._centre_elbows()
        self._spine()
        self._head()

    @cached_property
    def _rough(self) -> Joints:
        return {name: self._mean(own) for name, own in rough_legs(self._sites).items()}

    @cached_property
    def _left(self) -> Array:
        return unit(self.joints["left hip"] - self.joints["right hip"])

    def _mean(self, places: Iterable[int]) -> Array:
        return _mean_of([self._tracks[:, at] for at in places])

    def _has(self, *sites: str) -> bool:
        return self._sites.keys() >= set(sites)

    def _at(self, *sites: str) -> Array:
        """The mean of those of `sites` that are there, each counting the same."""
        return _mean_of([self._mean(self._sites[site]) for site in sites if site in self._sites])

    def _set(self, joint: str, track: Array, *sites: str) -> None:
        self.joints[joint] = track
        self.sources[joint] = tuple(at for site in sites for at in self._sites.get(site, ()))

    def _take(self, joint: str, *options: str) -> bool:
        """Make `joint` the mean of the first of `options` whose sites, joined by +, are there."""
        side = joint.split()[0]
        for option in options:
            sites = [f"{side} {site}" if side in SIDES else site for site in option.split("+")]
            if self._has(*sites):
                self._set(joint, self._at(*sites), *sites)
                return True
        return False

    def _pelvis(self) -> None:
        ring = [f"{side} {site}" for site in ("asis", "psis") for side in SIDES] + ["sacrum"]
        behind = sum(map(self._has, ring[2:]))
        if (self._has(*ring[:2]) and behind) or (
            any(map(self._has, ring[:2])) and self._has(*ring[2:4])
        ):
            self._harrington(ring)
            return
        joints = ("hip centre",) if self._on_skin else ("hip centre", "hip")
        if all(self._take(f"{side} hip", *joints) for side in SIDES):
            return
        sides = self._rough["left hip"], self._rough["right hip"]
        centre, sites = (sides[0] + sides[1]) / 2, [f"? {site}" for site in _ROUGHLY["hip"][:-1]]
        left = unit(sides[0] - sides[1])
        if self._has("left trochanter") or self._has("left hip"):
            hips = [centre + OUTWARDS[side] * _HALF_HIPS * left for side in SIDES]
        elif self._has(*ring[:2]):
            centre = centre - 0.08 * UP - 0.05 * unit(cross(left, UP))
            hips = [centre + OUTWARDS[side] * _HALF_HIPS * left for side in SIDES]
        else:
            sites = ["pelvis", *ring]
            cluster = self._tracks[:, [at for site in sites for at in self._sites.get(site, ())]]
            centre = cluster.mean(1) - 0.08 * UP
            guesses = (centre + OUTWARDS[side] * _HALF_HIPS * left for side in SIDES)
            hips = [fixed_in(cluster, guess) for guess in guesses]
        for side, hip in zip(SIDES, hips, strict=True):
            self._set(f"{side} hip", hip, *(site.replace("?", side) for site in sites))

    def _harrington(self, ring: list[str]) -> None:
        """The hips by the regression of Harrington et al. (2007), from three markers or more."""
        pair = ring[:2] if self._has(*ring[:2]) else ring[2:4]
        across, middle = self._at(pair[0]) - self._at(pair[1]), self._at(*pair)
        left = unit(across)
        # A marker without its partner is moved onto the midline.
        front, back = (self._at(*own) for own in (ring[:2], ring[2:]))
        front, back = (each - dot(each - middle, left)[:, None] * left for each in (front, back))
        ahead = unit(front - back)
        spine = next(site for site in ring[:2] if self._has(site))
        width, depth = 2 * length(self._at(spine) - front).mean(), length(front - back).mean()
        centre = (
            front - (0.24 * depth + 0.0099) * ahead - (0.3 * width + 0.0109) * cross(ahead, left)
        )
        for side in SIDES:
            self._set(
                f"{side} hip", centre + OUTWARDS[side] * (0.33 * width + 0.0073) * left, *ring
            )
        self._set("pelvis front", centre + 0.1 * ahead, *ring)

    def _leg(self, side: str) -> None:
        hip, knee, ankle, heel, toe = (
            f"{side} {name}" for name in ("hip", "knee", "ankle", "heel", "toe")
        )
        at = self.joints
        self._take(heel, "heel")
        self._take(
            toe, "toe", "toe medial+toe lateral", "toe tip", "toe medial", "toe lateral", "foot"
        )
        outside = {}
        for joint in (knee, ankle):
            name = joint.split()[1]
            if self._take(joint, f"{name}+{name} medial", f"{name} centre"):
                continue
            for site, sign in ((name, 1), (f"{name} medial", -1)):
                if joint not in at and self._take(joint, site) and self._on_skin:
                    outside[joint] = sign * OUTWARDS[side] * _DEPTH[name]
        if ankle not in at:
            self._ankle_without_marker(side)
        if knee not in at:
            guess = middle_joint(at[hip], at[ankle], cross(self._left, at[hip] - at[ankle]))
            thigh = self._tracks[:, list(self._sites.get(f"{side} thigh", ()))]
            cluster = np.concatenate([at[hip][:, None], thigh], 1)
            self._set(knee, fixed_in(cluster, guess), f"{side} thigh")
        on_skin = {joint: at[joint] for joint in outside}
        # A second time, as markers beside a straight leg make it seem bent sideways.
        for _ in range(2 * bool(outside)):
            thigh, shank = unit(at[knee] - at[hip]), unit(at[ankle] - at[knee])
            by_foot = (
                cross(unit(at[toe] - at.get(heel, at[ankle])), shank) if toe in at else self._left
            )
            hinge = perpendicular(knee_axis(thigh, shank, by_foot), shank)
            for joint, depth in outside.items():
                at[joint] = on_skin[joint] - depth * hinge

    def _ankle_without_marker(self, side: str) -> None:
        ankle, heel, toe, shank = (f"{side} {name}" for name in ("ankle", "heel", "toe", "shank"))
        at = self.joints
        if heel not in at and self._has(shank):
            lowest = min(self._sites[shank], key=lambda place: self._tracks[:, place, 2].mean())
            at[ankle], self.sources[ankle] = self._tracks[:, lowest], (lowest,)
            return
        sole = 0.75 * at.get(heel, self._rough[ankle]) + 0.25 * at.get(toe, self._rough[ankle])
        self._set(ankle, sole + 0.04 * unit(self._rough[f"{side} knee"] - sole), heel, toe)

    def _thorax(self) -> None:
        top, bottom = ("c7", "clavicle notch"), ("t10", "sternum")
        if self._take("neck", "+".join(top)) and self._take("chest", "+".join(bottom)):
            ahead = self._at(top[1], bottom[1]) - self._at(top[0], bottom[0])
            up = unit(self.joints["neck"] - self.joints["chest"])
            self._set(
                "chest front", self.joints["chest"] + 0.1 * perpendicular(ahead, up), *top, *bottom
            )

    def _arm(self, side: str) -> None:
        at, shoulder, wrist = self.joints, f"{side} shoulder", f"{side} wrist"
        if (
            not self._take(shoulder, "shoulder centre")
            and self._take(shoulder, "shoulder")
            and self._on_skin
        ):
            pelvis = (at["left hip"] + at["right hip"]) / 2
            top = at["neck"] if "neck" in at else self._at("left shoulder", "right shoulder")
            at[shoulder] = at[shoulder] - _DEPTH["shoulder"] * unit(top - at.get("chest", pelvis))
        self._take(f"{side} elbow", "elbow+elbow medial", "elbow centre", "elbow")
        radial, ulnar = f"{wrist} radial", f"{wrist} ulnar"
        if self._take(wrist, "wrist radial+wrist ulnar"):
            thumb = at[wrist] + 0.05 * unit(self._at(radial) - self._at(ulnar))
            self._set(f"{side} thumb", thumb, radial, ulnar)
        if wrist in at or self._take(wrist, "wrist", "wrist radial", "wrist ulnar"):
            self._take(f"{side} hand", "hand")
        else:
            self._take(wrist, "hand")

    def _centre_elbows(self) -> None:
        at = self.joints
        left, up, ahead = add_trunk(dict(at))
        for side in SIDES:
            shoulder, elbow, wrist = (
                at.get(f"{side} {name}") for name in ("shoulder", "elbow", "wrist")
            )
            centred = self._has(f"{side} elbow medial") or self._has(f"{side} elbow centre")
            if not (centred or shoulder is None or elbow is None or wrist is None):
                upper = unit(elbow - shoulder)
                axis = elbow_axis(upper, unit(wrist - elbow), (OUTWARDS[side] * left, up, ahead))
                at[f"{side} elbow"] = elbow - OUTWARDS[side] * _DEPTH["elbow"] * perpendicular(
                    axis, upper
                )

    def _spine(self) -> None:
        """Names for the spine's joints mean different heights in every system, so places decide."""
        at, places = self.joints, list(self._sites.get("spine", ()))
        if self._on_skin or not places:
            return
        found = spine_joints(self._tracks[:, places], at)
        for joint, number in found.items():
            at[joint], self.sources[joint] = self._tracks[:, places[number]], (places[number],)

    def _head(self) -> None:
        skull = [site for site in ("head", "head front", "head back") if self._has(site)]
        if self._take("head", "head front+head back"):
            ahead = self._at("head front") - self._at("head back")
            self._set("face", self.joints["head"] + 0.1 * unit(ahead), "head front", "head back")
        elif skull:
            self._take("head", "+".join(skull))
            self._take("face", "nose")
        else:
            self._take("head", "nose")


def _mean_of(tracks: list[Array]) -> Array:
    return np.asarray(sum(tracks[1:], tracks[0]) / len(tracks)) if len(tracks) > 1 else tracks[0]


def spine_joints(spine: Array, joints: Joints) -> dict[str, int]:
    """Which of the points `spine` (frames, points, 3) serve as the neck and the chest, if any."""
    pelvis, spine = looks(joints["left hip"] + joints["right hip"]) / 2, looks(spine)
    if "left shoulder" in joints and "right shoulder" in joints:
        neck = neck_between(
            (looks(joints["left shoulder"]), looks(joints["right shoulder"])), pelvis
        )
    else:
        neck = spine[:, length(spine - pelvis[:, None]).mean(0).argmax()]
    found: dict[str, int] = {}
    near = 0.2 * length(neck - pelvis).mean()
    for name, wanted in (("neck", neck), ("chest", pelvis + CHEST_SHARE * (neck - pelvis))):
        apart = length(spine - wanted[:, None]).mean(0)
        if apart.min() < near and int(apart.argmin()) not in found.values():
            found[name] = int(apart.argmin())
    return found


def fixed_in(cluster: Array, guess: Array) -> Array:
    """(frames, 3): the point that rides on `cluster` (frames, markers, 3) nearest to `guess`."""
    if cluster.shape[1] < 3:
        return guess
    first = np.broadcast_to(cluster[0], cluster.shape)
    usual = carry(guess[:, None], cluster, first).mean(0)
    return carry(usual[None], first, cluster)[:, 0]
