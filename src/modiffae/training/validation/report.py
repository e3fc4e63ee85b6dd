"""A model's validation, as `train` prints it."""

from collections.abc import Iterator

from modiffae.model.trained import Trained
from modiffae.model.validation import Finding, Measure, Validation
from modiffae.shares import fraction, percent

_FAR_SHORT = 0.5  # of the recipe's steps


def validation_lines(model: Trained) -> Iterator[str]:
    found, attributes = model.validation, model.public_attributes
    if found is None:
        return
    scales = {one.name for one in attributes if one.kind != "categorical"}
    for reader, heading in _headings(found).items():
        yield heading
        measured = [(one, own) for one in found.findings if (own := getattr(one, reader))]
        names = [_name(one) for one, _ in measured]
        for name, (one, measure) in zip(names, measured, strict=True):
            yield f"  {name:{max(map(len, names))}}  {_figures(measure, one.attribute in scales)}"
    if not found.cross_validated and not found.held_out:
        yield "nothing could be validated on other people"
    elif not found.held_out:
        yield "nobody was held out for validation, so the model itself was not tested"
    if found.steps < _FAR_SHORT * found.recipe_steps:
        yield f"warning: {found.shortfall}; expect worse readings and edits than it could give"
    for doubt in found.doubts_of_labels({one.name: one.values for one in attributes}):
        yield f"warning: {doubt}"


def _headings(found: Validation) -> dict[str, str]:
    headings = {}
    if found.cross_validated:
        headings["stand_in"] = (
            f"cross-validation over {_performers(found.cross_validated)}, "
            "by a simple reader that stands in for the model:"
        )
    if found.unfamiliar is not None:
        headings["heads"] = (
            f"the model itself on {_performers(found.held_out, 'held-out ')}, "
            f"with {percent(found.unfamiliar)} of their clips unfamiliar:"
        )
    return headings


def _name(finding: Finding) -> str:
    return finding.attribute if finding.value is None else f"  {finding.value}"


def _figures(measure: Measure, of_scale: bool) -> str:
    figure, chance = fraction(measure.figure), fraction(measure.chance)
    result = (
        f"error {figure} of its scale, {chance} by guessing the mean"
        if of_scale
        else f"recall {figure}, chance {chance}"
    )
    return f"{result} ({measure.clips} clips of {_performers(measure.people)})"


def _performers(count: int, kind: str = "") -> str:
    return f"{count} {kind}performer{'s' * (count != 1)}"
