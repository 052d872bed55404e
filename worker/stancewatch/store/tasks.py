"""The queue of tasks."""

from datetime import datetime, timedelta

from sqlmodel import col, func, or_, select

from stancewatch.rows import Cause
from stancewatch.store import articles, claims
from stancewatch.store.tables import Article, Counter, Task
from stancewatch.store.transaction import Snapshot, Transaction

type Range = tuple[int, int]


def unsaved(cause: str, of_claims: Range, of_articles: Range, now: datetime, *, live: bool) -> Task:
    return Task(
        id=0,
        cause=cause,
        live=live,
        first_claim=of_claims[0],
        last_claim=of_claims[1],
        first_article=of_articles[0],
        last_article=of_articles[1],
        created_at=now,
    )


def add(db: Transaction, cause: str, of_claims: Range, of_articles: Range, *, live: bool) -> Task:
    task = unsaved(cause, of_claims, of_articles, db.now, live=live)
    task.id = db.new_id()
    return db.add(task)


def owe_for_articles(db: Transaction, cause: Cause, numbers: list[int]) -> None:
    """Articles with these new numbers owe their pairs with every claim numbered before them."""
    if numbers and claims.any_tracked(db):
        add(db, cause, (0, numbers[0] - 1), (numbers[0], numbers[-1]), live=True)


def owe_for_claims(db: Transaction, cause: Cause, numbers: list[int]) -> None:
    """Claims with these new numbers owe their pairs with every article numbered before them."""
    if not numbers or not articles.exist(db):
        return
    # A long list of claims comes in many batches, and should pass over the articles once.
    untouched = select(Task).where(
        Task.cause == cause,
        Task.last_claim == numbers[0] - 1,
        Task.first_article == 0,
        Task.last_article == Task.first_claim - 1,
        Task.attempts == 0,
    )
    if previous := db.first(untouched):
        previous.last_claim = numbers[-1]
    else:
        add(db, cause, (numbers[0], numbers[-1]), (0, numbers[0] - 1), live=False)


def next_free(db: Transaction) -> Task | None:
    """The task to do next: live ones first, then the oldest."""
    is_free = or_(col(Task.leased_until).is_(None), col(Task.leased_until) < db.now)
    query = select(Task).where(is_free).order_by(col(Task.live).desc(), col(Task.id))
    return db.first(query)


def held(db: Transaction, task: Task) -> Task | None:
    """The task's row, unless another worker has taken it since."""
    query = select(Task).where(Task.id == task.id, Task.holder == task.holder)
    return db.first(query)


def extend(db: Transaction, task: Task, seconds: float) -> None:
    task.leased_until = db.now + timedelta(seconds=seconds)


def with_cause(db: Snapshot, cause: Cause) -> list[Task]:
    return db.all(select(Task).where(Task.cause == cause))


def unfinished(db: Snapshot) -> list[Task]:
    return db.all(select(Task))


def remain(db: Snapshot) -> bool:
    return db.first(select(Task.id)) is not None


def backlog(db: Snapshot) -> int:
    """How many articles wait to be matched, counted once for each task that holds them."""
    holds = col(Article.number).between(Task.first_article, Task.last_article)
    return db.one(select(func.count()).select_from(Task).join(Article, holds))


def last_number(db: Snapshot) -> int:
    return db.one(select(Counter.last_number))
