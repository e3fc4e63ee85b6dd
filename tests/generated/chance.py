from zlib import crc32

import numpy as np


def seeded(*keys):
    """Random numbers that depend on `keys` alone, the same in every process."""
    return np.random.default_rng(crc32(repr([str(key) for key in keys]).encode()))
