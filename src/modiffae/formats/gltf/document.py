"""A glTF file as its JSON and its binary data, out of either container."""

import json
import struct
from dataclasses import dataclass

from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.beside import Fetch, content_of, is_data, relative_path
from modiffae.formats.gltf.schema import BufferView, Gltf, Json, checked, damaged, item

MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
HEADER, CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")
Chunk = tuple[bytes, bytes]  # type and content


@dataclass(frozen=True, eq=False)
class Document:
    text: bytes  # the JSON
    gltf: Gltf
    buffers: tuple[bytes | None, ...]  # None for one that only a decompressor would fill
    images: dict[int, bytes]  # those that are not in a buffer
    chunks: tuple[Chunk, ...]  # of a GLB, beyond the two that the standard defines

    def json(self) -> Json:
        """A copy, to change."""
        return dict(json.loads(self.text))


def opened(content: bytes, fetch: Fetch) -> Document:
    text, chunks = split(content)
    binary = chunks.pop(0)[1] if chunks and chunks[0][0] == BINARY_CHUNK else None
    described = _parsed(text)
    gltf = checked(described, Gltf)
    buffers: list[bytes | None] = []
    for index, buffer in enumerate(gltf.buffers):
        data = content_of(buffer.uri, fetch) if buffer.uri else None if index else binary
        if data is not None and len(data) < buffer.byte_length:
            raise ModiffaeError(
                f"is cut off: buffer {index} should have {buffer.byte_length:,} bytes, "
                f"and has {len(data):,}"
            )
        buffers.append(data and data[: buffer.byte_length])
    for view in described.get("bufferViews", ()):
        for own in (checked(each, BufferView) for each in byte_ranges(view)):
            buffer = item(gltf.buffers, own.buffer, "buffer")
            if own.byte_offset + own.byte_length > buffer.byte_length:
                raise damaged("a buffer view reaches past the end of its buffer")
    images = {at: content_of(one.uri, fetch) for at, one in enumerate(gltf.images) if one.uri}
    return Document(text, gltf, tuple(buffers), images, tuple(chunks))


def files_named(content: bytes) -> list[str]:
    """The relative paths of the files that it needs."""
    gltf = checked(_parsed(split(content)[0]), Gltf)
    uris = [each.uri for each in gltf.buffers] + [each.uri for each in gltf.images]
    return [relative_path(uri) for uri in uris if uri and not is_data(uri)]


def byte_ranges(view: Json) -> list[Json]:
    """A buffer view, and those of its extensions that hold a compressed twin of it."""
    extensions = (view.get("extensions") or {}).values()
    return [view, *(each for each in extensions if isinstance(each, dict) and "buffer" in each)]


def split(content: bytes) -> tuple[bytes, list[Chunk]]:
    """The JSON, and a GLB's other chunks."""
    if not content.startswith(MAGIC):
        return content, []
    _, version, size = HEADER.unpack(content[: HEADER.size].ljust(HEADER.size, b"\xff"))
    if size > len(content):
        raise ModiffaeError(f"is cut off after {len(content):,} bytes")
    if version != 2:
        raise _other_version(str(version))
    chunks, start = [], HEADER.size
    while start + CHUNK_HEADER.size <= size:
        length, kind = CHUNK_HEADER.unpack_from(content, start)
        start += CHUNK_HEADER.size + length
        if start > size:
            raise damaged("a chunk reaches past the end of the file")
        if not length:  # padding
            break
        chunks.append((kind, content[start - length : start]))
    if not chunks or chunks[0][0] != JSON_CHUNK:
        raise damaged("its first chunk is not JSON")
    return chunks[0][1].rstrip(b"\0"), chunks[1:]


def _parsed(text: bytes) -> Json:
    try:
        described = json.loads(text)
    except json.JSONDecodeError as error:
        raise damaged(f"its JSON breaks off or is wrong in line {error.lineno}") from None
    except (ValueError, RecursionError):
        raise damaged("it holds no JSON that can be read") from None
    match described:
        case {"asset": {"version": str(version)}} if not version.startswith("2."):
            raise _other_version(version[:8])
        case dict():
            return described
    raise damaged("its JSON is not an object")


def _other_version(version: str) -> ModiffaeError:
    return ModiffaeError(f"is glTF {version}, and only glTF 2 can be read")
