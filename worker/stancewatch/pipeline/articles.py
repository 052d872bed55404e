"""Fold crawls into the stored articles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from stance_models import vocabulary
from stance_models.terms import TermCounts, article_terms
from stancewatch import events
from stancewatch.events import Outcome, Receipt
from stancewatch.intake import url_key
from stancewatch.intake.text import digest
from stancewatch.pipeline.revisions import Contender, replaces
from stancewatch.pipeline.stories import signature_of
from stancewatch.rows import Cause
from stancewatch.store import articles, tasks
from stancewatch.store.tables import Alias, Article, Revision
from stancewatch.store.transaction import Transaction


@dataclass(frozen=True, slots=True)
class Crawl:
    """An article event with all that is worked out from its text, ahead of the transaction."""

    event: events.Article
    hash: str
    terms: bytes
    signature: bytes

    @classmethod
    def of(cls, event: events.Article) -> Self:
        title, body = article_terms(vocabulary.Article(event.text, event.title))
        return cls(
            event,
            digest(event.title, event.text, event.grade.name, event.skip_reason or "", size=8),
            TermCounts.of(title + body).to_bytes(),
            # Outlets give a wire story their own headline.
            signature_of(body or title),
        )


def accept_articles(db: Transaction, crawls: Sequence[Crawl]) -> list[Receipt]:
    shelf = _Shelf(db, crawls)
    before = {key: _scope(article) for key, article in shelf.articles.items()}
    receipts = [Receipt(crawl.event, shelf.take(crawl)) for crawl in crawls]

    new = [article for key, article in shelf.articles.items() if key not in before]
    edited = [shelf.articles[key] for key in before if _scope(shelf.articles[key]) != before[key]]
    renumber(db, Cause.LIVE, new)
    renumber(db, Cause.EDIT, edited)
    return receipts


def renumber(db: Transaction, cause: Cause, changed: list[Article]) -> None:
    """Have each article meet every tracked claim afresh."""
    for article in changed:
        article.number = db.new_number()
    tasks.owe_for_articles(db, cause, [article.number for article in changed])


def _scope(article: Article) -> tuple[object, ...]:
    """All of an article that its votes depend on."""
    return article.revision_id, article.outlet, article.published_at


class _Shelf:
    """What is stored of the articles in one batch."""

    def __init__(self, db: Transaction, crawls: Sequence[Crawl]) -> None:
        self._db = db
        self.articles = articles.by_key(db, (crawl.event.key for crawl in crawls))
        ids = [article.id for article in self.articles.values()]
        self._by_id = {revision.id: revision for revision in articles.revisions(db, ids)}
        self._by_hash = {(each.article_id, each.hash): each for each in self._by_id.values()}
        self._aliases = {
            (alias.article_id, alias.url, alias.source, alias.given_id)
            for alias in articles.aliases(db, ids)
        }

    def take(self, crawl: Crawl) -> Outcome:
        event = crawl.event
        article = self.articles.get(event.key)
        if article is None:
            seen_before = False
            article = self._add_article(crawl)
        else:
            seen_before = (article.id, crawl.hash) in self._by_hash
            self._revise(article, crawl, seen_before=seen_before)
        self._note_alias(article, event)
        # Each is the least of all that were given, so that their order makes no difference.
        article.url = _least(article.url, event.url, _url_rank)
        article.given_id = _least(article.given_id, event.id, _id_rank)
        article.outlet = _least(article.outlet, event.outlet)
        article.published_at = _least(article.published_at, event.published_at)
        if seen_before:
            return Outcome.REPEATED
        return Outcome.SKIPPED if event.skip_reason else Outcome.STORED

    def _add_article(self, crawl: Crawl) -> Article:
        revision = self._revision(self._db.new_id(), crawl)
        article = Article(
            id=revision.article_id,
            key=crawl.event.key,
            revision_id=revision.id,
            number=0,
            fetched_at=revision.fetched_at,
            first_seen_at=self._db.now,
        )
        self.articles[article.key] = self._db.add(article)
        return article

    def _revise(self, article: Article, crawl: Crawl, *, seen_before: bool) -> None:
        event, current = crawl.event, self._by_id[article.revision_id]
        if event.is_named:
            wins = replaces(
                Contender(event.grade, event.fetched_at, crawl.hash),
                Contender(current.grade, current.fetched_at, current.hash),
                seen_before=seen_before,
                latest=article.fetched_at,
            )
        else:
            # Known only by its text, it has no edits: these differ in case or spacing alone.
            # The one that is quoted is the one whose id is shown.
            offered = -event.grade, _id_rank(event.id), crawl.hash
            wins = offered < (-current.grade, _id_rank(article.given_id), current.hash)
        revision = self._revision(article.id, crawl)
        if event.fetched_at:
            revision.fetched_at = max(revision.fetched_at or event.fetched_at, event.fetched_at)
        if wins:
            article.revision_id = revision.id
            if event.fetched_at or event.grade > current.grade:
                article.fetched_at = event.fetched_at

    def _revision(self, article_id: int, crawl: Crawl) -> Revision:
        if (article_id, crawl.hash) not in self._by_hash:
            event = crawl.event
            revision = Revision(
                id=self._db.new_id(),
                article_id=article_id,
                hash=crawl.hash,
                grade=event.grade,
                skip_reason=event.skip_reason,
                source=event.source,
                fetched_at=event.fetched_at,
                created_at=self._db.now,
                signature=crawl.signature,
                terms=crawl.terms,
                title=event.title,
                text=event.text,
            )
            self._by_id[revision.id] = self._by_hash[article_id, crawl.hash] = self._db.add(
                revision
            )
        return self._by_hash[article_id, crawl.hash]

    def _note_alias(self, article: Article, event: events.Article) -> None:
        alias = article.id, event.url, event.source, event.id
        if any(alias[1:]) and alias not in self._aliases:
            self._aliases.add(alias)
            self._db.add(
                Alias(
                    id=self._db.new_id(),
                    article_id=article.id,
                    url=event.url,
                    url_key=event.url and url_key(event.url),
                    source=event.source,
                    given_id=event.id,
                )
            )


def _least[T](
    held: T | None, offered: T | None, rank: Callable[[T], Any] = lambda x: x
) -> T | None:
    return min((each for each in (held, offered) if each is not None), key=rank, default=None)


def _url_rank(url: str) -> tuple[bool, int, str]:
    """The shortest has no tracking parameters."""
    return not url.startswith("https:"), len(url), url


def _id_rank(given_id: str | None) -> tuple[int, int, str]:
    """Numbers by their value, so that 9 comes before 10."""
    if given_id is None:
        return 2, 0, ""
    return (0, int(given_id), given_id) if given_id.isdecimal() else (1, 0, given_id)
