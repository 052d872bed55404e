"""Fold claim events into the stored claims."""

from collections.abc import Sequence
from datetime import datetime

from stancewatch import events
from stancewatch.events import Outcome, Receipt
from stancewatch.rows import Cause
from stancewatch.store import claims, tasks
from stancewatch.store.tables import Claim, Wording
from stancewatch.store.transaction import Transaction

_FIELDS = ("tags", "verdict", "checked_at", "tracked", "since", "until")


def accept_claims(db: Transaction, given: Sequence[events.Claim]) -> list[Receipt]:
    stored = claims.by_key(db, (event.key for event in given))
    before = {key: _scope(claim) for key, (claim, _) in stored.items()}
    known = claims.wordings(db, (claim.id for claim, _ in stored.values()))
    wordings = {(wording.claim_id, wording.text): wording for wording in known}

    def wording_of(claim_id: int, event: events.Claim) -> Wording:
        if (claim_id, event.text) not in wordings:
            wordings[claim_id, event.text] = db.add(
                Wording(
                    id=db.new_id(),
                    claim_id=claim_id,
                    hash=event.wording,
                    text=event.text,
                    created_at=db.now,
                )
            )
        return wordings[claim_id, event.text]

    receipts = []
    for event in given:
        if is_new := event.key not in stored:
            first = wording_of(db.new_id(), event)
            claim = Claim(id=first.claim_id, key=event.key, wording_id=first.id, created_at=db.now)
            stored[event.key] = db.add(claim), first
        claim, former = stored[event.key]
        changed = _set_fields(claim, event)
        if _rewords(claim, former, event):
            stored[event.key] = claim, wording_of(claim.id, event)
            claim.wording_id = stored[event.key][1].id
        reworded = stored[event.key][1].hash != former.hash
        outcome = Outcome.STORED if is_new or changed or reworded else Outcome.REPEATED
        receipts.append(Receipt(event, outcome, former.text if reworded else None))

    new = [claim for key, (claim, _) in stored.items() if key not in before]
    edited = [stored[key][0] for key in before if _scope(stored[key][0]) != before[key]]
    renumber(db, Cause.BACKFILL, new)
    renumber(db, Cause.EDIT, edited)
    return receipts


def renumber(db: Transaction, cause: Cause, changed: list[Claim]) -> None:
    """Have each tracked claim meet every stored article afresh."""
    for claim in changed:
        claim.number = db.new_number() if claim.tracked else None
    tasks.owe_for_claims(db, cause, [claim.number for claim in changed if claim.number])


def _scope(claim: Claim) -> tuple[object, ...]:
    """All of a claim that its votes depend on."""
    return claim.wording_id, claim.tracked, claim.since, claim.until


def _set_fields(claim: Claim, event: events.Claim) -> bool:
    changed = False
    for field in _FIELDS:
        held, offered = getattr(claim, field), getattr(event, field)
        offered = list(offered) if isinstance(offered, tuple) else offered
        if offered is None:
            continue
        if _is_newer(claim, field, event.updated_at, offered) and held != offered:
            setattr(claim, field, offered)
            changed = True
    return changed


def _rewords(claim: Claim, current: Wording, event: events.Claim) -> bool:
    if event.updated_at is None and event.wording == current.hash:
        # The model sees case, so which spelling it reads must not depend on which came first.
        return _spelling_rank(event.text) < _spelling_rank(current.text)
    return _is_newer(claim, "text", event.updated_at, event.text)


def _spelling_rank(text: str) -> tuple[bool, int, str]:
    return text.isupper() or text.islower(), sum(map(str.isupper, text)), text


def _is_newer(claim: Claim, field: str, at: datetime | None, offered: object) -> bool:
    """Whether an event's value replaces a field's, noting its date if so.

    An undated event always does. Between dated ones the later wins, whichever came first.
    """
    if at is None:
        return True
    stamp = f"{at.isoformat(timespec='microseconds')} {offered}"
    if stamp < claim.set_at.get(field, ""):
        return False
    claim.set_at = claim.set_at | {field: stamp}
    return True
