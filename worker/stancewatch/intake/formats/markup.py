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


def decode_markup(data: bytes, encoding: str, content_type: str | None = None) -> tuple[str, bool]:
    """Decode as declared, else as `encoding`. Also says whether any byte was lost to U+FFFD."""
    from w3lib import encoding as web

    declared = (
        web.read_bom(data)[0]
        or web.http_content_type_encoding(content_type)
        or web.html_body_declared_encoding(data)
    )
    text = web.to_unicode(data, declared or encoding).removeprefix("\ufeff")
    return storable(text), text.count("\ufffd") > data.count("\ufffd".encode())


def read_page(stream: BinaryIO, schema: Schema, encoding: str) -> Records:
    """A page as one article or, for claims, the ClaimReview data in its scripts."""
    data = stream.read(limits.HTML.size + 1)
    if len(data) > limits.HTML.size:
        yield Fault(limits.HTML.reason, None, data)
        return
    html, lossy = decode_markup(data, encoding)
    if schema.kind is Kind.ARTICLE:
        yield Record({"html": html}, None, data, lossy)
        return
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


def read_feed(stream: BinaryIO, schema: Schema, encoding: str) -> Records:
    """The entries of an RSS or Atom feed."""
    import feedparser

    data = stream.read(limits.FEED.size + 1)
    if len(data) > limits.FEED.size:
        yield Fault(limits.FEED.reason, None, data)
        return
    text, lossy = decode_markup(data, encoding)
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
        yield Fault("the feed is cut short, so entries may be missing", None, data)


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
