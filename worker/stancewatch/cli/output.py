"""Rows as JSON Lines, CSV or a table, on standard output."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any

from stance_models.vocabulary import STANCES
from stancewatch.cli.terminal import printable
from stancewatch.rows import ExportRow, TallyRow

_BAR_WIDTH = 12
_MARKS = {"agree": ("█", "blue"), "disagree": ("╳", "dark_orange"), "discuss": ("░", "grey58")}
_GROUPED = ("outlets", "stories")


def as_record(row: Any) -> dict[str, Any]:
    record = {field.name: getattr(row, field.name) for field in fields(row)}
    return {name: x.isoformat() if isinstance(x, datetime) else x for name, x in record.items()}


def write_jsonl(records: Iterable[Mapping[str, Any]]) -> None:
    for record in records:
        # In ASCII, so that no reader can take a character in an article for the end of a line.
        sys.stdout.write(json.dumps(record) + "\n")


def _write_csv(columns: Sequence[str], records: Iterable[Mapping[str, Any]]) -> None:
    # It puts an apostrophe before a cell that a spreadsheet would run as a formula.
    from defusedcsv import csv

    writer = csv.DictWriter(sys.stdout, columns)
    writer.writeheader()
    for record in records:
        writer.writerow({k: json.dumps(x) if isinstance(x, bool) else x for k, x in record.items()})


def write_export_csv(rows: Iterable[ExportRow]) -> None:
    columns = [field.name for field in fields(ExportRow)] + ["label"]
    _write_csv(columns, (as_record(row) | {"evidence": "\n".join(row.evidence)} for row in rows))


def write_tally_csv(rows: Iterable[TallyRow]) -> None:
    def flat() -> Iterator[dict[str, Any]]:
        for record in map(as_record, rows):
            groups = {group: record.pop(group) for group in _GROUPED}
            yield record | {
                f"{g}_{stance}": groups[g][stance] for g in groups for stance in STANCES
            }

    columns = [field.name for field in fields(TallyRow) if field.name not in _GROUPED]
    _write_csv(columns + [f"{g}_{stance}" for g in _GROUPED for stance in STANCES], flat())


def write_tally_table(rows: Iterable[TallyRow]) -> None:
    """The most covered claims first."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    ordered = sorted(rows, key=lambda row: -(row.agree + row.disagree + row.discuss))
    if not ordered:
        print("No claims are tracked. Add some with `run --claims FILE`.")
        return
    console = Console(width=None if sys.stdout.isatty() else 120, highlight=False)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Id", overflow="fold", max_width=16, style="dim")
    table.add_column("Claim", overflow="fold")
    for heading in ("Agree", "Disagree", "Discuss", "Unsure"):
        table.add_column(heading, justify="right", no_wrap=True)
    if has_bars := console.width >= 100:
        table.add_column("Share", no_wrap=True)
    for row in ordered:
        cells = [
            Text(printable(row.claim_id)),
            Text(printable(row.claim)) + Text(" (still counting)" * row.pending, "italic"),
            *(Text(_count(row, stance)) for stance in STANCES),
            Text(str(row.unsure)),
        ]
        table.add_row(*cells, *([Text.assemble(*_bar(row))] if has_bars else []))
    console.print(table)
    legend = " ".join(f"{mark} {stance}" for stance, (mark, _) in _MARKS.items())
    console.print(
        "\nCounts are articles; in brackets, the stories that they make where some are copies.\n"
        f"They measure coverage, not truth.{f'  {legend}' * has_bars}",
        style="dim",
    )


def _count(row: TallyRow, stance: str) -> str:
    articles, stories = getattr(row, stance), row.stories[stance]
    return f"{articles:,}" if stories == articles else f"({stories:,}) {articles:,}"


def _bar(row: TallyRow) -> Iterator[tuple[str, str]]:
    total = row.agree + row.disagree + row.discuss
    counted = drawn = 0
    for stance, (mark, colour) in _MARKS.items():
        if articles := getattr(row, stance):
            counted += articles
            # A lone denial among a hundred repeats is still drawn.
            width = max(round(_BAR_WIDTH * counted / total) - drawn, 1)
            drawn += width
            yield mark * width, colour
