"""Dates as people and programs write them. A date is right or unknown, never invented."""

import re
from datetime import UTC, datetime, time, timedelta

from dateutil import parser

# Abbreviations with one meaning in news feeds. IST, which has three, is left out.
_ZONE_HOURS = {
    "UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "MSK": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12,
    "NZDT": 13, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7,
    "PST": -8,
}  # fmt: skip
_CLOCK_SKEW = timedelta(minutes=5)
_LONGEST = 80
_EARLIEST_YEAR = 1800
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_UNIX_TIME = re.compile(r"(?P<seconds>1\d{9}(\.\d+)?)|1\d{12}", re.ASCII)
_YEAR = re.compile(r"(?<![\d+])\d{4}(?!\d)")
_CLOCK = re.compile(r"\d:\d|\dT\d|\d ?[ap]\.?m\b", re.IGNORECASE)
# The weekday adds nothing, and may be in any language.
_WEEKDAY = re.compile(r"^[^\W\d]+\.?, *(?=\d\d? [^\W\d])")
# dateutil reads GMT+2 as POSIX does, two hours behind; people mean two ahead.
_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)")
_DOTTED = re.compile(r"\d\d?\. ?\d\d?\. ?\d{4}")
# Two defaults that differ in every part of the date show up a part that the text lacks.
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))


def parse_date(text: str, *, end_of_day: bool = False) -> datetime | None:
    """Return the instant in UTC, or None for a placeholder such as the year 1.

    A time with no zone is in UTC. Raises ValueError, saying why, unless `text` has one reading.
    """
    try:
        if unix := _UNIX_TIME.fullmatch(text):
            return _EPOCH + timedelta(seconds=float(text) / (1 if unix["seconds"] else 1000))
        moment = _parse(text)
        if moment.year < _EARLIEST_YEAR:
            return None
        if end_of_day and not _CLOCK.search(text):
            moment = datetime.combine(moment, time.max, moment.tzinfo)
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except ArithmeticError:
        raise ValueError("is out of range") from None
    return None if moment == _EPOCH else moment


def is_past(moment: datetime) -> bool:
    return moment <= datetime.now(UTC) + _CLOCK_SKEW


def _parse(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _parse_written(_BEFORE_OFFSET.sub("", _WEEKDAY.sub("", text[: _LONGEST + 1])))


def _parse_written(text: str) -> datetime:
    if len(text) > _LONGEST or not _YEAR.search(text):
        raise ValueError("is not a date with a four-digit year")
    if _YEAR.match(text):
        orders = [False]
    elif _DOTTED.match(text):
        orders = [True]
    else:
        orders = [False, True]
    readings = set()
    for day_first in orders:
        first, second = (_read(text, default, day_first) for default in _DEFAULTS)
        if first != second or str(first.year) not in text:
            raise ValueError("lacks a day, a month or a year")
        readings.add(first)
    if len(readings) > 1:
        raise ValueError("may have the day or the month first")
    return readings.pop()


def _read(text: str, default: datetime, day_first: bool) -> datetime:
    try:
        moment = parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
        moment.utcoffset()  # dateutil accepts offsets that datetime refuses on first use.
    except ValueError, TypeError, IndexError:
        raise ValueError("is not a date in a known form and time zone") from None
    return moment


def _zone(name: str | None, offset: int | None) -> int:
    if offset is not None:
        return offset
    if name is None:
        return 0
    if name not in _ZONE_HOURS:
        raise ValueError(name)
    return _ZONE_HOURS[name] * 3600
