"""What an edit changed, in a coach's terms."""

from collections.abc import Sequence
from typing import Any, TypeVar

from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.differences.account import Difference, differences
from modiffae.differences.profile import Profile, gaps_in, profile_of, recorded_clips
from modiffae.differences.rhythm import Rhythm, rhythm_of
from modiffae.differences.tolerance import between_versions
from modiffae.editing.encoding import Recording, Segment
from modiffae.editing.striding import Stride, gait_in
from modiffae.features.clip import Clip

T = TypeVar("T")
_MOST_STRIDES = 16  # whose postures are measured for an edit


class Change(Difference):
    """The edit, against its source."""

    @property
    def before(self) -> float:
        return self.reference

    @property
    def after(self) -> float:
        return self.value

    def __str__(self) -> str:
        unit = f" {self.unit}" if self.unit[0].isalpha() else self.unit
        digits = 0 if self.unit in ("°", "%", "steps/min") else 2
        before, after = round(self.before, digits) + 0.0, round(self.after, digits) + 0.0  # no -0
        return (
            f"{self.name}: {before:.{digits}f}{unit} to {after:.{digits}f}{unit} "
            f"({after - before:+.{digits}f})"
        )

    def to_json(self) -> dict[str, Any]:
        keys = "name", "unit", "before", "after", "measure", "side", "moment"
        return {key: getattr(self, key) for key in keys}


def changes_between(before: Profile, after: Profile) -> tuple[Change, ...]:
    """Largest first. Both are of one person, whatever an edit has done to a limb's markers."""
    found = differences(after, before, between_versions, same_person=True)
    return tuple(Change(**vars(one)) for one in found)


def overall_profile(body: Body, binding: Binding, segments: Sequence[Segment]) -> Profile:
    """One whose means are those of the `segments`, and that is quick for the longest walk."""
    if gait := gait_in(segments):
        steady = spread([one for one in segments if not one.partial] or segments, _MOST_STRIDES)
        return profile_of(body, _strides(steady), binding.metres, gait=gait)
    clips = recorded_clips(binding, [one.span for one in segments])
    return profile_of(body, clips, binding.metres)


def full_profile(body: Body, binding: Binding, segments: Sequence[Segment]) -> Profile:
    """With a row for each of the `segments`, and nothing from gaps."""
    spans = [one.span for one in segments]
    clips = _strides(segments) or recorded_clips(binding, spans)
    return profile_of(body, clips, binding.metres, gaps=gaps_in(binding, spans))


def rhythm_in(body: Body, recording: Recording) -> Rhythm:
    segments = recording.repetitions
    walks = dict.fromkeys(one.walk for one in segments if isinstance(one, Stride))
    return rhythm_of(body, recording.binding, [one.span for one in segments], list(walks))


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """At `most` so many, from all over."""
    return items[:: 1 + (len(items) - 1) // most]


def _strides(segments: Sequence[Segment]) -> list[Clip]:
    strides = (one for one in segments if isinstance(one, Stride))
    return [one.walk.clips([one.number, one.number + 1])[0] for one in strides]
