"""The shared vocabulary: what comes in, in the form that every source reduces it to.

Strings here are storable (no NUL, no lone surrogate) and times are in UTC.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum


class StancewatchError(Exception):
    """A fault that the user can mend. Its message is one line, and is all that they see."""


class InputError(StancewatchError):
    """A whole input cannot be read: it is missing, or lacks a column that it needs."""


class Kind(StrEnum):
    CLAIM = "claim"
    ARTICLE = "article"
    LABEL = "label"


class Grade(IntEnum):
    """How much of an article a crawl got. A lower grade never replaces a higher one."""

    STUB = 0
    TITLE = 1
    SUMMARY = 2
    BODY = 3


@dataclass(frozen=True, slots=True)
class Claim:
    """A claim to track. An optional field left as None keeps its stored value."""

    key: str
    """The claim's `id`, else a hash of its normalised text. Shown as `claim_id`."""
    text: str
    wording: str
    """A hash of the normalised text, so a change of case, quotes or spacing is no rewording."""
    tags: tuple[str, ...] | None = None
    verdict: str | None = None
    checked_at: datetime | None = None
    tracked: bool | None = None
    updated_at: datetime | None = None
    since: datetime | None = None
    until: datetime | None = None
    """The last instant that counts: a date alone means the end of that day."""
    warning: str | None = None
    """Why the claim cannot be matched well, if it cannot."""


@dataclass(frozen=True, slots=True)
class Article:
    """One crawl of an article."""

    key: str
    """A hash of its identity: its canonical URL, else its id within its source, else its text."""
    title: str
    text: str
    grade: Grade
    url: str | None = None
    """The address as it was given."""
    id: str | None = None
    source: str | None = None
    outlet: str | None = None
    published_at: datetime | None = None
    fetched_at: datetime | None = None
    skip_reason: str | None = None
    """Why it is stored but never judged."""

    @property
    def is_named(self) -> bool:
        """False if it has no identity but its text."""
        return bool(self.url or (self.id and self.source))


@dataclass(frozen=True, slots=True)
class Label:
    """A reviewer's stance on a pair. It names the article by `article_key` or `article_id`."""

    claim_key: str
    stance: str
    article_key: str | None = None
    article_id: str | None = None
    reviewer: str | None = None
    labelled_at: datetime | None = None
    wording: str | None = None
    revision: str | None = None


@dataclass(frozen=True, slots=True)
class Reject:
    """A record that cannot be used, on its way to the dead letters."""

    kind: Kind
    origin: str
    """The file, or other source, that it came from."""
    line: int | None
    reason: str
    raw: bytes

    def __str__(self) -> str:
        return f"{place_of(self.origin, self.line)}: {self.reason}"


def place_of(origin: str, line: int | None) -> str:
    return f"{origin}, line {line}" if line else origin


type Event = Claim | Article | Label | Reject


class Outcome(StrEnum):
    STORED = "stored"
    REPEATED = "repeated"
    SKIPPED = "skipped"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Receipt:
    """What became of an event."""

    event: Event
    outcome: Outcome
    former_text: str | None = None
    """The wording that a claim had, if this event reworded it."""
