"""`modiffae studio`."""

from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options
from modiffae.cli.console import say, show


def command(
    clip: Annotated[
        Path | None, typer.Argument(help="The recording to start with; else, an example.")
    ] = None,
    model: options.ModelFolder = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Else 8080, or a free one if that is taken."),
    ] = None,
    mapping: options.MappingFile = None,
    rate: options.Rate = None,
    animation: options.Animation = None,
    browser: Annotated[bool, typer.Option(help="Open the studio in the web browser.")] = True,
) -> None:
    """Edit recordings in a browser app that runs on this computer only, offline."""
    import time
    from contextlib import suppress

    import modiffae
    from modiffae.formats.animations import chosen_or_first
    from modiffae.viewer.studio import Studio

    motion = chosen_or_first(modiffae.read, clip, rate=rate, animation=animation) if clip else None
    names = options.selection(None, mapping)["mapping"]
    studio = Studio(modiffae.load(model) if model else None, motion, port=port, mapping=names)
    with studio, suppress(KeyboardInterrupt):
        show(studio.url)
        say("The studio is running at that address. Press Ctrl+C to stop it.")
        if browser:
            _open_browser(studio.url)
        while True:
            time.sleep(3600)


def _open_browser(url: str) -> None:
    import os
    import sys
    import threading
    import webbrowser

    # Without a desktop, Python would start a text browser in this terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
