"""The parts of a glTF file's JSON that are read, with their types checked. The rest is carried."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from modiffae.errors import ModiffaeError

T = TypeVar("T")
Json = dict[str, Any]
Index = Annotated[int, msgspec.Meta(ge=0)]
Count = Annotated[int, msgspec.Meta(ge=1)]
Vector = tuple[float, float, float]


class Part(msgspec.Struct, rename="camel", kw_only=True):
    name: str | None = None
    extras: Any = None
    extensions: Json | None = None


class Asset(Part):
    version: str


class Buffer(Part):
    byte_length: Index
    uri: str | None = None


class Image(Part):
    uri: str | None = None


class BufferView(Part):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Annotated[int, msgspec.Meta(ge=0, le=252)] = 0


class Stored(Part):
    buffer_view: Index | None = None
    byte_offset: Index = 0
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126] = 5126


class Sparse(Part):
    count: Count
    indices: Stored
    values: Stored


class Accessor(Stored, kw_only=True):
    count: Index
    type: str
    normalized: bool = False
    sparse: Sparse | None = None


class Node(Part):
    children: tuple[Index, ...] = ()
    matrix: Annotated[list[float], msgspec.Meta(min_length=16, max_length=16)] | None = None
    translation: Vector = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: Vector = (1, 1, 1)
    mesh: Index | None = None
    skin: Index | None = None
    camera: Index | None = None


class Skin(Part):
    joints: list[Index]
    inverse_bind_matrices: Index | None = None


class Primitive(Part):
    attributes: dict[str, Index] = {}
    indices: Index | None = None
    targets: list[dict[str, Index]] = []


class Mesh(Part):
    primitives: list[Primitive] = []


class Target(Part):
    path: str
    node: Index | None = None


class Channel(Part):
    sampler: Index
    target: Target


class Sampler(Part):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Part):
    channels: list[Channel]
    samplers: list[Sampler]


class Gltf(Part):
    asset: Asset
    accessors: list[Accessor] = []
    animations: list[Animation] = []
    buffers: list[Buffer] = []
    buffer_views: list[BufferView] = []
    images: list[Image] = []
    meshes: list[Mesh] = []
    nodes: list[Node] = []
    skins: list[Skin] = []


def checked(described: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(described, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise damaged(str(error).replace("`", "'")) from None


def item(items: Sequence[T], index: int, noun: str) -> T:
    if index >= len(items):
        raise damaged(f"it refers to {noun} {index}, and has {len(items)}")
    return items[index]


def damaged(cause: str) -> ModiffaeError:
    return ModiffaeError(f"is not valid glTF: {cause}")
