"""The article inside raw HTML."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from stancewatch.intake import limits
from stancewatch.intake.dates import is_past, parse_date
from stancewatch.intake.records import BadRecordError
from stancewatch.intake.text import one_line, storable

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_HTML = re.compile(
    r"\s*<(?:!doctype|\?xml|!--|html|head|body|article|main|section|div|p|h[1-6]|figure)[\s>]",
    re.IGNORECASE,
)
_WHOLE_PAGE = re.compile(r"<(?:html|head|body)[\s>]", re.IGNORECASE)
_BLOCKS = (
    "p", "div", "br", "li", "tr", "blockquote", "figcaption", "section", "article", "pre",
    "h1", "h2", "h3", "h4", "h5", "h6",
)  # fmt: skip
_BREAK = "\ue000"
_PUBLISHED = (
    "//meta[@property='article:published_time' or @itemprop='datePublished']/@content"
    " | //time[@itemprop='datePublished' or @pubdate]/@datetime"
)
_LINKED_DATA_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{1,80})"')


@dataclass(frozen=True, slots=True)
class Page:
    text: str
    title: str = ""
    canonical_url: str | None = None
    published_at: datetime | None = None


def is_html(text: str) -> bool:
    """Whether a field that should hold text holds markup from end to end."""
    return _HTML.match(text) is not None and text.rstrip().endswith(">")


def extract_page(html: str) -> Page:
    """Read a whole page, or a fragment such as a feed carries. Raises BadRecordError."""
    limits.HTML.check(len(html.encode()))
    if not _WHOLE_PAGE.search(html):
        return Page(fragment_text(html))

    with warnings.catch_warnings(action="ignore"):  # Of SOCKS, for a downloader that we never use.
        import trafilatura

    tree = parse_html(html)
    canonical = tree.xpath("string(//link[@rel='canonical']/@href)").strip()
    published_at = _published_at(tree, html)
    try:
        title = trafilatura.extract_metadata(tree, extensive=False).title
        text = trafilatura.extract(tree, include_comments=False)
    except Exception as error:  # One odd page must not end a crawl of thousands.
        raise BadRecordError(f"its HTML cannot be read ({type(error).__name__})") from error
    return Page(
        storable(text or ""),
        one_line(storable(title or "")),
        canonical if 0 < len(canonical) <= limits.URL.size else None,
        published_at,
    )


def fragment_text(html: str) -> str:
    """All the text of a fragment, a line for each block. trafilatura drops short ones."""
    from lxml import etree

    tree = parse_html(html)
    etree.strip_elements(tree, "script", "style", "nav", "aside", "footer", with_tail=False)
    parts = []
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        parts.append(_BREAK if element.tag in _BLOCKS else "")
        parts.append((element.text if event == "start" else element.tail) or "")
    return "\n".join(filter(None, map(one_line, storable("".join(parts)).split(_BREAK))))


def parse_html(html: str) -> HtmlElement:
    import lxml.etree
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return lxml.html.document_fromstring(html.encode(), parser)
    except lxml.etree.ParserError:
        return lxml.html.Element("html")


def _published_at(tree: HtmlElement, html: str) -> datetime | None:
    """Only a date that the page declares: trafilatura would guess one from a copyright line."""
    for text in [*tree.xpath(_PUBLISHED), *_LINKED_DATA_PUBLISHED.findall(html)][:5]:
        with suppress(ValueError):
            if (moment := parse_date(text.strip())) and is_past(moment):
                return moment
    return None
