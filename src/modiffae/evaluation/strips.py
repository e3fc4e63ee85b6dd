"""Keyframe strips of a few results, chosen before anyone knows how they turn out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from modiffae.errors import ModiffaeError
from modiffae.evaluation.attempts import Attempts
from modiffae.evaluation.classes import class_names, spell_class
from modiffae.evaluation.plan import Plan
from modiffae.evaluation.study import Study
from modiffae.motion import Array, Motion
from modiffae.viewer import render

Strip = tuple[str, bytes]  # what it shows, in words, and a PNG
_STRIPS = 4  # for all attributes together, but at least one each


def trials_to_show(plan: Plan, plans: int) -> list[int]:
    """The first trials with different targets. The plan's order is random."""
    firsts: dict[int, int] = {}
    for number, trial in enumerate(plan.trials):
        firsts.setdefault(trial.target, number)
    return list(firsts.values())[: max(1, _STRIPS // plans)]


def edit_strips(
    study: Study, plan: Plan, attempts: Attempts, real_targets: Sequence[Array]
) -> Iterator[Strip]:
    attribute, unseen = study.attributes[plan.at], study.unseen
    for number, edited in attempts.shown.items():
        trial = plan.trials[number]
        labels = zip(study.attributes, unseen.classes[trial.source], strict=True)
        before = ", ".join(class_names(one)[index] for one, index in labels if index >= 0)
        verb = "Edited" if attempts.delivered[number] else "Refused or failed, and forced"
        motions = {
            f"Recorded: {before}": study.recording(unseen, trial.source),
            f"{verb} to {spell_class(attribute, trial.target)}": edited,
        }
        if len(real_targets[number]):
            real = study.recording(unseen, real_targets[number][0])
            who = "The same person" if unseen.rows[trial.source].names_performer else "Someone"
            motions[f"{who}, really doing that"] = real
        yield from draw(motions)


def draw(motions: Mapping[str, Motion]) -> Iterator[Strip]:
    """One strip of `motions` by title; none if the viewer cannot make a body of them."""
    with suppress(ModiffaeError):
        yield "; ".join(motions), render(list(motions.values()), ".png", list(motions))
