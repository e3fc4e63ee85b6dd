"""A reader of attributes that shares nothing with the model: forests on the points' tracks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.evaluation.distances import pairwise
from modiffae.evaluation.sketches import MOMENTS, Sketches
from modiffae.motion import Array

_PHASES = 4
_FOREST = {"n_estimators": 200, "max_features": "sqrt", "min_samples_leaf": 2}
_TWIN = 0.5  # a mirror image this much nearer to another value than to its own belongs to that


class Judge:
    """Fitted on `sketches` with `codes` (clips, attributes), and on their mirror images, as
    people work on either side; but not for an attribute whose values say which side it is."""

    def __init__(
        self,
        body: Body,
        attributes: Sequence[Attribute],
        sketches: Sketches,
        codes: Array,
        seed: int,
    ) -> None:
        views = [features(sketches)]
        if body.symmetric:
            views.append(features(sketches.mirrored(body)))
        self.either_side = body.symmetric
        self._forests: list[Any] = []
        for attribute, column in zip(attributes, codes.T, strict=True):
            known, named = np.isfinite(column), attribute.kind == "categorical"
            sided = named and body.symmetric and tells_sides(body, sketches, column)
            self.either_side &= not sided
            shown = [view[known] for view in (views[:1] if sided else views)]
            forest = (
                ExtraTreesClassifier(**_FOREST, class_weight="balanced", random_state=seed)
                if named
                else ExtraTreesRegressor(**_FOREST, random_state=seed)
            )
            labels = np.tile(column[known], len(shown))
            self._forests.append(forest.fit(np.vstack(shown), labels) if known.any() else None)

    def read(self, sketches: Sketches) -> Array:
        """Codes (clips, attributes); NaN for an attribute that no training clip has."""
        described, codes = features(sketches), np.full((len(sketches), len(self._forests)), np.nan)
        for at, forest in enumerate(self._forests):
            if forest is not None:
                codes[:, at] = forest.predict(described)
        return codes


def features(sketches: Sketches) -> Array:
    """(clips, width): how each point moves from where it starts, which depends less on a person's
    build than where it is; then the mean posture and the duration."""
    centre = sketches.points.mean(2, keepdims=True) * np.float32([1, 1, 0])
    tracks = np.concatenate([sketches.points - centre, centre], 2).reshape(len(centre), MOMENTS, -1)
    moved = tracks - tracks[:, :1]
    phases = moved.reshape(len(moved), _PHASES, MOMENTS // _PHASES, -1).mean(2).swapaxes(0, 1)
    summary = [moved.min(1), moved.max(1), moved.std(1), tracks.mean(1)]
    return np.hstack([*phases, *summary, sketches.seconds[:, None]], dtype=np.float32)


def tells_sides(body: Body, sketches: Sketches, codes: Array) -> bool:
    """Whether mirroring turns most values of a categorical attribute into other ones."""
    values = np.unique(codes[np.isfinite(codes)])
    if len(values) < 2:
        return False
    means = Sketches.join([sketches[codes == value].mean() for value in values])
    apart = pairwise(means.mirrored(body).rows, means.rows)
    return bool(np.mean(apart.min(1) < _TWIN * apart.diagonal()) >= 0.5)
