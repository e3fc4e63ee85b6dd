"""How well attributes are read from real clips: by the model, by the judge and from size alone."""

from typing import Any

import numpy as np

from modiffae.body.axes import guess_scale
from modiffae.body.bind import bind
from modiffae.data.attributes import Attribute
from modiffae.evaluation.classes import agree, class_names, classes_of
from modiffae.evaluation.intervals import mean_of, share_of
from modiffae.evaluation.sample import Sample
from modiffae.evaluation.study import Study
from modiffae.motion import Array

_MEASURED = 3  # clips from which a person's size is taken


def measure_reading(study: Study, sample: Sample) -> dict[str, Any]:
    readers = {"model": sample.read.codes, "judge": study.judge.read(sample.sketches)}
    scales = any(one.kind != "categorical" for one in study.attributes)
    sizes = [_sizes(study, each) for each in (study.training, sample) if scales]
    attributes = {}
    for at, attribute in enumerate(study.attributes):
        truth, said = sample.codes[:, at], {name: codes[:, at] for name, codes in readers.items()}
        if np.isnan(truth).all():
            continue
        if attribute.kind != "categorical":
            taught = study.training.codes[:, at]
            said["body_size"] = along_a_line(sizes[0], taught, sizes[1])
            said["constant"] = along_a_line(0 * sizes[0], taught, 0 * sizes[1])
        attributes[attribute.name] = {
            "readers": {
                name: accuracy(attribute, codes, truth, sample.people)
                for name, codes in said.items()
            },
            "confusion": confusion(attribute, said["model"], truth).tolist(),
        }
    unfamiliar = share_of(sample.read.unfamiliar, sample.people, np.arange(len(sample)))
    return {"clips": len(sample), "unfamiliar": unfamiliar, "attributes": attributes}


def accuracy(attribute: Attribute, said: Array, truth: Array, people: Array) -> dict[str, Any]:
    """Of the codes `said` (clips,). Values and levels count the same; numbers are not grouped."""
    clips, classes = np.arange(len(truth)), classes_of(attribute, truth)
    if attribute.kind == "categorical":
        return {"recall": share_of(agree(attribute, said, truth), people, clips, classes)}
    errors = np.abs(said - truth)
    if attribute.kind == "numeric":
        own = mean_of(errors * (attribute.high - attribute.low), people, clips)
        return {"error": mean_of(errors, people, clips), "error_in_units": own}
    levels = mean_of(errors * (len(attribute.values) - 1), people, clips, classes)
    return {"error": mean_of(errors, people, clips, classes), "error_in_levels": levels}


def confusion(attribute: Attribute, said: Array, truth: Array) -> Array:
    """Counts (true class, class said)."""
    known, size = np.isfinite(truth + said), len(class_names(attribute))
    counts = np.zeros((size, size), int)
    np.add.at(counts, (classes_of(attribute, truth[known]), classes_of(attribute, said[known])), 1)
    return counts


def along_a_line(sizes: Array, codes: Array, asked: Array) -> Array:
    """The codes at the sizes `asked`, by least squares, kept within the codes seen."""
    known = np.isfinite(codes)
    if not known.any():
        return np.full(len(asked), np.nan)
    sizes, codes = sizes[known], codes[known]
    slope = np.mean((sizes - sizes.mean()) * (codes - codes.mean())) / max(sizes.var(), 1e-12)
    return np.asarray((codes.mean() + slope * (asked - sizes.mean())).clip(min(codes), max(codes)))


def _sizes(study: Study, sample: Sample) -> Array:
    """(clips,): the log of each performer's size over the reference body's."""

    def size(index: int) -> float:
        motion = study.recording(sample, index)
        return guess_scale(motion) / bind(study.corpus.body, motion).world.scale

    medians = [
        np.median([size(index) for index in np.flatnonzero(sample.people == person)[:_MEASURED]])
        for person in range(sample.people.max() + 1)
    ]
    return np.asarray(np.log(medians)[sample.people])
