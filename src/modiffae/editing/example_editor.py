"""The edit by example: another's movement on the person's own resting posture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.human.anatomy import RIGGING, places
from modiffae.body.timing import sample_at, smooth_trend
from modiffae.editing.direction import Direction
from modiffae.editing.editor import Editor
from modiffae.editing.encoding import EncodedClip
from modiffae.editing.linear_editor import RETIMING
from modiffae.features.alignment import align, rest_of
from modiffae.features.clip import NOISY_SENSOR, Clip
from modiffae.features.dct import STRIDE_TERMS, DctFeatures
from modiffae.model.autoencoder import Autoencoder
from modiffae.model.trained import Trained
from modiffae.motion import Array

# The shares that stay of how the clip differs from its example: in movement, and in timing.
OWN_MOVEMENT, OWN_TIMING = 0.2, 0.3
OWN_STRIDE, OWN_POSTURE = 0.2, 0.4  # the same for a stride, and for its mean posture
_NOISE = (0.04, 0.12)  # seconds; what is quicker in an example is its sensor's, or its camera's
_TIPS = list(places("? hand, ? thumb, ? heel, ? toe"))  # which a camera hardly sees


class ExampleEditor(Editor):
    """Only differences between aligned directions are added, so no body's build passes over."""

    network = Autoencoder
    affordable = 800

    def edit(
        self,
        model: Trained,
        clips: Sequence[EncodedClip],
        direction: Direction,
        strength: float,
        keep_timing: bool,
    ) -> list[Clip]:
        assert direction.examples
        edited = []
        for one in clips:
            examples = direction.examples.on_side_of(model.body, [one.clip])
            move = _stride if one.clip.cyclic else _repetition
            edited.append(
                move(model.body, one.clip, examples.like, examples.unlike, strength, keep_timing)
            )
        return edited


def _repetition(
    body: Body, clip: Clip, like: Clip, unlike: Clip | None, strength: float, keep_timing: bool
) -> Clip:
    directions, lengths = body.pose.split(clip.points)
    shares = np.linspace(0, 1, len(directions))
    wanted, timing = _aligned(body, like, clip)
    if unlike:
        usual, usual_timing = _aligned(body, unlike, clip)
        change, later, slower = wanted - usual, timing - usual_timing, like.seconds / unlike.seconds
    else:
        change = wanted - smooth_trend(directions, _noise(like) * clip.rate)
        change = (1 - OWN_MOVEMENT) * (change - rest_of(change, False))
        later, slower = (
            (1 - OWN_TIMING) * (timing - shares),
            (like.seconds / clip.seconds) ** (1 - OWN_TIMING),
        )
    change *= strength * _shown(clip, like, unlike)
    if like.sensor == NOISY_SENSOR and body.is_human:
        change[:, _TIPS] = 0
    points = body.pose.embody(directions + change, body.pose.anatomy(directions, lengths))
    if keep_timing:
        return replace(clip, points=points)
    frames = max(4, round(len(points) * np.clip(slower**strength, *RETIMING)))
    # Each frame comes when its phase does in the example, but keeps 0.4 of its own duration.
    when = np.cumsum(np.diff(shares + min(strength, 1) * later, prepend=0).clip(0.4 * shares[1]))
    when = (when - when[0]) / (when[-1] - when[0])
    times = np.interp(np.linspace(0, 1, frames), when, np.arange(len(points)))
    return replace(clip, points=sample_at(points, smooth_trend(times, frames / 40)))


def _aligned(body: Body, example: Clip, clip: Clip) -> tuple[Array, Array]:
    """For each frame of `clip`: the example's directions (frames, points, 3) at that phase, and
    the share of the example that has passed by then."""
    frames = align(body, example, clip)
    directions = smooth_trend(body.pose.split(example.points)[0], _noise(example) * example.rate)
    return sample_at(directions, frames), frames / frames[-1]


def _stride(
    body: Body, clip: Clip, like: Clip, unlike: Clip | None, strength: float, keep_timing: bool
) -> Clip:
    """Its length and time change too; what of them is kept is settled when it is laid."""
    directions, lengths = body.pose.split(clip.points)
    other, share = (unlike, 1.0) if unlike else (clip, 1 - OWN_STRIDE)
    change = body.pose.split(like.points)[0] - body.pose.split(other.points)[0]
    if not unlike:
        # A walk has no rest. What stays of its posture is how its skeleton was drawn up.
        own = np.where(np.isin(range(body.size), RIGGING), 1, OWN_POSTURE)[:, None]
        change = share * change + (1 - own - share) * change.mean(0)
    change = DctFeatures(body.pose, STRIDE_TERMS, True).smoothed(change)
    points = body.pose.join(directions + strength * change * _shown(clip, like, unlike), lengths)
    factors = np.divide((like.seconds, like.travel), (other.seconds, other.travel))
    slower, longer = np.clip(factors ** (strength * share), *RETIMING).tolist()
    return replace(clip, points=points, rate=clip.rate / slower, travel=clip.travel * longer)


def _noise(example: Clip) -> float:
    return _NOISE[example.sensor == NOISY_SENSOR]


def _shown(*clips: Clip | None) -> Array:
    """(points, 1): 1 for the links that all of `clips` show."""
    return np.all([clip.seen for clip in clips if clip], 0)[:, None].astype(float)
