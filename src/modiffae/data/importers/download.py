"""A download that carries on from where it stopped. Only the file itself changes what is saved."""

import re
import zipfile
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from modiffae.errors import ModiffaeError
from modiffae.outputs.locks import locked

TIMEOUT_SECONDS = 60
FRUITLESS_ATTEMPTS = 3
CHUNK_BYTES = 1 << 20
PROGRESS_BYTES = 250_000_000
_ZIP_START = b"PK\x03\x04"
_PAGE_START = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)

Progress = Callable[[str], None]


class _NotTheFile(HTTPException):
    """The server answered, with something else."""


def download_zip(url: str, target: Path, progress: Progress) -> None:
    """Fetch `url` unless `target` is there. The unfinished part is kept for the next call."""
    if target.exists():
        progress(f"{target} is already there")
        return
    if not url.lower().startswith(("http://", "https://")):
        raise ModiffaeError(f"{url}: is not an http or https address")
    part = target.with_name(target.name + ".part")
    with locked(target, target.with_name(f".{target.name}.lock")):
        _second_try(part).unlink(missing_ok=True)
        _fetch_with_retries(url, part, progress)
        if not _is_whole_zip(part):
            raise ModiffaeError(
                f"{part}: is not a whole zip, and {url} sends no more; run the same command "
                "later, or delete that file to start again"
            )
        part.replace(target)


def _fetch_with_retries(url: str, part: Path, progress: Progress) -> None:
    most, fruitless = _size(part), 0
    while True:
        try:
            return _fetch_rest(url, part, progress)
        except (OSError, HTTPException, ValueError) as error:
            size = _size(part)
            most, fruitless = max(most, size), 0 if size > most else fruitless + 1
            if fruitless == FRUITLESS_ATTEMPTS:
                other = ", or download it with a browser" * isinstance(error, _NotTheFile)
                raise ModiffaeError(
                    f"{url}: the download stopped at {size / 1e6:.0f} MB ({error}); "
                    f"run the same command to carry on{other}"
                ) from error


def _fetch_rest(url: str, part: Path, progress: Progress) -> None:
    size = _size(part)
    headers = {"User-Agent": "modiffae"} | ({"Range": f"bytes={size}-"} if size else {})
    try:
        response = urlopen(Request(url, headers=headers), timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        with error:
            if size and error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return  # nothing comes after what is here
            raise
    with response:
        progress(f"Downloading {url}")
        if response.status == HTTPStatus.PARTIAL_CONTENT:
            _extend(part, response, progress)
        elif response.status == HTTPStatus.OK:
            _start_again(part, response, progress)
        else:
            raise _NotTheFile(f"the server did not send a zip, but HTTP {response.status}")


def _extend(part: Path, response: HTTPResponse, progress: Progress) -> None:
    sent = re.fullmatch(r"bytes (\d+)-(\d+)/(\d+)", response.headers["Content-Range"] or "")
    first, last, total = map(int, sent.groups()) if sent else (-1, 0, 0)
    fits = first == _size(part) and first <= last < total
    if not fits or response.length not in (None, last + 1 - first):
        raise _NotTheFile("the server sent another part of the file")
    is_page = response.headers.get_content_type() == "text/html"
    if is_page or response.headers.get("Content-Encoding", "identity") != "identity":
        raise _NotTheFile("the server did not send a zip")
    _append(part, response, total, progress)
    if _size(part) > last + 1:
        with part.open("r+b") as file:
            file.truncate(first)
        raise _NotTheFile("the server sent more than the part that it announced")
    if _size(part) < total:
        raise HTTPException("the connection closed early")


def _start_again(part: Path, response: HTTPResponse, progress: Progress) -> None:
    """For a server that ignores ranges. The saved part stays until the new one is better."""
    new, total = _second_try(part) if _size(part) else part, response.length or 0
    try:
        _append(new, response, total, progress)
    finally:
        is_whole = _size(new) >= total and _is_whole_zip(new)
        if new != part and (is_whole or _size(new) > _size(part)):
            new.replace(part)
        _second_try(part).unlink(missing_ok=True)
    if not is_whole:
        raise HTTPException("the connection closed before the zip's end")


def _append(path: Path, response: HTTPResponse, total: int, progress: Progress) -> None:
    size, chunk = _size(path), response.read(CHUNK_BYTES)
    if _PAGE_START.match(chunk) or not (size or chunk.startswith(_ZIP_START)):
        raise _NotTheFile("the server did not send a zip")
    with path.open("ab") as file:
        while chunk:
            size += file.write(chunk)
            if size % PROGRESS_BYTES < len(chunk):
                progress(f"  {size / 1e6:.0f}{f' of {total / 1e6:.0f}' * bool(total)} MB")
            chunk = response.read(CHUNK_BYTES)


def _is_whole_zip(path: Path) -> bool:
    """One that is cut off just after a zip inside it opens too, but as that inner one."""
    try:
        with zipfile.ZipFile(path) as archive:
            return any(member.header_offset == 0 for member in archive.infolist())
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def _second_try(part: Path) -> Path:
    return part.with_name(f".{part.name}.new")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
