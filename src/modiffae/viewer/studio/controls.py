"""The panel of choices. viser shows labels and options as text; only its markdown is unsafe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import viser

from modiffae import formats
from modiffae.data.attributes import Attribute
from modiffae.motion import Motion
from modiffae.viewer import VIEWABLE
from modiffae.viewer.studio.uploads import size_text

UNCHANGED = "(as it is)"
STRENGTH = "Strength"
_WIDTH = 310  # pixels
_PICTURES = {".gif": "animation", ".html": "page to share"}


@dataclass(frozen=True)
class Request:
    """The arguments of an edit."""

    targets: dict[str, str | float]
    strength: float
    keep: tuple[str, ...]
    subject: str | None
    force: bool


class Target:
    """A list of an attribute's values, or for a number, a slider that appears when it is wanted."""

    def __init__(self, gui: viser.GuiApi, attribute: Attribute) -> None:
        numeric = attribute.kind == "numeric"
        options = ("a number",) if numeric else attribute.values
        self.choice = gui.add_dropdown(attribute.name, (UNCHANGED, *options))
        self.number = None
        if numeric:
            low, high = attribute.low, attribute.high
            step = 10.0 ** (int(f"{(high - low) or 1:e}".partition("e")[2]) - 2)
            low, middle, high = (
                round(round(at / step) * step, 9) for at in (low, (low + high) / 2, high)
            )
            self.number = gui.add_slider(
                f"new {attribute.name}", low, high, step, middle, visible=False
            )

    @property
    def value(self) -> str | float | None:
        if self.choice.value == UNCHANGED:
            return None
        return float(self.number.value) if self.number else str(self.choice.value)


class Controls:
    """Controls that the studio sets are typed `Any`, as mypy takes their values for read-only."""

    def __init__(
        self, gui: viser.GuiApi, attributes: Sequence[Attribute], parts: Sequence[str], limit: int
    ) -> None:
        gui.main_panel.dock_left()
        gui.main_panel.set_width(_WIDTH)
        with gui.add_folder("1. Recording"):
            self._add_recording(gui, limit)
        with gui.add_folder("2. Change"):
            self._targets = {attribute.name: Target(gui, attribute) for attribute in attributes}
            marks = ((0.0, "none"), (1.0, "full"), (1.5, "more"))
            self._strength = gui.add_slider(STRENGTH, 0.0, 1.5, 0.05, 1.0, marks=marks)
            hint = "Skip the model's checks. The result may be nonsense."
            self._force: Any = gui.add_checkbox("Edit anyway", False, hint=hint, visible=False)
        with gui.add_folder("3. What may change"):
            self._parts = {part: gui.add_checkbox(part, True) for part in (*parts, "timing")}
        with gui.add_folder("4. Result"):
            self._format: Any = gui.add_dropdown("Format", formats.WRITABLE)
            self.download = gui.add_button("Download", icon=viser.Icon.DOWNLOAD, disabled=True)

    def _add_recording(self, gui: viser.GuiApi, limit: int) -> None:
        kinds = ",".join(formats.READABLE)
        gui.add_upload_button("Open a file", icon=viser.Icon.UPLOAD, mime_type=kinds)
        gui.add_html(
            f'<p class="aside">Or drop it on this page: C3D, TRC, BVH or a marker table, up to '
            f"{size_text(limit)}. It stays on this computer and is not saved.</p>"
        )
        self.example = gui.add_button("Use the example", color="gray")
        hint = "For the next file that you open. 0 takes the file's own rate."
        self.rate: Any = gui.add_number(
            "Frame rate", 0.0, min=0.0, step=0.01, hint=hint, visible=False
        )
        self._subject: Any = gui.add_dropdown("Person", ("",), visible=False)

    def on_change(self, act: Callable[[], None]) -> None:
        """Call `act` whenever the user, rather than the studio, alters the request."""

        async def changed(event: viser.GuiEvent[Any]) -> None:
            for target in self._targets.values():
                if target.number:
                    target.number.visible = target.value is not None
            if event.client:
                act()

        inputs: list[Any] = [self._strength, self._force, self._subject, *self._parts.values()]
        for target in self._targets.values():
            inputs += [target.choice, target.number]
        for control in filter(None, inputs):
            control.on_update(changed)

    @property
    def request(self) -> Request:
        chosen = {name: target.value for name, target in self._targets.items()}
        return Request(
            targets={name: value for name, value in chosen.items() if value is not None},
            strength=float(self._strength.value),
            keep=tuple(part for part, free in self._parts.items() if not free.value),
            subject=self._subject.value if self._subject.visible else None,
            force=self._force.value,
        )

    @property
    def suffix(self) -> str:
        return str(self._format.value).split()[0]

    def start_over(self, motion: Motion, suffix: str) -> None:
        """For a new recording. Targets stay, as the next clip often needs the same edit."""
        self._force.value = self._force.visible = self._subject.visible = False
        self.rate.value, self.rate.visible = 0.0, False
        kinds = [kind for kind in formats.WRITABLE if motion.rig or kind != ".bvh"]
        pictures = [f"{kind} {_PICTURES.get(kind, 'keyframes')}" for kind in VIEWABLE]
        self._format.options = (*kinds, *pictures)
        self._format.value = suffix if suffix in kinds else ".bvh" if motion.rig else kinds[0]

    def offer_subjects(self, subjects: Sequence[str]) -> None:
        self._subject.options = tuple(subjects)
        self._subject.value, self._subject.visible = subjects[0], True

    def offer_force(self) -> None:
        self._force.visible = True
