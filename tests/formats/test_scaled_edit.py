from dataclasses import replace

import numpy as np

from modiffae.body.binding import Posed
from modiffae.body.human.binding import bind_human
from modiffae.motion import Rig


def test_scale_channels_survive_an_edit(real, again):
    plain = real["bvh/mocapbank_zxy_crlf.bvh"]
    root, *others = plain.rig.joints
    halved = [
        replace(
            joint,
            offset=tuple(np.divide(joint.offset, 2)),
            end_site=joint.end_site and tuple(np.divide(joint.end_site, 2)),
        )
        for joint in others
    ]
    root = replace(root, channels=(*root.channels, "Xscale", "Yscale", "Zscale"))
    scaled = replace(plain, rig=Rig((root, *halved), np.insert(plain.rig.values, [6] * 3, 2, 1)))

    def slowed(motion):
        binding, times = bind_human(motion), np.arange(0, motion.frames - 1, 0.5)
        points = binding.points[times.astype(int)]
        return again(binding.apply(Posed.throughout(points, times, 1)), ".bvh")

    edit = slowed(scaled)
    np.testing.assert_allclose(edit.rig.values[:, 6:9], 2)
    np.testing.assert_allclose(edit.positions, slowed(plain).positions, atol=1e-3)
