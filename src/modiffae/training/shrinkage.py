"""Splitting the clips' variation into the person's, the label's and the repetition's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.human.anatomy import RIGGING, places
from modiffae.features.clip import NOISY_SENSOR
from modiffae.features.dct import DctFeatures
from modiffae.model.regression import LabelRegression
from modiffae.model.statistics import FeatureStatistics, ResidualShrinkage, build_of
from modiffae.motion import Array
from modiffae.training.examples import Examples

# How far apart two repetitions' features stay, as a share of how far they were: in another
# movement, where saturation takes some of that again, and in the same one.
VARIETY = (0.86, 0.69)
POOLED = 0.3  # the share of each variance that is taken from all movements together
QUIET = 0.5  # the quantile of movements whose repetitions' variation any movement may have
SATURATION = 2.2  # times a link's usual departure in the target
OWN_GAIT = 0.4  # of a stride's departure from its gait's typical one
_ORDINARY = 0.05  # a link this far from the usual direction counts fully towards the median
_SENSORS = ("markers", "rig", "keypoints", "")  # the most faithful first
_BUILD = places("head, face, chest front, ? shoulder")
_LIMBS = places("pelvis, chest, neck, ? elbow, ? wrist, ? hand, ? thumb, ? knee, ? ankle")
_FEWEST_PEOPLE = 3  # for a sensor to have weights of its own


def fit_statistics(
    examples: Examples, dct: DctFeatures, sample: Array, names_movement: Array
) -> tuple[FeatureStatistics, ...]:
    """For each kind of sensor. What one has not seen, it takes from the others."""
    labels, codes, sensors = examples.labels, examples.codes[sample], examples.sensors[sample]
    vectors, design = examples.vectors(dct)[sample], labels.design_matrix(codes)
    pooled, present = labels.fit(codes, vectors), [name for name in _SENSORS if name in sensors]
    residuals, typical = vectors - design @ pooled, {}
    for name in present:
        own = sensors == name
        effects = labels.fit(codes[own], residuals[own])
        residuals[own] -= design[own] @ effects
        members = labels.members(codes[own])
        to_median = labels.fit(codes[own], members @ _medians(dct, residuals[own], members))
        typical[name] = pooled + effects + to_median * (not dct.cyclic)
    # One person seen by two sensors has two sets of habits.
    performers = np.unique(
        np.column_stack([examples.performers[sample], sensors]), axis=0, return_inverse=True
    )[1].ravel()
    statistics, human = [], examples.body.is_human
    for name in present:
        own = sensors == name
        builds = np.array([build_of(examples.body, examples.clip(at)) for at in sample[own][::4]])
        enough = len(set(examples.people[sample][own])) >= _FEWEST_PEOPLE
        own |= not (enough and labels.members(codes[own]).any(0).all())
        shrinkage = fit_shrinkage(
            dct,
            labels,
            residuals[own],
            codes[own],
            performers[own],
            ~names_movement,
            name == NOISY_SENSOR,
            _BUILD if human else (),
        )
        if dct.cyclic:
            shrinkage = _for_strides(shrinkage)
        # A human's short links differ between skeletons by more than between movements.
        saturates = np.isin(np.arange(examples.body.size), _LIMBS) | (not human)
        shrinkage = replace(shrinkage, saturation=np.where(saturates, shrinkage.saturation, np.inf))
        members = labels.members(codes[own])
        spread = np.linalg.norm(residuals[own], axis=1) @ members / members.sum(0)
        build = np.array([builds.mean(0), builds.std(0) + 0.02])
        statistics.append(FeatureStatistics(name, build, typical[name], spread, shrinkage))
    return tuple(statistics)


def _for_strides(fitted: ResidualShrinkage) -> ResidualShrinkage:
    """Every link keeps the same share. Few sets have one person in two gaits to fit it by."""
    links = np.full_like(fitted.links, OWN_GAIT)
    links[:, :, 0, RIGGING] = 1
    duration, saturation = np.full_like(fitted.duration, OWN_GAIT), fitted.saturation + np.inf
    return replace(fitted, links=links, duration=duration, saturation=saturation)


def fit_shrinkage(
    dct: DctFeatures,
    labels: LabelRegression,
    residuals: Array,
    codes: Array,
    performers: Array,
    about_rest: Array,
    noisy: bool = False,
    build: Sequence[int] = (),
) -> ResidualShrinkage:
    """A weight is the part of a residual that the same person repeats under the other label, as
    far as the data shows it, raised where repetitions differ until they keep their variety."""
    members = labels.members(codes)
    averaging = members.T / members.sum(0)[:, None]
    # A set is one person's repetitions of one combination.
    keys = np.column_stack([performers, members.argmax(1)])
    sets, set_of = np.unique(keys, axis=0, return_inverse=True)
    in_set = np.arange(len(sets))[:, None] == set_of.ravel()
    seen = labels.seen[sets[:, 1]]
    differs, same_person = seen[:, None] != seen, sets[:, :1] == sets[:, 0]
    links = np.ones((len(labels.counts), members.shape[1], dct.terms, len(dct.pose.parents)))
    duration = np.ones(links.shape[:2])
    for column, attribute in enumerate(np.flatnonzero(labels.categorical)):
        partners = same_person & differs[..., column] & (differs.sum(-1) == 1)
        paired = partners.any(1)
        own = residuals.copy()
        if about_rest[attribute]:
            dct.posture(own)[:] = dct.rest(residuals)
        habits = in_set @ own / in_set.sum(1)[:, None]
        repeating = averaging @ (own - habits[set_of.ravel()]) ** 2
        if len(set(performers)) == 1 or not paired.any() or not repeating.any():
            continue
        total = averaging @ own**2
        total = (1 - POOLED) * total + POOLED * total.mean(0) + 1e-12
        elsewhere = partners[paired] @ habits / partners[paired].sum(1)[:, None]
        lasting = (habits[paired] * elsewhere).mean(0)
        duration[attribute] = (dct.duration(lasting) / dct.duration(total)).clip(0, 1)
        lasting, repeating, total = (
            dct.links(each).mean(-1) for each in (lasting, repeating, total)
        )
        if noisy:  # what a camera shows in the quickest term is noise, in every term
            repeating = (repeating - repeating[:, -1:]).clip(0)
        harmless = np.quantile(repeating, QUIET, axis=0) / total
        variety = VARIETY[int(about_rest[attribute])]
        lasting = lasting.clip(0) / total
        # A resting posture is the person's, and so is a skeleton's build.
        lasting[:, 0, slice(None) if about_rest[attribute] else list(build)] = 1
        links[attribute] = _with_variety(lasting, harmless, repeating, variety)
    usual = np.sqrt(dct.links(averaging @ residuals**2).sum((1, 3)))
    saturation = SATURATION * np.maximum(usual, usual.mean(0) / 2) + 1e-6
    return ResidualShrinkage(links.astype(np.float16), duration, about_rest, saturation)


def _medians(dct: DctFeatures, residuals: Array, members: Array) -> Array:
    """(combinations, width): each link's geometric median, which one odd habit does not move."""
    medians = np.zeros((members.shape[1], dct.width))
    for median, own in zip(dct.links(medians), members.T, strict=True):
        terms = dct.links(residuals[own])
        for _ in range(5 * own.any()):
            apart = ((terms - median) ** 2).sum((1, 3)) / dct.pose.reach**2
            weights = 1 / np.sqrt(apart + _ORDINARY**2)
            median[:] = np.einsum("ctpi,cp->tpi", terms, weights / weights.sum(0))
    return medians


def _with_variety(lasting: Array, harmless: Array, repeating: Array, variety: float) -> Array:
    """`lasting` plus the least multiple of `harmless` that leaves a typical clip its variety. All
    are (combinations, terms, points)."""
    low, high, variance = 0.0, 32.0, repeating + 1e-15
    for _ in range(16):
        middle = (low + high) / 2
        weights = (lasting + middle * harmless).clip(0, 1)
        left = (weights**2 * variance).sum((1, 2)) / variance.sum((1, 2))
        low, high = (low, middle) if np.median(left) >= variety**2 else (middle, high)
    return np.asarray(weights)
