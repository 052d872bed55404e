"""The one path from bytes to events: format, record, fields, then a claim, article or pair."""

import io
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from stancewatch.events import Article, Claim, InputError, Reject, place_of
from stancewatch.intake import limits, names
from stancewatch.intake.articles import build_article
from stancewatch.intake.claims import build_claim
from stancewatch.intake.fields import Fields
from stancewatch.intake.formats import read_records
from stancewatch.intake.options import ReadOptions
from stancewatch.intake.pairs import Pair, build_pair
from stancewatch.intake.paths import STDIN, check_paths, files_at, is_folder, open_file
from stancewatch.intake.records import UNDECODABLE, BadFileError, BadRecordError, Fault, Record
from stancewatch.intake.text import has_surrogate, one_line, storable

log = logging.getLogger(__name__)


def read_claims(path: str, options: ReadOptions) -> Iterator[Claim | Reject]:
    """Stream the claims in a file, a folder or `-`. Raises InputError if a file is unusable."""
    return _Reader(names.CLAIM, build_claim, options).read(path)


def read_articles(path: str, options: ReadOptions) -> Iterator[Article | Reject]:
    """Stream the articles in a file, a folder or `-`. Raises InputError if a file is unusable."""
    return _Reader(names.ARTICLE, build_article, options).read(path)


def read_pairs(path: str, options: ReadOptions) -> Iterator[Pair | Reject]:
    """Stream one item for each record, in order. Raises InputError if the file is unusable."""
    return _Reader(names.PAIR, build_pair, options).read(path)


def parse_claims(payload: bytes, origin: str, options: ReadOptions) -> Iterator[Claim | Reject]:
    """Read a message as a file named `origin` would be read. An unusable one is a Reject."""
    return _Reader(names.CLAIM, build_claim, options).parse(payload, origin)


def parse_articles(payload: bytes, origin: str, options: ReadOptions) -> Iterator[Article | Reject]:
    """Read a message as a file named `origin` would be read. An unusable one is a Reject."""
    return _Reader(names.ARTICLE, build_article, options).parse(payload, origin)


@dataclass(frozen=True, slots=True)
class _Reader[T]:
    schema: names.Schema
    build: Callable[[Fields, ReadOptions], T]
    options: ReadOptions

    def read(self, path: str) -> Iterator[T | Reject]:
        check_paths([path])
        for file in files_at(path):
            origin = "standard input" if file == STDIN else storable(file)
            try:
                with open_file(file) as stream:
                    yield from self._events(stream, origin)
            except BadFileError as error:
                if not is_folder(path):
                    raise InputError(f"{origin}: {error}") from None
                # A stray file must not keep the rest of its folder out.
                yield self._reject(Fault(str(error), None, b""), origin)

    def parse(self, payload: bytes, origin: str) -> Iterator[T | Reject]:
        try:
            yield from self._events(io.BytesIO(payload), origin)
        except BadFileError as error:
            yield self._reject(Fault(str(error), None, payload), origin)

    def _events(self, stream: BinaryIO, origin: str) -> Iterator[T | Reject]:
        schema = self.schema.mapped(self.options.mapping)
        doubted: set[str] = set()
        for record in read_records(stream, origin, schema, self.options.encoding):
            if isinstance(record, Fault):
                yield self._reject(record, origin)
                continue
            try:
                fields = _fields(record, schema)
                event = self.build(fields, self.options)
            except BadRecordError as error:
                yield self._reject(Fault(str(error), record.line, record.raw), origin)
                continue
            for field in sorted(fields.doubts.keys() - doubted):
                doubted.add(field)
                place = place_of(origin, record.line)
                log.warning("%s: %s. Such dates are left unknown.", place, fields.doubts[field])
            yield event

    def _reject(self, fault: Fault, origin: str) -> Reject:
        raw = fault.raw[: limits.RECORD.size]
        if isinstance(raw, str):
            raw = _as_given(raw, self.options.encoding)
        return Reject(self.schema.kind, origin, fault.line, one_line(storable(fault.reason)), raw)


def _as_given(raw: str, encoding: str) -> bytes:
    try:
        data = raw.encode(encoding, "surrogateescape")
    except UnicodeError:  # UTF-16 cannot carry a stray byte back.
        data = raw.encode(encoding, "replace")
    return data.removeprefix("".encode(encoding))


def _fields(record: Record, schema: names.Schema) -> Fields:
    # Text is decoded with surrogateescape, so that a bad byte spoils only the record that has it.
    if isinstance(record.raw, str) and has_surrogate(record.raw):
        raise BadRecordError(UNDECODABLE)
    return Fields(record, schema)
