"""Queries on labels."""

from collections.abc import Iterable

from sqlmodel import col, select

from stancewatch.store import articles
from stancewatch.store.tables import Article, Label, Revision, Task
from stancewatch.store.transaction import Snapshot


def known_digests(db: Snapshot, digests: Iterable[str]) -> set[str]:
    return set(db.among(select(Label.digest), Label.digest, digests))


def waiting(db: Snapshot) -> list[Label]:
    """Labels whose claim, article or revision had not arrived."""
    return db.all(select(Label).where(col(Label.claim_id).is_(None)))


def on_articles(db: Snapshot, article_ids: Iterable[int]) -> list[Label]:
    return db.among(select(Label), Label.article_id, article_ids)


def revisions_in(db: Snapshot, task: Task) -> set[int]:
    """The revisions of the task's articles that reviewers have labelled, and the model may read."""
    query = (
        select(Revision.id)
        .join(Label, col(Label.revision_id) == Revision.id)
        .join(Article, col(Article.id) == Label.article_id)
        .where(articles.in_task(task), col(Revision.skip_reason).is_(None))
    )
    return set(db.all(query))
