"""Count the votes into tallies, and read the tallies."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import sqlalchemy as sa
from sqlmodel import col, func, select

from stance_models.vocabulary import STANCES
from stancewatch.rows import TallyRow
from stancewatch.store.tables import Claim, Tally, Task, Vote, Wording
from stancewatch.store.transaction import Snapshot, Transaction, is_among


def recount(db: Transaction, claim_ids: Iterable[int]) -> None:
    """Outlets and stories are distinct counts, which no increment could keep right."""
    db.session.flush()
    claim_ids = set(claim_ids)
    counts = sa.select(
        col(Vote.claim_id),
        col(Vote.stance),
        func.count(),
        func.count().filter(col(Vote.unsure)),
        func.count(col(Vote.outlet).distinct()),
        func.count(col(Vote.story).distinct()),
    ).group_by(col(Vote.claim_id), col(Vote.stance))
    columns = ["claim_id", "stance", "articles", "unsure", "outlets", "stories"]
    connection = db.session.connection()
    for test in is_among(Tally.claim_id, claim_ids):
        connection.execute(sa.delete(Tally).where(test))
    for test in is_among(Vote.claim_id, claim_ids):
        connection.execute(sa.insert(Tally).from_select(columns, counts.where(test)))


def of_claim(db: Snapshot, claim_id: int) -> list[Tally]:
    return db.all(select(Tally).where(Tally.claim_id == claim_id))


def rows(db: Snapshot) -> Iterator[TallyRow]:
    """A row for each tracked claim, in the order of their ids."""
    is_owed = col(Claim.number).between(Task.first_claim, Task.last_claim)
    pending = sa.exists().where(is_owed, ~col(Task.live))
    query = (
        select(Claim.key, Wording.text, pending, Tally)
        .join(Wording, col(Wording.id) == Claim.wording_id)
        .outerjoin(Tally, col(Tally.claim_id) == Claim.id)
        .where(col(Claim.tracked))
        .order_by(db.bytewise(Claim.key))
    )
    for (key, text, is_pending), group in groupby(db.stream(query), lambda row: row[:3]):
        counted = [tally for *_, tally in group if tally is not None]
        agree, disagree, discuss = _by_stance(counted, "articles").values()
        yield TallyRow(
            claim_id=key,
            claim=text,
            agree=agree,
            disagree=disagree,
            discuss=discuss,
            unsure=sum(tally.unsure for tally in counted),
            outlets=_by_stance(counted, "outlets"),
            stories=_by_stance(counted, "stories"),
            pending=is_pending,
        )


def _by_stance(counted: list[Tally], column: str) -> dict[str, int]:
    none = {stance.value: 0 for stance in STANCES}
    return none | {tally.stance: getattr(tally, column) for tally in counted}
