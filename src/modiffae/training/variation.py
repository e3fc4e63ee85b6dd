"""Splitting the clips' variation into the person's, the movement's and the repetition's."""

import numpy as np

from modiffae.body.body import Body
from modiffae.model.combinations import Combinations
from modiffae.model.guide import CarryOver
from modiffae.model.spectrum import terms_of
from modiffae.motion import Array

VARIETY = 0.8  # how far apart two repetitions stay after an edit, against how far they were
POOLED = 0.5  # the share of each variance that is taken from all movements together


def fit_carry_over(
    body: Body, combinations: Combinations, spectra: Array, codes: Array, performers: Array
) -> CarryOver:
    """A share is the part of a departure that the same person repeats under the other label, as
    far as the data shows it, raised where repetitions differ until they keep their variety."""
    effects = combinations.fit(codes, spectra)
    departures = spectra - combinations.rows(codes) @ effects
    members = combinations.members(codes)
    # A set is one person's repetitions of one combination.
    sets, set_of = np.unique(
        np.column_stack([performers, members.argmax(1)]), axis=0, return_inverse=True
    )
    in_set = np.arange(len(sets))[:, None] == set_of.ravel()
    habits = in_set @ departures / in_set.sum(1)[:, None]
    repeats = departures - habits[set_of.ravel()]

    def product(first: Array, second: Array) -> Array:
        """(rows, terms * points + 1): the mean over the three axes, and then the duration."""
        both = first * second
        return np.column_stack([terms_of(body, both).mean(-1).reshape(len(both), -1), both[:, -1]])

    def by_combination(values: Array) -> Array:
        own = members.T @ values / members.sum(0).clip(1)[:, None]
        return np.asarray((1 - POOLED) * own + POOLED * values.mean(0))

    total = by_combination(product(departures, departures)) + 1e-12
    repeating = product(repeats, repeats)
    shares = np.ones((len(combinations.counts), *total.shape))
    labels = combinations.seen[sets[:, 1]]
    for column, attribute in enumerate(np.flatnonzero(combinations.categorical)):
        differs = labels[:, None] != labels
        partners = (sets[:, :1] == sets[:, 0]) & differs[..., column] & (differs.sum(-1) == 1)
        paired = partners.any(1)
        if len(set(performers)) > 1 and paired.any():
            elsewhere = partners[paired] @ habits / partners[paired].sum(1)[:, None]
            lasting = product(habits[paired], elsewhere).mean(0).clip(0)
            shares[attribute] = _with_variety(
                lasting / total, repeating.mean(0) / total, by_combination(repeating)
            )
    return CarryOver(effects, shares.astype(np.float16))


def _with_variety(lasting: Array, repeating: Array, variance: Array) -> Array:
    """`lasting` plus the multiple of `repeating` that leaves each combination its variety."""
    low, high = np.zeros((len(lasting), 1)), np.full((len(lasting), 1), 16.0)
    for _ in range(16):
        middle = (low + high) / 2
        shares = (lasting + middle * repeating).clip(0, 1)
        enough = (shares**2 * variance)[:, :-1].sum(1) >= VARIETY**2 * variance[:, :-1].sum(1)
        low, high = np.where(enough[:, None], low, middle), np.where(enough[:, None], middle, high)
    shares[:, -1] = lasting[:, -1].clip(0, 1)
    return np.asarray(shares)
