"""Reading a model's two files."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load

from modiffae.body.body import Body
from modiffae.body.frames import Segments
from modiffae.body.own.gaps import PosePrior
from modiffae.body.own.layout import Layout
from modiffae.body.own.skeleton import Skeleton
from modiffae.body.pose import LinkPose
from modiffae.data.attributes import name_key
from modiffae.errors import ModiffaeError
from modiffae.model.migration import from_version_1
from modiffae.model.records import unpack
from modiffae.motion import Array

FORMAT_VERSION = 2
DESCRIPTION = "model.json"
WEIGHTS = re.compile(r"weights-[0-9a-f]{16}\.safetensors")
BODY_CLASSES = (Body, Layout, LinkPose, PosePrior, Segments, Skeleton)
PACKAGED = ("exercises", "walking")  # the first is also called "default"


def model_folder(named: str | Path | None) -> Path:
    """A packaged model's for its name, unless a model here is called that, and for no name."""
    name = PACKAGED[0] if str(named or "default") == "default" else str(named)
    if name in PACKAGED and not (named and (Path(named) / DESCRIPTION).exists()):
        return packaged_folder(name)
    return Path(named or name)


def packaged_folder(name: str) -> Path:
    return Path(__file__).parent.parent / "packaged" / name


def packaged_with(names: Collection[str]) -> Path:
    """The first packaged model that has all the attributes `names`. Any may have a side."""
    asked, known = set(map(name_key, names)) - {"side"}, {}
    for model in PACKAGED:
        described = json.loads((packaged_folder(model) / DESCRIPTION).read_bytes())
        known[model] = [one["name"] for one in described["attributes"]]
        if asked <= set(map(name_key, known[model])):
            return packaged_folder(model)
    options = " or ".join(f"{', '.join(own)} ({model})" for model, own in known.items())
    raise ModiffaeError(
        f"there is no attribute {' with '.join(map(repr, names))} in a packaged model; "
        f"use {options}, or name your own model with --model"
    )


def model_files(folder: Path) -> list[Path]:
    """Those that saving a model into `folder` replaces or removes."""
    weights = (path for path in folder.glob("weights-*") if WEIGHTS.fullmatch(path.name))
    return [folder / DESCRIPTION, *weights]


def weights_name(content: bytes) -> str:
    """It holds their checksum."""
    return f"weights-{hashlib.sha256(content).hexdigest()[:16]}.safetensors"


@contextmanager
def opened(folder: Path) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """The description and the arrays. Whatever cannot be built from them counts as damage."""
    path = folder / DESCRIPTION
    if not path.is_file():
        raise ModiffaeError(f"{folder}: is not a model: it has no {DESCRIPTION}")
    try:
        description = json.loads(path.read_bytes())
        if description["format_version"] > FORMAT_VERSION:
            raise ModiffaeError(
                f"{path}: has format version {description['format_version']}, and this modiffae "
                f"reads up to {FORMAT_VERSION}; upgrade it"
            )
        arrays = _read_weights(folder, description["weights"])
        if description["format_version"] == 1:
            description = from_version_1(description, arrays)
        yield description, arrays
    except (ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
        cause = str(error).partition("\n")[0][:100]
        raise ModiffaeError(f"{path}: is damaged ({type(error).__name__}: {cause})") from error


def load_body(folder: Path) -> Body:
    with opened(folder) as (description, arrays):
        body = unpack(description["body"], arrays, BODY_CLASSES)
        if not isinstance(body, Body):
            raise TypeError("it holds no body")
        return body


def _read_weights(folder: Path, name: str) -> dict[str, Array]:
    if not WEIGHTS.fullmatch(name) or not (folder / name).is_file():
        raise ModiffaeError(f"{folder}: is damaged: its weights {name} are missing")
    content = (folder / name).read_bytes()
    with suppress(SafetensorError):
        if weights_name(content) == name:
            return load(content)
    raise ModiffaeError(f"{folder / name}: is damaged: it does not match its checksum")
