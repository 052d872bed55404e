"""JSON Lines, indented objects, arrays, and objects that wrap a list of records.

One reader takes them all, so none has to be guessed from its first line, and all are streamed.
"""

import re
from collections.abc import Mapping
from typing import TextIO

from stancewatch.events import Kind
from stancewatch.intake import limits
from stancewatch.intake.formats.json_cursor import Cursor
from stancewatch.intake.names import Schema
from stancewatch.intake.records import BadRecordError, Fault, Record, Records

_ANY_LISTS = frozenset({"@graph", "data", "items", "records", "results"})
_LISTS = {
    Kind.ARTICLE: _ANY_LISTS | {"articles", "entries", "stories"},
    Kind.CLAIM: _ANY_LISTS | {"claims", "dataFeedElement", "item"},
}
_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*[{\]]")
# Fundus files a list under each publisher's name, so it is known by its first article.
_FUNDUS_LIST = re.compile(r'\s*\[\s*\{.*?"(?:body|plaintext|publishing_date)"\s*:', re.DOTALL)
_DEEPEST_WRAPPER = 6
_OBJECT = re.compile(r"\s*\{")


def read_json(text: TextIO, schema: Schema) -> Records:
    cursor = Cursor(text)
    try:
        yield from _Walk(cursor, schema).sequence(depth=0)
    except EOFError:
        yield Fault("the JSON is cut short: a list is not closed", cursor.line, "")


class _Walk:
    def __init__(self, cursor: Cursor, schema: Schema) -> None:
        self._cursor = cursor
        self._schema = schema

    def sequence(self, depth: int) -> Records:
        """Read values up to the end of a list or, at depth 0, of the input."""
        cursor = self._cursor
        opened_on = cursor.line
        while first := cursor.begin():
            if depth and cursor.take("]"):
                return
            if first == ",":
                cursor.take(",")
                continue
            try:
                yield from self._value(depth)
            except BadRecordError as error:
                line = cursor.line
                if depth and line == opened_on:
                    raise  # The rest of this line is lost, and with it the end of the list.
                yield Fault(str(error), line, cursor.abandon())
        if depth:
            raise EOFError

    def _value(self, depth: int) -> Records:
        cursor = self._cursor
        if cursor.sees(_LIST_OF_OBJECTS):
            cursor.take("[")
            yield from self.sequence(depth + 1)
        elif cursor.take("{"):
            yield from self._object(depth + 1)
        else:
            limits.check_nesting(cursor.value(), depth)
            if not depth:
                raise BadRecordError("it is not a JSON object")
            yield Fault("it is not a JSON object", cursor.line, cursor.raw())

    def _object(self, depth: int) -> Records:
        cursor = self._cursor
        values: dict[str, object] = {}
        is_wrapper = False
        while not cursor.take("}"):
            name = cursor.value()
            if not (isinstance(name, str) and cursor.take(":")):
                raise BadRecordError("it is not valid JSON: expecting a name and ':'")
            if depth <= _DEEPEST_WRAPPER and self._holds_records(name, values):
                is_wrapper = True
                cursor.begin()
                yield from self._value(depth)
            else:
                values[name] = cursor.value()
                limits.check_nesting(values[name], depth)
            if cursor.take("}"):
                break
            if not cursor.take(","):
                raise BadRecordError("it is not valid JSON: expecting ',' or '}'")
        # An article may have a list of its own under a wrapper's name, and must not vanish.
        is_record = not is_wrapper or self._has(values, "text") or self._has(values, "title", "url")
        if is_record and not self._is_other_node(values):
            yield Record(values, cursor.line, cursor.raw())

    def _holds_records(self, name: str, before: Mapping[str, object]) -> bool:
        if self._schema.is_pair:  # A pair is never a wrapper: each gives one answer.
            return False
        if name in _LISTS[self._schema.kind]:
            opens = self._cursor.sees(_LIST_OF_OBJECTS) or (
                name == "item" and self._cursor.sees(_OBJECT)
            )
            return opens and not self._has(before, "text")
        return name[:1].isupper() and self._cursor.sees(_FUNDUS_LIST, within=2000)

    def _has(self, values: Mapping[str, object], *fields: str) -> bool:
        return self._schema.fields_among(values).issuperset(fields)

    def _is_other_node(self, values: Mapping[str, object]) -> bool:
        """JSON-LD describes the page and its publisher beside the review; they are no claims."""
        if self._schema.kind is not Kind.CLAIM or "@type" not in values:
            return False
        return not re.search("Claim|DataFeedItem", str(values["@type"]))
