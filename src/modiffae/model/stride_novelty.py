"""Whether a model can speak for a stride, and on which side it limps.

People walk in too many ways to refuse an unknown one: its difference from the known ones is the
person's own, and is carried through the edit. Only a walk and a run have too little in common.
"""

from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.features.clip import Clip
from modiffae.features.descriptors import LEGS
from modiffae.features.sides import outline
from modiffae.features.stance import stances_of
from modiffae.model.novelty import Verdict
from modiffae.motion import Array

RUNNING = 0.5  # a foot that stands for less of a stride leaves time for flight
_UNCLEAR = 0.06  # to either side of that
_SLOWEST_RUN = 1.1  # seconds a stride
_LIMPING = 0.3  # of a gait's usual asymmetry, from which a stride has a side


@dataclass(frozen=True, eq=False)
class StrideNovelty:
    outlines: Array  # (groups, keyframes, points, 3): each gait's mean
    mirrors: Array  # (groups,): the limps, which are mirrored to their usual side
    right: bool  # whether that is the side of the right leg
    walks: bool
    runs: bool

    def judge(self, body: Body, clip: Clip, mirrored: bool | None = None) -> Verdict:
        """`mirrored` says which side it limps on, if that is known."""
        share = stances_of(body.showing(clip.seen), clip.points, clip.travel)[1].max()
        reason = ""
        if share < RUNNING - _UNCLEAR and clip.seconds < _SLOWEST_RUN and not self.runs:
            reason = "it is a run, and the model knows only walks"
        elif share > RUNNING + _UNCLEAR and not self.walks:
            reason = "it is a walk, and the model knows only runs"
        side = self._side(body, clip) if mirrored is None else 0
        image = side < 0 if mirrored is None else mirrored
        return Verdict(2.0 * bool(reason), reason, image, (), bool(side or image), (LEGS,))

    def _side(self, body: Body, clip: Clip) -> int:
        """1 for a limp on the usual side, -1 for one on the other, and otherwise 0."""
        if not self.mirrors.any():
            return 0
        limps, seen = self.outlines[self.mirrors], clip.seen & clip.mirrored(body).seen
        images = np.array([Clip(each, 1, cyclic=True).mirrored(body).points for each in limps])
        own, image = (outline(body, each) for each in (clip, clip.mirrored(body)))
        usual, lopsided = (limps - images)[:, :, seen], (own - image)[:, seen]
        sizes = (usual**2).sum((1, 2, 3))
        shares = (usual * lopsided).sum((1, 2, 3)) / sizes
        # Of the limp whose asymmetry explains most of this one's.
        share = shares[(shares**2 * sizes).argmax()]
        return int(np.sign(share) * (abs(share) > _LIMPING))
