"""Where the last bone of each chain ends. glTF knows only where bones begin."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.accessors import numbers_in, size_of
from modiffae.formats.gltf.document import Document
from modiffae.formats.gltf.nodes import rest_pose
from modiffae.formats.gltf.schema import Primitive, Skin, damaged, item
from modiffae.motion import Array

_MOST_VERTICES = 2_000_000  # that are looked at, over all meshes
_ATTRIBUTES = {"POSITION": 3, "JOINTS_0": 4, "WEIGHTS_0": 4}


def find_ends(document: Document, joints: Sequence[int]) -> dict[int, Array]:
    """By last joint, its tip (3,) in its own frame: at an empty node on it, such as `Toe_End`, or
    else as far as its skin reaches. Toes bend at the floor only if their length is known."""
    nodes, ends = document.gltf.nodes, {}
    last = [joint for joint in joints if not set(nodes[joint].children).intersection(joints)]
    longest = np.linalg.norm(rest_pose([nodes[at] for at in joints])["translation"], axis=2).max()
    for joint in last:
        for node in (nodes[child] for child in reversed(nodes[joint].children)):
            is_empty = node.mesh is None and node.camera is None and not node.extensions
            # An exporter may write the ends of a scaled armature a hundred times too far.
            if is_empty and np.linalg.norm(tip := rest_pose([node])["translation"][0, 0]) < longest:
                ends[joint] = tip
    skin: dict[int, list[Array]] = {joint: [] for joint in last if joint not in ends}
    for joint, vertices in _skin_on(document, skin) if skin else ():
        skin[joint].append(vertices)
    for joint, vertices in ((at, np.concatenate(own)) for at, own in skin.items() if own):
        if size := (middle := vertices.mean(0)) @ middle:
            ends[joint] = middle * (vertices @ middle).max() / size
    return ends


def _skin_on(document: Document, joints: Collection[int]) -> Iterator[tuple[int, Array]]:
    """Joints, and in their frames the vertices (vertices, 3) that follow them most."""
    gltf, left = document.gltf, _MOST_VERTICES
    pairs = [(node.mesh, node.skin) for node in gltf.nodes]
    for mesh, skin in dict.fromkeys(pairs):
        # A mesh that is compressed or damaged is carried along all the same.
        with suppress(ModiffaeError):
            if mesh is None or skin is None:
                continue
            for primitive in item(gltf.meshes, mesh, "mesh").primitives:
                if (count := _plain_vertices(document, primitive)) and (left := left - count) >= 0:
                    yield from _vertices_on(
                        document, primitive, item(gltf.skins, skin, "skin"), joints
                    )


def _plain_vertices(document: Document, primitive: Primitive) -> int:
    """How many it has, if they can be read as they are."""
    if not _ATTRIBUTES.keys() <= primitive.attributes.keys():
        return 0
    accessors = [primitive.attributes[name] for name in _ATTRIBUTES]
    sizes = [size_of(document, each) for each in accessors]
    stored = all(document.gltf.accessors[each].buffer_view is not None for each in accessors)
    return sizes[0][0] * (stored and sizes == [(sizes[0][0], own) for own in _ATTRIBUTES.values()])


def _vertices_on(
    document: Document, primitive: Primitive, skin: Skin, joints: Collection[int]
) -> Iterator[tuple[int, Array]]:
    binds = np.tile(np.eye(4), (len(skin.joints), 1, 1))
    if skin.inverse_bind_matrices is not None:
        if size_of(document, skin.inverse_bind_matrices) != (len(binds), 16):
            raise damaged("a skin lacks a matrix for each joint")
        binds = numbers_in(document, skin.inverse_bind_matrices).reshape(binds.shape)
    positions, owners, weights = (
        numbers_in(document, primitive.attributes[name]) for name in _ATTRIBUTES
    )
    owners = owners[np.arange(len(owners)), weights.argmax(1)]
    for number, joint in enumerate(skin.joints):
        if joint in joints and len(own := positions[owners == number]):
            yield joint, own @ binds[number, :3, :3] + binds[number, 3, :3]
