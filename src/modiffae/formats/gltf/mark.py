"""The note that an animation is synthetic: in its `extras`, and in the file's `asset.extras`."""

from modiffae.formats.gltf.schema import Gltf, Json, Part


def note_of(provenance: str) -> Json:
    return {"synthetic": True, "provenance": provenance} if provenance else {}


def mark(part: Json, provenance: str) -> None:
    """Extras may be any JSON, and only an object has room for more."""
    extras = part.get("extras", {})
    part["extras"] = (extras if isinstance(extras, dict) else {"value": extras}) | note_of(
        provenance
    )


def provenance_of(gltf: Gltf, animation: int) -> str:
    """The file's own note holds for all animations only if none has one."""
    notes = [_note_in(each) for each in gltf.animations]
    return notes[animation] if any(notes) else _note_in(gltf.asset)


def _note_in(part: Part) -> str:
    match part.extras:
        case {"synthetic": True, "provenance": str(provenance)}:
            return provenance
    return ""
