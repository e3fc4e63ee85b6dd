"""Receives files in memory. viser's own receiver would take any size, and keep the last file."""

from collections.abc import Callable

import viser
from viser import _messages

MOST_BYTES = 200 * 10**6


def size_text(size: int) -> str:
    return f"{size / 10**6:g} MB"


def too_large(limit: int) -> str:
    """Follows a file's name."""
    return f"is larger than the studio's limit of {size_text(limit)}; use `modiffae edit` for it"


class Uploads:
    """Holds the parts of one file at a time, and never more than `limit` bytes of it."""

    def __init__(
        self,
        client: viser.ClientHandle,
        limit: int,
        on_file: Callable[[str, bytes], None],
        on_refusal: Callable[[str], None],
    ) -> None:
        self._limit, self._on_file, self._on_refusal = limit, on_file, on_refusal
        self._upload: _messages.FileTransferStartUpload | None = None
        self._content = bytearray()
        self._connection = client._websock_connection
        self._connection.unregister_handler(_messages.FileTransferStartUpload)
        self._connection.register_handler(_messages.FileTransferStartUpload, self._begin)
        self._connection.register_handler(_messages.FileTransferPart, self._add)

    def forget(self) -> None:
        self._upload, self._content = None, bytearray()

    def _begin(self, _: int, upload: _messages.FileTransferStartUpload) -> None:
        self._upload, self._content = upload, bytearray()
        self._settle(upload)

    def _add(self, _: int, part: _messages.FileTransferPart) -> None:
        if self._upload and part.transfer_uuid == self._upload.transfer_uuid:
            self._content += part.content
            self._settle(self._upload)

    def _settle(self, upload: _messages.FileTransferStartUpload) -> None:
        size = upload.size_bytes
        if max(size, len(self._content)) > self._limit:
            self._on_refusal(f"{upload.filename}: {too_large(self._limit)}")
        elif len(self._content) >= size:
            self._on_file(upload.filename, bytes(self._content))
        else:
            return
        self.forget()
        # The page's button stays disabled until it hears that the upload is over.
        button, transfer = upload.source_component_uuid, upload.transfer_uuid
        self._connection.queue_message(_messages.FileTransferPartAck(button, transfer, size, size))
