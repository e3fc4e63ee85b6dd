"""A download that carries on from where it stopped."""

import re
import zipfile
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from modiffae.errors import ModiffaeError

TIMEOUT_SECONDS = 60
FRUITLESS_ATTEMPTS = 3
CHUNK_BYTES = 1 << 20
PROGRESS_BYTES = 250_000_000


def download_zip(url: str, target: Path, progress: Callable[[str], None]) -> None:
    """Fetch `url` unless `target` is there. The unfinished part is kept for the next call."""
    if target.exists():
        progress(f"{target} is already there")
        return
    if not url.lower().startswith(("http://", "https://")):
        raise ModiffaeError(f"{url}: is not an http or https address")
    part = target.with_name(target.name + ".part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        part.touch()
    except OSError as error:
        raise ModiffaeError(f"{target}: cannot be written: {error.strerror}") from error
    _fetch_with_retries(url, part, progress)
    if not zipfile.is_zipfile(part):
        part.unlink()
        raise ModiffaeError(f"{url}: did not send a zip; download it with a browser instead")
    part.replace(target)


def _fetch_with_retries(url: str, part: Path, progress: Callable[[str], None]) -> None:
    most, fruitless = part.stat().st_size, 0
    while True:
        try:
            return _fetch_rest(url, part, progress)
        except (OSError, HTTPException, ValueError) as error:
            size = part.stat().st_size
            most, fruitless = max(most, size), 0 if size > most else fruitless + 1
            if fruitless == FRUITLESS_ATTEMPTS:
                raise ModiffaeError(
                    f"{url}: the download stopped at {size / 1e6:.0f} MB ({error}); "
                    "run the same command to carry on"
                ) from error


def _fetch_rest(url: str, part: Path, progress: Callable[[str], None]) -> None:
    size = part.stat().st_size
    headers = {"User-Agent": "modiffae"} | ({"Range": f"bytes={size}-"} if size else {})
    try:
        response = urlopen(Request(url, headers=headers), timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        with error:
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return  # nothing comes after what is here
            raise
    with response:
        if response.status == HTTPStatus.PARTIAL_CONTENT:
            sent = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers["Content-Range"] or "")
            if sent is None or int(sent[1]) != size:
                raise HTTPException("the server sent another part of the file")
            total = int(sent[2])
        else:  # the server ignores ranges, and starts again
            size, total = 0, int(response.headers["Content-Length"] or 0)
        progress(f"Downloading {url}: {size / 1e6:.0f} of {total / 1e6:.0f} MB")
        with part.open("ab" if size else "wb") as file:
            while chunk := response.read(CHUNK_BYTES):
                size += file.write(chunk)
                if size % PROGRESS_BYTES < len(chunk):
                    progress(f"  {size / 1e6:.0f} MB")
    if size < total:
        raise HTTPException("the connection closed early")
