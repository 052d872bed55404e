"""Store events and the tasks that they cause, in one transaction and with no model."""

from collections.abc import Iterable, Iterator, Sequence

from stancewatch import settings
from stancewatch.events import Article, Claim, Event, Label, Outcome, Receipt, Reject
from stancewatch.pipeline.articles import Crawl, accept_articles
from stancewatch.pipeline.claims import accept_claims
from stancewatch.pipeline.labels import accept_labels, bind_labels
from stancewatch.store import dead_letters
from stancewatch.store.database import Database


def accept(database: Database, events: Sequence[Event]) -> list[Receipt]:
    """Return a receipt for each event, in order. Once this returns, none of them can be lost.

    Safe to repeat: an event that was taken in before changes nothing.
    """
    claims = [event for event in events if isinstance(event, Claim)]
    crawls = [Crawl.of(event) for event in events if isinstance(event, Article)]
    labels = [event for event in events if isinstance(event, Label)]
    rejects = [event for event in events if isinstance(event, Reject)]

    with database.write() as db:
        receipts: dict[type, Iterator[Receipt]] = {
            Claim: iter(accept_claims(db, claims)),
            Article: iter(accept_articles(db, crawls)),
            Label: iter(accept_labels(db, labels)),
            Reject: (Receipt(reject, Outcome.REJECTED) for reject in rejects),
        }
        bind_labels(db)
        dead_letters.keep(db, rejects)
    return [next(receipts[type(event)]) for event in events]


def accept_all(database: Database, events: Iterable[Event]) -> Iterator[Receipt]:
    """Take in a stream of any length, a batch at a time."""
    batch: list[Event] = []
    size = 0
    for event in events:
        batch.append(event)
        if isinstance(event, Article | Reject):
            size += len(event.text if isinstance(event, Article) else event.raw)
        if len(batch) >= settings.ACCEPT_RECORDS or size >= settings.ACCEPT_CHARACTERS:
            yield from accept(database, batch)
            batch, size = [], 0
    if batch:
        yield from accept(database, batch)
