"""Queries on articles, their aliases and their revisions."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy.orm import defer
from sqlmodel import col, select

from stancewatch.store.tables import Alias, Article, Revision, Task
from stancewatch.store.transaction import Snapshot, Transaction

_BULKY: tuple[Any, ...] = (Revision.text, Revision.terms)
_WITHOUT_TEXT = [defer(column) for column in _BULKY]
_IS_CURRENT = col(Revision.id) == Article.revision_id


def by_key(db: Snapshot, keys: Iterable[str]) -> dict[str, Article]:
    return {article.key: article for article in db.among(select(Article), Article.key, keys)}


def by_id(db: Snapshot, ids: Iterable[int]) -> dict[int, tuple[Article, Revision]]:
    """Each article with its current revision, whose text is loaded only if it is asked for."""
    query = select(Article, Revision).join(Revision, _IS_CURRENT).options(*_WITHOUT_TEXT)
    return {article.id: (article, now) for article, now in db.among(query, Article.id, ids)}


def named(db: Snapshot, *, key: str | None = None, given_id: str | None = None) -> list[Article]:
    """The articles at an address with this `key`, or that an export shows with this id."""
    if found := by_key(db, [key or given_id or ""]):
        return list(found.values())
    test = Alias.url_key == key if key else Alias.given_id == (given_id or "")
    return db.all(select(Article).where(col(Article.id).in_(select(Alias.article_id).where(test))))


def aliases(db: Snapshot, article_ids: Iterable[int]) -> list[Alias]:
    return db.among(select(Alias).order_by(col(Alias.id)), Alias.article_id, article_ids)


def revisions(db: Snapshot, article_ids: Iterable[int]) -> list[Revision]:
    """Every revision of these articles. A text is loaded only if it is asked for."""
    query = select(Revision).options(*_WITHOUT_TEXT).order_by(col(Revision.id))
    return db.among(query, Revision.article_id, article_ids)


def texts(db: Snapshot, revision_ids: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The title and text of each revision."""
    query = select(Revision.id, Revision.title, Revision.text)
    return {id_: (title, text) for id_, title, text in db.among(query, Revision.id, revision_ids)}


def in_task(task: Task) -> ColumnElement[bool]:
    return col(Article.number).between(task.first_article, task.last_article)


def terms_in(db: Snapshot, task: Task) -> list[tuple[int, bytes]]:
    """The revision id and term counts of all that the task has to judge."""
    query = select(Revision.id, Revision.terms).join(Article, _IS_CURRENT)
    return db.all(query.where(in_task(task), col(Revision.skip_reason).is_(None)))


def newest_in(db: Snapshot, task: Task, limit: int) -> list[tuple[int, int]]:
    """The number and id of the task's articles, newest first."""
    query = select(Article.number, Article.id).where(in_task(task))
    return db.all(query.order_by(col(Article.number).desc()).limit(limit))


def stop_skipping(db: Transaction, reason: str) -> None:
    for revision in db.all(select(Revision).where(Revision.skip_reason == reason)):
        revision.skip_reason = None


def exist(db: Snapshot) -> bool:
    return db.first(select(Article.id)) is not None
