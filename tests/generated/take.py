from dataclasses import dataclass

import numpy as np

from generated.people import Person


@dataclass(frozen=True, eq=False)
class Take:
    """What really happened, in metres, with Z up and the floor at zero."""

    person: Person
    joints: dict  # the true centres (frames, 3): "pelvis", "head", "left knee", ...
    turns: dict  # (frames, 3, 3) of the segment that starts at each; columns ahead, left, up
    rate: float
    borders: np.ndarray  # the frames at which repetitions begin, and the end
    label: str  # seeds the noise of whatever records it

    @property
    def frames(self):
        return len(self.joints["pelvis"])

    def track(self, site, shift=0.0):
        """(frames, 3) of a joint or a site, moved by `shift` on its segment."""
        segment, offset = self.person.site(site)
        return self.joints[segment] + self.turns[segment] @ (offset + shift)
