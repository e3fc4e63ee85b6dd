"""A skinned glTF character, as a game's tools would export it. Nothing of the product writes it.

>>> content = character().glb()  # with the animations "Walk", a loop in place, and "Squat"
"""

import base64
import json
import struct
import zlib
from copy import deepcopy
from functools import cache
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from generated.people import person
from generated.performing import perform
from generated.product import Rig
from generated.rigs import RIGS
from generated.walking import walk

RATE = 30.0
COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_ARMATURE = Rotation.from_euler("x", 90, degrees=True)  # its joints are in cm, and Z is down
_THICKNESS = {"Spine": 12, "UpLeg": 6.5, "Leg": 5, "Head": 9, "Hips": 7, "Hand": 1.2}  # cm
_BOX = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1]
_BOX += [2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3]


class Gltf:
    """JSON and one buffer, both open to change."""

    def __init__(self, described, binary):
        self.json, self.binary = described, bytearray(binary)

    @classmethod
    def of(cls, content):
        """From a GLB, or from a glTF whose first buffer is a data URI."""
        if not content.startswith(b"glTF"):
            described = json.loads(content)
            return cls(
                described, base64.b64decode(described["buffers"][0].pop("uri").split(",")[1])
            )
        (length,) = struct.unpack_from("<I", content, 12)
        return cls(json.loads(content[20 : 20 + length]), content[28 + length :])

    def glb(self):
        self.json["buffers"][0]["byteLength"] = len(self.binary)
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def add(self, kind, **described):
        self.json.setdefault(kind, []).append(described)
        return len(self.json[kind]) - 1

    def view(self, content, **more):
        start = len(self.binary)
        self.binary += content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **more)

    def accessor(self, values, kind="float32", target=None, **more):
        values = np.asarray(values, kind).reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes(), **{"target": target} if target else {}),
            componentType=COMPONENTS[kind],
            count=len(values),
            type=TYPES[values.shape[1]],
            min=values.min(0).tolist(),
            max=values.max(0).tolist(),
            **more,
        )

    def node(self, name):
        """The index of the first whose name ends so."""
        return next(at for at, one in enumerate(self.json["nodes"]) if one["name"].endswith(name))

    def animate(self, animation, node, path, times, values, interpolation="LINEAR"):
        """Add a channel, or replace it. `times` and `values` are arrays, or accessors."""
        own, target = self.json["animations"][animation], {"node": node, "path": path}
        ends = [each if type(each) is int else self.accessor(each) for each in (times, values)]
        sampler = {"input": ends[0], "output": ends[1], "interpolation": interpolation}
        if channel := next((one for one in own["channels"] if one["target"] == target), None):
            own["samplers"][channel["sampler"]] = sampler
        else:
            own["channels"].append({"sampler": len(own["samplers"]), "target": target})
            own["samplers"].append(sampler)


def character(system="Mixamo"):
    return deepcopy(_character(system))


@cache
def character_motions(system="Mixamo"):
    """Its animations as BVH would hold them, in cm. The walk ends with its first frame again."""
    ann = person("ann")
    stride = walk(ann, speed=1.2, strides=1, loop=True, treadmill=True, rate=RATE, heading=0)
    walking, squat = map(RIGS[system], (stride, perform(ann, "deep_squat", "incorrect", rate=RATE)))
    values = walking.rig.values
    return {"Walk": Rig(walking.rig.joints, np.vstack([values, values[:1]])), "Squat": squat.rig}


@cache
def _character(system):
    rigs = character_motions(system)
    joints = rigs["Walk"].joints
    # Each joint has axes of its own, as bones do.
    axes = Rotation.random(len(joints), np.random.default_rng(3))
    above = Rotation.concatenate(
        [axes[one.parent] if one.parent >= 0 else _ARMATURE for one in joints]
    )
    file = Gltf({"asset": {"version": "2.0"}, "buffers": [{}], "scene": 0}, b"")
    for at, joint in enumerate(joints):
        below = [number for number, one in enumerate(joints) if one.parent == at]
        file.add(
            "nodes",
            name=joint.name,
            translation=above[at].inv().apply(joint.offset).tolist(),
            rotation=(above[at].inv() * axes[at]).as_quat().tolist(),
            **{"children": below} if below else {},
        )
    turn = _ARMATURE.as_quat().tolist()
    top = file.add("nodes", name="Armature", children=[0], rotation=turn, scale=[0.01] * 3)
    file.add("scenes", nodes=[top, _skinned(file, joints, axes)])
    for name, rig in rigs.items():
        number = file.add("animations", name=name, channels=[], samplers=[])
        times, (offsets, turns) = file.accessor(np.arange(len(rig.values)) / RATE), rig.local_pose()
        for at in range(len(joints)):
            if np.ptp(offsets[:, at], axis=0).any():
                places = above[at].inv().apply(offsets[:, at])
                file.animate(number, at, "translation", times, places)
            if not np.allclose(turns[:, at], np.eye(3)):
                local = above[at].inv() * Rotation.from_matrix(turns[:, at]) * axes[at]
                file.animate(number, at, "rotation", times, local.as_quat())
    return file


def _skinned(file, joints, axes):
    """A node with a textured box on every bone."""
    places, corners, owners = [], [], []
    for joint in joints:
        places.append(np.add(joint.offset, places[joint.parent] if joint.parent >= 0 else 0))
    bones = [(one.parent, one.offset) for one in joints if one.parent >= 0]
    bones += [(at, one.end_site) for at, one in enumerate(joints) if one.end_site]
    for owner, bone in (each for each in bones if any(each[1])):
        side = np.cross(bone, np.eye(3)[np.abs(bone).argmin()])
        across = np.array([side, np.cross(bone, side)])
        half = next((own for word, own in _THICKNESS.items() if word in joints[owner].name), 3.5)
        across *= half / np.linalg.norm(across, axis=1, keepdims=True)
        box = product((0, 1), (-1, 1), (-1, 1))
        corners += [places[owner] + end * np.array(bone) + sides @ across for end, *sides in box]
        owners += [[owner, 0, 0, 0]] * 8
    binds = np.tile(np.eye(4), (len(joints), 1, 1))
    binds[:, :3, :3], binds[:, :3, 3] = axes.as_matrix() / 100, np.array(places) / 100
    attributes = {
        "POSITION": (np.array(corners) / 100, "float32"),
        "TEXCOORD_0": (np.zeros((len(owners), 2)), "float32"),
        "JOINTS_0": (owners, "uint8"),
        "WEIGHTS_0": ([[1, 0, 0, 0]] * len(owners), "float32"),
    }
    triangles = np.add.outer(np.arange(0, len(owners), 8), _BOX).ravel()
    image = file.add("images", bufferView=file.view(_orange_pixel()), mimeType="image/png")
    paint = {"baseColorTexture": {"index": file.add("textures", source=image)}, "metallicFactor": 0}
    primitive = {
        "attributes": {name: file.accessor(*own, 34962) for name, own in attributes.items()},
        "indices": file.accessor(triangles, "uint16", 34963),
        "material": file.add("materials", pbrMetallicRoughness=paint),
    }
    inverse = file.accessor(np.linalg.inv(binds).swapaxes(1, 2))
    skin = file.add("skins", joints=list(range(len(joints))), inverseBindMatrices=inverse)
    return file.add(
        "nodes", name="Body", mesh=file.add("meshes", primitives=[primitive]), skin=skin
    )


def _orange_pixel():
    header = struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(b"\0\xe6\x6e\x14"), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in chunks
    )
