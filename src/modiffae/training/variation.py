"""Splitting the clips' variation into the person's, the movement's and the repetition's."""

import numpy as np

from modiffae.body.body import Body
from modiffae.model.combinations import Combinations
from modiffae.model.guide import CarryOver
from modiffae.model.spectrum import terms_of
from modiffae.motion import Array

VARIETY = 0.67  # how far apart two repetitions' spectra stay; their positions stay further
POOLED = 0.3  # the share of each variance that is taken from all movements together
QUIET = 0.5  # the quantile of movements whose repetitions' variation any movement may have
_ORDINARY = 0.05  # a link this far from the usual direction counts fully towards the median


def fit_carry_over(
    body: Body, combinations: Combinations, spectra: Array, codes: Array, performers: Array
) -> CarryOver:
    """A share is the part of a departure that the same person repeats under the other label, as
    far as the data shows it, raised where repetitions differ until they keep their variety."""
    rows, members = combinations.rows(codes), combinations.members(codes)
    effects = combinations.fit(codes, spectra)
    departures = spectra - rows @ effects
    to_median = combinations.fit(codes, members @ _medians(body, departures, members))
    # A set is one person's repetitions of one combination.
    keys = np.column_stack([performers, members.argmax(1)])
    sets, set_of = np.unique(keys, axis=0, return_inverse=True)
    in_set = np.arange(len(sets))[:, None] == set_of.ravel()
    habits = in_set @ departures / in_set.sum(1)[:, None]
    repeats = departures - habits[set_of.ravel()]

    def product(first: Array, second: Array) -> Array:
        """(rows, terms * points + 1): the mean over the three axes, and then the duration."""
        both = first * second
        return np.column_stack([terms_of(body, both).mean(-1).reshape(len(both), -1), both[:, -1]])

    averaging = members.T / members.sum(0)[:, None]
    total, repeating = (averaging @ product(each, each) for each in (departures, repeats))
    total = (1 - POOLED) * total + POOLED * total.mean(0) + 1e-12
    harmless = np.quantile(repeating, QUIET, axis=0) / total
    shares = np.ones((len(combinations.counts), *total.shape))
    labels = combinations.seen[sets[:, 1]]
    differs, same_person = labels[:, None] != labels, sets[:, :1] == sets[:, 0]
    for column, attribute in enumerate(np.flatnonzero(combinations.categorical)):
        partners = same_person & differs[..., column] & (differs.sum(-1) == 1)
        paired = partners.any(1)
        if len(set(performers)) > 1 and paired.any() and harmless.any():
            elsewhere = partners[paired] @ habits / partners[paired].sum(1)[:, None]
            lasting = product(habits[paired], elsewhere).mean(0).clip(0) / total
            shares[attribute] = _with_variety(lasting, harmless, repeating)
    return CarryOver(effects, to_median, shares.astype(np.float16))


def _medians(body: Body, departures: Array, members: Array) -> Array:
    """(combinations, spectrum): each link's geometric median, which one odd habit does not move."""
    medians = np.zeros((members.shape[1], departures.shape[1]))
    for median, own in zip(terms_of(body, medians), members.T, strict=True):
        terms = terms_of(body, departures[own])
        for _ in range(5):
            apart = ((terms - median) ** 2).sum((1, 3)) / body.pose.reach**2
            weights = 1 / np.sqrt(apart + _ORDINARY**2)
            median[:] = np.einsum("ctpi,cp->tpi", terms, weights / weights.sum(0))
    return medians


def _with_variety(lasting: Array, harmless: Array, repeating: Array) -> Array:
    """`lasting` plus the least multiple of `harmless` that leaves a typical clip its variety."""
    low, high, variance = 0.0, 32.0, repeating[:, :-1] + 1e-15
    for _ in range(16):
        middle = (low + high) / 2
        shares = (lasting + middle * harmless).clip(0, 1)
        left = (shares[:, :-1] ** 2 * variance).sum(1) / variance.sum(1)
        low, high = (low, middle) if np.median(left) >= VARIETY**2 else (middle, high)
    shares[:, -1] = lasting[:, -1].clip(0, 1)
    return np.asarray(shares)
