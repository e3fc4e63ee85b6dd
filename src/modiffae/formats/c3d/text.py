"""C3D text. The format names no encoding, and programs write their computer's own."""

# Bytes that are not UTF-8 are shown as the letters that Western Windows means by them.
_SHOWN = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "backslashreplace") for byte in range(128, 256)
}


class StoredText(str):
    """Text that is not UTF-8. It reads as any other, and goes back into C3D as it came."""

    stored: bytes


def decode_text(data: bytes) -> str:
    escaped = data.partition(b"\0")[0].decode(errors="surrogateescape").strip()
    if (shown := escaped.translate(_SHOWN)) == escaped:
        return shown
    text = StoredText(shown)
    text.stored = encode_text(escaped)
    return text


def encode_text(text: str) -> bytes:
    return text.stored if isinstance(text, StoredText) else text.encode(errors="surrogateescape")
