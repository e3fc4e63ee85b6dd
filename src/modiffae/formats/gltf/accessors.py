"""An accessor's numbers, however they are stored."""

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.document import Document
from modiffae.formats.gltf.schema import Stored, damaged, item
from modiffae.motion import Array

WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}


def size_of(document: Document, index: int) -> tuple[int, int]:
    """The count of its elements, and of the numbers in each."""
    accessor = item(document.gltf.accessors, index, "accessor")
    if accessor.type not in WIDTHS:
        raise damaged(f"accessor {index} is of no known type")
    return accessor.count, WIDTHS[accessor.type]


def numbers_in(document: Document, index: int) -> Array:
    """Floats (count, width). The caller bounds `size_of` first, as zeros take no room in a file."""
    shape, accessor = size_of(document, index), document.gltf.accessors[index]
    kind = np.dtype(_COMPONENTS[accessor.component_type])
    values = _stored(document, accessor, kind, shape).astype(float)
    if sparse := accessor.sparse:
        if sparse.count > accessor.count:
            raise damaged(f"accessor {index} replaces more elements than it has")
        counter = np.dtype(_COMPONENTS[sparse.indices.component_type])
        places = _stored(document, sparse.indices, counter, (sparse.count, 1))[:, 0]
        if counter.kind != "u" or places.max() >= accessor.count:
            raise damaged(f"accessor {index} replaces elements that it does not have")
        values[places] = _stored(document, sparse.values, kind, (sparse.count, shape[1]))
    if accessor.normalized and kind.kind != "f":
        values = np.maximum(values / np.iinfo(kind).max, -1)
    if not np.isfinite(values).all():
        raise damaged(f"accessor {index} holds values that are not numbers")
    return values


def _stored(document: Document, where: Stored, kind: np.dtype, shape: tuple[int, int]) -> Array:
    if where.buffer_view is None:
        return np.zeros(shape, kind)
    view = item(document.gltf.buffer_views, where.buffer_view, "buffer view")
    if (data := document.buffers[view.buffer]) is None:
        if view.extensions:
            raise ModiffaeError(
                f"its animation is compressed with {next(iter(view.extensions))}; "
                "export it again without that"
            )
        raise damaged(f"buffer {view.buffer} has no data")
    element = shape[1] * kind.itemsize
    stride = view.byte_stride or element
    if where.byte_offset + (shape[0] - 1) * stride + element > view.byte_length:
        raise damaged("an accessor counts more elements than its buffer view holds")
    start = view.byte_offset + where.byte_offset
    return np.ndarray(shape, kind, data, start, (stride, kind.itemsize))
