"""Queries on results, votes and the stories that votes form."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import sqlalchemy as sa
from sqlmodel import col, select
from sqlmodel.sql.expression import Select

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
_LINKS: tuple[Select[Any, Any], ...] = (
    select(Vote.claim_id, Vote.article_id),
    select(Label.claim_id, Label.article_id),
    select(Wording.claim_id, Revision.article_id)
    .select_from(Result)
    .join(Wording, col(Wording.id) == Result.wording_id)
    .join(Revision, col(Revision.id) == Result.revision_id),
)
"""The three things that can tie a claim to an article."""


def results(db: Snapshot, revision_ids: Iterable[int], model_id: int | None) -> list[Result]:
    query = select(Result).where(Result.model_id == model_id)
    return db.among(query, Result.revision_id, revision_ids)


def on_articles(db: Snapshot, article_ids: Iterable[int]) -> dict[Pair, Vote]:
    found = db.among(select(Vote), Vote.article_id, article_ids)
    return {(vote.claim_id, vote.article_id): vote for vote in found}


def pairs_in(db: Snapshot, task: Task) -> set[Pair]:
    """The pairs that are still the task's, and could have a vote."""
    # In two steps: given both ranges at once, SQLite starts from the claims and reads every result.
    ids = db.all(select(Article.id).where(articles.in_task(task)))
    pairs = {(c, a) for link in _LINKS for c, a in db.among(link, link.selected_columns[1], ids)}
    its_claims = select(Claim.id).where(claims.in_task(task))
    held = set(db.among(its_claims, Claim.id, (claim for claim, _ in pairs)))
    return {pair for pair in pairs if pair[0] in held}


def pairs_of(db: Snapshot, claim_id: int) -> set[Pair]:
    """The claim's pairs that could have a vote."""
    queries = (link.where(link.selected_columns[0] == claim_id) for link in _LINKS)
    return {(claim, article) for query in queries for claim, article in db.all(query)}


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
