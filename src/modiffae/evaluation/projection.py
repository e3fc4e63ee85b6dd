"""The semantic embeddings on a plane."""

import warnings
from importlib.util import find_spec
from typing import Any

import numpy as np

from modiffae.evaluation.study import Study
from modiffae.motion import Array
from modiffae.training.corpus import evenly

_MOST = {"training": 1200, "unseen": 400}
_NEIGHBOURS = 15


def project_study(study: Study, umap: bool, seed: int) -> dict[str, Any]:
    samples = {"training": study.training, "unseen": study.unseen}
    chosen = [(one, evenly(len(one), _MOST[name])) for name, one in samples.items()]
    z = np.vstack([sample.read.z[some] for sample, some in chosen])
    classes = np.vstack([sample.classes[some] for sample, some in chosen])
    points, instead = project(z, umap, seed)
    return {
        "method": "PCA" if instead else "UMAP",
        "why_not_umap": instead,
        "training": len(chosen[0][1]),  # these points come first, then the unseen people's
        "points": points.round(3).tolist(),
        "classes": {one.name: classes[:, at].tolist() for at, one in enumerate(study.attributes)},
    }


def project(z: Array, umap: bool, seed: int) -> tuple[Array, str]:
    """Points (clips, 2) from 0 to 1, and why PCA stood in for UMAP ("" if it did not)."""
    instead = ""
    if not umap:
        instead = "that was asked for"
    elif find_spec("umap") is None:
        instead = 'umap-learn is not installed (pip install ".[umap]")'
    elif len(z) <= _NEIGHBOURS:
        instead = "there are too few clips for UMAP"
    points = _principal(z) if instead else _umap(z, seed)
    return (points - points.min(0)) / np.maximum(np.ptp(points, axis=0), 1e-12), instead


def _principal(z: Array) -> Array:
    centred = np.pad(z.astype(float) - z.mean(0), ((0, 0), (0, 1)))  # z may be a single number
    return np.asarray(centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T)


def _umap(z: Array, seed: int) -> Array:
    with warnings.catch_warnings(action="ignore"):  # of optional back ends, and of seeded threads
        from umap import UMAP

        reducer = UMAP(n_neighbors=_NEIGHBOURS, min_dist=0.5, random_state=seed)
        return np.asarray(reducer.fit_transform(z), float)
