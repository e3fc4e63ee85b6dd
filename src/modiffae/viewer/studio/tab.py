"""One browser tab: its recording, its edit, and what it does when the user acts."""

from __future__ import annotations

import logging
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import viser

from modiffae import formats, viewer
from modiffae.errors import EditFailed, ModiffaeError, SubjectNeeded, UnfamiliarMotion
from modiffae.motion import Motion
from modiffae.viewer.actor import Actor, actor_of
from modiffae.viewer.placement import place
from modiffae.viewer.studio.controls import Controls, Request
from modiffae.viewer.studio.report import report, without_flags
from modiffae.viewer.studio.screen import Screen, Spans
from modiffae.viewer.studio.uploads import Uploads
from modiffae.viewer.studio.worker import Job, Worker

if TYPE_CHECKING:
    from modiffae.api import Model
    from modiffae.editing.outcome import Edit
    from modiffae.editing.scores import Score

TITLES = ("Original", "Edit")
_QUICK_REPETITIONS = 12  # an edit of more takes long enough to need announcing
_NEXT_STEP = "Under “2. Change”, pick what it should become."
_WELCOME = f"The model made up this example. Drop in a recording, or try this one. {_NEXT_STEP}"
_EXAMPLE = PurePath("example")
_ANYWAY = "To try all the same, tick “Edit anyway”."


@dataclass
class Clip:
    name: PurePath
    motion: Motion
    actor: Actor
    mapping: Mapping[str, str] | None  # from the file's marker names to the model's
    subject: str | None = None
    score: Score | None = None
    refusal: str = ""  # why the model cannot read it
    edit: Edit | None = None


class Tab:
    """Everything but making and closing it happens on its worker, one job at a time."""

    def __init__(
        self,
        client: viser.ClientHandle,
        model: Model,
        first: Motion | None,
        turn: threading.Lock,
        upload_limit: int,
        mapping: Mapping[str, str] | None,
    ) -> None:
        self._client, self._model, self._turn, self._mapping = client, model, turn, mapping
        self._clip: Clip | None = None
        self._screen = Screen(client, upload_limit)
        self._controls = Controls(client.gui, model.attributes, model.parts, upload_limit)
        self._worker = Worker(self._run)
        self._uploads = Uploads(
            client,
            upload_limit,
            lambda name, content: self._worker.submit("open", lambda: self._read(name, content)),
            lambda refusal: self._screen.say(refusal, "error"),
        )
        self._controls.on_change(lambda: self._worker.submit("edit", self._refresh))
        self._on_click(self._controls.example, "open", self._open_example)
        self._on_click(self._controls.download, "download", self._download)
        self._worker.submit("open", (lambda: self._open(first)) if first else self._open_example)

    def close(self, wait: bool = False) -> None:
        self._worker.close(wait)
        self._uploads.forget()
        self._clip = None

    def _on_click(self, button: viser.GuiButtonHandle, kind: str, job: Job) -> None:
        @button.on_click
        async def _(_: viser.GuiEvent[Any]) -> None:
            self._worker.submit(kind, job)

    def _run(self, job: Job) -> None:
        try:
            job()
        except ModiffaeError as error:
            self._screen.say(str(error), "error")
        except Exception:  # a fault of ours must not end the tab
            logging.getLogger(__name__).exception("The studio could not finish a request")
            self._screen.say("Something went wrong. The studio's terminal has details.", "error")

    def _read(self, name: str, content: bytes) -> None:
        self._screen.say(f"Reading {name}…")
        try:
            motion = formats.from_bytes(content, name, rate=self._controls.rate.value or None)
        except ModiffaeError as error:
            if "--rate" not in str(error):
                raise
            self._controls.rate.visible = True
            advice = "“Frame rate” on the left, and open it again"
            raise ModiffaeError(str(error).replace("--rate", advice)) from None
        self._open(motion)

    def _open_example(self) -> None:
        with self._turn:
            example = self._model.example()
        self._open(example, _EXAMPLE)

    def _open(self, motion: Motion, name: PurePath | None = None) -> None:
        actor = actor_of(motion, TITLES[0], place(motion))
        mapping = None if name == _EXAMPLE else self._mapping
        self._clip = clip = Clip(name or PurePath(motion.source), motion, actor, mapping)
        self._controls.start_over(motion, clip.name.suffix.lower())
        self._assess(clip, None)
        self._refresh()

    def _assess(self, clip: Clip, subject: str | None) -> None:
        clip.subject, clip.score, clip.refusal = subject, None, ""
        try:
            with self._turn:
                clip.score = self._model.score(clip.motion, subject=subject, mapping=clip.mapping)
        except ModiffaeError as error:
            if isinstance(error, SubjectNeeded) and error.subjects and subject is None:
                self._controls.offer_subjects(error.subjects)
                return self._assess(clip, error.subjects[0])
            clip.refusal = str(error)
        if subject is not None:
            clip.actor = actor_of(clip.motion, TITLES[0], place(clip.motion, subject))
        return self._screen.show_original(clip.actor, _spans(clip.score))

    def _refresh(self) -> None:
        """Make the screen show what the controls ask for now."""
        clip, request = self._clip, self._controls.request
        if clip is None:
            return
        if request.subject != clip.subject:
            self._assess(clip, request.subject)
        clip.edit = None
        try:
            self._edit(clip, request)
        except (UnfamiliarMotion, EditFailed) as error:
            self._controls.offer_force()
            self._screen.say(f"{without_flags(str(error))}. {_ANYWAY}", "warning")
        finally:
            if clip.edit is None:
                self._screen.clear_edit()
            self._controls.download.disabled = clip.edit is None
            self._screen.show_report(report(clip.name.name, clip.motion, clip.score, clip.edit))
            self._client.flush()

    def _edit(self, clip: Clip, request: Request) -> None:
        if clip.score is None:
            raise ModiffaeError(clip.refusal)
        if not clip.score.familiar and not request.force:
            raise UnfamiliarMotion(f"{clip.name.name}: unfamiliar: {clip.score.reason}")
        if not all(each.familiar for each in clip.score.repetitions):
            self._controls.offer_force()
        if not request.targets:
            self._screen.say(_WELCOME if clip.name == _EXAMPLE else _NEXT_STEP)
            return
        if len(clip.score.repetitions) > _QUICK_REPETITIONS:
            self._screen.say(f"Editing {len(clip.score.repetitions)} repetitions…")
        with self._turn:
            clip.edit = self._model.edit_and_report(
                clip.motion,
                request.targets,
                request.strength,
                keep=request.keep,
                subject=request.subject,
                mapping=clip.mapping,
                force=request.force,
            )
        edited = actor_of(clip.edit.motion, TITLES[1], clip.actor.placement)
        self._screen.show_edit(clip.actor, edited, _spans(clip.edit.after), request.strength)
        asked = ", ".join(f"{name} → {value}" for name, value in request.targets.items())
        self._screen.say(f"Showing {asked}, at strength {request.strength:g}.")

    def _download(self) -> None:
        clip, suffix = self._clip, self._controls.suffix
        if clip is None or clip.edit is None:
            return
        name, losses = f"{clip.name.stem}_edited{suffix}", []
        if suffix in viewer.VIEWABLE:
            self._screen.say(f"Drawing {name}…")
            content = viewer.render([clip.motion, clip.edit.motion], suffix, TITLES)
        else:
            content = formats.to_bytes(clip.edit.motion, suffix)
            losses = formats.losses(clip.edit.motion, suffix)
        self._client.send_file_download(name, content, save_immediately=True)
        self._screen.say(
            "; ".join([f"Downloaded {name}", *losses]) + ".", "warning" if losses else "hint"
        )


def _spans(score: Score | None) -> Spans:
    found = score.repetitions if score and score.familiar else ()
    return [(float(each.start), float(each.end)) for each in found]
