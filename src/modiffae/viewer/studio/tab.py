"""From a browser tab's choices to an edit or a comparison, doing again only what has changed."""

import threading
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from modiffae import api, formats
from modiffae.body.bind import obstacle
from modiffae.differences.comparison import Comparison, compare
from modiffae.editing.outcome import Edit
from modiffae.editing.scores import Score
from modiffae.errors import ModiffaeError
from modiffae.formats.animations import chosen_or_first
from modiffae.model.description import DESCRIPTION, PACKAGED, WEIGHTS
from modiffae.motion import Motion
from modiffae.viewer.people import without_others
from modiffae.viewer.scene import Scene, scene_of, scene_of_comparison, scene_of_edit
from modiffae.viewer.studio.choices import Choices, File

T = TypeVar("T")
EXAMPLE = "example"  # the id of a clip that the model makes up
_TURN = threading.Lock()  # tabs take turns with the models


@dataclass(frozen=True)
class Given:
    """What the studio was started with."""

    model: api.Model | None
    clip: Motion | None
    mapping: Mapping[str, str]

    @cached_property
    def id(self) -> str:
        """The clip's. A tab that is left from another start must not take it for its own."""
        return f"given-{zlib.crc32(self.clip.positions.tobytes())}" if self.clip else EXAMPLE


@dataclass
class Result:
    """What the `choices` came to, as far as they could be followed before any `error`."""

    choices: Choices
    given: Given
    motions: dict[str, Motion] = field(default_factory=dict)  # by their files' ids
    people: dict[str, tuple[str, ...]] = field(default_factory=dict)  # where there are several
    targets: dict[str, str] = field(default_factory=dict)  # those that the model has
    chosen: dict[str, str] = field(default_factory=dict)  # points that the user's joints rename
    mapping: dict[str, str] = field(default_factory=dict)  # those, and the given ones
    keep: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)  # kept because something else is
    model: api.Model | None = None
    opened: api.OpenRecording | None = None
    score: Score | None = None
    scene: Scene | None = None
    edit: Edit | None = None
    comparison: Comparison | None = None
    error: str = ""

    @property
    def motion(self) -> Motion | None:
        return self.motions.get(self.choices.clip.id)

    @property
    def some_model(self) -> api.Model:
        return self.model or api.packaged(PACKAGED[0])

    def selection(self, file: File) -> dict[str, Any]:
        people = self.people[file.id]
        subject = file.subject if file.subject in people else next(iter(people), None)
        return {"subject": subject, "start": file.start, "end": file.end}


class Tab:
    def __init__(self, given: Given) -> None:
        self.given = given
        self.contents: dict[str, bytes] = {}  # by the files' ids
        self._latest: dict[tuple[Any, str], tuple[Any, Any]] = {}

    def absent(self, choices: Choices) -> list[File]:
        """The files that the browser has to send first."""
        there = {*self.contents, EXAMPLE, self.given.id}
        return [file for file in choices.files() if file.id not in there]

    def follow(self, choices: Choices) -> Result:
        result = Result(choices, self.given)
        with _TURN:
            try:
                self._fill(result)
            except ModiffaeError as error:
                result.error = str(error)
        return result

    def _once(self, id: str, work: Callable[..., T], *given: Any, **named: Any) -> T:
        """What `work` gives, remembered until it gets other arguments for the file `id`."""
        key = getattr(work, "__func__", work), id
        if key not in self._latest or self._latest[key][0] != (work, given, named):
            self._latest[key] = (work, given, named), work(*given, **named)
        return self._latest[key][1]

    def _fill(self, result: Result) -> None:
        choices, once = result.choices, self._once
        result.model = model = self._model(choices)
        motion = self._read(result, choices.clip)
        whom = result.selection(choices.clip) | {"mapping": dict(result.mapping)}
        shown = {name: whom[name] for name in ("subject", "mapping")}
        result.scene = original = once("", scene_of, [motion], ["Recording"], **shown)
        result.model = model = model or once("", api.packaged_for, motion, **whom)
        result.opened = opened = once("", model.open, motion, **whom)
        result.score = once("", opened.score)
        whom["mapping"] = result.mapping  # the other files may add to it
        if choices.mode == "set":
            result.targets = {n: v for n, v in choices.targets.items() if n in model.settable}
        elif choices.mode == "compare" and choices.reference:
            other = self._read(result, file := choices.reference[0])
            whom |= {f"reference_{name}": value for name, value in result.selection(file).items()}
            result.comparison = once("", compare, motion, other, **whom)
            result.scene = once("", scene_of_comparison, result.comparison, motion, other)
        elif choices.mode == "like" and choices.like:
            like, unlike = (
                [self._example(result, file) for file in files]
                for files in (choices.like, choices.unlike)
            )
            examples = {"like": like, "unlike": unlike, "force": choices.force}
            result.opened = opened = once("like", model.open, motion, **examples, **whom)
        result.keep = keep = [part for part in opened.keepable if not choices.free.get(part, True)]
        result.fixed = [one for one in opened.keepable if one in opened.kept({*keep} - {one})]
        if result.targets or choices.mode == "like" and choices.like:
            asked = result.targets, choices.strength
            result.edit = once("", opened.edit_and_report, *asked, keep=keep, force=choices.force)
            result.scene = scene_of_edit(result.edit, original=original)

    def _model(self, choices: Choices) -> api.Model | None:
        if choices.model == "opened" and choices.model_files:
            return self._once("", _load, self._contents(choices.model_files))
        if choices.model in PACKAGED:
            return api.packaged(choices.model)
        return self.given.model if choices.model == "given" else None

    def _read(self, result: Result, file: File) -> Motion:
        """The joints that the user chose count for a file that needs them, or if asked."""
        choices, model = result.choices, result.some_model
        if file.id == EXAMPLE:
            motion = self._once("", model.example)
        elif file.id == self.given.id and self.given.clip:
            motion = self.given.clip
            if (whole := formats.character_of(motion)) and file.animation:
                source = self._once("", whole.glb), f"{Path(file.name).stem}.glb"
                motion = self._once("", formats.from_bytes, *source, animation=file.animation)
        else:
            read = formats.from_bytes, self.contents[file.id], file.name
            options = {"rate": file.rate, "animation": file.animation}
            beside = self._contents(file.beside)
            motion = self._once(file.id, chosen_or_first, *read, **options, beside=beside)
        result.motions[file.id] = motion
        table = {} if file.id == EXAMPLE else self.given.mapping
        cause = self._once(file.id, obstacle, model.trained.body, motion, table)
        result.people[file.id] = getattr(cause, "subjects", ())
        result.mapping |= table
        if "--mapping" in str(cause) or choices.naming and file is choices.clip:
            result.chosen |= {own: to for to, own in choices.joints.items() if own in motion.names}
            result.mapping |= result.chosen
        return motion

    def _example(self, result: Result, file: File) -> Motion:
        motion = self._read(result, file)
        if subject := result.selection(file)["subject"]:
            return self._once(file.id, without_others, motion, subject, dict(result.mapping))
        return motion

    def _contents(self, files: tuple[File, ...]) -> dict[str, bytes]:
        return {file.name: self.contents[file.id] for file in files}


def _load(contents: dict[str, bytes]) -> api.Model:
    with TemporaryDirectory() as folder:
        for name in filter(lambda name: name == DESCRIPTION or WEIGHTS.fullmatch(name), contents):
            Path(folder, name).write_bytes(contents[name])
        try:
            return api.load(folder)
        except ModiffaeError as error:
            raise ModiffaeError(str(error).replace(folder, "that model")) from None
