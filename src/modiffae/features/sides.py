"""The one rule for which side a movement is done on, from the motion alone.

A clip less its mirror image is its asymmetry. The clips of a one-sided movement lie at the two ends
of their asymmetries' principal axis. The limb that travels further says which end is the right one.
"""

from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.names import pairs_by_name
from modiffae.body.placement import mirror
from modiffae.body.timing import resample, thinned
from modiffae.features.clip import Clip
from modiffae.features.stance import stances_of
from modiffae.motion import Array

KEYFRAMES = 8
_ONE_SIDED = 0.07  # metres, on average, between a one-sided movement and its mirror image
_LEAST_LEANING = 0.2  # of the group's usual; a clip nearer to symmetry shows no side
# How much farther a working limb travels than any on the other side: usually, and at least.
_FAR_MORE, _CLEARLY_MORE = np.log(2), np.log(1.5)
_RESTING = 0.02  # metres that a point at rest travels
_STANCE_WEIGHT = 1.5  # metres of asymmetry that count as much as a whole stride's time
_SHARED = 0.25  # of a gait's squared asymmetry: so much in common belongs to that gait
_TWIN = 0.6  # a mirror image this much nearer to another group than to its own belongs to that


@dataclass(frozen=True, eq=False)
class Sides:
    left: Array  # (clips,): those of a one-sided movement that are done on the left
    one_sided: Array  # (groups,)
    twins: Array  # (groups,): the one that its mirror image belongs to, or -1

    @property
    def labelled(self) -> bool:
        """Whether the groups already tell the sides apart."""
        return bool(2 * (self.twins[self.one_sided] >= 0).sum() > self.one_sided.sum())


def keyframes(points: Array) -> Array:
    """(KEYFRAMES, points, 3) of a clip's `points` (frames, points, 3)."""
    return resample(points, KEYFRAMES).astype(np.float32)


def names_tell_sides(body: Body) -> bool:
    """Otherwise the commoner side passes for the right."""
    return bool(pairs_by_name(body.names))


def find_sides(
    body: Body, clips: Array, groups: Array, performers: Array, usual: Array | None = None
) -> Sides:
    """From the keyframes `clips` (clips, moments, points, 3), with each one's group of labels and
    performer as numbers. Only the `usual` (clips,) ones are learnt from."""
    count, paired = groups.max() + 1, np.ravel(body.pairs).astype(int)
    usual = np.ones(len(groups), bool) if usual is None else usual
    if not len(paired):
        return Sides(np.zeros(len(groups), bool), np.zeros(count, bool), np.full(count, -1))
    plain, images = (
        each[:, :, paired].reshape(len(each), -1) / np.sqrt(each.shape[1] * len(paired))
        for each in (clips, mirror(clips, body.pairs))
    )
    members = groups == np.arange(count)[:, None]
    leaning = _leaning(plain - images, members, usual)
    leaning *= _same_side(leaning * usual, groups, performers)[groups]

    rightness = _rightness(body, clips)
    if not names_tell_sides(body) and np.sign(leaning[usual]) @ rightness[usual] < 0:
        rightness = -rightness
    votes, working = (
        np.array([np.median(values[own]) if own.any() else 0 for own in members & usual])
        for values in (np.sign(leaning) * rightness, np.abs(rightness))
    )
    # Where no limb leads, as in a lunge on the spot, people's side in the others decides.
    # If no movement tells, the commoner side passes for the right.
    votes = np.where(np.abs(votes) > _CLEARLY_MORE, votes, 0)
    leaning *= np.where(np.where(votes, votes, votes.sum()) < 0, -1, 1)[groups]
    # A limb that clearly does the work says more than a posture, which people's builds blur.
    clear = (working > _FAR_MORE)[groups] & (np.abs(rightness) > _CLEARLY_MORE)
    left = np.where(clear, rightness < 0, leaning < -_LEAST_LEANING)
    one_sided = (members @ np.abs(leaning) > 0) | (working > _FAR_MORE)

    mostly_left = (members & usual & left).sum(1) > (members & usual & ~left).sum(1)
    typical = members & usual & (left == mostly_left[groups])
    means, reflected = (
        typical @ each / typical.sum(1).clip(1)[:, None] for each in (plain, images)
    )
    apart = np.array([np.linalg.norm(means - image, axis=1) for image in reflected])
    nearest = apart.argmin(1)
    twinned = one_sided & (nearest[nearest] == np.arange(count))
    twinned &= apart.min(1) < _TWIN * apart.diagonal()
    return Sides(left, one_sided, np.where(twinned, nearest, -1))


def outline(body: Body, stride: Clip) -> Array:
    """(KEYFRAMES, points, 3): a stride on the usual proportions. Distances between two flat ones
    are about metres."""
    points = stride.points.reshape(KEYFRAMES, -1, body.size, 3).mean(1)
    usual = body.pose.join(body.pose.split(points)[0], body.pose.usual_lengths)
    return np.asarray(usual / np.sqrt(KEYFRAMES * body.size))


def asymmetry(body: Body, stride: Clip) -> Array:
    """(width,): a stride's `outline` less its mirror image's, and 0 for points that it lacks. Last
    comes how much longer the left foot stands."""
    image = stride.mirrored(body)
    apart = (outline(body, stride) - outline(body, image)) * (stride.seen & image.seen)[:, None]
    left, right = stances_of(body, stride)[1]
    return np.append(apart, _STANCE_WEIGHT * (left - right))


def find_limps(asymmetries: Array, groups: Array, performers: Array) -> tuple[Array, Array, Array]:
    """From strides' `asymmetries` (clips, width): the limps on the rarer side (clips,), the groups
    that limp, and those whose asymmetry is only each person's own (groups,)."""
    members = groups == np.arange(groups.max() + 1)[:, None]
    leaning = _leaning(asymmetries, members, np.ones(len(groups), bool))
    leaning *= _same_side(leaning, groups, performers)[groups]
    limping = members @ np.abs(leaning) > 0
    shared = ((members @ asymmetries) ** 2).sum(1) / members.sum(1)
    even = shared < _SHARED * (members @ (asymmetries**2).sum(1))
    return leaning < -_LEAST_LEANING, limping, even & ~limping


def working_side(body: Body, clips: Array) -> Array:
    """(clips,) for the keyframes `clips`: 1 where a right limb plainly does the work, -1 for a left
    one, and otherwise 0."""
    if not body.pairs:
        return np.zeros(len(clips), int)
    rightness = _rightness(body, clips)
    return np.asarray(np.sign(rightness) * (np.abs(rightness) > _FAR_MORE), int)


def _rightness(body: Body, clips: Array) -> Array:
    """(clips,): the logarithm of how much further a right point travels than any left one."""
    paths = length(np.diff(clips, axis=1)).sum(1)[:, np.array(body.pairs)].max(1)
    return np.asarray(np.diff(np.log(paths + _RESTING))[:, 0])


def _leaning(asymmetries: Array, members: Array, usual: Array) -> Array:
    """(clips,): about 1 and -1 at the ends of its group's axis; 0 in a symmetric group."""
    leaning = np.zeros(len(asymmetries))
    for own in members[(members & usual).any(1)]:
        learnt = asymmetries[own & usual]
        axis = np.linalg.svd(thinned(learnt, 200), full_matrices=False)[2][0]
        if (size := np.median(np.abs(learnt @ axis))) > _ONE_SIDED:
            leaning[own] = asymmetries[own] @ axis / size
    return leaning


def _same_side(leaning: Array, groups: Array, performers: Array) -> Array:
    """(groups,): the signs that make one side positive in all groups, and the commoner one.

    People mostly keep to one side, which tells what the same side is in another movement.
    """
    habits = np.zeros((performers.max() + 1, groups.max() + 1))
    np.add.at(habits, (performers, groups), np.sign(leaning))
    handedness = np.linalg.svd(habits, full_matrices=False)[0][:, 0]
    # Where nobody links two movements, the side that most do each on counts as the same.
    handedness *= 1 if (handedness @ habits * habits.sum(0)).sum() >= 0 else -1
    signs = np.where(handedness @ habits + 1e-3 * habits.sum(0) < 0, -1, 1)
    return np.asarray(signs * (1 if habits.sum(0) @ signs >= 0 else -1))
