"""Who reads which clips, so that no figure comes from a reader that was taught on its people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.data.attributes import Attribute
from modiffae.data.labels import Row
from modiffae.editing.encoding import encode_clips
from modiffae.model.trained import Trained
from modiffae.model.validation import Finding, Validation
from modiffae.motion import Array
from modiffae.training.corpus import evenly, load_corpus
from modiffae.training.examples import Examples, codes_of
from modiffae.training.summary import embed
from modiffae.training.validation.evidence import Answers
from modiffae.training.validation.findings import ByValue, Case, inheriting
from modiffae.training.validation.stand_in import describe_clips, read_across_people

_MOST_CLIPS = 2400  # that are read, as the stand-in's cost grows with the cube
_PER_VALUE = 40  # clips of each category that are read in any case
_BATCH = 64
_OBSTACLES = {  # by the number of performers
    0: "the table has no performer column",
    1: "all training clips are of one performer",
}


@dataclass(frozen=True, eq=False)
class _Reading:
    said: Array  # (clips, attributes) codes
    truth: Array  # (clips, attributes)
    people: Array  # (clips,)
    real: Array  # (clips,)

    def evidence(
        self, attribute: Attribute, at: int, taught: Array, counted: Array | bool = True
    ) -> ByValue:
        kept = np.isfinite(self.said[:, at] + self.truth[:, at]) & counted
        if attribute.kind == "categorical":
            kept &= np.isin(self.truth[:, at], taught)
        own = self.said[kept, at], self.truth[kept, at], self.people[kept], self.real[kept]
        return Answers(attribute, *own, taught).evidence() if len(taught) else {}


def validate(
    model: Trained,
    examples: Examples,
    others: Sequence[Row],
    rate: float | None,
    base: Trained | None,
    steps: tuple[int, int],
) -> Validation:
    """`others` are the rows that were not trained on. `steps` are those done, and the recipe's."""
    rows, attributes = examples.corpus.rows, model.public_attributes
    sample = _sample(examples.codes, examples.attributes)
    truth, people = examples.codes[sample, : len(attributes)], examples.people[sample]
    real = sample < len(rows)  # the rest are mirror images, or generated
    generated = examples.clips[sample] >= len(rows)
    named = np.array([at < len(rows) and rows[at].names_performer for at in sample])

    described = describe_clips(model.body, map(examples.clip, sample))
    crossed, recited = (
        _Reading(model.with_speeds(said, map(examples.clip, sample)), truth, people, real)
        for said in (
            read_across_people(described, attributes, truth, people),
            _recite(model, examples, sample),
        )
    )
    held_out, unfamiliar = _read_held_out(model, others, rate)

    performers = len(np.unique(people[named]))
    findings: list[Finding] = []
    for at, attribute in enumerate(attributes):
        column = truth[:, at]
        taught, labelled = column[np.isfinite(column)], real & np.isfinite(column)
        shown_by: dict[str | None, int] = {None: len(np.unique(people[labelled]))}
        shared = np.full(len(sample), attribute.kind != "categorical")
        for code, value in enumerate(attribute.values * (attribute.kind == "categorical")):
            own = column == code
            shown_by[value] = len(np.unique(people[own & real]))
            # Without its one person, the reader could not have learnt a value.
            shared |= own & (len(np.unique(people[own])) > 1)
        findings += Case(
            attribute,
            crossed.evidence(attribute, at, taught, shared & (named | generated)),
            held_out.evidence(attribute, at, taught) if held_out else {},
            recited.evidence(attribute, at, taught, real),
            shown_by,
            _OBSTACLES.get(performers, ""),
        ).findings()
    return Validation(
        tuple(inheriting(findings, base) if base else findings),
        performers if any(one.stand_in for one in findings) else 0,
        len(np.unique(held_out.people)) if held_out else 0,
        unfamiliar,
        *steps,
    )


def _sample(codes: Array, attributes: Sequence[Attribute]) -> Array:
    """Bounded indices into `codes` (clips, attributes), which leave out no rare category."""
    chosen = [evenly(len(codes), _MOST_CLIPS)]
    for attribute, column in zip(attributes, codes.T, strict=True):
        for code in range(len(attribute.values) * (attribute.kind == "categorical")):
            own = np.flatnonzero(column == code)
            most = min(_PER_VALUE, max(2, _MOST_CLIPS // (4 * len(attribute.values))))
            chosen.append(own[evenly(len(own), most)])
    return np.unique(np.concatenate(chosen))


def _recite(model: Trained, examples: Examples, sample: Array) -> Array:
    """The heads' codes (sample, attributes) of their own training examples."""
    z = model.network.layers.float32(embed(model.network, examples, sample))
    codes = [
        each.argmax(1) if named else each[:, 0]
        for each, named in zip(model.network.heads(z), model.labels.categorical, strict=True)
    ]
    return np.array([np.asarray(each) for each in codes], float).reshape(-1, len(sample)).T


def _read_held_out(
    model: Trained, others: Sequence[Row], rate: float | None
) -> tuple[_Reading | None, float | None]:
    """The validation rows of people who are new to `model`, and the share that is unfamiliar."""
    rows = [row for row in others if row.split == "validation" and row.names_performer]
    known = model.seen.people_among(rows, rate)
    rows = [row for row in rows if row.performer not in known]
    if not rows:
        return None, None
    corpus = load_corpus(rows, model.body, rate, model.walks, known=model.templates)
    if not corpus.rows:
        return None, None
    truth = codes_of(corpus.rows, model.public_attributes)
    sample = _sample(truth, model.public_attributes)
    batches = np.array_split(sample, 1 + len(sample) // _BATCH)
    read = [one for some in batches for one in encode_clips(model, list(map(corpus.clip, some)))]
    people = np.unique([corpus.rows[at].performer for at in sample], return_inverse=True)[1]
    said = np.array([one.codes for one in read])
    reading = _Reading(said, truth[sample], people, np.ones(len(sample), bool))
    return reading, float(np.mean([bool(one.rejection_reason) for one in read]))
