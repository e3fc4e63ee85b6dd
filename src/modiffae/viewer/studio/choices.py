"""What the browser asks for. studio.js calls it `work`."""

from typing import Literal

from msgspec import Struct


class File(Struct):
    """One that the browser has sent, with what was chosen for it alone."""

    id: str
    name: str
    beside: tuple["File", ...] = ()  # those that a .gltf may refer to
    rate: float | None = None
    animation: str | None = None
    subject: str | None = None
    start: float | None = None
    end: float | None = None


class Choices(Struct):
    clip: File
    model: str = ""  # by default, the packaged one that knows the movement
    model_files: tuple[File, ...] = ()
    joints: dict[str, str] = {}  # joint: the point that is taken for it
    naming: bool = False  # show the points with their names
    mode: Literal["set", "like", "compare"] = "set"
    targets: dict[str, str] = {}
    like: tuple[File, ...] = ()
    unlike: tuple[File, ...] = ()
    reference: tuple[File, ...] = ()
    strength: float = 1.0
    free: dict[str, bool] = {}  # whether each part, and the timing, may change
    force: bool = False
    title: str | None = None
    note: str | None = None
    format: str | None = None

    def files(self) -> list[File]:
        named = [self.clip, *self.model_files, *self.like, *self.unlike, *self.reference]
        return [each for file in named for each in (file, *file.beside)]
