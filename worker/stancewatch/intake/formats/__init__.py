"""Recognise a format by its content, and read its records."""

import io
import re
from pathlib import PurePath
from typing import BinaryIO

from stancewatch.events import Kind
from stancewatch.intake.formats import delimited, json_text, markup, plain, tables, warc, workbook
from stancewatch.intake.formats.streams import Source, open_source
from stancewatch.intake.names import Schema
from stancewatch.intake.records import UNDECODABLE, BadFileError, Fault, Records

_JSON = re.compile(r'\{|\[\s*(?:[\[{\]"]|$)')
_JSON_LINE = re.compile(r'^\{\s*"', re.MULTILINE)
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonld")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_FEED = re.compile(r"<(?:rss|feed|rdf:RDF)[\s>]")
_MARKUP = re.compile(r"<[?!a-zA-Z]")
_BINARY = re.compile(r"[\0-\x08\x0e-\x19]")


def read_records(stream: BinaryIO, name: str, schema: Schema, encoding: str) -> Records:
    """Raises BadFileError if the format or its columns are not known."""
    source = open_source(stream)
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    # Each record waits for the next, since the last of a damaged file may be only a part of one.
    last = None
    for record in _read_source(source, suffix, schema, encoding):
        if last:
            yield last
        last = record
    if source.damage and last and not source.ends_a_line:
        yield Fault(source.damage, last.line, last.raw)
        return
    if last:
        yield last
    if source.damage:
        yield Fault(source.damage, None, b"")


def _read_source(source: Source, suffix: str, schema: Schema, encoding: str) -> Records:
    with io.BufferedReader(source) as data:
        if source.head.startswith(b"PK\x03\x04"):
            yield from workbook.read_workbook(data, schema)
        elif source.head.startswith(b"WARC/") and schema.kind is Kind.ARTICLE:
            yield from warc.read_warc(data, encoding)
        else:
            try:
                head = source.head.decode(encoding, "replace")
                yield from _read_text(data, head, suffix, schema, encoding)
            except UnicodeError:  # Only UTF-16 and its kin, which cannot go on past a bad byte.
                yield Fault(f"the rest is unread, as {UNDECODABLE}", None, b"")


def _read_text(data: BinaryIO, head: str, suffix: str, schema: Schema, encoding: str) -> Records:
    start = head.lstrip("\ufeff \t\r\n")
    if suffix not in _TABLE_SUFFIXES + _JSON_SUFFIXES and _MARKUP.match(start.replace("\0", "")):
        is_feed = schema.kind is Kind.ARTICLE and _FEED.search(start[:2000])
        yield from (markup.read_feed if is_feed else markup.read_page)(data, schema, encoding)
        return
    if len(_BINARY.findall(sample := start[:200])) > max(3, len(sample) // 10):
        raise BadFileError(
            "this is not text in a known format; if it is UTF-16, use --encoding utf-16, "
            "and save an .xls file as .xlsx"
        )

    with io.TextIOWrapper(data, encoding, "surrogateescape", newline="") as text:
        if suffix in _JSON_SUFFIXES or _JSON.match(start):
            yield from json_text.read_json(text, schema)
        elif dialect := delimited.find_dialect(head, schema, sure=suffix in _TABLE_SUFFIXES):
            yield from tables.read_table(delimited.read_rows(text, dialect), dialect.header)
        elif _JSON_LINE.search(head) and "ld+json" not in head:  # Only its first line is broken.
            yield from json_text.read_json(text, schema)
        elif schema.kind is Kind.CLAIM and "application/ld+json" in head:
            yield from markup.read_page(data, schema, encoding)
        elif schema.kind is Kind.CLAIM:
            yield from plain.read_lines(text)
        elif suffix == ".txt" and not schema.is_pair:
            yield from plain.read_whole(text)
        elif start:
            raise tables.wrong_columns(delimited.first_row(head), schema)
