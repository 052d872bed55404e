"""What every format is reduced to, before it is known to be a claim or an article."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

UNDECODABLE = "it has bytes that are not valid in its encoding; name the right one with --encoding"


class BadRecordError(Exception):
    """One record cannot be used. The message is the dead letter's reason."""


class BadFileError(Exception):
    """No record of a file can be read. The message lacks only the file's name."""


@dataclass(frozen=True, slots=True)
class Record:
    """One record's values, under the names that the input gave them."""

    values: Mapping[str, object]
    line: int | None
    raw: str | bytes
    lossy: bool = False
    """Whether U+FFFD in a value stands for a byte that could not be decoded."""


@dataclass(frozen=True, slots=True)
class Fault:
    """A stretch of input that is no record."""

    reason: str
    line: int | None
    raw: str | bytes


type Records = Iterator[Record | Fault]
