"""What a glTF file's URIs may refer to: data in the URI itself, and files in its own folder."""

import base64
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, unquote_to_bytes

from modiffae.errors import ModiffaeError
from modiffae.formats.checks import MAX_FILE_BYTES
from modiffae.formats.text import quoted

Fetch = Callable[[str], bytes | None]  # a file's content by its relative path; None if absent
_ELSEWHERE = re.compile(r"^/|^[^/]*:|(^|/)\.\.(/|$)|\x00")


def content_of(uri: str, fetch: Fetch) -> bytes:
    if is_data(uri):
        kind, _, data = uri.partition(",")
        try:
            raw = unquote_to_bytes(data)
            return base64.b64decode(raw + b"==") if kind.endswith(";base64") else raw
        except ValueError:
            raise ModiffaeError("is damaged: a data URI is not base64") from None
    name = relative_path(uri)
    if (content := fetch(name)) is None:
        raise ModiffaeError(f"needs the file {name!r} beside it")
    return content


def is_data(uri: str) -> bool:
    return uri[:5].lower() == "data:"


def data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def relative_path(uri: str) -> str:
    name = unquote(uri).replace("\\", "/")
    if _ELSEWHERE.search(name):
        raise _outside(uri)
    return str(PurePosixPath(name))


def from_mapping(files: Mapping[str, bytes]) -> Fetch:
    """Files that were picked one by one have lost their folders, so their bare names do too."""
    paths: dict[str, str] = {}

    def fetch(name: str) -> bytes | None:
        bare = PurePosixPath(name).name
        if name in files or paths.setdefault(bare, name) != name:
            return files.get(name)
        return files.get(bare)

    return fetch


def from_folder(folder: Path) -> Fetch:
    read: dict[Path, bytes] = {}

    def fetch(name: str) -> bytes | None:
        path = Path(os.path.realpath(folder / name))
        if not path.is_relative_to(os.path.realpath(folder)):
            raise _outside(name)
        try:
            if path not in read and path.is_file():
                if path.stat().st_size + sum(map(len, read.values())) > MAX_FILE_BYTES:
                    limit = f"{MAX_FILE_BYTES / 2**30:g} GiB"
                    raise ModiffaeError(f"refers to files larger than the limit of {limit}")
                read[path] = path.read_bytes()
        except OSError as error:
            raise ModiffaeError(f"needs {name!r}, which cannot be read: {error.strerror}") from None
        return read.get(path)

    return fetch


def _outside(uri: str) -> ModiffaeError:
    return ModiffaeError(f"refers to {quoted(uri)}, and may refer only to files in its own folder")
