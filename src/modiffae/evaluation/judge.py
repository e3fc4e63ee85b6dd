"""A reader of attributes that shares nothing with the model: a kernel regression on the tracks."""

from collections.abc import Sequence

import numpy as np

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.evaluation.sketches import MOMENTS, Sketches
from modiffae.extras import needing_extra
from modiffae.features.sides import KEYFRAMES, find_sides
from modiffae.model.regression import LabelRegression
from modiffae.motion import Array

with needing_extra("train", "evaluating"):
    from sklearn.kernel_ridge import KernelRidge
    from sklearn.linear_model import LinearRegression
    from sklearn.utils.class_weight import compute_sample_weight

_PHASES = 4
_RIDGE = 0.1
_STRAYS = 0.15  # of a class's clips, that may be on the other side than the one it names
_LEAST_SPREAD = 1e-3  # metres, so that a point that never moves is not magnified


class Judge:
    """Fitted on `sketches` with `codes` (clips, attributes), and on their mirror images, as
    people work on either side; but not for an attribute whose values say which side it is."""

    def __init__(
        self, body: Body, attributes: Sequence[Attribute], sketches: Sketches, codes: Array
    ) -> None:
        views = [features(sketches)]
        if body.symmetric:
            views.append(features(sketches.mirrored(body)))
        telling = _tells_sides(body, sketches, attributes, codes)
        self.either_side = body.symmetric and not telling.any()
        self._readers: list[_Reader | None] = []
        self._lines: dict[int, LinearRegression] = {}
        for at, (attribute, sided) in enumerate(zip(attributes, telling, strict=True)):
            column = codes[:, at]
            known, named = np.isfinite(column), attribute.kind == "categorical"
            if sketches.cyclic and not named and known.any():
                # A kernel falls back to the mean at the ends of a scale, and would call a fast
                # walk slower than it is. So it is left only what speed does not explain.
                speeds = sketches.speeds[:, None]
                self._lines[at] = LinearRegression().fit(speeds[known], column[known])
                column = column - self._lines[at].predict(speeds)
            shown = [view[known] for view in (views[:1] if sided else views)]
            labels = np.tile(column[known], len(shown))
            self._readers.append(_Reader(np.vstack(shown), labels, named) if known.any() else None)

    def read(self, sketches: Sketches) -> Array:
        """Codes (clips, attributes); NaN for an attribute that no training clip has."""
        described, codes = features(sketches), np.full((len(sketches), len(self._readers)), np.nan)
        for at, reader in enumerate(self._readers):
            if reader:
                codes[:, at] = reader.read(described)
        for at, line in self._lines.items():
            codes[:, at] += line.predict(sketches.speeds[:, None])
        return codes


class _Reader:
    """Of one attribute. Rare categories weigh as much as common ones."""

    def __init__(self, described: Array, codes: Array, categorical: bool) -> None:
        self._values = np.unique(codes) if categorical else None
        wanted = (codes[:, None] == self._values if categorical else codes[:, None]).astype(float)
        weights = compute_sample_weight("balanced", codes) if categorical else None
        self._usual = np.average(wanted, 0, weights)
        self._spread = described.std(0) + _LEAST_SPREAD
        # Two clips' squared distance is then about twice the number of features.
        ridge = KernelRidge(_RIDGE, kernel="rbf", gamma=0.5 / described.shape[1])
        self._ridge = ridge.fit(described / self._spread, wanted - self._usual, weights)

    def read(self, described: Array) -> Array:
        outputs = self._ridge.predict(described / self._spread) + self._usual
        return np.asarray(
            outputs[:, 0] if self._values is None else self._values[outputs.argmax(1)]
        )


def features(sketches: Sketches) -> Array:
    """(clips, width): how each point moves from where it starts, which depends less on a person's
    build than where it is; then the mean posture and the duration. A stride has no start, so its
    points move about their means; its length comes last."""
    centre = sketches.points.mean(2, keepdims=True) * np.array([1, 1, 0], np.float32)
    tracks = np.concatenate([sketches.points - centre, centre], 2).reshape(len(centre), MOMENTS, -1)
    moved = tracks - (tracks.mean(1, keepdims=True) if sketches.cyclic else tracks[:, :1])
    phases = moved.reshape(len(moved), _PHASES, MOMENTS // _PHASES, -1).mean(2).swapaxes(0, 1)
    summary = [moved.min(1), moved.max(1), moved.std(1), tracks.mean(1)]
    sizes = [sketches.seconds, sketches.lengths] if sketches.cyclic else [sketches.seconds]
    return np.hstack([*phases, *summary, np.column_stack(sizes)], dtype=np.float32)


def _tells_sides(
    body: Body, sketches: Sketches, attributes: Sequence[Attribute], codes: Array
) -> Array:
    """(attributes,): those whose values mirroring turns into each other."""
    labels = LabelRegression.of(attributes, codes)
    groups = labels.members(codes).argmax(1)
    keyframes = sketches.points[:, :: MOMENTS // KEYFRAMES].copy()
    if sketches.cyclic:
        # With each side in its own phase, a stride mirrors as a repetition does.
        right = [point for _, point in body.pairs]
        keyframes[:, :, right] = np.roll(keyframes[:, :, right], KEYFRAMES // 2, 1)
    sides = find_sides(body, keyframes, groups, 0 * groups)
    left = np.bincount(groups, sides.left) / np.bincount(groups)
    # A class that people do on either side names no side, whichever other it happens to mirror.
    keeps_side = np.minimum(left, 1 - left) <= _STRAYS
    twinned = np.flatnonzero((sides.twins >= 0) & keeps_side & keeps_side[sides.twins])
    differs = labels.usual[twinned] != labels.usual[sides.twins[twinned]]
    return np.asarray(labels.categorical & (2 * differs.sum(0) > len(twinned)))
