"""Defaults and timings. Each option of a command is also a `STANCEWATCH_*` variable."""

DEFAULT_DB = "stancewatch.db"
DEFAULT_ENCODING = "utf-8-sig"

ACCEPT_RECORDS = 500
ACCEPT_CHARACTERS = 8_000_000
"""One transaction takes in at most this many records, and about this much text."""

TASK_SECONDS = 3.0
"""Tasks are cut to take about this long, which is also the work that a crash loses."""
LEASE_SECONDS = 15.0
"""A dead worker's task is taken again after this long."""
HUNG_SECONDS = 1800.0
"""A worker stops renewing its lease after this long on one task."""
