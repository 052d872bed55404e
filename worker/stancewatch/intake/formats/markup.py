"""Feeds and web pages, which are read whole and declare their own encoding."""

import io
from typing import BinaryIO

from stancewatch.events import Kind
from stancewatch.intake import limits
from stancewatch.intake.formats import feeds
from stancewatch.intake.formats.json_text import read_json
from stancewatch.intake.names import Schema
from stancewatch.intake.pages import parse_html
from stancewatch.intake.records import BadFileError, Fault, Record, Records
from stancewatch.intake.text import storable


def decode_markup(data: bytes, encoding: str, content_type: str | None = None) -> tuple[str, bool]:
    """Decode as declared, else as `encoding`. Also says whether any byte was lost to U+FFFD."""
    from w3lib import encoding as web

    declared = (
        web.read_bom(data)[0]
        or web.http_content_type_encoding(content_type)
        or web.html_body_declared_encoding(data + b"\n")  # It panics at a final "<meta".
    )
    text = web.to_unicode(data, declared or encoding).removeprefix("\ufeff")
    return storable(text), text.count("\ufffd") > data.count("\ufffd".encode())


def read_markup(stream: BinaryIO, head: str, schema: Schema, encoding: str) -> Records:
    """A feed's entries, a page's article or, for claims, the reviews in a page."""
    is_feed = schema.kind is Kind.ARTICLE and feeds.is_feed(head)
    if not is_feed and head.startswith("<?xml") and "<html" not in head.lower():
        raise BadFileError(f"this XML is not a feed or a page with {schema.kind}s in it")
    limit = limits.FEED if is_feed else limits.HTML
    data = stream.read(limit.size + 1)
    if len(data) > limit.size:
        yield Fault(limit.reason, None, data)
        return
    text, lossy = decode_markup(data, encoding)
    if is_feed:
        yield from feeds.read_feed(text, lossy=lossy)
    elif schema.kind is Kind.CLAIM:
        yield from _reviews(text, schema, lossy)
    else:
        yield Record({"html": text}, None, data, lossy)


def _reviews(html: str, schema: Schema, lossy: bool) -> Records:
    scripts = parse_html(html).xpath("//script[@type='application/ld+json']")
    found = False
    for script in scripts:
        for record in read_json(io.StringIO(script.text or ""), schema):
            found = True
            line = script.sourceline + (record.line or 1) - 1
            raw = str(record.raw).encode()
            if isinstance(record, Fault):
                yield Fault(record.reason, line, raw)
            else:
                yield Record(record.values, line, raw, lossy)
    if not found:
        raise BadFileError("this page has no ClaimReview in JSON-LD")
