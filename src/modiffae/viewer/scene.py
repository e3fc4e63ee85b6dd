"""All that a picture shows: the actors, how they differ, and what its reader should know."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from modiffae.differences.account import in_words, worth_telling
from modiffae.differences.advice import Advice, main_advice
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion
from modiffae.viewer import cautions
from modiffae.viewer.actor import Actor, actor_of, cast, on_one_ground
from modiffae.viewer.cues import Cue, cues_for
from modiffae.viewer.findings import Findings, findings_between
from modiffae.viewer.in_step import InStep, in_step, leader
from modiffae.viewer.packing import actor_data, camera_data, cue_data
from modiffae.viewer.placement import place, place_beside

if TYPE_CHECKING:
    from modiffae.differences.comparison import Comparison
    from modiffae.editing.outcome import Edit

MOST_MOTIONS = 12
Spans = Sequence[tuple[float, float]]  # the seconds at which each repetition starts and ends


@dataclass(frozen=True, eq=False)
class Scene:
    actors: Sequence[Actor]
    heading: str
    warnings: tuple[str, ...]
    find: Callable[[], Findings]  # put off until needed, as it can take longer than the drawing
    to_copy: Actor | None = None
    spans: Spans | None = None  # by default, those that are found

    @cached_property
    def findings(self) -> Findings:
        return self.find()

    @cached_property
    def advice(self) -> tuple[Advice, ...]:
        return main_advice(self.findings.differences)

    @property
    def changes(self) -> tuple[str, ...]:
        """The main ones: what to do if there is a figure to copy, and else what differs."""
        return tuple(
            str(one) if self.to_copy else in_words([one.difference]) for one in self.advice
        )

    @property
    def verdict(self) -> str:
        """Which figure to copy, or else what the `changes` are."""
        if self.to_copy:
            rest = "" if self.changes else " It differs very little from yours."
            return f"Copy the “{self.to_copy.title}” figure.{rest}"
        return "How the second figure differs:" if self.changes else ""

    @cached_property
    def in_step(self) -> InStep:
        return in_step(self.findings.rhythms, [actor.seconds for actor in self.actors])

    @cached_property
    def cues(self) -> tuple[Cue, ...]:
        """One for each of the `changes`."""
        return cues_for(self.advice, self.actors, self.in_step)

    def data(self) -> dict[str, Any]:
        """What `Player.show` takes, ready for JSON."""
        steps, rhythms, spans = self.in_step, self.findings.rhythms, self.spans
        if spans is None:
            spans = rhythms[leader(rhythms)].repetitions[:, [0, -1]].tolist() if rhythms else []
        return {
            "camera": camera_data(self.actors),
            "actors": [
                actor_data(actor, self.actors)
                | {"toCopy": actor is self.to_copy, "inStep": times.round(4).tolist()}
                for actor, times in zip(self.actors, steps.times.T, strict=True)
            ],
            "clock": steps.clock.round(4).tolist(),
            "spans": spans,
            "cues": [cue_data(cue, steps) for cue in self.cues],
        }


def scene_of(
    motions: Sequence[Motion],
    titles: Sequence[str] | None = None,
    subject: str | None = None,
    spans: Spans | None = None,
    mapping: Mapping[str, str] | None = None,
) -> Scene:
    """`spans` are the first motion's repetitions, for the plot."""
    if not 1 <= len(motions) <= MOST_MOTIONS:
        raise ModiffaeError(f"a picture shows 1 to {MOST_MOTIONS} motions, not {len(motions)}")
    if titles is not None and len(titles) != len(motions):
        raise ModiffaeError(f"give one title for each motion: {len(motions)}, not {len(titles)}")
    actors = cast(motions, titles, subject, mapping)
    return Scene(
        actors,
        " · ".join(actor.title for actor in actors),
        tuple(cautions.about_gaps(motions, actors)),
        lambda: findings_between(motions, subject, mapping),
        spans=spans,
    )


def scene_of_edit(edit: "Edit", subject: str | None = None, original: Scene | None = None) -> Scene:
    """`original` is the scene of the source alone, which saves drawing that again. The `subject`
    is by default the one who was edited."""
    subject = edit.subject if subject is None else subject
    original = original or scene_of(
        [edit.source], None, subject, None, edit.request.selection.mapping
    )
    before = replace(original.actors[0], title="Before")
    actors = on_one_ground([before, actor_of(edit.motion, "After", before.placement)])
    sound = edit.possible and (edit.reached or not edit.request.force)
    return Scene(
        actors,
        "Before and after",
        (*cautions.about_edit(edit), *original.warnings),
        lambda: Findings(edit.rhythms, worth_telling(edit.changes)),
        actors[1] if sound and edit.motion is not edit.source else None,
    )


def scene_of_comparison(comparison: "Comparison", motion: Motion, reference: Motion) -> Scene:
    """Of `motion`, and beside it the `reference` that it is to become like."""
    ours, theirs = (
        place(each, subject, comparison.mapping)
        for each, subject in zip((motion, reference), comparison.subjects, strict=True)
    )
    theirs = (
        theirs.mirrored() if comparison.mirrored else place_beside(reference, theirs, motion, ours)
    )
    actors = on_one_ground(
        [actor_of(motion, "Recording", ours), actor_of(reference, "Reference", theirs)]
    )
    alike = comparison.same_movement
    return Scene(
        actors,
        "You and the reference",
        (*cautions.about_comparison(comparison), *cautions.about_gaps([motion, reference], actors)),
        lambda: Findings.of(comparison),
        actors[1] if alike else None,
    )
