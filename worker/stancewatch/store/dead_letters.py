"""Keep and list what could not be used."""

import hashlib
from collections.abc import Iterable, Iterator

from sqlmodel import col, select

from stancewatch.events import Reject
from stancewatch.store.tables import DeadLetter
from stancewatch.store.transaction import Snapshot, Transaction


def keep(db: Transaction, rejects: Iterable[Reject]) -> None:
    """Store each reject once, however often its file is read."""
    by_digest = {hashlib.sha256(repr(reject).encode()).hexdigest(): reject for reject in rejects}
    known = set(db.among(select(DeadLetter.digest), DeadLetter.digest, by_digest))
    for digest, reject in by_digest.items():
        if digest not in known:
            db.add(
                DeadLetter(
                    id=db.new_id(),
                    digest=digest,
                    kind=reject.kind,
                    origin=reject.origin,
                    line=reject.line,
                    reason=reject.reason,
                    raw=reject.raw,
                    created_at=db.now,
                )
            )


def listed(db: Snapshot) -> Iterator[DeadLetter]:
    return db.stream(select(DeadLetter).order_by(col(DeadLetter.id)))
