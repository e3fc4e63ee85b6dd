"""The stretches of a recording that an edit did not touch, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.timing import looks
from modiffae.editing.encoding import Recording
from modiffae.editing.plan import Plan
from modiffae.editing.striding import Stride
from modiffae.segments.postures import departures

ALREADY = "already as asked"
_UNLIKE = "another movement than the example"
_CUT = "no whole repetition"
_PAUSE = 0.04  # metres that the body moves in one, at most
_BRIEF = 0.11  # seconds of a T-pose beside a walk
_MOST_LISTED = 4  # of one kind


@dataclass(frozen=True)
class Stretch:
    start: float  # seconds in the source
    end: float
    reason: str


def stretches_left_alone(body: Body, recording: Recording, plan: Plan) -> tuple[Stretch, ...]:
    """Within the window that was asked for."""
    binding, (done, last) = recording.binding, recording.window
    found: list[tuple[int, int, str]] = []
    edited, already = set(plan.repetitions), set(plan.already)
    strides = isinstance(recording.repetitions[0], Stride)
    other = "no steady steps" if strides else "no repetition"

    def add(start: int, end: int, reason: str) -> None:
        if found and found[-1][1:] == (start, reason):
            start = found.pop()[0]
        found.append((start, end, reason))

    for one in [*recording.repetitions, None]:
        start, end = one.span if one else (last, last)
        if start > done + strides * _BRIEF * binding.motion.rate:
            moves = length(departures(body, looks(binding.points[done:start]))).max() > _PAUSE
            cut = not strides and {done, start} & (set(recording.window) - set(binding.in_view))
            add(done, start, (_CUT if cut else other) if moves else "a pause")
        if one and one not in edited:
            unfamiliar = f"unfamiliar: {one.encoded.rejection_reason}"
            unfamiliar = _UNLIKE if plan.direction.examples else unfamiliar
            add(start, end, ALREADY if one in already else unfamiliar)
        done = end
    rate = binding.motion.rate
    return tuple(Stretch(round(a / rate, 3), round(b / rate, 3), why) for a, b, why in found)


def in_words(stretches: Sequence[Stretch]) -> list[str]:
    """One sentence for each reason."""
    notes = []
    for reason in dict.fromkeys(one.reason for one in stretches):
        own = [f"{one.start:.1f} to {one.end:.1f} s" for one in stretches if one.reason == reason]
        more = f" and {len(own) - _MOST_LISTED} more" * (len(own) > _MOST_LISTED)
        advice = "; --force edits those too" * (
            reason in (ALREADY, _UNLIKE) or reason.startswith("unfamiliar")
        )
        notes.append(f"left alone {', '.join(own[:_MOST_LISTED])}{more} ({reason}){advice}")
    return notes
