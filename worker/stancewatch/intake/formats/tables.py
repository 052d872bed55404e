"""Rows under a header, from CSV and workbooks alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from stancewatch.intake.names import Schema, fold
from stancewatch.intake.records import BadFileError, Fault, Record, Records

HEADER_SEARCH = 30
"""How many rows may come before the header."""


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[str]
    line: int
    raw: str | bytes


@dataclass(frozen=True, slots=True)
class Header:
    row: Row
    fields: frozenset[str]
    """Those of our fields that have a column."""


def find_header(rows: Iterable[Row], schema: Schema) -> Header | None:
    """The first row that names the most fields, if it names those that are required."""
    headers = (Header(row, schema.fields_among(row.cells)) for row in rows)
    usable = [
        header
        for header in headers
        if all(header.fields.intersection(group) for group in schema.required)
    ]
    header = max(usable, key=lambda header: len(header.fields), default=None)
    if header:
        columns = [fold(cell) for cell in header.row.cells]
        for field in sorted(header.fields):
            if any(columns.count(name) > 1 for name in schema.names[field]):
                raise BadFileError(f"two columns are named for `{field}`; rename or remove one")
    return header


def wrong_columns(cells: Sequence[str], schema: Schema) -> BadFileError:
    present = schema.fields_among(cells)
    missing = next((group for group in schema.required if present.isdisjoint(group)), ("text",))[0]
    found = ", ".join(repr(cell[:30]) for cell in cells[:12] if cell) or "nothing"
    return BadFileError(
        f"no `{missing}` column, only {found}; "
        f"add a header row, or name the column with --map {missing}=COLUMN"
    )


def read_table(rows: Iterable[Row | Fault], header: Header) -> Records:
    """Make a record of each row after the header."""
    names = [cell.strip() for cell in header.row.cells]
    for row in rows:
        if row.line is not None and row.line <= header.row.line:
            continue
        if isinstance(row, Fault):
            yield row
        elif _is_filler(row.cells, names):
            continue
        elif any(cell.strip() for cell in row.cells[len(names) :]):
            reason = f"it has {len(row.cells)} cells under {len(names)} columns; quote its text"
            yield Fault(reason, row.line, row.raw)
        else:
            values = dict.fromkeys(names, "") | dict(zip(names, row.cells, strict=False))
            yield Record(values, row.line, row.raw)


def _is_filler(cells: Sequence[str], names: Sequence[str]) -> bool:
    """An empty row, a comment, or the header again where two files were joined."""
    bare = [cell.strip(" \t\n\x1a\u00a0") for cell in cells]
    is_comment = len(bare) == 1 < len(names) and bare[0].startswith("#")
    return not any(bare) or is_comment or bare == names
