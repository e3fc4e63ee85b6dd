"""The human body, with what some training clips say about its usual size and pose."""

from collections.abc import Sequence

import numpy as np

from modiffae.body.axes import guess_up
from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.body.fitting import POSES_PER_CLIP, shows_flight, usual_start
from modiffae.body.human import anatomy
from modiffae.body.human.binding import bind_human
from modiffae.body.own.symmetry import face_forward
from modiffae.body.placement import mirror, other_side
from modiffae.body.pose import LinkPose

_UPRIGHT = 0.95  # the share of clips whose legs must point down the file's own vertical


def discover_human(bindings: Sequence[Binding]) -> Body:
    upright = (
        np.mean([each.world.axes[2] @ guess_up(each.motion) > 0 for each in bindings]) > _UPRIGHT
    )
    if not upright:
        bindings = [bind_human(each.motion, upright=False) for each in bindings]
    poses = np.array(
        [
            each.points[np.linspace(0, len(each.points) - 1, POSES_PER_CLIP).astype(int)]
            for each in bindings
        ]
    )
    reference, steadiness = usual_start(poses[:, 0])
    reference = face_forward(reference, list(anatomy.PAIRS), steadiness)
    others = other_side(len(reference), anatomy.PAIRS)
    heights = poses[..., list(anatomy.FEET), 2]
    lows = np.median(poses[..., 2].min(1), 0)
    return Body(
        names=anatomy.POINTS,
        layout=None,
        pose=LinkPose.of_bones(
            anatomy.CHAIN, np.concatenate([*poses, *mirror(poses, anatomy.PAIRS)])
        ),
        reference=(reference + mirror(reference, anatomy.PAIRS)) / 2,
        steadiness=(steadiness + steadiness[others]) / 2,
        upright=bool(upright),
        pairs=anatomy.PAIRS,
        symmetric=True,
        rigid=anatomy.RIGID,
        feet=anatomy.FEET,
        foot_heights=((lows + lows[others]) / 2)[list(anatomy.FEET)],
        flies=shows_flight(np.cov(np.concatenate(heights - heights[:, :1]).T)),
        parts=anatomy.PARTS,
        girdles=anatomy.GIRDLES,
        landmarks=anatomy.LANDMARKS,
    )
