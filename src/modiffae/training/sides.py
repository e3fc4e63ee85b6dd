"""Which training clips were done on the other side, found from the motion alone."""

from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.body.placement import mirror
from modiffae.motion import Array

_ONE_SIDED = 0.07  # metres, on average, between a one-sided movement and its mirror image


@dataclass(frozen=True, eq=False)
class Sides:
    other_side: Array  # (clips,): True for those done unlike most
    one_sided: Array  # (combinations,)
    twins: Array  # (combinations,): the one that its mirror image belongs to, or -1

    @property
    def labelled(self) -> bool:
        """Whether the labels already tell the sides apart."""
        return bool(2 * (self.twins[self.one_sided] >= 0).sum() > self.one_sided.sum())


def find_sides(body: Body, sketches: Array, groups: Array, performers: Array) -> Sides:
    """From `sketches` (clips, moments, points, 3), with each clip's combination and performer."""
    count, paired = groups.max() + 1, np.ravel(body.pairs).astype(int)
    if not len(paired):
        return Sides(np.zeros(len(groups), bool), np.zeros(count, bool), np.full(count, -1))
    plain, mirrored = (
        each[:, :, paired].reshape(len(each), -1) / np.sqrt(each.shape[1] * len(paired))
        for each in (sketches, mirror(sketches, body.pairs))
    )
    leaning, one_sided = np.zeros(len(groups)), np.zeros(count, bool)
    for group in np.unique(groups):
        lopsided = (plain - mirrored)[groups == group]
        way = np.linalg.svd(lopsided[:: 1 + len(lopsided) // 200], full_matrices=False)[2][0]
        one_sided[group] = np.median(np.abs(lopsided @ way)) > _ONE_SIDED
        leaning[groups == group] = np.sign(lopsided @ way) * one_sided[group]

    # People mostly keep to one side, which tells what the same side is in another movement.
    habits = np.zeros((performers.max() + 1, count))
    np.add.at(habits, (performers, groups), leaning)
    handedness = np.linalg.svd(habits, full_matrices=False)[0][:, 0]
    # Where nobody links two movements, the side that most do each on counts as the same.
    handedness *= 1 if (handedness @ habits * habits.sum(0)).sum() >= 0 else -1
    leaning *= np.where(handedness @ habits + 1e-3 * habits.sum(0) < 0, -1, 1)[groups]
    if leaning.sum() < 0:
        leaning, handedness = -leaning, -handedness
    other_side = np.where(one_sided[groups], leaning < 0, handedness[performers] < -1e-6)

    members = (groups == np.arange(count)[:, None]) & ~(other_side & one_sided[groups])
    means, images = (members @ each / members.sum(1).clip(1)[:, None] for each in (plain, mirrored))
    apart = np.array([np.linalg.norm(means - image, axis=1) for image in images])
    nearest = apart.argmin(1)
    twinned = one_sided & (nearest[nearest] == np.arange(count))
    twinned &= apart.min(1) < 0.6 * apart.diagonal()
    return Sides(other_side, one_sided, np.where(twinned, nearest, -1))
