"""Starts and stops the studio, and gives every browser tab a state of its own."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

import viser

from modiffae.motion import Motion
from modiffae.viewer.studio import gate
from modiffae.viewer.studio.tab import Tab
from modiffae.viewer.studio.uploads import MOST_BYTES

if TYPE_CHECKING:
    from modiffae.api import Model

_BRAND = (0, 114, 178)


class Studio:
    """Serves `model` on this computer only, from the moment it is made until it is closed.

    A new tab opens `clip`, or else the model's example. Without `port`, it takes a free one.
    """

    def __init__(
        self,
        model: Model,
        clip: Motion | None = None,
        *,
        port: int | None = None,
        mapping: Mapping[str, str] | None = None,
        upload_limit: int = MOST_BYTES,
    ) -> None:
        # A tab may be closed while its edit is still being made.
        warnings.filterwarnings("ignore", "Queued a .* on a closed connection")
        self._tabs: dict[int, Tab] = {}
        self._server = gate.start(port)
        self.url = f"http://{gate.LOOPBACK}:{self._server.get_port()}"
        self._server.gui.configure_theme(
            show_logo=False, show_share_button=False, brand_color=_BRAND
        )
        self._server.gui.set_panel_label("modiffae studio")
        turn = threading.Lock()  # tabs take turns with the model

        @self._server.on_client_connect
        async def _(client: viser.ClientHandle) -> None:
            self._tabs[client.client_id] = Tab(client, model, clip, turn, upload_limit, mapping)

        @self._server.on_client_disconnect
        async def _(client: viser.ClientHandle) -> None:
            if tab := self._tabs.pop(client.client_id, None):
                tab.close()

    def close(self) -> None:
        tabs = list(self._tabs.values())
        gate.stop(self._server)
        for tab in tabs:
            tab.close(wait=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
