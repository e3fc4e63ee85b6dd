"""The studio: plain HTML controls around the shareable page's player.

The browser holds the files and all choices, and sends the choices with every request. The server
only keeps what saves it work, so it may stop and start without any loss.
"""

from modiffae.viewer.studio.server import Studio

__all__ = ["Studio"]
