"""A glTF scene of moving balls and sticks."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
import pygltflib as gltf

from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.storage import as_floats
from modiffae.motion import Array


class Shape(NamedTuple):
    """An octahedron of radius 1 about the Y axis. Players give each face its own shade."""

    bottom: float
    waist: float
    top: float
    colour: tuple[float, float, float]

    def triangles(self) -> Array:
        """Corners (24, 3), anticlockwise when seen from outside."""
        faces = []
        for x, y, z in product((1, -1), repeat=3):
            tip = (0, self.top if y > 0 else self.bottom, 0)
            faces += [(x, self.waist, 0), tip, (0, self.waist, z)][:: x * y * z]
        return np.array(faces)


BALL = Shape(-1, 0, 1, (0.9, 0.35, 0.05))
STICK = Shape(0, 0.15, 1, (0.2, 0.35, 0.6))


class Scene:
    def __init__(self, times: Array) -> None:
        """`times` (frames,) in seconds."""
        self._file = gltf.GLTF2(scene=0, scenes=[gltf.Scene(nodes=[])])
        self._animation = gltf.Animation(name="motion")
        self._binary = bytearray()
        self._meshes: dict[Shape, int] = {}
        self._times = self._accessor(times[:, None])

    def add(self, name: str, parent: int | None, shape: Shape | None = None, **pose: Array) -> int:
        """Add a node. Its translation, rotation and scale are each (frames, n) or (1, n)."""
        index = len(self._file.nodes)
        node = gltf.Node(name=name, mesh=self._mesh(shape) if shape else None)
        self._file.nodes.append(node)
        above = self._file.scenes[0].nodes if parent is None else self._file.nodes[parent].children
        above.append(index)
        for path, values in pose.items():
            # The pose at rest is the first frame's, but what is in a gap there keeps its size.
            rest = values[values.any(axis=1).argmax() if path == "scale" else 0]
            setattr(node, path, as_floats(rest).tolist())
            if (values != values[0]).any():
                self._animate(index, path, values)
        return index

    def declare_skeleton(self, top: int, joints: list[int]) -> None:
        """So that animation programs import the joints as bones."""
        self._file.skins.append(gltf.Skin(skeleton=top, joints=joints))

    def to_bytes(self, notes: Mapping[str, object]) -> bytes:
        if len(self._binary) > 2**32 - 2**26:
            raise ModiffaeError("would be larger than the 4 GiB that glTF allows")
        self._file.asset = gltf.Asset(generator="modiffae", extras=dict(notes))
        if self._animation.channels:
            self._file.animations.append(self._animation)
        self._file.buffers.append(gltf.Buffer(byteLength=len(self._binary)))
        self._file.set_binary_blob(bytes(self._binary))
        return b"".join(self._file.save_to_bytes())

    def _animate(self, node: int, path: str, values: Array) -> None:
        samplers = self._animation.samplers
        target = gltf.AnimationChannelTarget(node=node, path=path)
        self._animation.channels.append(gltf.AnimationChannel(sampler=len(samplers), target=target))
        samplers.append(gltf.AnimationSampler(input=self._times, output=self._accessor(values)))

    def _mesh(self, shape: Shape) -> int:
        if shape not in self._meshes:
            index = self._meshes[shape] = len(self._meshes)
            paint = gltf.PbrMetallicRoughness(baseColorFactor=[*shape.colour, 1], metallicFactor=0)
            self._file.materials.append(gltf.Material(pbrMetallicRoughness=paint))
            corners = gltf.Attributes(POSITION=self._accessor(shape.triangles(), gltf.ARRAY_BUFFER))
            primitive = gltf.Primitive(attributes=corners, material=index)
            self._file.meshes.append(gltf.Mesh(primitives=[primitive]))
        return self._meshes[shape]

    def _accessor(self, values: Array, target: int | None = None) -> int:
        """Store values (count, n) as floats."""
        floats = as_floats(values)
        index = len(self._file.accessors)
        self._file.bufferViews.append(
            gltf.BufferView(
                buffer=0, byteOffset=len(self._binary), byteLength=floats.nbytes, target=target
            )
        )
        self._file.accessors.append(
            gltf.Accessor(
                bufferView=index,
                componentType=gltf.FLOAT,
                count=len(floats),
                type=gltf.SCALAR if floats.shape[1] == 1 else f"VEC{floats.shape[1]}",
                min=floats.min(axis=0).tolist(),
                max=floats.max(axis=0).tolist(),
            )
        )
        self._binary += floats.tobytes()
        return index
