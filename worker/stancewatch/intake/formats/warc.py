"""Web archives, such as CC-NEWS: each page that was served with status 200."""

from typing import Any, BinaryIO

from stancewatch.intake import limits
from stancewatch.intake.formats.markup import decode_markup
from stancewatch.intake.records import Fault, Record, Records


def read_warc(stream: BinaryIO, encoding: str) -> Records:
    from warcio.archiveiterator import WARCIterator  # type: ignore[import-untyped]

    try:
        for entry in WARCIterator(stream):
            if _is_page(entry):
                yield _record(entry, encoding)
    except Exception as error:
        yield Fault(f"the rest of the archive is damaged ({type(error).__name__})", None, b"")


def _is_page(entry: Any) -> bool:
    http = entry.http_headers
    if entry.rec_type != "response" or not http or http.get_statuscode() != "200":
        return False
    return "html" in http.get_header("Content-Type", "text/html").lower()


def _record(entry: Any, encoding: str) -> Record | Fault:
    url = entry.rec_headers.get_header("WARC-Target-URI")
    data = entry.content_stream().read(limits.HTML.size + 1)
    if len(data) > limits.HTML.size:
        return Fault(f"{limits.HTML.reason} at {url}", None, data)
    entry.raw_stream.read(limits.HTML.size)
    if entry.raw_stream.limit:
        return Fault(f"the archive is cut short at {url}", None, data)
    html, lossy = decode_markup(data, encoding, entry.http_headers.get_header("Content-Type"))
    values = {"url": url, "html": html, "fetched_at": entry.rec_headers.get_header("WARC-Date")}
    return Record(values, None, data, lossy)
