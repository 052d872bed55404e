"""Byte streams that can be looked into before they are read, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Buffer
from typing import BinaryIO, cast

_HEAD = 64 * 1024


class Source(io.RawIOBase):
    """A stream whose head is known, though a pipe cannot seek. It ends where damage starts."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self.damage: str | None = None
        self.ends_a_line = True
        self._stream = stream
        self.head = b""
        while len(self.head) < _HEAD and (more := self._next(_HEAD)):
            self.head += more
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer)
        data = self._unread.read(len(view)) or self._next(len(view))
        view[: len(data)] = data
        return len(data)

    def _next(self, size: int) -> bytes:
        try:
            # read1 gives up what precedes the damage, which read would discard.
            data = b"" if self.damage else self._stream.read1(size)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            self.damage = f"the gzip data is damaged or cut short ({error})"
            return b""
        if data:
            self.ends_a_line = data.endswith(b"\n")
        return data


def open_source(stream: BinaryIO) -> Source:
    """Closing the result leaves `stream` open."""
    source = Source(cast("io.BufferedIOBase", stream))
    if source.head.startswith(b"\x1f\x8b"):
        return Source(gzip.GzipFile(fileobj=io.BufferedReader(source)))
    return source
