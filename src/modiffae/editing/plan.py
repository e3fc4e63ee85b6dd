"""What is to be done to one recording."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from modiffae.cleanup.keeping import TIMING, parts_to_keep
from modiffae.editing.direction import Direction, Targets
from modiffae.editing.encoding import EncodedClip, Recording, Segment
from modiffae.editing.request import Request
from modiffae.editing.siding import Votes, choose_sides, nearer_images, split_side
from modiffae.errors import DifferentMovements, ModiffaeError, UnfamiliarMotion
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.segments.strides import is_locomotion

_OTHER_ARM = {"left arm": "right arm", "right arm": "left arm"}
# The chance from which a repetition is taken to have a value already: for how a movement is done,
# where about one in a hundred is misread, and for which movement it is.
_SURELY = (0.98, 0.8)


@dataclass(frozen=True, eq=False)
class Plan:
    repetitions: list[Segment]  # those to edit
    clips: list[EncodedClip]  # what the edit of each starts from
    direction: Direction
    mirrored: list[bool]  # whether each is to be done on the other side than the usual one
    side: str | None  # as asked
    kept: frozenset[str]  # parts, and the timing
    unknown_arms: tuple[str, ...]  # those that the model cannot speak for
    already: list[Segment]  # those that are as asked without an edit

    @property
    def same_movement(self) -> list[bool]:
        """For each repetition, whether only how it is done changes, and not even its side."""
        return [
            bool(same) and mirrored == one.verdict.mirrored
            for one, same, mirrored in zip(
                self.clips, self.direction.same_movement, self.mirrored, strict=True
            )
        ]


def plan_edit(
    model: Trained, recording: Recording, request: Request, votes: Votes | None = None
) -> Plan:
    source, anyway = recording.binding.motion.source, request.force or request.strength == 0
    if not recording.repetitions:
        raise UnfamiliarMotion(
            f"{source}: {recording.rejection_reason}, and this model edits those"
        )
    if recording.rejection_reason and not anyway:
        if not model.walks and is_locomotion(model.body, recording.binding, recording.window):
            raise UnfamiliarMotion(
                f"{source}: unfamiliar: it is a walk or run, and this model knows repetitions. "
                "Use a model of walks, such as the packaged one with --set speed=1.4"
            )
        raise UnfamiliarMotion(
            f"{source}: unfamiliar: {recording.rejection_reason}. Train a model on such motion, "
            "choose a stretch with --from and --to, or edit it anyway with --force"
        )
    chosen = [one for one in recording.repetitions if anyway or not one.encoded.rejection_reason]
    targets, side = split_side(model, request.targets)
    try:
        direction, mirrored = _aim(model, chosen, targets, side, votes)
    except ModiffaeError as error:
        raise ModiffaeError(f"{source}: {error}") from error
    already = [
        one
        for one, asked, other in zip(chosen, direction.asked, mirrored, strict=True)
        if not anyway and other == one.encoded.verdict.mirrored and _surely(model, one, asked)
    ]
    if already:
        done = set(already)
        wanted = [at for at, one in enumerate(chosen) if one not in done]
        chosen, mirrored = [chosen[at] for at in wanted], [mirrored[at] for at in wanted]
        direction = direction[wanted]
    clips = [one.encoded for one in chosen]
    if chosen and request.strength >= 1 and not model.walks:
        clips = nearer_images(model, clips, direction)
        direction = replace(direction, source=np.array([one.codes for one in clips]))
    unknown = {
        _OTHER_ARM[part] if one.verdict.mirrored else part
        for one, same, other in zip(clips, direction.same_movement, mirrored, strict=True)
        for part in one.verdict.unknown_parts * bool(same and other == one.verdict.mirrored)
    }
    kept = kept_parts(model, recording.binding.in_company, request)
    arms = () if "arms" in kept else tuple(sorted(unknown))
    return Plan(chosen, clips, direction, mirrored, side, kept, arms, already)


def plan_by_example(
    model: Trained, recording: Recording, request: Request, unlike: Mapping[Segment, str]
) -> Plan:
    """`unlike` says why a segment is another movement than the examples', if it is."""
    assert request.examples
    anyway = request.force or request.strength == 0
    chosen = [one for one in recording.repetitions if anyway or not unlike[one]]
    if not chosen:
        raise DifferentMovements(
            f"{recording.binding.motion.source}: shows another movement than the example: "
            f"{unlike[recording.repetitions[0]]}. Choose a stretch with --from and --to, or edit "
            "it anyway with --force"
        )
    clips, kept = (
        [one.encoded for one in chosen],
        kept_parts(model, recording.binding.in_company, request),
    )
    direction = Direction.from_examples(request.examples, clips)
    return Plan(
        chosen, clips, direction, [one.verdict.mirrored for one in clips], None, kept, (), []
    )


def kept_parts(model: Trained, in_company: bool, request: Request) -> frozenset[str]:
    kept = parts_to_keep(model.body, request.only, request.keep, model.walks)
    # Someone else in the file can only stay untouched if time does.
    return kept | {TIMING} if in_company else kept


def _aim(
    model: Trained,
    repetitions: list[Segment],
    targets: Targets,
    side: str | None,
    votes: Votes | None,
) -> tuple[Direction, list[bool]]:
    clips = [one.encoded for one in repetitions]
    if not targets and not any(one.verdict.one_sided for one in clips):
        raise ModiffaeError("its movement is the same on both sides, so it has no side to set")
    direction = Direction.from_labels(model, targets, clips)
    return direction, choose_sides(model, clips, direction, side, votes)


def _surely(model: Trained, repetition: Segment, asked: Array) -> bool:
    """Whether it has all the categories `asked` (attributes,). No place on a scale is sure."""
    return all(
        model.labels.categorical[at]
        and repetition.encoded.predictions[at][int(asked[at])]
        >= _SURELY[int(model.names_movement[at] and not model.walks)]
        for at in np.flatnonzero(np.isfinite(asked))
    )
