"""The entries of an RSS or Atom feed."""

import io
import json
import re
from typing import Any

from stancewatch.intake import limits
from stancewatch.intake.pages import fragment_text
from stancewatch.intake.records import BadFileError, Fault, Record, Records
from stancewatch.intake.text import digest, storable
from stancewatch.intake.urls import url_key

_ROOT = "(?:rss|feed|rdf:RDF)"
_MARGIN = 2000
"""How far from either end of the text the root element's tags may be."""


def is_feed(head: str) -> bool:
    return re.search(rf"<{_ROOT}[\s>]", head[:_MARGIN]) is not None


def read_feed(text: str, *, lossy: bool) -> Records:
    import feedparser  # type: ignore[import-untyped]

    try:
        # A stream, since feedparser would fetch a string that looks like a URL.
        parsed = feedparser.parse(
            io.BytesIO(text.lstrip().encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # Its parser of last resort fails in many ways.
        raise BadFileError(f"the feed cannot be read ({type(error).__name__})") from error
    for entry in parsed.entries:
        values = _values(entry, parsed.feed)
        yield Record(values, None, json.dumps(values, ensure_ascii=False).encode(), lossy)
    if not re.search(rf"</{_ROOT}\s*>", end := text[-_MARGIN:]):
        yield Fault("the feed is cut short, so entries may be missing", None, end.encode())


def _values(entry: Any, feed: Any) -> dict[str, str]:
    link, guid = _string(entry, "feedburner_origlink", "link"), _string(entry, "id")
    return {
        "title": _plain(entry.get("title_detail")),
        "text": max(map(_plain, entry.get("content", [])), key=len, default=""),
        "summary": _plain(entry.get("summary_detail")),
        "url": link if url_key(link) else "",  # feedparser takes any id for a link.
        "id": guid if len(guid) <= limits.NAME.size else digest(guid),
        "source": _string(feed, "id", "link")[: limits.NAME.size],
        # As written, because feedparser's own reading of odd dates is wrong.
        "published_at": _string(entry, "published", "updated"),
        "language": _string(feed, "language"),
    }


def _string(element: Any, *names: str) -> str:
    """The first that has text. feedparser gives a dict for an element with odd attributes."""
    values = (dict.get(element, name) for name in names)  # Past its aliases, which warn.
    return next((storable(value) for value in values if value and isinstance(value, str)), "")


def _plain(detail: Any) -> str:
    if not isinstance(detail, dict):
        return ""
    value = _string(detail, "value")
    return fragment_text(value) if "html" in _string(detail, "type") else value
