"""A record's values, looked up by our names and checked for type."""

import base64
import json
import re
from collections.abc import Mapping
from datetime import datetime

from stancewatch.intake import limits
from stancewatch.intake.dates import is_past, parse_date
from stancewatch.intake.names import Schema, fold
from stancewatch.intake.records import UNDECODABLE, BadRecordError, Record
from stancewatch.intake.text import one_line, storable

# How scripts and spreadsheets write "no value".
_NOTHING = frozenset({"", "none", "null", "nan", "nat", "n/a", "#n/a", "na", "-", "\\n"})
_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "1", "on"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0", "off"), False
)


class Fields:
    """Accessors raise BadRecordError for a value that the field cannot have."""

    def __init__(self, record: Record, schema: Schema) -> None:
        self.given = _unwrap(record.values)
        self.values = _folded(self.given)
        self.names = schema.names
        self.doubts: dict[str, str] = {}
        """By field, why a value was taken as unknown."""
        self._lossy = record.lossy

    def has(self, field: str) -> bool:
        """Whether the record has a place for `field`, even an empty one."""
        return any(name in self.values for name in self.names[field])

    def get(self, field: str) -> object:
        """The first value under any name of `field` that is not empty, else None."""
        for name in self.names[field]:
            value = self.values.get(name)
            if value is None and "." in name:
                value = _follow(self.values, name)
            if value not in (None, "", [], {}):
                return value
        return None

    def prose(self, field: str) -> str:
        """Text as given. A list is of paragraphs."""
        try:
            text = storable(_join(self.get(field)))
        except TypeError:
            raise BadRecordError(f"`{field}` is not text") from None
        self.check_decoded(text)
        return "" if len(text) < 10 and text.strip().lower() in _NOTHING else text

    def check_decoded(self, text: str) -> None:
        if self._lossy and "\ufffd" in text:
            raise BadRecordError(UNDECODABLE)

    def word(self, field: str, limit: limits.Limit | None = None) -> str | None:
        """A short value on one line, be it given as text, a number or a list of them."""
        text = _scalar(self.get(field))
        if limit:
            limit.check(len(text))
        return None if text.lower() in _NOTHING else text

    def words(self, field: str) -> tuple[str, ...] | None:
        """A list, or a cell that is split at commas, semicolons and bars."""
        value = self.get(field)
        if isinstance(value, list):
            parts = [_scalar(part) for part in value]
        elif text := self.word(field):
            parts = [part.strip(" \"'") for part in re.split(r"[,;|]", text.strip("[]"))]
        else:
            return () if self.values.get(field) == [] else None
        return tuple(dict.fromkeys(filter(None, parts)))

    def flag(self, field: str) -> bool | None:
        if (text := self.word(field)) is None:
            return None
        if text.lower() not in _FLAGS:
            raise BadRecordError(f"`{field}` is {text[:40]!r}; write true or false")
        return _FLAGS[text.lower()]

    def date(self, field: str, *, end_of_day: bool = False) -> datetime | None:
        """A date that must be understood if it is given."""
        if (text := self.word(field)) is None:
            return None
        try:
            return parse_date(text, end_of_day=end_of_day)
        except ValueError as error:
            raise BadRecordError(f"`{field}` {text[:40]!r} {error}; write YYYY-MM-DD") from None

    def timestamp(self, field: str) -> datetime | None:
        """When something happened: unknown if it is unreadable or in the future."""
        try:
            moment = self.date(field)
        except BadRecordError as error:
            self.doubts[field] = str(error)
            return None
        return moment if moment and is_past(moment) else None


def _folded(values: Mapping[str, object]) -> dict[str, object]:
    return {fold(name): value for name, value in values.items()}


def _unwrap(values: Mapping[str, object]) -> Mapping[str, object]:
    """Open a CloudEvent, whose `id` and `source` are not the record's, or a one-key envelope."""
    if "specversion" in values:
        return _event_data(values)
    if len(values) == 1:
        [(name, inner)] = values.items()
        if isinstance(inner, dict) and re.fullmatch(r"V\d[\d_]*|article|claim|data", name):
            return inner
    return values


def _event_data(event: Mapping[str, object]) -> Mapping[str, object]:
    data = event.get("data")
    try:
        if isinstance(encoded := event.get("data_base64"), str):
            data = base64.b64decode(encoded)
        if isinstance(data, str | bytes):
            data = json.loads(data)
    except ValueError, RecursionError:
        data = None
    if not isinstance(data, dict):
        raise BadRecordError("the CloudEvent's data is not a JSON object")
    limits.check_nesting(data)
    return data


def _follow(value: object, path: str) -> object:
    for name in path.split("."):
        value = _first(value)
        value = _folded(value).get(name) if isinstance(value, dict) else None
    return value


def _first(value: object) -> object:
    return value[0] if isinstance(value, list) and value else value


def _scalar(value: object) -> str:
    value = _first(value)
    text = one_line(storable(str(value))) if isinstance(value, str | int | float) else ""
    # pandas turns a column of whole numbers with a gap into floats.
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def _join(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case list():
            return "\n\n".join(filter(None, map(_join, value)))
        case {"sections": sections, **rest}:  # Fundus
            return _join([rest.get("summary"), sections])
        case {"paragraphs": paragraphs, **rest}:
            return _join([rest.get("headline"), paragraphs])
        case {"@value": text}:  # JSON-LD
            return _join(text)
    raise TypeError
