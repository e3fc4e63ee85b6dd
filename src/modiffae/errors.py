"""The failures that a user can cause and put right."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any


class ModiffaeError(Exception):
    """Its message names the file and the cause, and is shown to the user as it is."""

    figures: Mapping[str, Any] = MappingProxyType({})  # what `--json` gives beside the message


class UnfamiliarMotion(ModiffaeError):
    """The recording shows nothing like the motion that the model was trained on."""


class EditFailed(ModiffaeError):
    """The edited clip is physically impossible, or does not read as what was asked for."""

    def __init__(self, message: str, figures: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.figures = figures or {}


class SubjectNeeded(ModiffaeError):
    """The recording holds several people, and none was chosen."""

    def __init__(self, message: str, subjects: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.subjects = subjects


class AnimationNeeded(ModiffaeError):
    """The character has several `animations` and none was chosen, or it lacks the chosen one."""

    def __init__(self, message: str, animations: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.animations = animations
        self.figures = {"animations": list(animations)}


class MappingNeeded(ModiffaeError):
    """No body was found among the recording's points. A mapping could name these `joints`."""

    def __init__(self, message: str, joints: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.joints = joints


class DifferentMovements(ModiffaeError):
    """A recording and an example show movements that have too little in common."""
