"""The studio: viser's server, controls and file transfer around the shareable page's player.

The player runs in the browser, so playing, scrubbing and orbiting never wait for Python.
"""

from modiffae.viewer.studio.server import Studio

__all__ = ["Studio"]
