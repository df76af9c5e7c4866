"""Compressed files, known by their first bytes whatever they are called."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable
from typing import IO

Unpacker = Callable[[IO[bytes]], io.BufferedIOBase]

_UNPACKERS: dict[bytes, Unpacker] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"\xfd7zXZ": lzma.LZMAFile,
    b"BZh": bz2.BZ2File,
}


def unpacker_for(head: bytes) -> Unpacker | None:
    return next((unpack for start, unpack in _UNPACKERS.items() if head.startswith(start)), None)
