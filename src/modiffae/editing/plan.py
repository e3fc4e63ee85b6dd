"""What is to be done to one recording."""

from collections import Counter
from dataclasses import dataclass

from modiffae.cleanup.keeping import TIMING, parts_to_keep
from modiffae.editing.direction import Direction
from modiffae.editing.encoding import Recording, Repetition
from modiffae.editing.request import Request
from modiffae.errors import ModiffaeError, UnfamiliarMotion
from modiffae.model.trained import Trained

_OTHER_ARM = {"left arm": "right arm", "right arm": "left arm"}


@dataclass(frozen=True, eq=False)
class Plan:
    repetitions: list[Repetition]  # those to edit
    direction: Direction
    kept: frozenset[str]  # parts, and the timing
    left_alone: tuple[str, ...]  # arms that the model cannot speak for


def plan_edit(model: Trained, recording: Recording, request: Request) -> Plan:
    source, anyway = recording.binding.motion.source, request.force or request.strength == 0
    if recording.rejection_reason and not anyway:
        raise UnfamiliarMotion(
            f"{source}: unfamiliar: {recording.rejection_reason}. Train a model on such motion, "
            "choose a stretch with --from and --to, or edit it anyway with --force"
        )
    chosen = [one for one in recording.repetitions if anyway or not one.encoded.rejection_reason]
    try:
        direction = Direction.from_labels(model, request.targets, [one.encoded for one in chosen])
    except ModiffaeError as error:
        raise ModiffaeError(f"{source}: {error}") from error
    unknown = Counter(
        _OTHER_ARM[part] if one.encoded.mirrored else part
        for one, same in zip(chosen, direction.same_movement, strict=True)
        for part in one.encoded.unknown_parts * bool(same)
    )
    kept = parts_to_keep(model.body, request.only, request.keep)
    # Someone else in the file can only stay untouched if time does.
    kept = kept | {TIMING} if recording.binding.in_company else kept
    return Plan(chosen, direction, kept, () if "arms" in kept else tuple(sorted(unknown)))
