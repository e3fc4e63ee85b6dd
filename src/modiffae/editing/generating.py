"""New clips for given attributes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import FEWEST_FRAMES, Binding
from modiffae.body.body import Body
from modiffae.body.timing import resample
from modiffae.cleanup.repair import clean_up
from modiffae.editing.direction import Targets, misses, target_codes
from modiffae.editing.encoding import Repetition, encode_clips
from modiffae.editing.request import made_by
from modiffae.editing.stepping import on_own_feet, walk_straight, with_travel
from modiffae.errors import ModiffaeError
from modiffae.features.clip import Clip
from modiffae.features.route import split_route
from modiffae.model.autoencoder import Features
from modiffae.model.trained import Trained
from modiffae.motion import Array, Motion, Rig
from modiffae.segments.joining import join
from modiffae.segments.selection import Selection
from modiffae.segments.strides import PHASES
from modiffae.segments.timeline import Timeline

_TEMPERATURE = 0.8  # of the spread of z around its mean
_ROUNDS = 8
_SLOWEST = 0.1  # metres a second

Performer = Callable[[Clip], Motion]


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


def perform(
    body: Body, binding: Binding, repetition: Repetition, clip: Clip, footwork: bool = False
) -> Motion:
    """The bound recording with `clip` in place of that `repetition`."""
    piece = repetition.put_back(body, clip, repetition.encoded.verdict.mirrored, True)
    joined = join(body, binding.points, binding.motion.rate, [piece], repetition.span, False)
    return binding.apply(clean_up(body, binding, joined, footwork=footwork))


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
    blanks = [lasting(like, each) for each in seconds]
    shape = network.features(blanks)
    noise = network.layers.float32(random.normal(size=shape.values.shape))
    made = network.decode(Features(noise, shape.mask), network.layers.float32(z))
    clips = network.render(made, blanks)
    return [with_travel(model.body, clip) for clip in clips] if like.cyclic else clips


def lasting(clip: Clip, seconds: float) -> Clip:
    """`clip` stretched in time. A repetition keeps its rate, and a stride its phases."""
    if clip.cyclic:
        return replace(clip, points=resample(clip.points, PHASES), rate=PHASES / seconds)
    return replace(clip, points=resample(clip.points, max(4, round(seconds * clip.rate))))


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
    person = _person(model, body_of, selection)
    if model.walks:
        like, performer = _walker(model, person, _speed(model, asked), body_of is not None)
    else:
        like, performer = _exerciser(model, person)
    # A speed that is set is made by pacing the steps, so no sample misses it.
    options, judged = _options(model, asked), np.where(model.is_speed, np.nan, asked)
    motions: list[Motion] = []
    for attempt in range(_ROUNDS):
        codes = random.choice(options, (count - len(motions)) * (1 + attempt))
        codes = np.where(np.isnan(asked), codes, asked)
        clips = sample_clips(model, codes, like, random)
        for clip, read, wanted in zip(clips, encode_clips(model, clips), codes, strict=True):
            right = not read.rejection_reason and not misses(read.codes, judged)
            if right and len(motions) < count:
                labels = {
                    one.name: one.label(wanted[at])
                    for at, one in enumerate(model.public_attributes)
                    if np.isfinite(wanted[at])
                }
                provenance = made_by(model, "generated", labels)
                motions.append(replace(performer(clip), provenance=provenance, source="generated"))
        if len(motions) == count:
            break
    return motions


def _options(model: Trained, asked: Array) -> Array:
    """(options, attributes): the training's combinations that are nearest to the codes `asked`."""
    usual = model.labels.usual
    agreeing = (usual == asked).sum(1) - (model.labels.seen < 0).sum(1)
    if not model.walks:
        return np.nan_to_num(usual[agreeing == agreeing.max()])
    # A speed is best shown in a gait that was learnt at several, even if that has no name.
    agreeing = agreeing + 1.5 * np.isfinite(usual + asked)[:, model.is_speed].any(1)
    return np.where(model.is_speed, np.nan, usual[agreeing == agreeing.max()])


def _speed(model: Trained, asked: Array) -> float:
    """Metres a second, if the codes `asked` (attributes,) hold a speed, and otherwise NaN."""
    for at in np.flatnonzero(model.is_speed & np.isfinite(asked)):
        one = model.attributes[at]
        if (speed := float(one.label(asked[at])) / model.speeds[one.name]) < _SLOWEST:
            raise ModiffaeError(f"{one.name}={one.label(asked[at]):.2g} is too slow for a walk")
        return speed
    return np.nan


def _exerciser(model: Trained, person: Binding) -> tuple[Clip, Performer]:
    """A clip with the anatomy of `person`, and how they perform a repetition on their spot."""
    like, route = split_route(model.body, person.points, person.motion.rate, person)
    [standing] = encode_clips(model, [like])
    standing = replace(standing, verdict=replace(standing.verdict, mirrored=False))
    stand = Repetition((0, person.motion.frames), standing, Timeline.plain(person.points), route)
    return like, lambda clip: perform(model.body, person, stand, clip, model.templates.from_takes)


def _walker(model: Trained, person: Binding, speed: float, real: bool) -> tuple[Clip, Performer]:
    """The same for a stride. Unless the person is `real`, they have the training clips' feet."""
    body, points = model.body, person.points[slice(*person.in_view)]
    like = Clip(points, person.motion.rate, ~person.seen, person.sensor, cyclic=True)

    def performer(stride: Clip) -> Motion:
        stride = on_own_feet(body, person, stride) if real else stride
        return walk_straight(body, person, stride, speed)

    return like, performer


def _person(model: Trained, body_of: Motion | None, selection: Selection) -> Binding:
    """Alone, and held in the first pose of their clip. A walker keeps all frames, since one from
    the middle of a step shows neither the floor nor where the markers usually sit."""
    motion, subject, first = body_of or model.mean_body, selection.subject, 0
    if body_of and not motion.rig:
        whole = bind(model.body, motion, subject, selection.mapping)
        motion, own, subject = whole.motion, whole.own_columns(), None
        names, positions = [motion.names[at] for at in own], motion.positions[:, own]
        motion = replace(motion, names=names, positions=positions)
        first = int(np.isfinite(positions[..., 0]).sum(1).argmax())
    moves = model.walks and motion.frames >= FEWEST_FRAMES
    frames = np.arange(motion.frames) if moves else np.full(FEWEST_FRAMES, first)
    bare = replace(
        motion,
        names=list(motion.names),
        positions=motion.positions[frames],
        rig=Rig(motion.rig.joints, motion.rig.values[frames]) if motion.rig else None,
        events=(),
        extras={},
        first_frame=1,
    )
    return bind(model.body, bare, subject, selection.mapping)
