"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any, BinaryIO

from stancewatch.intake import limits
from stancewatch.intake.formats.tables import (
    HEADER_SEARCH,
    Row,
    find_header,
    read_table,
    wrong_columns,
)
from stancewatch.intake.names import Schema
from stancewatch.intake.records import BadFileError, Records

_COLUMNS = 200
_ROWS = 2**20


def read_workbook(stream: BinaryIO, schema: Schema) -> Records:
    """Read the visible sheets that name the most fields, which leaves out covers and notes."""
    sheets = _visible_sheets(stream.read(limits.WORKBOOK.size + 1))
    tops = [list(islice(_rows(sheet), HEADER_SEARCH)) for sheet in sheets]
    headers = [find_header(top, schema) for top in tops]
    most = max((len(header.fields) for header in headers if header), default=0)
    if not most and any(tops):
        raise wrong_columns(next(top[0].cells for top in tops if top), schema)
    for sheet, header in zip(sheets, headers, strict=True):
        if header and len(header.fields) == most:
            yield from read_table(_rows(sheet), header)


def _visible_sheets(data: bytes) -> list[Any]:
    import openpyxl

    # It warns of each style and extension that it drops.
    warnings.filterwarnings("ignore", module="openpyxl")
    if len(data) > limits.WORKBOOK.size or _unpacked_size(data) > limits.WORKBOOK.size:
        raise BadFileError(limits.WORKBOOK.reason)
    with _unless_damaged():
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _unpacked_size(data: bytes) -> int:
    with _unless_damaged(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return sum(member.file_size for member in archive.infolist())


def _rows(sheet: Any) -> Iterator[Row]:
    # Bounds of our own, as some programs record a size that would cut the sheet short.
    rows = sheet.iter_rows(max_row=_ROWS, max_col=_COLUMNS, values_only=True)
    with _unless_damaged():
        for number, values in enumerate(rows, 1):
            if values.count(None) < len(values):
                cells = [_text(value) for value in values]
                yield Row(cells, number, "\t".join(cells).rstrip("\t").encode(errors="replace"))


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise BadFileError("this zip file is not an .xlsx workbook, or is damaged") from error


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
        case float() if value.is_integer():
            return str(int(value))
        case str():
            from openpyxl.utils.escape import unescape

            return re.sub(r"\r\n?", "\n", unescape(value))
    return str(value)
