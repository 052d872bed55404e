"""Excel workbooks."""

import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator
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


def read_workbook(stream: BinaryIO, schema: Schema) -> Records:
    """Read the visible sheets that name the most fields, which leaves out covers and notes."""
    sheets = _load(stream.read(limits.WORKBOOK.size + 1))
    headers = [find_header(islice(rows, HEADER_SEARCH), schema) for rows in sheets]
    most = max((len(header.fields) for header in headers if header), default=0)
    if not most and any(sheets):
        raise wrong_columns(next(rows[0].cells for rows in sheets if rows), schema)
    for rows, header in zip(sheets, headers, strict=True):
        if header and len(header.fields) == most:
            yield from read_table(rows, header)


def _load(data: bytes) -> list[list[Row]]:
    import openpyxl

    if len(data) > limits.WORKBOOK.size:
        raise BadFileError(limits.WORKBOOK.reason)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= limits.WORKBOOK.size:
            # openpyxl warns of each style and extension that it drops.
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                return [list(_rows(s)) for s in book.worksheets if s.sheet_state == "visible"]
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise BadFileError("this is no .xlsx workbook, or a damaged one; unzip an archive") from error
    raise BadFileError(limits.WORKBOOK.reason)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the sheet short.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_text(value) for value in values]
        if any(cells):
            yield Row(cells, number, json.dumps(cells).encode())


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
