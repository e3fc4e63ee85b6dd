"""A repetition or a walk's mean stride as its two embeddings, and back."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import Binding, Span
from modiffae.editing.encoding import EncodedClip, Repetition, encode_clips
from modiffae.editing.generating import lasting, perform
from modiffae.editing.request import made_by
from modiffae.editing.stepping import walk_again, with_travel
from modiffae.errors import ModiffaeError
from modiffae.features.clip import Clip
from modiffae.features.route import split_route
from modiffae.model.autoencoder import Features
from modiffae.model.diffusion import spherical_blend
from modiffae.model.layers import Tensor
from modiffae.model.trained import Trained
from modiffae.motion import Array, Motion
from modiffae.segments.selection import Selection, window_of
from modiffae.segments.strides import NO_STRIDES, find_walks, mean_stride
from modiffae.segments.timeline import Timeline

# The recording with a decoded clip in place of the one that was read.
PutBack = Callable[[EncodedClip, Clip], Motion]


@dataclass(frozen=True, eq=False)
class Embedding:
    """Change either part with `dataclasses.replace`, and decode it on the same body and place."""

    semantic: Array  # z (latent,)
    stochastic: Array  # x_T, shaped as the recipe's features
    steps: int | None  # of the inversion; decoding takes as many
    _read: EncodedClip
    _put_back: PutBack
    _mask: Tensor | None


def encode(model: Trained, motion: Motion, selection: Selection, steps: int | None) -> Embedding:
    """`motion` is taken as one repetition, or by a model of strides as its mean stride."""
    return _embed(model, *_take(model, motion, selection), steps)


def decode(model: Trained, embedding: Embedding, verb: str = "decoded") -> Motion:
    noise, z = map(model.network.layers.float32, (embedding.stochastic, embedding.semantic))
    features = model.network.decode(
        Features(noise[None], embedding._mask), z[None], embedding.steps
    )
    [clip] = model.network.render(features, [embedding._read.clip])
    motion = embedding._put_back(embedding._read, clip)
    return replace(motion, provenance=made_by(model, verb, {}))


def interpolate(
    model: Trained,
    first: Motion,
    second: Motion,
    share: float,
    selection: Selection,
    steps: int | None,
) -> Motion:
    """Linear in z and spherical in x_T, on the body of `first`."""
    if not 0 <= share <= 1:
        raise ModiffaeError(f"share must be from 0 to 1, not {share:g}")
    taken = [_take(model, motion, selection) for motion in (first, second)]
    own, other = (clip.seconds for clip, _ in taken)
    seconds = own ** (1 - share) * other**share
    taken = [(lasting(clip, seconds), put_back) for clip, put_back in taken]
    ours, theirs = (_embed(model, *each, steps) for each in taken)
    if model.walks and theirs._read.verdict.mirrored and not ours._read.verdict.one_sided:
        ours = _embed(model, *taken[0], steps, mirrored=True)  # so that a limp keeps its side
    between = replace(
        ours,
        semantic=(1 - share) * ours.semantic + share * theirs.semantic,
        stochastic=spherical_blend(ours.stochastic, theirs.stochastic, share),
    )
    return decode(model, between, "interpolated")


def _embed(
    model: Trained, clip: Clip, put_back: PutBack, steps: int | None, mirrored: bool | None = None
) -> Embedding:
    [read] = encode_clips(model, [clip], mirrored)
    features = model.network.features([read.clip])
    z = model.network.encode(features)
    noise = model.network.invert(features, z, steps)
    return Embedding(
        np.asarray(z[0]), np.asarray(noise.values[0]), steps, read, put_back, noise.mask
    )


def _take(model: Trained, motion: Motion, selection: Selection) -> tuple[Clip, PutBack]:
    binding = bind(model.body, motion, selection.subject, selection.mapping)
    window = window_of(binding, selection.start, selection.end)
    return (_mean_stride if model.walks else _repetition)(model, binding, window)


def _repetition(model: Trained, binding: Binding, window: Span) -> tuple[Clip, PutBack]:
    body, points = model.body, binding.points[slice(*window)]
    clip, route = split_route(body, points, binding.motion.rate, binding)

    def put_back(read: EncodedClip, made: Clip) -> Motion:
        return perform(body, binding, Repetition(window, read, Timeline.plain(points), route), made)

    return clip, put_back


def _mean_stride(model: Trained, binding: Binding, window: Span) -> tuple[Clip, PutBack]:
    """Of all bouts. Each gets the same change, so they differ as they did."""
    body, walks = model.body, find_walks(model.body, binding, window)
    if not walks:
        raise ModiffaeError(f"{binding.motion.source}: {NO_STRIDES}")
    mean = mean_stride(walks)

    def put_back(read: EncodedClip, made: Clip) -> Motion:
        made = made.mirrored(body) if read.verdict.mirrored else made
        return walk_again(walks, mean, with_travel(body, made))

    return mean, put_back
