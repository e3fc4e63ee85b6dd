"""What the browser is to show: controls, report and message as HTML, and the player's scene."""

import math
from pathlib import PurePath
from typing import Any

from jinja2 import Environment, PackageLoader

from modiffae import formats
from modiffae.body.bind import mappable
from modiffae.data.attributes import NUMERIC_MARGIN, Attribute
from modiffae.editing.request import STRONGEST
from modiffae.model.description import PACKAGED
from modiffae.shares import percent
from modiffae.viewer.page import asset, player_script
from modiffae.viewer.studio.bodies import with_bodies
from modiffae.viewer.studio.download import kinds
from modiffae.viewer.studio.tab import EXAMPLE, Given, Result
from modiffae.viewer.studio.wording import sentence

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, auto_reload=False)
_TEMPLATES.filters |= {"sentence": sentence, "percent": percent}
_TEMPLATES.globals |= {"formats": formats, "PACKAGED": PACKAGED, "STRONGEST": STRONGEST}
_GLTF = ".glb", ".gltf"
_NEXT_STEP = {
    "set": "Under “Change”, pick what it should become.",
    "like": "Add an example to move like.",
    "compare": "Open a reference to compare with.",
}


def page(given: Given, limit: int, nonce: str) -> str:
    clip = None
    if given.clip:
        animation = getattr(formats.character_of(given.clip), "animation", None)
        clip = {"id": given.id, "name": PurePath(given.clip.source).name, "animation": animation}
    start: dict[str, Any] = {"clip": clip, "model": "given" if given.model else "", "limit": limit}
    start["readable"] = formats.READABLE
    player = {"script": player_script(), "style": asset("player/player.css")}
    return _TEMPLATES.get_template("page.html").render(start=start, nonce=nonce, **player)


def show(result: Result) -> dict[str, Any]:
    choices, score, (text, tone) = result.choices, result.score, _message(result)
    unnamed = not result.opened and "--mapping" in result.error
    naming = bool(result.motion) and (choices.naming or unnamed)
    said = [result.error, *(result.edit.notes if result.edit else ())]
    html = _TEMPLATES.get_template("parts.html").render(
        **vars(result),
        motion=result.motion,
        unnamed=unnamed,
        joints=mappable(result.some_model.trained.body) * naming,
        forcible=choices.force or any("--force" in each for each in said),
        kinds=kinds(result),
        scale=_scale,
    )
    return {
        "html": html,
        "text": text,
        "tone": tone,
        "scene": result.scene and with_bodies(result, naming),
        "readable": bool(result.motion) or "--rate" in result.error,
        "editable": bool(result.edit or result.comparison or score and score.familiar),
    }


def _message(result: Result) -> tuple[str, str]:
    choices, score = result.choices, result.score
    if result.error or not score or not result.scene:
        return sentence(
            result.error, result.opened is not None
        ), "warning" if "--force" in result.error else "error"
    if result.edit:
        asked = ", ".join(map(" → ".join, result.targets.items())) or "it like the example"
        text = f"Showing {asked}, at strength {choices.strength:g}."
    elif result.comparison:
        text = f"Comparing with {choices.reference[-1].name}."
    elif choices.mode == "set" and not score.familiar:
        reason = sentence(f"unfamiliar: {score.reason}")
        others = "choose another animation, " * bool(choices.clip.name.lower().endswith(_GLTF))
        return f"{reason} You can {others}edit it by an example, or compare it.", "warning"
    else:
        made_up = "The model made up this example. Drop in a recording, or try this one. "
        return made_up * (choices.clip.id == EXAMPLE) + _NEXT_STEP[choices.mode], "hint"
    notes = result.edit.notes if result.edit else ()
    warnings = [*result.scene.warnings, *(sentence(one) for one in notes if "strength" in one)]
    return " ".join([text, *warnings]), "warning" if warnings else "hint"


def _scale(attribute: Attribute) -> dict[str, str]:
    """Round numbers within what an edit may ask for."""
    span = (attribute.high - attribute.low) or 1
    step = 10.0 ** (math.floor(math.log10(span)) - 2)
    low, high = attribute.low - NUMERIC_MARGIN * span, attribute.high + NUMERIC_MARGIN * span
    low = max(low, 0) if attribute.low >= 0 else low
    ends = {"min": math.ceil(low / step), "max": math.floor(high / step), "step": 1}
    return {name: f"{steps * step:.9g}" for name, steps in ends.items()}
