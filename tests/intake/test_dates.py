from datetime import UTC, datetime

import pytest

from stancewatch.intake.dates import parse_date


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-06-15", "2024-06-15 00:00"),
        ("20240615T123000Z", "2024-06-15 12:30"),
        ("2020-01-04T01:00:00+0100", "2020-01-04 00:00"),
        ("Sat, Dec 16 2023 02:02:33 PM", "2023-12-16 14:02:33"),
        ("2016/6/29 15:07:41", "2016-06-29 15:07:41"),
        ("2016/6/5", "2016-06-05 00:00"),
        ("Thu, 01 Aug 2019 16:15 EDT", "2019-08-01 20:15"),
        ("mer, 16 nov 2022 00:38:15 +0100", "2022-11-15 23:38:15"),
        ("mar, 15 nov 2022 10:00:00 +0100", "2022-11-15 09:00"),
        ("3 May 2024 12:00 GMT+2", "2024-05-03 10:00"),
        ("May 3rd, 2024", "2024-05-03 00:00"),
        ("15/03/2024", "2024-03-15 00:00"),
        ("3/15/2024", "2024-03-15 00:00"),
        ("03.02.2024", "2024-02-03 00:00"),
        ("1718454600", "2024-06-15 12:30"),
        ("1718454600000", "2024-06-15 12:30"),
    ],
)
def test_a_date_with_one_reading_is_read(text, expected):
    assert parse_date(text) == datetime.fromisoformat(expected).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("01/02/2024", "day or the month first"),
        ("May", "four-digit year"),
        ("yesterday", "four-digit year"),
        ("45657", "four-digit year"),
        ("May 2024", "lacks a day"),
        ("Monday 2024", "lacks a day"),
        ("3 May 2024 12:00 IST", "time zone"),
        ("2024-02-30", "known form"),
        ("9999-12-31T23:59:00-05:00", "out of range"),
    ],
)
def test_a_date_is_never_invented(text, why):
    with pytest.raises(ValueError, match=why):
        parse_date(text)


@pytest.mark.parametrize("text", ["None", "9999-01-01", "0001-01-01", "1970-01-01T00:00:00Z", ""])
def test_placeholders_and_the_future_are_unknown(article, text):
    found = article(title="Bridge to close", published_at=text, fetched_at=text)
    assert (found.published_at, found.fetched_at) == (None, None)


def test_an_unclear_date_is_unknown_and_is_reported_once(articles, caplog):
    found = articles(*[{"title": "Bridge to close", "date": "01/02/2024"}] * 2)
    assert [article.published_at for article in found] == [None, None]
    [message] = caplog.messages
    assert "line 1: `published_at` '01/02/2024' may have the day or the month first" in message
