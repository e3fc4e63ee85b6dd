from functools import partial
from typing import TYPE_CHECKING, Any

from modiffae.cli import options
from modiffae.errors import MappingNeeded, ModiffaeError, SubjectNeeded

if TYPE_CHECKING:
    from modiffae.body.body import Body
    from modiffae.cli.batch import Told
    from modiffae.motion import Motion


def command(
    clips: options.Clips,
    as_json: options.AsJson = False,
    model: options.ModelFolder = None,
    subject: options.Subject = None,
    mapping: options.MappingFile = None,
    animation: options.Animation = None,
    rate: options.Rate = None,
) -> None:
    """Show what recordings hold, and which of their points the model takes for which joint."""
    from modiffae import formats
    from modiffae.cli.batch import run_batch
    from modiffae.formats.animations import chosen_or_first
    from modiffae.model.description import load_body, model_folder

    body = load_body(model_folder(model))
    names = options.selection(subject, mapping)["mapping"]

    read = partial(chosen_or_first, formats.read, rate=rate, animation=animation)
    run_batch(clips, read, partial(_tell, body, subject, names), as_json)


def _tell(body: "Body", subject: str | None, mapping: Any, _: int, motion: "Motion") -> "Told":
    from modiffae.cli.batch import Told

    facts = _facts(motion) | _fit(body, motion, subject, mapping)
    return Told(_in_words(motion.source, facts), facts)


def _facts(motion: "Motion") -> dict[str, Any]:
    import numpy as np

    from modiffae import formats
    from modiffae.body.axes import axis_name, guess_scale, guess_up
    from modiffae.body.names import subjects_of

    subjects, character = subjects_of(motion), formats.character_of(motion)
    missing = np.isnan(motion.positions[..., 0]).mean(0)
    named = sorted(at for points in subjects.values() for at in points)
    return {
        "animations": list(character.animations) if character else [],
        "animation": character.animation if character else None,
        "frames": motion.frames,
        "rate": motion.rate,
        "seconds": round(motion.seconds, 3),
        "points": len(motion.names),
        "kind": "joints" if formats.holds_joints(motion) else "markers",
        "units": motion.units,
        "metres_per_unit": guess_scale(motion),
        "up_axis": axis_name(guess_up(motion)),
        "subjects": [name for name in subjects if name],
        "gaps": {motion.names[at]: round(float(missing[at]), 4) for at in named if missing[at]},
        "events": len(motion.events),
        "analog_channels": len(motion.analog),
        "model_outputs": len(motion.outputs),
        "synthetic": motion.provenance or None,
        "remarks": list(motion.remarks),
        "names": motion.names,
    }


def _fit(body: "Body", motion: "Motion", subject: str | None, mapping: Any) -> dict[str, Any]:
    from modiffae.body.bind import bind

    try:
        binding = bind(body, motion, subject, mapping)
    except ModiffaeError as error:
        return {
            "model_fits": isinstance(error, SubjectNeeded),
            "model_note": str(error).removeprefix(f"{motion.source}: "),
            "marker_faults": [],
            "joints": {},
            "mapping_rows": list(error.joints) if isinstance(error, MappingNeeded) else [],
        }
    parts = (name for name, points in body.parts.items() if not binding.seen[list(points)].any())
    notes = [*(f"has no {name}" for name in parts), *binding.notes]
    joints = {name: list(own) for name, own in binding.sources.items() if list(own) != [name]}
    return {
        "model_fits": True,
        "model_note": "; ".join(notes),
        "marker_faults": list(binding.faults),
        "joints": joints,
        "mapping_rows": [],
    }


def _in_words(path: str, facts: dict[str, Any]) -> str:
    worst = sorted(facts["gaps"].items(), key=lambda gap: -gap[1])
    gaps = ", ".join(f"{name} {share:.1%}" for name, share in worst[:5])
    counts = ("events", "analog_channels", "model_outputs")
    others = ", ".join(name for name in facts["animations"] if name != facts["animation"])
    lines = {
        "animation": facts["animation"] and facts["animation"] + f"; also {others}" * bool(others),
        "length": f"{facts['frames']} frames at {facts['rate']:g} Hz, {facts['seconds']:.1f} s",
        "points": f"{facts['points']} {facts['kind']}",
        "units": facts["units"] or f"not stated; one looks like {facts['metres_per_unit']:.3g} m",
        "up axis": facts["up_axis"],
        "subjects": ", ".join(facts["subjects"]) or "none named",
        "gaps": (gaps or "none") + (f" and {len(worst) - 5} more" if len(worst) > 5 else ""),
        "also": ", ".join(f"{facts[key]} {key.replace('_', ' ')}" for key in counts if facts[key]),
        "made": facts["synthetic"],
        "model": ("fits" if facts["model_fits"] else "does not fit")
        + (f": {facts['model_note']}" if facts["model_note"] else ""),
    }
    said = [f"{label:9} {text}" for label, text in lines.items() if text]
    said += [f"{'fault':9} {fault}" for fault in facts["marker_faults"]]
    if facts["joints"]:
        said += [
            "joints",
            *(f"  {name:15} {', '.join(own)}" for name, own in facts["joints"].items()),
        ]
    if facts["mapping_rows"]:
        said += [
            "names     " + ", ".join(facts["names"]),
            "mapping   put your names before the commas; the first six are needed",
        ]
        said += ["  yours,model", *(f"  ,{joint}" for joint in facts["mapping_rows"])]
    return "\n  ".join([path, *said])
