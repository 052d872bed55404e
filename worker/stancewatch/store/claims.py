"""Queries on claims and their wordings."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from stancewatch.events import StancewatchError
from stancewatch.store.tables import Claim, Task, Wording
from stancewatch.store.transaction import Snapshot

_CURRENT = select(Claim, Wording).join(Wording, col(Wording.id) == Claim.wording_id)


def by_key(db: Snapshot, keys: Iterable[str]) -> dict[str, tuple[Claim, Wording]]:
    """Each claim with its current wording."""
    return {claim.key: (claim, wording) for claim, wording in db.among(_CURRENT, Claim.key, keys)}


def named(db: Snapshot, key: str) -> Claim:
    """The claim with the id that a user gave."""
    if claim := db.first(select(Claim).where(Claim.key == key)):
        return claim
    raise StancewatchError(f"No claim has the id {key}. `tally` lists the ids.")


def by_id(db: Snapshot, ids: Iterable[int]) -> dict[int, tuple[Claim, Wording]]:
    return {claim.id: (claim, wording) for claim, wording in db.among(_CURRENT, Claim.id, ids)}


def any_tracked(db: Snapshot) -> bool:
    return db.first(select(Claim.id).where(col(Claim.number).is_not(None))) is not None


def every(db: Snapshot) -> list[Claim]:
    return db.all(select(Claim).order_by(col(Claim.id)))


def wordings(db: Snapshot, claim_ids: Iterable[int]) -> list[Wording]:
    return db.among(select(Wording), Wording.claim_id, claim_ids)


def in_task(task: Task) -> ColumnElement[bool]:
    return col(Claim.number).between(task.first_claim, task.last_claim)


def wordings_in(db: Snapshot, task: Task) -> list[Wording]:
    """The current wordings of the task's claims."""
    query = select(Wording).join(Claim, col(Claim.wording_id) == Wording.id)
    return db.all(query.where(in_task(task)).order_by(col(Claim.number)))


def fingerprint(db: Snapshot, task: Task) -> tuple[int | None, ...]:
    """Equal for two tasks only if they hold the same wordings, since no number is used twice."""
    number = col(Claim.number)
    [row] = db.all(select(func.count(), func.min(number), func.max(number)).where(in_task(task)))
    return tuple(row)
