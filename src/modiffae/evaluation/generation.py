"""Whether generated clips show what was asked for, and whether they are copies."""

from typing import Any

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.evaluation.classes import BLANK, agree, class_codes, spell_class
from modiffae.evaluation.intervals import mean_of, share_of
from modiffae.evaluation.journeys import skating_in
from modiffae.evaluation.sample import in_batches
from modiffae.evaluation.sketches import Sketches, foot_slide
from modiffae.evaluation.study import Study
from modiffae.motion import Array, Motion
from modiffae.training.corpus import evenly

_AT_ONCE = 10  # `generate` gives all of a request or none, so a failure costs at most this many
_COMPARED = 400  # real clips whose nearest training clip is looked for
_SHOWN = 2


def measure_generation(
    study: Study, count: int, random: np.random.Generator
) -> tuple[dict[str, Any], dict[str, Motion]]:
    """The figures, and a few of the clips by title."""
    asked, parts = _requests(study, count, random), []
    skating: list[float] = []
    shown: dict[str, Motion] = {}
    made = np.zeros(len(asked), bool)
    for request in random.permutation(np.unique(asked, axis=0)).tolist():
        numbers = np.flatnonzero((asked == request).all(1))
        at, index = request
        attribute = study.attributes[at]
        targets = {attribute.name: attribute.label(class_codes(attribute)[index])}
        for some in np.split(numbers, range(_AT_ONCE, len(numbers), _AT_ONCE)):
            try:
                motions = study.model.generate(targets, len(some), seed=random)
                parts.append((some, Sketches.of(map(study.clip_in, motions))))
            except ModiffaeError:
                continue
            made[some] = True
            if study.walks:
                skating.extend(skating_in(study.corpus.body, motions))
            if len(shown) < _SHOWN:
                shown[f"Generated: {spell_class(attribute, index)}"] = motions[0]

    said, sketches = np.full((len(asked), len(study.attributes)), np.nan), None
    if parts:
        sketches = Sketches.join([part for _, part in parts])
        said[np.concatenate([some for some, _ in parts])] = study.judge.read(sketches)
    judged = {}
    for at in np.unique(asked[:, 0]):
        attribute, own = study.attributes[at], asked[:, 0] == at
        right = agree(attribute, said[own, at], class_codes(attribute)[asked[own, 1]])
        judged[attribute.name] = share_of(np.nan_to_num(right), *_of_nobody(own.sum()))
    figures = {"asked": len(asked), "failed": int((~made).sum()), "judged": judged}
    return figures | {"novelty": _novelty(study, sketches, np.array(skating))}, shown


def _requests(study: Study, count: int, random: np.random.Generator) -> Array:
    """(clips, 2): an attribute and one of its classes; equal shares for attributes, then values."""
    taught = [np.setdiff1d(column, BLANK) for column in study.training.classes.T]
    options = [(at, random.permutation(own)) for at, own in enumerate(taught) if len(own)]
    requests = []
    for number in range(count if options else 0):
        turn, which = divmod(number, len(options))
        at, classes = options[which]
        requests.append((at, classes[turn % len(classes)]))
    return np.array(requests, int).reshape(-1, 2)


def _novelty(study: Study, generated: Sketches | None, skating: Array) -> dict[str, Any]:
    """A copy is nearer to a training clip than 95% of training clips are to their nearest other,
    which is mostly the same person's next repetition. `skating` is that of generated walks."""
    sets, skated = {}, {"generated": skating}
    for name, sample in (("training", study.training), ("unseen", study.unseen)):
        some = evenly(len(sample), _COMPARED)
        sets[name] = sample.sketches[some], sample.people[some], sample.places[some]
        skated[name] = study.skating_of(sample, some)
    if generated:
        nobody, clips = _of_nobody(len(generated))
        sets["generated"] = generated, nobody, -1 - clips
    nearest = {name: nearest_training(study, each[0], each[2]) for name, each in sets.items()}
    limit = float(np.quantile(nearest["training"], 0.05, method="lower"))
    return {
        "copy_within_mm": limit,
        "clips": {
            name: {
                "nearest_mm": mean_of(nearest[name], people, clips),
                "least_mm": float(nearest[name].min()),
                "copies": share_of(nearest[name] < limit, people, clips),
                "slide_mm": mean_of(foot_slide(study.corpus.body, sketches), people, clips),
            }
            | ({"skating_mm_s": mean_of(skated[name], people, clips)} if study.walks else {})
            for name, (sketches, people, clips) in sets.items()
        },
    }


def nearest_training(study: Study, sketches: Sketches, own_places: Array) -> Array:
    """(clips,) in mm, among all training clips but the one at each clip's place in the corpus."""
    places, nearest, size = study.places["training"], np.full(len(sketches), np.inf), 500
    for number, clips in enumerate(in_batches(map(study.corpus.clip, places), size)):
        apart = study.ruler.between(sketches, Sketches.of(clips))
        apart[own_places[:, None] == places[number * size :][:size]] = np.inf
        nearest = np.minimum(nearest, apart.min(1))
    return nearest


def _of_nobody(count: int) -> tuple[Array, Array]:
    """The people and clips of independent samples."""
    return np.zeros(count, int), np.arange(count)
