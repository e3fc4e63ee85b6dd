"""The edit by label statistics alone: the target's typical clip, plus what is the person's own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import length, unit
from modiffae.body.timing import resample
from modiffae.cleanup.feet import lower_feet
from modiffae.editing.direction import Direction
from modiffae.editing.editor import Editor
from modiffae.editing.encoding import EncodedClip
from modiffae.features.clip import Clip
from modiffae.features.dct import DctFeatures
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.regression import LabelRegression
from modiffae.model.statistics import FeatureStatistics, statistics_for
from modiffae.model.trained import Trained
from modiffae.motion import Array

OVERSHOOT = 0.5  # of the difference between two ways of doing a movement
CLEARANCE = 0.6  # from the border with another movement, in the target's usual residuals
_RIVALS = 3
RETIMING = (0.25, 4.0)  # the most that a duration may be multiplied by


class LinearEditor(Editor):
    """x' = T(target) + W · (x − T(source)), on DCT features. The network only reads the labels."""

    network = CompactAutoencoder
    affordable = 800

    def edit(
        self,
        model: Trained,
        clips: Sequence[EncodedClip],
        direction: Direction,
        strength: float,
        keep_timing: bool,
    ) -> list[Clip]:
        body, labels, features = model.body, model.labels, features_of(model)
        statistics = statistics_for(model.statistics, body, clips[0].clip)
        unsure = labels.categorical & ~model.names_movement & np.isnan(direction.asked).all(0)
        usual, typical = (
            _expected_design(labels, codes, clips, unsure) @ statistics.typical
            for codes in (direction.source, direction.target)
        )
        original = np.array([features.of(one.clip) for one in clips])
        residuals = original - usual
        changed = direction.changed & labels.categorical
        combinations = labels.nearest(direction.source)
        moved = typical + statistics.shrinkage.shrink(
            features, residuals, combinations, changed, labels.nearest(direction.target)
        )
        for at in np.flatnonzero(~direction.same_movement).tolist():
            moved[at] = typical[at] + direction.inherited * (moved[at] - typical[at])
            if not model.walks:
                residual = moved[at] - typical[at]
                moved[at] += _clear_of_rivals(model, statistics, direction.target[at], residual)
        # Nothing is known of how an unfamiliar clip departs from the typical: all of that stays.
        unfamiliar = np.array([bool(one.rejection_reason) for one in clips])
        moved[unfamiliar] = (typical + residuals)[unfamiliar]
        refined = self.refine(model, statistics, clips, direction, original, moved)
        changes = strength * (refined - original)
        # Another movement takes its own time, however much it is exaggerated.
        features.duration(changes)[~direction.same_movement] /= max(strength, 1)
        if keep_timing:
            features.duration(changes)[:] = 0
        # What is too quick for the DCT is kept as its quickest term is.
        details = statistics.shrinkage.weights(combinations, changed)[0][:, -1]
        details = 1 - min(strength, 1) * (1 - details)
        edited = []
        for at, one in enumerate(clips):
            if direction.same_movement[at]:
                features.links(changes[at])[:, one.unknown_points] = 0
                details[at, one.unknown_points] = 1
            points = _apply(
                body,
                features,
                one.clip.points,
                changes[at],
                details[at],
                direction.same_movement[at],
            )
            if features.cyclic:
                rate = one.clip.rate / _slowing(features, changes[at])
                edited.append(replace(one.clip, points=points, rate=rate))
                continue
            if changed[at].any() and not (unfamiliar[at] or statistics.noisy):
                usual_pose = features.directions(typical[at], len(points))
                usual_pose = body.pose.join(usual_pose, body.pose.usual_lengths)
                points = lower_feet(
                    body.showing(one.clip.seen), points, usual_pose, min(strength, 1)
                )
            edited.append(replace(one.clip, points=points))
        return edited

    def refine(
        self,
        model: Trained,
        statistics: FeatureStatistics,
        clips: Sequence[EncodedClip],
        direction: Direction,
        original: Array,
        moved: Array,
    ) -> Array:
        """The last word on the features `moved` (clips, width) from the `original` ones. A
        person's own fault outlasts a move to the mean, so a change of form goes past it."""
        target = np.where(model.labels.categorical, direction.target, direction.source)
        step = model.labels.design_matrix(target) - model.labels.design_matrix(direction.source)
        further = OVERSHOOT * direction.same_movement[:, None] * (step @ statistics.typical)
        features_of(model).duration(further)[:] = 0
        return np.asarray(moved + further)


def _expected_design(
    labels: LabelRegression, codes: Array, clips: Sequence[EncodedClip], unsure: Array
) -> Array:
    """The design matrix of `codes` (clips, attributes), averaged over how the attributes that are
    `unsure` (attributes,) may be read: a borderline form stays borderline in another exercise."""
    likeliest = labels.design_matrix(codes)
    expected = likeliest.copy()
    for at in np.flatnonzero(unsure):
        for value, chances in enumerate(np.array([one.predictions[at] for one in clips]).T):
            other = np.where(np.arange(len(unsure)) == at, value, codes)
            expected += chances[:, None] * (labels.design_matrix(other) - likeliest)
    return expected


def _clear_of_rivals(
    model: Trained, statistics: FeatureStatistics, codes: Array, residual: Array
) -> Array:
    """The least that must be added to a `residual` (width,) of the movement `codes` (attributes,),
    so that it leads towards no similar movement, and well away from a very similar one."""
    labels, features = model.labels, features_of(model)
    others = np.unique(np.where(model.names_movement, labels.usual, codes), axis=0)
    others = others[(others != codes).any(1) & np.isfinite(others).all(1)]
    axes = (labels.design_matrix(codes[None]) - labels.design_matrix(others)) @ statistics.typical
    features.duration(axes)[:] = 0
    apart, added = length(axes), np.zeros_like(residual)
    margin = CLEARANCE * statistics.spread[labels.nearest(codes[None])[0]]
    for at in np.argsort(apart)[:_RIVALS][::-1]:
        way = unit(axes[at])
        added += max(max(margin - apart[at] / 2, 0) - (residual + added) @ way, 0) * way
    return added


def features_of(model: Trained) -> DctFeatures:
    assert isinstance(model.network, CompactAutoencoder)
    return model.network.dct


def _slowing(features: DctFeatures, change: Array) -> float:
    return float(np.clip(features.seconds(change), *RETIMING))


def _apply(
    body: Body,
    features: DctFeatures,
    points: Array,
    change: Array,
    detail: Array,
    same_movement: bool,
) -> Array:
    """`points` (frames, points, 3) with a `change` of their features, and a share `detail`
    (points,) of what the features leave out."""
    directions, lengths = body.pose.split(points)
    before = len(points)
    frames = before if features.cyclic else max(4, round(before * _slowing(features, change)))
    # In a shorter clip the detail is also made smaller, or noise would turn into jitter.
    lost = 1 - detail * min(1, frames / before) ** 2
    anatomy = body.pose.anatomy(directions, lengths)
    # Slow changes of length belong to the movement, as a sensor sees it.
    lasting = features.smoothed(anatomy) if same_movement else anatomy.mean(0)
    anatomy -= lost * (anatomy - lasting)
    quick = directions - features.smoothed(directions)
    directions = resample(directions - lost[:, None] * quick, frames)
    directions += features.directions(change, frames)
    return body.pose.embody(directions, resample(anatomy, frames))
