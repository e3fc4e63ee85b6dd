"""A clip as its two embeddings, and back."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from modiffae.body.bind import bind
from modiffae.body.binding import Binding
from modiffae.body.timing import resample
from modiffae.editing.encoding import Repetition, encode_clips
from modiffae.editing.generating import perform
from modiffae.editing.request import Selection, made_by
from modiffae.editing.segmenting import window_of
from modiffae.errors import ModiffaeError
from modiffae.features.route import split_route
from modiffae.model.autoencoder import Features
from modiffae.model.diffusion import spherical_blend
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.segments.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Embedding:
    """Change either part with `dataclasses.replace`, and decode it on the same body and place."""

    semantic: Tensor  # z (latent,)
    stochastic: Tensor  # x_T, shaped as the recipe's features
    steps: int | None  # of the inversion; decoding takes as many
    _binding: Binding
    _whole: Repetition
    _mask: Tensor | None


@torch.no_grad()
def encode(
    model: Trained,
    motion: Motion,
    selection: Selection,
    steps: int | None,
    frames: int | None = None,
) -> Embedding:
    """`motion` is taken as one repetition, stretched to `frames` if that is given."""
    binding = bind(model.body, motion, selection.subject, selection.mapping)
    first, last = window_of(binding, selection.start, selection.end)
    clip, route = split_route(model.body, binding.points[first:last], motion.rate, binding)
    [encoded] = encode_clips(
        model, [replace(clip, points=resample(clip.points, frames or last - first))]
    )
    features = model.network.features([encoded.clip])
    z = model.network.encode(features)
    noise = model.network.invert(features, z, steps)
    whole = Repetition((first, last), encoded, Timeline.plain(binding.points[first:last]), route)
    return Embedding(z[0], noise.values[0], steps, binding, whole, noise.mask)


@torch.no_grad()
def decode(model: Trained, embedding: Embedding, verb: str = "decoded") -> Motion:
    noise = Features(torch.as_tensor(embedding.stochastic).float()[None], embedding._mask)
    z = torch.as_tensor(embedding.semantic).float()[None]
    features = model.network.decode(noise, z, embedding.steps)
    [clip] = model.network.render(features, [embedding._whole.encoded.clip])
    motion = perform(model.body, embedding._binding, embedding._whole, clip)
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
    own, other = (
        max(min(each.seconds, selection.end or each.seconds) - (selection.start or 0), 0)
        for each in (first, second)
    )
    seconds = own ** (1 - share) * other**share
    ours, theirs = (
        encode(model, motion, selection, steps, max(4, round(seconds * motion.rate)))
        for motion in (first, second)
    )
    between = replace(
        ours,
        semantic=ours.semantic.lerp(theirs.semantic, share),
        stochastic=spherical_blend(ours.stochastic, theirs.stochastic, share),
    )
    return decode(model, between, "interpolated")
