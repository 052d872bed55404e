"""Feeds and web pages, which are read whole and declare their own encoding."""

import io
import json
import re
from typing import Any, BinaryIO

from stancewatch.events import Kind
from stancewatch.intake import limits
from stancewatch.intake.formats.json_text import read_json
from stancewatch.intake.names import Schema
from stancewatch.intake.pages import fragment_text, parse_html
from stancewatch.intake.records import BadFileError, Fault, Record, Records
from stancewatch.intake.text import storable
from stancewatch.intake.urls import url_key

_FEED = re.compile(r"<(?:rss|feed|rdf:RDF)[\s>]")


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
    is_feed = schema.kind is Kind.ARTICLE and _FEED.search(head[:2000])
    if not is_feed and head.startswith("<?xml") and "<html" not in head.lower():
        raise BadFileError(f"this XML is not a feed or a page with {schema.kind}s in it")
    limit = limits.FEED if is_feed else limits.HTML
    data = stream.read(limit.size + 1)
    if len(data) > limit.size:
        yield Fault(limit.reason, None, data)
        return
    text, lossy = decode_markup(data, encoding)
    if is_feed:
        yield from _entries(text, lossy)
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


def _entries(text: str, lossy: bool) -> Records:
    import feedparser

    try:
        # A stream, since feedparser would fetch a string that looks like a URL.
        feed = feedparser.parse(
            io.BytesIO(text.lstrip().encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # Its parser of last resort fails in many ways.
        raise BadFileError(f"the feed cannot be read ({type(error).__name__})") from error
    for entry in feed.entries:
        values = _entry_values(entry, feed.feed)
        yield Record(values, None, json.dumps(values, ensure_ascii=False).encode(), lossy)
    if not re.search(r"</(?:rss|feed|rdf:RDF)\s*>", text[-2000:]):
        yield Fault("the feed is cut short, so entries may be missing", None, text[-2000:].encode())


def _entry_values(entry: Any, feed: Any) -> dict[str, object]:
    contents = [_plain(content) for content in entry.get("content", [])]
    link = entry.get("feedburner_origlink") or entry.get("link") or ""
    return {
        "title": _plain(entry.get("title_detail")),
        "text": max(contents, key=len, default=""),
        "summary": _plain(entry.get("summary_detail")),
        "url": link if url_key(link) else None,  # feedparser takes any id for a link.
        "id": entry.get("id"),
        "source": feed.get("id") or feed.get("link"),
        # As written, because feedparser's own reading of odd dates is wrong.
        "published_at": entry.get("published") or dict.get(entry, "updated"),
        "language": feed.get("language"),
    }


def _plain(detail: Any) -> str:
    if not detail:
        return ""
    value = storable(detail.get("value", ""))
    return fragment_text(value) if "html" in detail.get("type", "") else value
