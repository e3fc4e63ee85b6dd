"""What `edit` does with one file, and says of it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from modiffae import formats
from modiffae.cli.batch import Told
from modiffae.differences.account import MOST_TOLD, in_words, worth_telling
from modiffae.editing.outcome import Edit
from modiffae.motion import Motion

_SLIGHT = 0.008  # in the terms of `Change.size`: half a degree


@dataclass(frozen=True)
class EditJob:
    editing: Callable[[Motion], Edit]
    outputs: Sequence[Path]
    as_json: bool
    view: Path | None
    title: str | None
    note: str | None

    def __call__(self, number: int, motion: Motion) -> Told:
        edit, path = self.editing(motion), self.outputs[number]
        formats.write(edit.motion, path)
        notes = [*edit.notes, *formats.losses(edit.motion, path.suffix)]
        if self.view:
            from modiffae import viewer

            viewer.view_scene(viewer.scene_of_edit(edit), self.view, self.title, self.note)
        messages = [f"{path}: {note}" for note in notes]
        if self.as_json:
            return Told("", {"output": str(path), **_record(edit), "notes": notes}, messages)
        return Told(describe(f"{motion.source} -> {path}", edit), {}, messages)


def describe(heading: str, edit: Edit) -> str:
    count, kind = len(edit.before.repetitions), "strides" if edit.before.gait else "repetitions"
    return "\n  ".join(
        [
            heading + (f" ({count} {kind})" if count > 1 else ""),
            # An example needs no model, so that one does not know the movement is no news.
            *[f"before: {edit.before}", f"after:  {edit.after}"]
            * (edit.before.familiar or not edit.request.examples),
            *["unconfirmed: the model cannot be relied on to read this"] * bool(edit.doubts),
            *in_words(worth_telling(edit.changes)[:MOST_TOLD]).splitlines(),
            *(
                str(change)
                for change in edit.changes
                if change.size > _SLIGHT and not change.moment
            ),
        ]
    )


def _record(edit: Edit) -> dict[str, Any]:
    return {
        "reached": edit.reached,
        "reliable": not edit.doubts,
        "doubts": edit.doubts,
        "before": asdict(edit.before),
        "after": asdict(edit.after),
        "possible": edit.possible,
        "checks": [check.to_json() for check in edit.checks],
        "left_alone": [asdict(stretch) for stretch in edit.left_alone],
        "changes": [change.to_json() for change in edit.changes],
    }
