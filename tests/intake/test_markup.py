import gzip
from datetime import UTC, datetime

import pytest

from stancewatch.events import Grade
from stancewatch.intake import url_key

STORY = (
    "The harbour bridge will close in May, the council said on Monday, and the café at its foot "
    "will shut for as long as the repairs take. Engineers found rust in two of the main cables."
)
PAGE = f"""<!doctype html><html><head><title>Harbour bridge to close</title>
<link rel="canonical" href="https://a.example/news/bridge">
<meta property="article:published_time" content="2024-03-15T10:00:00+01:00"></head>
<body><nav><a href="/">Front page</a></nav><article><p>{STORY}</p>
<p>Ferries will run every ten minutes until the work is finished.</p></article>
<div id="comments"><p>I heard that it is a hoax.</p></div><footer>Copyright 2019</footer></body>
</html>"""
RSS = """<?xml version="1.0" encoding="{}"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<link>https://a.example/</link>
<item><title>Caf&#233; &amp; bridge</title><link>https://a.example/1</link>
<description><![CDATA[<p>The café is <b>shut</b>.</p><p>So is the bridge.</p>]]></description>
<pubDate>Sat, Dec 16 2023 02:02:33 PM</pubDate></item>
<item><guid>2</guid><description>In short.</description>
<content:encoded><![CDATA[<p>The ferry is free.</p>]]></content:encoded></item>
</channel></rss>"""


def warc_record(kind, status, body, content_type="text/html; charset=windows-1252"):
    http = f"HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\n\r\n".encode() + body
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://a.example/p/7\r\n"
        f"WARC-Date: 2024-03-16T00:00:00Z\r\nContent-Length: {len(http)}\r\n\r\n"
    )
    return header.encode() + http + b"\r\n\r\n"


@pytest.mark.parametrize("given", [PAGE, {"html": PAGE}, {"content": PAGE}], ids=range(3))
def test_a_page_gives_its_article_and_no_furniture(articles, given):
    [found] = articles(given)
    assert found.text.splitlines()[0] == STORY
    assert "hoax" not in found.text
    assert "Front page" not in found.text
    assert found.title == "Harbour bridge to close"
    assert found.key == url_key("https://a.example/news/bridge")
    assert found.published_at == datetime(2024, 3, 15, 9, tzinfo=UTC)


def test_a_page_that_declares_no_date_has_none(article):
    assert article(html=PAGE.replace("article:published_time", "other")).published_at is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "iso-8859-1"])
def test_a_feed_gives_summaries_and_bodies(articles, encoding):
    summary, body = articles(RSS.format(encoding.removesuffix("-sig")).encode(encoding))
    assert (summary.title, summary.grade) == ("Café & bridge", Grade.SUMMARY)
    assert summary.text == "The café is shut.\nSo is the bridge."
    assert summary.published_at == datetime(2023, 12, 16, 14, 2, 33, tzinfo=UTC)
    assert (body.text, body.grade, body.url) == ("The ferry is free.", Grade.BODY, None)
    assert (body.id, body.source) == ("2", "https://a.example/")


def test_a_bad_byte_spoils_only_its_entry(articles):
    reject, body = articles(RSS.format("utf-8").encode("latin-1"))
    assert "encoding" in reject.reason
    assert body.text == "The ferry is free."


def test_a_feed_that_is_cut_short_says_so(articles):
    assert "cut short" in articles(RSS.format("utf-8")[:-90])[-1].reason


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_archive_gives_the_pages_that_were_served(articles, pack):
    records = [
        warc_record("response", "404 Not Found", PAGE.encode("cp1252")),
        warc_record("response", "200 OK", b"GIF89a", "image/gif"),
        warc_record("revisit", "200 OK", b""),
        warc_record("response", "200 OK", PAGE.encode("cp1252")),
    ]
    [found] = articles(b"".join(map(pack, records)))
    assert (found.url, found.text.splitlines()[0]) == ("https://a.example/p/7", STORY)
    assert found.fetched_at == datetime(2024, 3, 16, tzinfo=UTC)


def test_half_a_page_in_an_archive_is_no_article(articles):
    [reject] = articles(warc_record("response", "200 OK", PAGE.encode())[:-200])
    assert "cut short" in reject.reason


def test_other_xml_is_no_article(articles):
    [reject] = articles('<?xml version="1.0"?><urlset><url>https://a.example/1</url></urlset>')
    assert "not a feed" in reject.reason


def test_a_page_may_end_inside_a_tag(articles):
    [reject] = articles("<html><head><meta")
    assert "empty" in reject.reason


def test_odd_elements_do_not_cost_an_entry(articles):
    odd = f'<feedburner_origlink a="b"/><guid>{"7" * 600}</guid>'
    _, body = articles(RSS.format("utf-8").replace("<guid>2</guid>", odd))
    assert (body.text, body.url) == ("The ferry is free.", None)
