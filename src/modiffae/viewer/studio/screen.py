"""What a tab shows: motions for the player, a message above them, and the report beside them."""

import json
import secrets
from collections.abc import Sequence
from html import escape
from typing import Literal

import viser

from modiffae.viewer.actor import Actor
from modiffae.viewer.page import actor_data, camera_data
from modiffae.viewer.studio.uploads import too_large

Tone = Literal["hint", "warning", "error"]
Spans = Sequence[tuple[float, float]]  # the seconds at which each repetition starts and ends
_WIDTH = 290  # pixels
_NARROW = 1.25  # width over height of a window in which two panels would squeeze the player


class Screen:
    """Data reaches studio.js as `<studio-feed>` elements, which viser keeps up to date."""

    def __init__(self, client: viser.ClientHandle, upload_limit: int) -> None:
        self._client, self._clip = client, ""
        names = ("limit", "original", "edit", "message")
        self._feeds = {name: client.gui.add_html("") for name in names}
        panel = client.gui.add_panel()
        with panel.add_tab("What the model sees"):
            self._report = client.gui.add_html("")
        panel.dock_right()
        panel.set_width(_WIDTH)
        if client.camera.aspect < _NARROW:
            panel.minimize()
        self._feed("limit", bytes=upload_limit, refusal=too_large(upload_limit))

    def show_original(self, actor: Actor, spans: Spans) -> None:
        self._clip = secrets.token_hex(4)
        self._show("original", [actor], spans=spans)

    def show_edit(self, original: Actor, edit: Actor, spans: Spans, strength: float) -> None:
        self._show("edit", [original, edit], spans=spans, strength=strength)

    def clear_edit(self) -> None:
        self._feed("edit", clip=self._clip)

    def show_report(self, html: str) -> None:
        self._report.content = f'<div class="report">{html}</div>'

    def say(self, text: str, tone: Tone = "hint") -> None:
        self._feed("message", text=text, tone=tone)
        self._client.flush()

    def _show(self, name: str, actors: list[Actor], **more: object) -> None:
        actor = actor_data(actors[-1], actors)
        self._feed(name, clip=self._clip, actor=actor, camera=camera_data(actors), **more)

    def _feed(self, name: str, **data: object) -> None:
        # The token makes a repeated answer a change, which viser would otherwise not send.
        content = escape(json.dumps({**data, "token": secrets.token_hex(4)}), quote=False)
        self._feeds[name].content = f'<studio-feed hidden name="{name}">{content}</studio-feed>'
