"""A glTF file that is being changed, and its bytes in either container. Both hold everything."""

import json
from dataclasses import dataclass

from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.beside import data_uri, is_data
from modiffae.formats.gltf.document import (
    BINARY_CHUNK,
    CHUNK_HEADER,
    HEADER,
    JSON_CHUNK,
    MAGIC,
    Document,
    byte_ranges,
)
from modiffae.formats.gltf.schema import Json

ALIGNMENT = 4  # bytes
_ANY_BYTES = "application/octet-stream"
_SIGNATURES = {
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"RIFF": "image/webp",
    b"\xabKTX": "image/ktx2",
    b"ftypavif": "image/avif",
}


@dataclass(frozen=True, eq=False)
class Draft:
    source: Document
    json: Json
    buffers: list[bytearray | None]

    @classmethod
    def of(cls, source: Document) -> "Draft":
        buffers = [None if data is None else bytearray(data) for data in source.buffers]
        return cls(source, source.json(), buffers)

    def ranges(self) -> list[Json]:
        """All that has a `buffer`, a `byteOffset` and a `byteLength`."""
        return [own for view in self.json.get("bufferViews", ()) for own in byte_ranges(view)]


def append(buffer: bytearray, content: bytes | bytearray) -> int:
    """Returns its offset."""
    buffer += bytes(-len(buffer) % ALIGNMENT) + content
    return len(buffer) - len(content)


def as_gltf(draft: Draft) -> bytes:
    """With data URIs. This uses the draft up."""
    for buffer, data in zip(draft.json.get("buffers", ()), draft.buffers, strict=True):
        if data is not None:
            buffer.update(byteLength=len(data), uri=data_uri(bytes(data), _ANY_BYTES))
    for index, content in draft.source.images.items():
        if not is_data((image := draft.json["images"][index])["uri"]):
            image["uri"] = data_uri(content, _media_type(image, content))
    return json.dumps(draft.json, indent=1).encode()


def as_glb(draft: Draft) -> bytes:
    """With all buffers and images in the binary chunk. This uses the draft up."""
    described, binary = draft.json, _merge_buffers(draft)
    for index, content in draft.source.images.items():
        image, views = described["images"][index], described.setdefault("bufferViews", [])
        image.update(bufferView=len(views), mimeType=_media_type(image, content))
        views.append(
            {"buffer": 0, "byteOffset": append(binary, content), "byteLength": len(content)}
        )
        del image["uri"]
    described["buffers"][0]["byteLength"] = len(binary)
    text = json.dumps(described, separators=(",", ":")).encode()
    parts: list[bytes] = []
    for kind, chunk in [(JSON_CHUNK, text), (BINARY_CHUNK, bytes(binary)), *draft.source.chunks]:
        padding = (b" " if kind == JSON_CHUNK else b"\0") * (-len(chunk) % ALIGNMENT)
        parts += [CHUNK_HEADER.pack((len(chunk) + len(padding)) % 2**32, kind), chunk, padding]
    if (size := HEADER.size + sum(map(len, parts))) >= 2**32:
        raise ModiffaeError("would be larger than the 4 GiB that GLB allows")
    return b"".join([HEADER.pack(MAGIC, 2, size), *parts])


def _merge_buffers(draft: Draft) -> bytearray:
    """Into the first. Those that have no data follow it."""
    binary, first, empty, places = bytearray(), Json(), [], []
    for buffer, data in zip(draft.json.get("buffers", ()), draft.buffers, strict=True):
        if data is None:
            empty.append(buffer)
            places.append((len(empty), 0))
        else:
            first = first or buffer
            places.append((0, append(binary, data)))
    for own in draft.ranges():
        own["buffer"], shift = places[own["buffer"]]
        if shift:
            own["byteOffset"] = own.get("byteOffset", 0) + shift
    first.pop("uri", None)
    draft.json["buffers"] = [first, *empty]
    return binary


def _media_type(image: Json, content: bytes) -> str:
    shown = (kind for start, kind in _SIGNATURES.items() if start in content[:12])
    return next(shown, None) or str(image.get("mimeType", _ANY_BYTES))
