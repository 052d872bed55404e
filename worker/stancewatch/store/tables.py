"""The tables. A change here needs a migration, and a test fails until it has one."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from stancewatch.events import place_of

# On SQLite only a column declared INTEGER becomes the row's own key. It holds 64 bits too.
BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _typed(kind: Any, **options: Any) -> Any:
    return Field(sa_type=kind, **options)


def _key() -> Any:
    """Keys come from the counter, so rows can point at each other before they are written."""
    return _typed(BigInt, primary_key=True, sa_column_kwargs={"autoincrement": False})


def _points_at(table: str, **options: Any) -> Any:
    return _typed(BigInt, foreign_key=f"{table}.id", **options)


class Table(SQLModel):
    # Not SQLModel's shared metadata, which an application that imports us may be using.
    metadata = sa.MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


class Counter(Table, table=True):
    """One row. Every write transaction locks it, so what it hands out follows commit order."""

    id: int = _key()
    last_id: int = _typed(BigInt)
    last_number: int = _typed(BigInt)
    last_cursor: int = _typed(BigInt)
    model_id: int | None = _points_at("model", default=None)
    """The model in service."""


class Model(Table, table=True):
    id: int = _key()
    version: str = Field(unique=True)
    packaged: bool
    """It came with the package, so an upgrade may replace it."""
    parent_id: int | None = _points_at("model", default=None)
    figures: dict[str, Any] = _typed(sa.JSON, default_factory=dict)
    reason: str | None = None
    created_at: datetime
    data: bytes


class Claim(Table, table=True):
    id: int = _key()
    key: str = Field(unique=True)
    wording_id: int = _typed(BigInt)
    number: int | None = _typed(BigInt, default=None, index=True)
    """Taken whenever the claim must meet the stored articles again. None while untracked."""
    tracked: bool = True
    tags: list[str] = _typed(sa.JSON, default_factory=list)
    verdict: str | None = None
    checked_at: datetime | None = None
    since: datetime | None = None
    until: datetime | None = None
    set_at: dict[str, str] = _typed(sa.JSON, default_factory=dict)
    """For each field, the time and value of the latest dated event that set it."""
    created_at: datetime


class Wording(Table, table=True):
    """Immutable. Two spellings of one wording are two rows with one hash."""

    id: int = _key()
    claim_id: int = _points_at("claim", index=True)
    hash: str
    text: str
    created_at: datetime


class Article(Table, table=True):
    id: int = _key()
    key: str = Field(unique=True)
    revision_id: int = _typed(BigInt)
    number: int = _typed(BigInt, index=True)
    """Taken whenever the article must meet the tracked claims again."""
    url: str | None = None
    given_id: str | None = None
    outlet: str | None = None
    published_at: datetime | None = None
    fetched_at: datetime | None = None
    """Of the latest dated crawl at the current revision's grade."""
    first_seen_at: datetime

    @property
    def name(self) -> str:
        """What a person would know it by."""
        return self.url or self.given_id or self.key


class Alias(Table, table=True):
    """Each address and producer's id that an article has come under."""

    id: int = _key()
    article_id: int = _points_at("article", index=True)
    url: str | None = None
    url_key: str | None = Field(default=None, index=True)
    """It differs from the article's key where a canonical link named the article."""
    source: str | None = None
    given_id: str | None = Field(default=None, index=True)


class Revision(Table, table=True):
    __table_args__ = (sa.UniqueConstraint("article_id", "hash"),)

    id: int = _key()
    article_id: int = _points_at("article")
    hash: str
    grade: int
    skip_reason: str | None = None
    source: str | None = None
    fetched_at: datetime | None = None
    created_at: datetime
    signature: bytes
    terms: bytes
    title: str
    text: str


class Result(Table, table=True):
    """What a model said of a pair that it read. A stance of unrelated is a near miss."""

    __table_args__ = (sa.UniqueConstraint("revision_id", "wording_id", "model_id"),)

    id: int = _key()
    wording_id: int = _points_at("wording", index=True)
    revision_id: int = _points_at("revision")
    model_id: int = _points_at("model")
    stance: str
    confidence: float
    unsure: bool
    agree: float
    disagree: float
    discuss: float
    relatedness: float
    spans: list[list[int]] = _typed(sa.JSON)
    """The evidence, as offsets into the revision's title and text joined by a blank line."""


class Label(Table, table=True):
    """Append-only. It waits, with no `claim_id`, until what it names has arrived."""

    id: int = _key()
    digest: str = Field(unique=True)
    claim_key: str
    article_key: str | None = None
    given_id: str | None = None
    stance: str
    reviewer: str | None = None
    labelled_at: datetime | None = None
    created_at: datetime
    wording: str | None = None
    revision: str | None = None
    claim_id: int | None = _points_at("claim", default=None, index=True)
    article_id: int | None = _points_at("article", default=None, index=True)
    revision_id: int | None = _points_at("revision", default=None)


class Ballot(Table):
    """What a vote says. The feed keeps a copy of each."""

    claim_id: int = _points_at("claim")
    article_id: int = _points_at("article")
    unsure: bool
    outlet: str | None
    wording_id: int = _points_at("wording")
    revision_id: int = _points_at("revision")
    result_id: int | None = _points_at("result")
    label_id: int | None = _points_at("label")


class Vote(Ballot, table=True):
    __table_args__ = (sa.UniqueConstraint("article_id", "claim_id"), sa.Index(None, "claim_id"))

    id: int = _key()
    stance: str
    story: int | None = _typed(BigInt, default=None, index=True)
    """The id of one vote in its story. None only within the transaction that casts it."""


class Band(Table, table=True):
    """Pieces of a vote's signature. Only votes that share one are compared as copies."""

    key: int = _key()
    vote_id: int = _points_at("vote", primary_key=True, index=True)


class Tally(Table, table=True):
    """A stance with no votes has no row."""

    claim_id: int = _points_at("claim", primary_key=True)
    stance: str = Field(primary_key=True)
    articles: int = _typed(BigInt)
    unsure: int = _typed(BigInt)
    outlets: int = _typed(BigInt)
    stories: int = _typed(BigInt)


class Feed(Ballot, table=True):
    """Append-only, with cursors that count from 1 without a gap."""

    __table_args__ = (sa.Index(None, "claim_id", "cursor"),)

    cursor: int = _key()
    stance: str | None
    previous_stance: str | None
    cause: str
    created_at: datetime


class Task(Table, table=True):
    """The claims with numbers in one range against the articles in another, ends included."""

    id: int = _key()
    cause: str
    live: bool
    first_claim: int = _typed(BigInt)
    last_claim: int = _typed(BigInt)
    first_article: int = _typed(BigInt)
    last_article: int = _typed(BigInt)
    attempts: int = 0
    """Counted at leasing, so that a task which kills its worker is counted too."""
    holder: str | None = None
    leased_until: datetime | None = None
    created_at: datetime

    def holds(self, claim_number: int, article_number: int) -> bool:
        return (
            self.first_claim <= claim_number <= self.last_claim
            and self.first_article <= article_number <= self.last_article
        )


class Lease(Table, table=True):
    """Who runs a job that must run once, however many processes there are."""

    name: str = Field(primary_key=True)
    holder: str | None = None
    leased_until: datetime | None = None
    finished_at: datetime | None = None


class Subscriber(Table, table=True):
    """A reader of the feed, and how far it has got."""

    id: int = _key()
    name: str = Field(unique=True)
    kind: str
    settings: dict[str, Any] = _typed(sa.JSON, default_factory=dict)
    cursor: int = _typed(BigInt, default=0)
    failures: int = 0
    last_error: str | None = None
    retry_at: datetime | None = None
    created_at: datetime


class DeadLetter(Table, table=True):
    __tablename__ = "dead_letter"

    id: int = _key()
    digest: str = Field(unique=True)
    kind: str
    origin: str
    line: int | None = _typed(BigInt)
    reason: str
    created_at: datetime
    raw: bytes

    @property
    def place(self) -> str:
        return place_of(self.origin, self.line)


# Checked at commit, so that rows may be written in any order.
for _table in Table.metadata.tables.values():
    for _constraint in _table.foreign_key_constraints:
        _constraint.deferrable, _constraint.initially = True, "DEFERRED"
