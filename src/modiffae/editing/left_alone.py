"""The stretches of a recording that an edit did not touch, and why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.geometry import length
from modiffae.body.timing import looks
from modiffae.editing.encoding import Recording
from modiffae.editing.plan import Plan
from modiffae.model.trained import Trained
from modiffae.segments.postures import departures

ALREADY = "already as asked"
_UNLIKE = "another movement than the example"
_NOT_AS_ASKED = "not a movement for this edit"
_CUT = "no whole repetition"
_PAUSE = 0.04  # metres that the body moves in one, at most
_BRIEF = 0.11  # seconds of a T-pose beside a walk
_MOST_LISTED = 4  # of one kind


@dataclass(frozen=True)
class Stretch:
    start: float  # seconds in the source
    end: float
    reason: str

    def moved(self, seconds: float) -> "Stretch":
        return Stretch(round(self.start + seconds, 3), round(self.end + seconds, 3), self.reason)


def stretches_left_alone(
    model: Trained, recording: Recording, plan: Plan | None, frames: Span
) -> tuple[Stretch, ...]:
    """Within the window that was asked for, and those `frames`. Nothing is edited without a
    `plan`."""
    binding, rate, strides = recording.binding, recording.binding.motion.rate, model.walks
    done, last = np.clip(recording.window, *frames).tolist()
    found: list[tuple[int, int, str]] = []
    edited, already = (set(plan.repetitions), set(plan.already)) if plan else (set(), set())
    other = "no steady steps" if strides else "no repetition"
    edges = set() if strides else set(recording.window) - set(binding.in_view)
    for one in [*recording.repetitions, None]:
        start, end = np.clip(one.span, *frames).tolist() if one else (last, last)
        if start > done + strides * _BRIEF * rate:
            moves = length(departures(model.body, looks(binding.points[done:start]))).max() > _PAUSE
            why = _CUT if {done, start} & edges else other
            found.append((done, start, why if moves else "a pause"))
        if one and one not in edited:
            why = one.encoded.rejection_reason and f"unfamiliar: {one.encoded.rejection_reason}"
            why = _UNLIKE if plan and plan.direction.examples else why or _NOT_AS_ASKED
            found.append((start, end, ALREADY if one in already else why))
        done = end
    return without_seams([Stretch(a / rate, b / rate, why).moved(0) for a, b, why in found])


def without_seams(stretches: Sequence[Stretch]) -> tuple[Stretch, ...]:
    """Those that meet and have one reason become one."""
    found: list[Stretch] = []
    for one in stretches:
        meets = found and found[-1].reason == one.reason and one.start - found[-1].end < 0.002
        found.append(replace(one, start=found.pop().start) if meets else one)
    return tuple(found)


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
