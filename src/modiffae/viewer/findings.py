"""How the motions of a picture keep time, and how the second differs from the first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from modiffae.differences.account import Difference
from modiffae.differences.rhythm import Rhythm
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion

if TYPE_CHECKING:
    from modiffae.differences.comparison import Comparison


@dataclass(frozen=True)
class Findings:
    rhythms: Sequence[Rhythm] = ()  # of every motion, or of none
    differences: Sequence[Difference] = ()  # worth telling, largest first

    @classmethod
    def of(cls, comparison: "Comparison") -> "Findings":
        """With the reference second. Different movements have no moments in common to tell of."""
        told = comparison.differences * comparison.same_movement
        return cls(comparison.rhythms, [one.reversed() for one in told])


def findings_between(
    motions: Sequence[Motion], subject: str | None, mapping: Mapping[str, str] | None
) -> Findings:
    """Of any motions. Those in which no body is found are still drawn."""
    if len(motions) < 2:
        return Findings()
    from modiffae.differences.comparison import compare, rhythm_in_motion

    try:
        if len(motions) > 2:
            return Findings([rhythm_in_motion(each, subject, mapping) for each in motions])
        found = compare(*motions, subject=subject, reference_subject=subject, mapping=mapping)
    except ModiffaeError:
        return Findings()
    # Both are drawn as they were done, so differences from a mirror image would not be seen.
    ours, theirs = found.rhythms
    return Findings((ours, theirs.mirrored())) if found.mirrored else Findings.of(found)
