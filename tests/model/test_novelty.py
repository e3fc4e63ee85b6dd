"""A part's novelty against its definition."""

import numpy as np

from modiffae.model.novelty import PartNovelty


def test_novelty_is_the_distance_to_the_nearest_exemplar():
    random = np.random.default_rng(0)
    axes, whitening, exemplars, descriptors = (
        random.normal(size=shape) for shape in ((7, 5), (4, 5, 5), (4, 9, 5), (3, 7))
    )
    limits, carries = random.uniform(1, 2, 4), np.array([True, False, True, True])
    part = PartNovelty(axes, whitening, exemplars, limits, carries, np.ones(4), 0.1)
    plain = np.array(
        [
            np.linalg.norm(exemplars - (one @ axes @ whitening)[:, None], axis=2).min(1) / limits
            for one in descriptors
        ]
    )
    np.testing.assert_allclose(part.novelty(descriptors), plain, 1e-5)
    np.testing.assert_allclose(part.among(carries).novelty(descriptors), plain[:, carries], 1e-5)
