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
# JSON Lines whose first line is broken.
_JSON_LINE = re.compile(r'^\{ ?"\w+":', re.MULTILINE)
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonld")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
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
    is_json, is_table = suffix in _JSON_SUFFIXES, suffix in _TABLE_SUFFIXES
    for_claims = schema.kind is Kind.CLAIM
    start = head.lstrip("\ufeff \t\r\n")
    has_json_line = not is_table and _JSON_LINE.search(head)
    if not has_json_line:
        _refuse_binary(start)
    with io.TextIOWrapper(data, encoding, "surrogateescape", newline="") as text:
        if not (is_json or is_table) and _MARKUP.match(start):
            yield from markup.read_markup(data, start, schema, encoding)
        elif is_json or _JSON.match(start) or has_json_line:
            yield from json_text.read_json(text, schema)
        elif dialect := delimited.find_dialect(head, schema, sure=is_table):
            yield from tables.read_table(delimited.read_rows(text, dialect), dialect.header)
        elif for_claims and "application/ld+json" in head:
            yield from markup.read_markup(data, start, schema, encoding)
        elif for_claims and suffix in ("", ".txt"):
            yield from plain.read_lines(text)
        elif suffix == ".txt" and not schema.is_pair:
            yield from plain.read_whole(text)
        elif start:
            raise tables.wrong_columns(delimited.first_row(head), schema)


def _refuse_binary(start: str) -> None:
    """Only the first line decides, as damage further on must spoil only its own record."""
    sample = start[:8] + start[8:200].partition("\n")[0]
    if len(_BINARY.findall(sample)) > max(3, len(sample) // 10):
        raise BadFileError(
            "this is not text in a known format; if it is UTF-16, use --encoding utf-16, "
            "and save an .xls file as .xlsx"
        )
