"""Take a task, keep it while working, and cut it when it is too large or keeps failing."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from stancewatch import settings
from stancewatch.store import articles, tasks
from stancewatch.store.database import Database, DatabaseError
from stancewatch.store.tables import Task
from stancewatch.store.transaction import Transaction

log = logging.getLogger(__name__)

SUSPECT_ATTEMPTS = 2
"""A task leased this often without finishing may hold a record that breaks the model."""


def lease(database: Database, most_articles: int) -> Task | None:
    """Take the newest articles of the next task, and leave the rest for anyone."""
    with database.write() as db:
        task = tasks.next_free(db)
        if task is None:
            return None
        newest = articles.newest_in(db, task, most_articles + 1)
        if task.attempts >= SUSPECT_ATTEMPTS:
            most_articles = max(len(newest) // 2, 1)
        if len(newest) > most_articles:
            first = newest[most_articles - 1][0]
            task = _cut(db, task, first)
        task.attempts += 1
        task.holder = uuid.uuid4().hex
        tasks.extend(db, task, settings.LEASE_SECONDS)
        return task


def _cut(db: Transaction, task: Task, first_article: int) -> Task:
    """Split off the articles from `first_article` on. The rest keep their place in the queue."""
    claims, newer = (task.first_claim, task.last_claim), (first_article, task.last_article)
    piece = tasks.add(db, task.cause, claims, newer, live=task.live)
    piece.created_at = task.created_at
    task.last_article = first_article - 1
    task.holder = task.leased_until = None
    # Either half may be the innocent one, so each gets one more try before it is cut again.
    piece.attempts = task.attempts = min(task.attempts, SUSPECT_ATTEMPTS - 1)
    return piece


def release(database: Database, task: Task, *, blame: bool) -> None:
    """Hand a task back unfinished. Without `blame`, the attempt is not counted against it."""
    with database.write() as db:
        if held := tasks.held(db, task):
            held.holder = held.leased_until = None
            held.attempts -= not blame


@contextmanager
def renewed(database: Database, task: Task) -> Iterator[None]:
    """Keep the lease alive while the block runs, unless it takes so long that it must be hung."""
    done = threading.Event()
    deadline = time.monotonic() + settings.HUNG_SECONDS

    def renew() -> None:
        while not done.wait(settings.LEASE_SECONDS / 4) and time.monotonic() < deadline:
            try:
                with database.write() as db:
                    if held := tasks.held(db, task):
                        tasks.extend(db, held, settings.LEASE_SECONDS)
            except DatabaseError as error:
                log.warning("%s", error)

    thread = threading.Thread(target=renew, name="lease", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
