"""Which points a model works on, and where to find them in a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import choose_subject
from modiffae.body.frames import Segments
from modiffae.body.names import subjects_of
from modiffae.body.own.gaps import PosePrior
from modiffae.body.own.marker_set import MarkerSet, find_names
from modiffae.body.own.plug_in_gait import KNOWN_SETS
from modiffae.body.own.skeleton import Skeleton
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion

MOST_ABSENT = 0.2  # the share of points that may be inferred


@dataclass(frozen=True, eq=False)
class Found:
    """One person in a file."""

    points: Array  # (frames, layout points, 3) in the file's units and axes; NaN where unseen
    columns: Array  # (layout points,): each one's place in the file; -1 if it has none
    named: dict[str, int]  # the place of every marker that the marker set knows
    subject: str
    in_company: bool  # the file holds someone else too


@dataclass(frozen=True, eq=False)
class Layout:
    names: tuple[str, ...]
    known_set: str = ""
    skeleton: Skeleton | None = None
    # Both are fitted once the points above have been found in the training clips.
    prior: PosePrior | None = None
    segments: Segments | None = None

    @property
    def marker_set(self) -> MarkerSet | None:
        return next((each for each in KNOWN_SETS if each.name == self.known_set), None)

    def find(
        self, motion: Motion, subject: str | None = None, mapping: Mapping[str, str] | None = None
    ) -> Found:
        """The person in `motion`. `mapping` takes a lab's own names to the model's."""
        if self.skeleton:
            points = self.skeleton.points(motion, mapping or {})
            joints = self.skeleton.locate(motion, mapping or {})
            columns = np.pad(joints, (0, len(self.names) - len(joints)), constant_values=-1)
            return Found(points, columns, {}, "", False)
        seen = np.isfinite(motion.positions[..., 0]).sum(0) > 0
        people = {
            name: self._named(motion, [at for at in columns if seen[at]], mapping or {})
            for name, columns in subjects_of(motion).items()
        }
        counts = {
            name: sum(point in named for point in self.names) for name, named in people.items()
        }
        bodies = [name for name, count in counts.items() if count >= len(self.names) / 2]
        chosen = choose_subject(motion, subject, bodies, counts)
        named = people.get(chosen, {})
        absent = [name for name in self.names if name not in named]
        if len(absent) > MOST_ABSENT * len(self.names):
            if motion.rig:
                raise ModiffaeError(
                    f"{motion.source}: holds a skeleton, and the model is for markers; "
                    "train a model on such files"
                )
            raise ModiffaeError(
                f"{motion.source}: lacks {len(absent)} of the model's {len(self.names)} markers "
                f"({' '.join(absent)}); name them with --mapping, "
                "or train a model on this marker set"
            )
        columns = np.array([named.get(name, -1) for name in self.names])
        points = motion.positions[:, columns].astype(float, copy=False)
        points[~np.isfinite(points.sum(-1)) | (columns < 0)] = np.nan
        return Found(points, columns, named, chosen, any(name != chosen for name in bodies))

    def _named(
        self, motion: Motion, columns: Sequence[int], mapping: Mapping[str, str]
    ) -> dict[str, int]:
        known = self.marker_set
        wanted, aliases = (known.markers, known.aliases) if known else (self.names, {})
        found = find_names(wanted, [motion.names[at] for at in columns], aliases, mapping)
        return {name: columns[at] for name, at in found.items()}
