"""Opening a character before any of its animations has been chosen."""

from collections.abc import Callable
from typing import Any

from modiffae.errors import AnimationNeeded
from modiffae.motion import Motion


def chosen_or_first(read: Callable[..., Motion], *given: Any, **named: Any) -> Motion:
    """What `read` gives. It serves where the animations are then listed."""
    try:
        return read(*given, **named)
    except AnimationNeeded as needed:
        if named.get("animation"):
            raise
        return read(*given, **named | {"animation": needed.animations[0]})
