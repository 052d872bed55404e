import base64
import json
from datetime import UTC, datetime

import pytest

from stancewatch.events import Grade, InputError
from stancewatch.intake import ReadOptions, url_key

URL = "https://a.example/news/bridge"
TITLE = "Harbour bridge to close"
TEXT = "The harbour bridge will close in May, the council said."
DAY = "2024-03-15"
PLAIN = {"url": URL, "title": TITLE, "text": TEXT, "published_at": DAY}
EVENT = {"specversion": "1.0", "id": "9", "source": "/crawler", "type": "article"}
COOKIES = "We use cookies to improve your experience. By continuing you agree to our cookie policy."


@pytest.mark.parametrize(
    "record",
    [
        PLAIN,
        {"url": URL, "title": TITLE, "maintext": TEXT, "description": "No.", "date_publish": DAY},
        {"source": URL, "title": TITLE, "text": TEXT, "date": DAY, "comments": "No, never."},
        {"url": URL, "title": TITLE, "text": TEXT, "publish_date": DAY, "canonical_link": "8"},
        {"url": URL, "article_title": TITLE, "text_content": TEXT, "publication_date": DAY},
        {"url": [URL], "title": [TITLE], "content": [TEXT], "date": [DAY]},
        {"items": [{"url": URL, "title": TITLE, "content_text": TEXT, "date_published": DAY}]},
        {"data": PLAIN} | EVENT,
        EVENT | {"data_base64": base64.b64encode(json.dumps(PLAIN).encode()).decode()},
        {"results": []} | PLAIN,
    ],
)
def test_crawlers_are_known_by_their_fields(articles, record):
    [found] = articles(record)
    assert (found.key, found.title, found.text) == (url_key(URL), TITLE, TEXT)
    assert (found.grade, found.id, found.source) == (Grade.BODY, None, None)
    assert found.published_at == datetime(2024, 3, 15, tzinfo=UTC)


def test_fundus_sections_become_paragraphs(articles):
    body = {"summary": ["One."], "sections": [{"headline": ["Two"], "paragraphs": [TEXT]}]}
    saved = [{"title": TITLE, "body": body, "free_access": free} for free in (True, False)]
    free, paid = articles({"HarbourTimes": saved[:1], "QuayPost": saved[1:]})
    assert free.text == f"One.\n\nTwo\n\n{TEXT}"
    assert (free.grade, paid.grade) == (Grade.BODY, Grade.SUMMARY)


def test_a_map_names_any_other_field(articles):
    record = {"title": TITLE, "page": {"story": TEXT}, "where": URL}
    [found] = articles(record, mapping={"text": "page.story", "url": "Where"})
    assert (found.text, found.url) == (TEXT, URL)


def test_a_body_under_an_unknown_name_is_not_passed_over(article):
    assert "--map text=story" in article(title=TITLE, story=TEXT * 6).reason


@pytest.mark.parametrize("options", [{"mapping": {"txet": "body"}}, {"encoding": "utf-9"}])
def test_a_mistyped_option_is_refused(options):
    with pytest.raises(InputError, match="no such"):
        ReadOptions(**options)


def test_an_id_identifies_only_within_a_source(articles):
    records = [{"id": 1, "text": TEXT}, {"id": "1", "text": "The ferry is free."}]
    unsourced = {found.key for found in articles(*records)}
    north = {found.key for found in articles(*records, source="north")}
    south = {found.key for found in articles(*records, source="south")}
    assert (len(unsourced), len(north), len(unsourced | north | south)) == (2, 1, 4)


def test_a_feed_named_as_source_does_not_merge_its_articles(article):
    first, second = (article(id=n, source="https://a.example/rss", text=TEXT) for n in (1, 2))
    assert first.key != second.key


def test_with_no_address_an_article_is_its_words(article):
    assert article(text=TEXT).key == article(text=f" {TEXT.upper()}\n").key
    assert article(text=TEXT).key != article(title=TITLE, text=TEXT).key


def test_text_is_verbatim_but_storable(article):
    found = article(title="A\u000bB", text=" One\u2028two\r\n\0\ud83d ")
    assert (found.title, found.text) == ("A\u000bB", " One\u2028two\r\n\ufffd ")


@pytest.mark.parametrize(
    ("fields", "grade"),
    [
        ({"text": "It is shut."}, Grade.BODY),
        ({"title": "Access denied to reporters", "text": "We were turned away."}, Grade.BODY),
        ({"text": f"{COOKIES}\n{TEXT}"}, Grade.BODY),
        ({"title": TITLE, "description": TEXT}, Grade.SUMMARY),
        ({"text": f"{TEXT}\nSubscribe now to continue reading."}, Grade.SUMMARY),
        ({"text": "The harbour bridge will\u2026 [+2140 chars]"}, Grade.SUMMARY),
        ({"title": TITLE, "maintext": None, "date_publish": "None"}, Grade.TITLE),
        ({"title": TITLE, "text": COOKIES}, Grade.TITLE),
        ({"title": TITLE, "text": TITLE}, Grade.TITLE),
        ({"text": COOKIES}, Grade.STUB),
        ({"text": "Our website needs cookies. To go on, please accept them."}, Grade.STUB),
        ({"text": f"{COOKIES} Some of them tell us how long each visit lasts."}, Grade.STUB),
        ({"text": "It looks like you are using an ad blocker. Please turn it off."}, Grade.STUB),
        ({"text": "The site was fined over its cookies. You can ask for a refund."}, Grade.BODY),
        ({"text": "US regulators will ban cookies on any site for children."}, Grade.BODY),
        ({"title": "Subscribe to read | Quay Post", "text": "Try our digital plan."}, Grade.STUB),
        ({"title": "Just a moment...", "text": "Checking your browser."}, Grade.STUB),
        ({"url": URL, "text": ""}, Grade.STUB),
    ],
)
def test_a_crawl_is_graded_and_only_a_stub_is_skipped(article, fields, grade):
    found = article(**fields)
    assert found.grade is grade
    assert (found.skip_reason is not None) == (grade is Grade.STUB)


@pytest.mark.parametrize(
    ("fields", "language"),
    [
        ({"text": "Die Stadt will die Hafenbrücke im Mai schließen.", "language": "en"}, "de"),
        ({"title": "Le pont ferme", "language": "French"}, "French"),
        ({"title": "港口大桥将于五月关闭"}, "zh"),
    ],
)
def test_another_language_is_skipped(article, fields, language):
    assert article(**fields).skip_reason == f"not in English ({language})"


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Bridge closure looms"},
        {"title": "Bali Awry"},
        {"title": "Inês Araújo visits São Gonçalo"},
        {"title": "Sailing May Soon Cost Just a Ticket in Wrenport"},
        {"text": TEXT, "language": "de"},
        {"text": "3-1, 2-2, 0-4"},
    ],
)
def test_english_is_never_skipped(article, fields):
    assert article(**fields).skip_reason is None
