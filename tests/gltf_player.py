"""What other programs do with glTF: play it plainly as the standard says, and validate it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from generated.characters import COMPONENTS, TYPES
from scipy.spatial.transform import Rotation, Slerp

_VALIDATOR = Path(sys.prefix) / "npm" / "node_modules" / "gltf-validator"
_VALIDATE = """
const [validator, ...files] = process.argv.slice(1);
const check = file => require(validator).validateBytes(new Uint8Array(fs.readFileSync(file)));
Promise.all(files.map(check))
  .then(reports => console.log(JSON.stringify(reports.map(report => report.issues))));
"""


def complaints(paths):
    """The Khronos validator's errors and warnings, by file name. Without it, the test skips."""
    if not _VALIDATOR.is_dir() or not shutil.which("node"):
        pytest.skip(f"run: npm install --prefix {_VALIDATOR.parents[1]} gltf-validator")
    reports = json.loads(subprocess.check_output(["node", "-e", _VALIDATE, _VALIDATOR, *paths]))
    return {
        path.name: [one for one in report["messages"] if one["severity"] < 2]
        for path, report in zip(paths, reports, strict=True)
        if report["numErrors"] or report["numWarnings"]
    }


def view_bytes(file, index):
    view = file.json["bufferViews"][index]
    return bytes(file.binary[view.get("byteOffset", 0) :][: view["byteLength"]])


def numbers(file, index):
    """(count, width), of an accessor that is neither sparse nor strided."""
    accessor = file.json["accessors"][index]
    kind = next(name for name, code in COMPONENTS.items() if code == accessor["componentType"])
    width = next(width for width, name in TYPES.items() if name == accessor["type"])
    content, start = view_bytes(file, accessor["bufferView"]), accessor.get("byteOffset", 0)
    values = np.frombuffer(content, kind, accessor["count"] * width, start).reshape(-1, width)
    return values / np.iinfo(kind).max if accessor.get("normalized") else values.astype(float)


def channels(file, animation):
    """By (node, path): key times, values and interpolation."""
    own = file.json["animations"][animation]
    return {
        (channel["target"].get("node"), channel["target"]["path"]): (
            numbers(file, sampler["input"])[:, 0],
            numbers(file, sampler["output"]),
            sampler.get("interpolation", "LINEAR"),
        )
        for channel in own["channels"]
        for sampler in [own["samplers"][channel["sampler"]]]
    }


def sampled(times, values, interpolation, at):
    """(at, width), at the seconds `at`."""
    at = np.clip(at, times[0], times[-1])
    key = np.searchsorted(times, at + 1e-6) - 1
    if interpolation == "STEP" or len(times) == 1:
        return values[key]
    if interpolation == "LINEAR" and values.shape[1] == 4:
        return Slerp(times, Rotation.from_quat(values))(at).as_quat()
    if interpolation == "LINEAR":
        return np.column_stack(
            [np.interp(at, times, own) for own in values.reshape(len(times), -1).T]
        )
    key = np.minimum(key, len(times) - 2)
    span = np.diff(times)[key, None]
    t, (into, value, out) = (at - times[key])[:, None] / span, (values[n::3] for n in range(3))
    return (
        (2 * t**3 - 3 * t**2 + 1) * value[key]
        + span * (t**3 - 2 * t**2 + t) * out[key]
        + (-2 * t**3 + 3 * t**2) * value[key + 1]
        + span * (t**3 - t**2) * into[key + 1]
    )


def played(file, animation, at):
    """By node: its matrices (at, 4, 4) in the scene."""
    tracks = {target: sampled(*own, at) for target, own in channels(file, animation).items()}
    return posed(file, tracks, len(at))


def posed(file, tracks, frames):
    """The same for local values (frames, width) by (node, path)."""
    found = {}

    def descend(index, above):
        node, local = file.json["nodes"][index], np.tile(np.eye(4), (frames, 1, 1))
        translation, rotation, scale = (
            np.array(tracks.get((index, path), [node.get(path, default)]), float)
            for path, default in (
                ("translation", [0] * 3),
                ("rotation", [0, 0, 0, 1]),
                ("scale", [1] * 3),
            )
        )
        local[:, :3, :3] = Rotation.from_quat(rotation).as_matrix() * scale[:, None]
        local[:, :3, 3] = translation
        found[index] = above @ local @ np.reshape(node.get("matrix", np.eye(4)), (4, 4)).T
        for child in node.get("children", ()):
            descend(child, found[index])

    for top in file.json["scenes"][0]["nodes"]:
        descend(top, np.eye(4))
    return found
