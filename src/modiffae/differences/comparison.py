"""How one recording differs from another. It needs no trained network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from modiffae.body.bind import bind
from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.body.placement import other_side
from modiffae.differences.account import MOST_TOLD, Difference, differences, in_words, worth_telling
from modiffae.differences.profile import Profile, gaps_in, profile_of
from modiffae.differences.rhythm import Rhythm, rhythm_of
from modiffae.differences.tolerance import between_recordings
from modiffae.features.alignment import difference_in_kind, is_mirrored
from modiffae.model.description import load_body, model_folder
from modiffae.motion import Motion
from modiffae.segments.performance import Performance, find_performance
from modiffae.segments.selection import Selection, window_of

_LARGE_FLOORS = 2.0
_SENSORS = {"markers": "markers", "keypoints": "a camera's keypoints", "rig": "a skeleton"}


@dataclass(frozen=True)
class Comparison:
    differences: tuple[Difference, ...]  # beyond the repetitions' own variation, largest first
    measures: tuple[Difference, ...]  # all that both recordings show, however small
    repetitions: tuple[int, int]  # or strides, in the recording and in the reference
    walks: tuple[bool, bool]  # whether those are strides
    same_movement: bool
    mirrored: bool  # the reference was; sides are always the recording's own
    notes: tuple[str, ...]
    # For pictures. The reference's rhythm is that of its mirror image, if that was compared.
    rhythms: tuple[Rhythm, Rhythm] = field(repr=False, compare=False)
    subjects: tuple[str | None, str | None] = field(repr=False)  # where a file holds several
    mapping: Mapping[str, str] | None = field(repr=False, compare=False)

    def __str__(self) -> str:
        if not self.measures:
            return "Nothing can be compared."
        if not self.differences:
            return "Nothing differs by more than repetitions usually do."
        more = len(self.differences) - MOST_TOLD
        rest = f"\nThere {'is 1 smaller difference' if more == 1 else f'are {more} smaller ones'}."
        return in_words(self.differences[:MOST_TOLD]) + rest * (more > 0)

    def to_json(self) -> dict[str, Any]:
        return {
            "summary": str(self),
            "differences": [one.to_json() | {"text": str(one)} for one in self.differences],
            "measures": [one.to_json() for one in self.measures],
            **{key: getattr(self, key) for key in _FACTS},
        }


_FACTS = "repetitions", "walks", "same_movement", "mirrored", "notes"


def compare(motion: Motion, reference: Motion, **selection: Any) -> Comparison:
    """How `motion` differs from `reference`.

    `subject`, `start` and `end` choose within `motion`, and `reference_subject`, `reference_start`
    and `reference_end` within `reference`. A `mapping` serves both.
    """
    theirs = {key: selection.pop(f"reference_{key}", None) for key in ("subject", "start", "end")}
    chosen = Selection(**selection), Selection(mapping=selection.get("mapping"), **theirs)
    body = _human_body()
    ours, other = (
        _performance(body, *each) for each in zip((motion, reference), chosen, strict=True)
    )
    unlike = difference_in_kind(body, ours.clips, other.clips)
    comparable = bool(ours.walks) == bool(other.walks)
    mirrored = comparable and not unlike and is_mirrored(body, other.clips, ours.clips)
    profiles = _profile(body, ours, False), _profile(body, other, mirrored)
    found = differences(*profiles, between_recordings) if comparable else []
    return Comparison(
        worth_telling(found),
        tuple(found),
        (len(ours.clips), len(other.clips)),
        (bool(ours.walks), bool(other.walks)),
        not unlike,
        mirrored,
        _notes(unlike, mirrored, profiles, found),
        (_rhythm(ours), _rhythm(other).mirrored() if mirrored else _rhythm(other)),
        (chosen_among_several(ours.binding), chosen_among_several(other.binding)),
        chosen[0].mapping,
    )


def rhythm_in_motion(
    motion: Motion, subject: str | None, mapping: Mapping[str, str] | None
) -> Rhythm:
    return _rhythm(_performance(_human_body(), motion, Selection(subject, mapping)))


def _rhythm(performance: Performance) -> Rhythm:
    return rhythm_of(_human_body(), performance.binding, performance.spans, performance.walks)


def chosen_among_several(binding: Binding) -> str | None:
    return binding.subject if binding.in_company else None


@cache
def _human_body() -> Body:
    return load_body(model_folder(None))


def _performance(body: Body, motion: Motion, selection: Selection) -> Performance:
    binding = bind(body, motion, selection.subject, selection.mapping)
    return find_performance(body, binding, window_of(binding, selection.start, selection.end))


def _profile(body: Body, performance: Performance, mirrored: bool) -> Profile:
    clips, gaps = performance.clips, gaps_in(performance.binding, performance.spans)
    if performance.walks:
        # A stride that starts or stops is like no other.
        steady = [
            at in range(*walk.steady(0, walk.count))
            for walk in performance.walks
            for at in range(walk.count)
        ]
        clips = [clip for clip, kept in zip(clips, steady, strict=True) if kept]
    if mirrored:
        clips = [clip.mirrored(body) for clip in clips]
        gaps = [own[:, other_side(body.size, body.pairs)] for own in gaps]
    return profile_of(body, clips, performance.binding.metres, gaps=gaps, waiting=False)


def _notes(
    unlike: str, mirrored: bool, profiles: Sequence[Profile], found: Sequence[Difference]
) -> tuple[str, ...]:
    ours, theirs = (_SENSORS[each.sensor] for each in profiles)
    hidden = not any(one.told for one in found) and any(one.floors > _LARGE_FLOORS for one in found)
    notes = {
        f"these are different movements: {unlike}": unlike,
        "the reference is done on the other side, so its mirror image was compared": mirrored,
        f"{ours} and {theirs} place joints differently, so small differences are left out": (
            ours != theirs
        ),
        "the repetitions vary so much that even a large difference may not show; compare one "
        "of them with --from and --to": hidden and ours == theirs,
    }
    return tuple(note for note, holds in notes.items() if holds)
