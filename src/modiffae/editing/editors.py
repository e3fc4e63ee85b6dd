"""The editors by name."""

from modiffae.editing.diffusion_editor import DiffusionEditor
from modiffae.editing.direction import Direction
from modiffae.editing.editor import Editor
from modiffae.editing.example_editor import ExampleEditor
from modiffae.editing.linear_editor import LinearEditor
from modiffae.errors import ModiffaeError
from modiffae.model.autoencoder import PAPER_RECIPE
from modiffae.model.trained import Trained

EDITORS: dict[str, Editor] = {"default": DiffusionEditor(), "linear": LinearEditor()}


def editors_for(model: Trained) -> dict[str, Editor]:
    """Those that can edit with `model`, its own first."""
    if model.network.recipe == PAPER_RECIPE:
        from modiffae.editing.guided_editor import GuidedEditor  # it imports PyTorch

        return {"paper": GuidedEditor()}
    return {name: editor for name, editor in EDITORS.items() if editor.fits(model)}


def choose_editor(
    model: Trained, name: str | None = None, direction: Direction | None = None
) -> Editor:
    if direction and direction.examples:
        return ExampleEditor()
    options = editors_for(model)
    if name is not None and name not in options:
        raise ModiffaeError(f"this model has no editor '{name}'; use {' or '.join(options)}")
    return options[name or next(iter(options))]
