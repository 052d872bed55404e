"""Votes and feed entries as the rows that users see."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from sqlmodel import col

from stance_models import vocabulary
from stancewatch.events import Grade
from stancewatch.rows import Cause, ExportRow, FeedEntry
from stancewatch.store.tables import (
    Article,
    Claim,
    Feed,
    Label,
    Model,
    Result,
    Revision,
    Vote,
    Wording,
)
from stancewatch.store.transaction import Snapshot

_UNNAMED_REVIEWER = "reviewer"


def rows(db: Snapshot, claim: Claim | None = None) -> Iterator[ExportRow]:
    """A row for each vote, in an order that does not depend on when anything arrived."""
    query = _query(Vote).order_by(db.bytewise(Claim.key), db.bytewise(Article.key))
    if claim is not None:
        query = query.where(col(Vote.claim_id) == claim.id)
    for row in db.stream(query):
        yield ExportRow(**_fields(row))


def feed(db: Snapshot, after: int = 0) -> Iterator[FeedEntry]:
    """The entries after a cursor, in order."""
    query = _query(Feed).add_columns(col(Feed.cursor), col(Feed.previous_stance), col(Feed.cause))
    for row in db.stream(query.where(col(Feed.cursor) > after).order_by(col(Feed.cursor))):
        yield FeedEntry(
            **_fields(row),
            cursor=row.cursor,
            previous_stance=row.previous_stance,
            cause=Cause(row.cause),
        )


def _query(ballot: type[Vote | Feed]) -> sa.Select[Any]:
    columns: list[Any] = [
        col(Claim.key).label("claim_key"),
        col(Article.key).label("article_key"),
        col(Wording.hash).label("wording"),
        col(Revision.hash).label("revision"),
        *(Article.given_id, Article.url, Article.published_at),
        *(Revision.title, Revision.text, Revision.grade),
        *(ballot.stance, ballot.unsure, ballot.outlet, ballot.label_id),
        *(Result.confidence, Result.spans, Model.version, Label.reviewer),
    ]
    return (
        sa.select(*columns)
        .select_from(ballot)
        .join(Claim, col(Claim.id) == ballot.claim_id)
        .join(Article, col(Article.id) == ballot.article_id)
        .join(Wording, col(Wording.id) == ballot.wording_id)
        .join(Revision, col(Revision.id) == ballot.revision_id)
        .outerjoin(Result, col(Result.id) == ballot.result_id)
        .outerjoin(Model, col(Model.id) == Result.model_id)
        .outerjoin(Label, col(Label.id) == ballot.label_id)
    )


def _fields(row: Any) -> dict[str, Any]:
    is_labelled = row.label_id is not None
    return {
        "claim_id": row.claim_key,
        "article_id": row.given_id or row.article_key,
        "url": row.url,
        "outlet": row.outlet,
        "title": row.title,
        "published_at": row.published_at,
        "stance": row.stance,
        "confidence": 1.0 if is_labelled else row.confidence,
        "unsure": row.unsure,
        "evidence": vocabulary.Article(row.text, row.title).quote(row.spans or ()),
        "judged_on": Grade(row.grade).name.lower(),
        "decided_by": (row.reviewer or _UNNAMED_REVIEWER) if is_labelled else row.version,
        "wording": row.wording,
        "revision": row.revision,
    }
