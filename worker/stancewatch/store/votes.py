"""Queries on results, votes and the stories that votes form."""

from collections.abc import Collection, Iterable, Mapping

import sqlalchemy as sa
from sqlmodel import col, select

from stancewatch.store import articles, claims
from stancewatch.store.tables import (
    Article,
    Band,
    Claim,
    Feed,
    Label,
    Result,
    Revision,
    Task,
    Vote,
    Wording,
)
from stancewatch.store.transaction import Snapshot, Transaction, is_among

type Pair = tuple[int, int]
"""A claim's id and an article's."""

_SIGNED = select(Vote, Revision.signature).join(Revision, col(Revision.id) == Vote.revision_id)


def results(db: Snapshot, revision_ids: Iterable[int], model_id: int | None) -> list[Result]:
    query = select(Result).where(Result.model_id == model_id)
    return db.among(query, Result.revision_id, revision_ids)


def on_articles(db: Snapshot, article_ids: Iterable[int]) -> dict[Pair, Vote]:
    found = db.among(select(Vote), Vote.article_id, article_ids)
    return {(vote.claim_id, vote.article_id): vote for vote in found}


def pairs_in(db: Snapshot, task: Task) -> set[Pair]:
    """The pairs that are still the task's, and could have a vote."""
    return _pairs(db, claims.in_task(task), articles.in_task(task))


def pairs_of(db: Snapshot, claim_id: int) -> set[Pair]:
    """The claim's pairs that could have a vote."""
    return _pairs(db, col(Claim.id) == claim_id)


def _pairs(db: Snapshot, *tests: sa.ColumnElement[bool]) -> set[Pair]:
    links = [
        (col(Vote.claim_id) == Claim.id) & (col(Vote.article_id) == Article.id),
        (col(Label.claim_id) == Claim.id) & (col(Label.article_id) == Article.id),
        (col(Result.wording_id) == Claim.wording_id)
        & (col(Result.revision_id) == Article.revision_id),
    ]
    query = select(Claim.id, Article.id).where(*tests)
    return {(claim, article) for link in links for claim, article in db.all(query.where(link))}


def owners(db: Snapshot, read: Collection[tuple[int, int]]) -> set[Pair]:
    """The pair that each (wording id, revision id) belongs to."""
    wordings = select(Wording.id, Wording.claim_id)
    revisions = select(Revision.id, Revision.article_id)
    claim_of = dict(db.among(wordings, Wording.id, (wording for wording, _ in read)))
    article_of = dict(db.among(revisions, Revision.id, (revision for _, revision in read)))
    return {(claim_of[wording], article_of[revision]) for wording, revision in read}


def folded_feed(db: Snapshot, claim_id: int) -> dict[int, str]:
    """Each article's stance on the claim, as a subscriber who read the whole feed would have it."""
    query = select(Feed.article_id, Feed.stance).where(Feed.claim_id == claim_id)
    latest = dict(db.all(query.order_by(col(Feed.cursor))))
    return {article: stance for article, stance in latest.items() if stance}


def withdraw(db: Transaction, vote: Vote) -> None:
    drop_bands(db, [vote.id])
    db.delete(vote)


def in_stories(db: Snapshot, stories: Iterable[int]) -> list[Vote]:
    return db.among(select(Vote), Vote.story, stories)


def without_story(db: Snapshot) -> list[tuple[Vote, bytes]]:
    """Each with its revision's signature."""
    return db.all(_SIGNED.where(col(Vote.story).is_(None)))


def of_claim(db: Snapshot, claim_id: int) -> list[tuple[Vote, bytes]]:
    """Each with its revision's signature."""
    return db.all(_SIGNED.where(Vote.claim_id == claim_id))


def sharing_bands(db: Snapshot, keys: Iterable[int]) -> list[tuple[Vote, bytes]]:
    """Each with its revision's signature."""
    vote_ids = db.among(select(Band.vote_id).distinct(), Band.key, keys)
    return db.among(_SIGNED, Vote.id, vote_ids)


def drop_bands(db: Transaction, vote_ids: Iterable[int]) -> None:
    for test in is_among(Band.vote_id, vote_ids):
        db.session.connection().execute(sa.delete(Band).where(test))


def add_bands(db: Transaction, keys: Mapping[int, Iterable[int]]) -> None:
    """Store the band keys of each vote."""
    if rows := [{"key": key, "vote_id": vote} for vote in keys for key in set(keys[vote])]:
        db.session.connection().execute(sa.insert(Band), rows)
