"""The files that the studio gives, each with some facts about it."""

import re
from pathlib import PurePath
from typing import Any

from modiffae import formats, viewer
from modiffae.errors import ModiffaeError
from modiffae.viewer.studio.tab import Result
from modiffae.viewer.studio.wording import sentence

_PICTURES = {".html": "page to share", ".gif": "animation"}


def kinds(result: Result) -> dict[str, str]:
    """Suffixes with their labels, the clip's own first."""
    pictures = {kind: f"{kind} {_PICTURES.get(kind, 'keyframes')}" for kind in viewer.VIEWABLE}
    if not result.motion or result.choices.mode == "compare":
        return {".html": ""} | pictures
    own = PurePath(result.choices.clip.name).suffix.lower()
    fitting = [kind for kind in formats.WRITABLE if result.motion.rig or kind != ".bvh"]
    first = [own] if own in fitting else [".bvh"] * bool(result.motion.rig)
    return {kind: kind for kind in first + fitting} | pictures


def download(result: Result) -> tuple[bytes, dict[str, Any]]:
    choices, offered, losses = result.choices, kinds(result), []
    suffix = choices.format if choices.format in offered else next(iter(offered))
    if result.edit and suffix not in viewer.VIEWABLE:
        content = formats.to_bytes(result.edit.motion, suffix)
        losses = formats.losses(result.edit.motion, suffix)
    elif result.scene and (result.edit or result.comparison):
        content = viewer.render_scene(result.scene, suffix, choices.title, choices.note)
    else:
        raise ModiffaeError(result.error or "there is no edit to download")
    return content, {"name": _stem(result) + suffix, "losses": " ".join(map(sentence, losses))}


def character(result: Result) -> tuple[bytes, dict[str, Any]]:
    if not (found := result.motion and formats.character_of(result.motion)):
        raise ModiffaeError(f"{result.choices.clip.name}: holds no character")
    return found.glb(), {}


def _stem(result: Result) -> str:
    """The clip's name, and all that was done to it."""
    choices, whom = result.choices, result.selection(result.choices.clip)
    words = [choices.clip.animation, whom["subject"], *map("-".join, result.targets.items())]
    others = {"like": ("like", "unlike"), "compare": ("reference",)}.get(choices.mode, ())
    for role in others:
        words += [f"{role}-{PurePath(file.name).stem}" for file in getattr(choices, role)[-1:]]
    words += [f"{end}-{whom[end]:g}s" for end in ("start", "end") if whom[end]]
    if result.edit:
        words += ["forced"] * choices.force
        words += [f"strength-{choices.strength:g}"] * (choices.strength != 1)
        words += [f"keep-{part}" for part in result.keep]
    named = "_".join([PurePath(choices.clip.name).stem, *filter(None, words)])
    return re.sub(r"[^\w .+-]", "-", named)[:150]
