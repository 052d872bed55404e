"""CSV, with whichever delimiter its header has."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TextIO

from stancewatch.intake import limits, names
from stancewatch.intake.formats.plain import bounded_lines
from stancewatch.intake.formats.tables import (
    HEADER_SEARCH,
    Header,
    Row,
    find_header,
    wrong_columns,
)
from stancewatch.intake.records import Fault

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_OPENS_CELL = re.compile(rf'(?:^|[{_DELIMITERS}]) *"')
_BAD_QUOTES = "a quotation mark is unclosed, or is inside a quoted cell and not doubled"


@dataclass(frozen=True, slots=True)
class Dialect:
    delimiter: str
    header: Header


def find_dialect(head: str, schema: names.Schema, *, sure: bool) -> Dialect | None:
    """Find the header and its delimiter. Unless `sure`, the text may be no table at all.

    Raises BadFileError for a table that lacks a required column.
    """
    found = [
        Dialect(delimiter, header)
        for delimiter in _DELIMITERS
        if (header := find_header(_first_rows(head, delimiter), schema))
    ]
    best = max(found, key=lambda d: (len(d.header.fields), len(d.header.row.cells)), default=None)
    # A line of prose can hold one field's name between two commas.
    if best and (sure or len(best.header.fields) > 1 or best.header.row.line == 1):
        # A lone column has no delimiter, so its commas need no quotes.
        return best if len(best.header.row.cells) > 1 else Dialect(_NO_DELIMITER, best.header)
    cells = first_row(head)
    if cells and (sure or (len(cells) > 1 and schema.fields_among(cells))):
        raise wrong_columns(cells, schema)
    return None


def first_row(head: str) -> list[str]:
    rows = (next(_first_rows(head.lstrip(), delimiter), None) for delimiter in _DELIMITERS)
    return max((list(row.cells) for row in rows if row), key=len, default=[])


def _first_rows(head: str, delimiter: str) -> Iterator[Row]:
    """Split each line alone, since a title above the header need not be valid CSV."""
    in_cell = False
    for number, line in islice(bounded_lines(io.StringIO(head, newline="")), HEADER_SEARCH):
        if not in_cell:
            yield Row(next(_reader(iter([line]), delimiter)), number, line)
        if line.count('"') % 2:
            in_cell = not in_cell and _OPENS_CELL.search(line) is not None


def _reader(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.RECORD.size))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def read_rows(text: TextIO, dialect: Dialect) -> Iterator[Row | Fault]:
    """The rows after the header. A row with bad quoting costs only its own first line."""
    delimiter = dialect.delimiter
    # csv's strict mode would also refuse a harmless space after a closing quote.
    cell = rf'(?: *+"(?:[^"]++|"")*+" *+|(?! *+")[^{delimiter}\r\n]*+)'
    well_formed = re.compile(rf"{cell}(?:[{delimiter}]{cell})*+")
    lines = _Lines(islice(bounded_lines(text), dialect.header.row.line, None))
    for cells in _reader(lines, delimiter):
        line, raw = lines.taken[0][0], lines.raw()
        if lines.size > limits.RECORD.size:
            lines.skip_quoted()
            yield Fault(limits.RECORD.reason, line, raw)
        elif '"' in raw and not well_formed.fullmatch(raw):
            lines.give_back()
            yield Fault(_BAD_QUOTES, line, lines.raw())
        else:
            yield Row([re.sub(r"\r\n?", "\n", cell) for cell in cells], line, raw)
        lines.start_row()


class _Lines(Iterator[str]):
    """Feeds lines to the csv module, and remembers those of the row in hand."""

    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self.taken: list[tuple[int, str]] = []
        self.size = 0
        self._lines = lines
        self._again: deque[tuple[int, str]] = deque()
        self._given_back = 0

    def __next__(self) -> str:
        if self.size > limits.RECORD.size:
            raise StopIteration  # Ends the row; the csv module asks again for the next.
        number, line = self._pop()
        self.taken.append((number, line))
        self.size += len(line)
        return line

    def _pop(self) -> tuple[int, str]:
        return self._again.popleft() if self._again else next(self._lines)

    def start_row(self) -> None:
        self.taken, self.size = [], 0

    def raw(self) -> str:
        return "".join(line for _, line in self.taken).rstrip("\r\n")

    def give_back(self) -> None:
        """Read again the lines that an open quote swallowed; each once only, to stay linear."""
        first = max(self.taken[0][0], self._given_back)
        self._given_back = max(self.taken[-1][0], first)
        self._again.extend(entry for entry in self.taken if entry[0] > first)
        self.taken = [entry for entry in self.taken if entry[0] <= first]

    def skip_quoted(self) -> None:
        """Pass over the rest of a cell that runs on for many lines."""
        if len(self.taken[-1][1]) > limits.RECORD.size:
            return  # The line was cut, so its quotes cannot be counted.
        quotes = sum(line.count('"') for _, line in self.taken)
        while quotes % 2 and (entry := next(self._lines, None)):
            quotes += entry[1].count('"')
