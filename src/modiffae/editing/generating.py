"""New clips for given attributes."""

from dataclasses import replace

import numpy as np
import torch

from modiffae.body.bind import bind
from modiffae.body.binding import FEWEST_FRAMES, Binding
from modiffae.body.body import Body
from modiffae.body.timing import resample
from modiffae.cleanup.repair import clean_up
from modiffae.editing.direction import Targets, misses, target_codes
from modiffae.editing.encoding import Repetition, encode_clips
from modiffae.editing.request import Selection, made_by
from modiffae.errors import ModiffaeError
from modiffae.features.clip import Clip
from modiffae.features.route import split_route
from modiffae.model.autoencoder import Features
from modiffae.model.trained import Trained
from modiffae.motion import Array, Motion, Rig
from modiffae.segments.joining import join
from modiffae.segments.timeline import Timeline

_TEMPERATURE = 0.8  # of the spread of z around its mean
_ROUNDS = 8


class TooFewSamples(ModiffaeError):
    """Not enough samples read as what was asked for. `motions` are those that did."""

    def __init__(self, motions: list[Motion], count: int) -> None:
        super().__init__(shortfall(len(motions), count))
        self.motions = motions


def shortfall(made: int, count: int) -> str:
    return (
        f"only {made} of {count} samples read as what was asked for; "
        "the model needs more training, or has seen too little of it"
    )


def perform(body: Body, binding: Binding, repetition: Repetition, clip: Clip) -> Motion:
    """The bound recording with `clip` in place of that `repetition`."""
    piece = repetition.put_back(body, clip, repetition.encoded.verdict.mirrored, True)
    joined = join(body, binding.points, binding.motion.rate, [piece], repetition.span, False)
    return binding.apply(clean_up(body, binding, joined))


@torch.inference_mode()
def sample_clips(
    model: Trained, codes: Array, like: Clip, random: np.random.Generator, opposites: bool = False
) -> list[Clip]:
    """One clip for each row of `codes` (clips, attributes), with the anatomy of `like`.

    With `opposites`, as many again follow, each as far to the other side of the mean.
    """
    scatter, network = model.prior.scatter, model.network
    offsets = _TEMPERATURE * random.normal(size=(len(codes), len(scatter))) @ scatter
    if opposites:
        codes, offsets = np.vstack([codes, codes]), np.vstack([offsets, -offsets])
    z = model.mean_z(codes) + offsets
    seconds = model.durations[model.labels.nearest(codes)]
    blanks = [
        replace(like, points=resample(like.points, max(4, round(each * like.rate))))
        for each in seconds
    ]
    shape = network.features(blanks)
    noise = torch.tensor(random.normal(size=shape.values.shape), dtype=torch.float32)
    made = network.decode(Features(noise, shape.mask), torch.tensor(z, dtype=torch.float32))
    return network.render(made, blanks)


def generate(
    model: Trained,
    targets: Targets,
    count: int,
    body_of: Motion | None,
    selection: Selection,
    random: np.random.Generator,
) -> list[Motion]:
    """Up to `count` clips: misread samples are drawn again, but not for ever.

    Attributes that are not set are drawn as in training.
    """
    asked = target_codes(model, targets, np.full(len(model.attributes), np.nan))
    binding = _standing(model, body_of, selection)
    like, route = split_route(model.body, binding.points, binding.motion.rate, binding)
    [standing] = encode_clips(model, [like])
    standing = replace(standing, verdict=replace(standing.verdict, mirrored=False))
    stand = Repetition((0, binding.motion.frames), standing, Timeline.plain(binding.points), route)
    combinations = model.labels
    agreeing = (combinations.usual == asked).sum(1) - (combinations.seen < 0).sum(1)
    options = np.nan_to_num(combinations.usual[agreeing == agreeing.max()])
    motions: list[Motion] = []
    for attempt in range(_ROUNDS):
        codes = random.choice(options, (count - len(motions)) * (1 + attempt))
        codes = np.where(np.isnan(asked), codes, asked)
        clips = sample_clips(model, codes, like, random)
        for clip, read, wanted in zip(clips, encode_clips(model, clips), codes, strict=True):
            right = not read.rejection_reason and not misses(read.codes, asked)
            if right and len(motions) < count:
                labels = {
                    one.name: one.label(wanted[at])
                    for at, one in enumerate(model.public_attributes)
                }
                motion = perform(model.body, binding, stand, clip)
                motions.append(
                    replace(
                        motion, provenance=made_by(model, "generated", labels), source="generated"
                    )
                )
        if len(motions) == count:
            break
    return motions


def _standing(model: Trained, body_of: Motion | None, selection: Selection) -> Binding:
    """The person held in the first pose of their clip, alone."""
    motion, held = body_of or model.mean_body, np.zeros(FEWEST_FRAMES, int)
    still = replace(
        motion,
        names=list(motion.names),
        positions=motion.positions[held],
        rig=Rig(motion.rig.joints, motion.rig.values[held]) if motion.rig else None,
        events=(),
        extras={},
        first_frame=1,
    )
    if body_of is None or motion.rig:
        return bind(model.body, still, selection.subject, selection.mapping)
    whole = bind(model.body, motion, selection.subject, selection.mapping)
    motion, own = whole.motion, whole.own_columns()
    first_seen = np.isfinite(motion.positions[:, own, 0]).sum(1).argmax()
    names, positions = [motion.names[at] for at in own], motion.positions[held + first_seen][:, own]
    return bind(
        model.body, replace(still, names=names, positions=positions), None, selection.mapping
    )
