"""What goes out: the rows of a tally, an export and the feed."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Cause(StrEnum):
    """Why a vote changed."""

    LIVE = "live"
    BACKFILL = "backfill"
    EDIT = "edit"
    LABEL = "label"
    RESCORE = "rescore"


@dataclass(frozen=True, slots=True)
class TallyRow:
    claim_id: str
    claim: str
    agree: int
    disagree: int
    discuss: int
    unsure: int
    """How many of the articles counted are low in confidence."""
    outlets: dict[str, int]
    stories: dict[str, int]
    pending: bool
    """Back-fill or re-scoring is unfinished."""


@dataclass(frozen=True, slots=True)
class ExportRow:
    claim_id: str
    article_id: str
    url: str | None
    outlet: str | None
    title: str
    published_at: datetime | None
    stance: str | None
    """Null only in the feed, where it withdraws a vote."""
    confidence: float | None
    unsure: bool
    evidence: tuple[str, ...]
    judged_on: str
    """How much of the article there was to read: its body, a summary or only its title."""
    decided_by: str | None
    wording: str
    revision: str


@dataclass(frozen=True, slots=True)
class FeedEntry(ExportRow):
    cursor: int
    previous_stance: str | None
    cause: Cause
