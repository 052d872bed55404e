"""Store labels, and bind each to the wording and revision that its reviewer read."""

from collections.abc import Sequence

from stancewatch import events
from stancewatch.events import Outcome, Receipt
from stancewatch.intake.text import digest
from stancewatch.pipeline.voting import recast
from stancewatch.rows import Cause
from stancewatch.store import articles, claims, labels, tasks
from stancewatch.store.tables import Article, Label, Revision
from stancewatch.store.transaction import Transaction


def accept_labels(db: Transaction, given: Sequence[events.Label]) -> list[Receipt]:
    digests = [digest(repr(event)) for event in given]
    known = labels.known_digests(db, digests)
    receipts = []
    for event, its_digest in zip(given, digests, strict=True):
        receipts.append(Receipt(event, Outcome.REPEATED if its_digest in known else Outcome.STORED))
        if its_digest not in known:
            known.add(its_digest)
            db.add(
                Label(
                    id=db.new_id(),
                    digest=its_digest,
                    claim_key=event.claim_key,
                    article_key=event.article_key,
                    given_id=event.article_id,
                    stance=event.stance,
                    reviewer=event.reviewer,
                    labelled_at=event.labelled_at,
                    created_at=db.now,
                    wording=event.wording,
                    revision=event.revision,
                )
            )
    return receipts


def bind_labels(db: Transaction) -> None:
    """Make each waiting label count, if all that it names is now here."""
    waiting = labels.waiting(db)
    named = claims.by_key(db, (label.claim_key for label in waiting))
    at_once = set()
    for label in waiting:
        if label.claim_key not in named or not (read := _what_was_read(db, label)):
            continue
        (claim, wording), (article, revision) = named[label.claim_key], read
        label.claim_id, label.article_id, label.revision_id = claim.id, article.id, revision.id
        label.wording, label.revision = label.wording or wording.hash, revision.hash
        if label.wording != wording.hash:
            continue
        if revision.id == article.revision_id:
            at_once.add((claim.id, article.id))
        elif claim.number:
            # It counts only if the edit left the evidence alone, which takes the model to tell.
            pair = (claim.number, claim.number), (article.number, article.number)
            tasks.add(db, Cause.LABEL, *pair, live=True)
    recast(db, at_once, Cause.LABEL)


def _what_was_read(db: Transaction, label: Label) -> tuple[Article, Revision] | None:
    named = articles.named(db, key=label.article_key, given_id=label.given_id)
    revisions = articles.revisions(db, (article.id for article in named))
    found = [
        (article, revision)
        for article in named
        for revision in revisions
        if revision.article_id == article.id
        if (
            revision.hash == label.revision
            if label.revision
            else revision.id == article.revision_id
        )
    ]
    # Two files that both count from 1 share ids, and a guess could label the wrong article.
    return found[0] if len(found) == 1 else None
