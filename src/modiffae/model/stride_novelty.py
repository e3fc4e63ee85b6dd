"""Whether a model can speak for a stride, and on which side it limps.

People walk in too many ways to refuse an unknown one: its difference from the known ones is the
person's own, and is carried through the edit. Only a walk and a run have too little in common.
"""

from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import TINY
from modiffae.features.clip import Clip
from modiffae.features.descriptors import LEGS
from modiffae.features.sides import asymmetry
from modiffae.features.stance import is_run
from modiffae.model.novelty import Verdict
from modiffae.motion import Array

_LIMPING = 0.4  # of a gait's usual asymmetry, from which a stride has a side


@dataclass(frozen=True, eq=False)
class StrideNovelty:
    mirrors: Array  # (groups,): the limps, which are mirrored to their usual side
    limps: Array  # (limps, width): each one's mean `asymmetry`
    walks: bool
    runs: bool

    @property
    def right(self) -> bool:
        """Whether the usual side is the right. People stand for less time on the leg that ails."""
        return bool(self.limps[:, -1].sum() >= 0)

    def judge(self, body: Body, clip: Clip, mirrored: bool | None = None) -> Verdict:
        """`mirrored` says which side it limps on, if that is known."""
        reason = ""
        if not (self.walks and self.runs):
            runs = is_run(body, clip)
            own, known = ("run", "walks") if runs else ("walk", "runs")
            reason = f"it is a {own}, and the model knows only {known}" * (runs != self.runs)
        side = self._side(body, clip) if mirrored is None else -mirrored
        return Verdict(2.0 * bool(reason), reason, side < 0, (), bool(side), (LEGS,))

    def _side(self, body: Body, clip: Clip) -> int:
        """1 for a limp on the usual side, -1 for one on the other, and otherwise 0."""
        if not len(self.limps):
            return 0
        own = asymmetry(body, clip)
        sizes = self.limps**2 @ (own != 0) + TINY
        shares = self.limps @ own / sizes
        # Of the limp whose asymmetry explains most of this one's.
        share = shares[(shares**2 * sizes).argmax()]
        return int(np.sign(share) * (abs(share) > _LIMPING))
