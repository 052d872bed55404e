"""A position in a stream of JSON text, which holds one record in memory at a time."""

import json
import re
from typing import TextIO

from stancewatch.intake import limits
from stancewatch.intake.records import BadRecordError

_CHUNK = 64 * 1024
_LONGEST_TOKEN = 32
"""A value or an error this near the end of the buffer may be due to where the buffer ends."""
_CONTEXT = 200
# Byte-order marks and end-of-file marks turn up where files were joined.
_SPACE = re.compile(r"[\s\ufeff\x1a]*")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


class Cursor:
    """Methods raise BadRecordError for bad JSON, after which `abandon` finds the next record."""

    def __init__(self, text: TextIO) -> None:
        self.line = 1
        """The line on which the record in hand starts."""
        self._text = text
        self._buffer = ""
        self._start = 0
        self._at = 0

    def begin(self) -> str:
        """Start a record at the next character that is not a space, and return that character."""
        while True:
            self._skip_space()
            self.line += self._buffer.count("\n", self._start, self._at)
            if self._at > _CHUNK:
                self._buffer, self._at = self._buffer[self._at - _CONTEXT :], _CONTEXT
            self._start = self._at
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def raw(self) -> str:
        return self._buffer[self._start : self._at]

    def take(self, token: str) -> bool:
        """Step over `token` if it comes next."""
        self._skip_space()
        while self._at == len(self._buffer) and self._fill():
            self._skip_space()
        found = self._buffer.startswith(token, self._at)
        self._at += found
        return found

    def sees(self, pattern: re.Pattern[str], within: int = _CONTEXT) -> bool:
        if len(self._buffer) - self._at < within:
            self._fill()
        return pattern.match(self._buffer, self._at, self._at + within) is not None

    def value(self) -> object:
        while True:
            self._skip_space()
            near_end = len(self._buffer) - _LONGEST_TOKEN
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                if (error.pos > near_end or error.msg.startswith("Unterminated")) and self._fill():
                    continue
                problem = re.sub(r"( starting)? at$", "", error.msg).lower()
                raise BadRecordError(f"it is not valid JSON: {problem}") from None
            except RecursionError:
                raise BadRecordError(limits.NESTING.reason) from None
            except ValueError:
                raise BadRecordError("it has a number with too many digits") from None
            if end <= near_end or not self._fill():
                self._at = end
                return value

    def abandon(self) -> str:
        """Step over a broken record, which is its first line and those indented under it."""
        before = self._buffer[max(0, self._start - _CONTEXT) : self._start]
        line_start = before.rpartition("\n")[2]
        indent = len(line_start) - len(line_start.lstrip())
        end = re.compile(rf"\n(?![\r\n]|[ \t]{{{indent + 1}}}|[ \t]{{{indent}}}\}})")
        kept = ""
        while True:
            found = end.search(self._buffer, self._start)
            sure = len(self._buffer) - _CONTEXT - 2
            if found and found.start() < sure:
                break
            if sure - self._start > _CHUNK:
                self._at = sure
                kept = kept if len(kept) > limits.RECORD.size else kept + self.raw()
                self.line += self.raw().count("\n")
                self._buffer, self._start = self._buffer[sure:], 0
            if not self._fill():
                found = end.search(self._buffer, self._start)
                break
        self._at = found.start() if found else len(self._buffer)
        return (kept + self.raw()).rstrip("\r\n")

    def _skip_space(self) -> None:
        if space := _SPACE.match(self._buffer, self._at):
            self._at = space.end()

    def _fill(self) -> bool:
        held = len(self._buffer) - self._start
        limits.RECORD.check(held)
        # Larger steps for a long value, since it is parsed again after each.
        more = self._text.read(min(max(held, _CHUNK), 2 * limits.MB))
        self._buffer += more
        return bool(more)
