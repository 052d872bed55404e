"""What became of an article, and where it stopped for a claim."""

from collections.abc import Callable, Iterator
from datetime import datetime

from stance_models import vocabulary
from stance_models.candidates import LEAST_OVERLAP
from stance_models.cascade import Cascade
from stance_models.terms import TermCounts
from stance_models.vocabulary import Stage, Stance
from stancewatch.events import Grade
from stancewatch.intake import url_key
from stancewatch.pipeline.vote import Facts, is_outside_window, standing_label
from stancewatch.pipeline.voting import gather
from stancewatch.store import articles, claims, dead_letters, tasks, votes
from stancewatch.store.tables import Article
from stancewatch.store.transaction import Snapshot


def why(
    db: Snapshot, name: str, claim_key: str | None, cascade: Callable[[], Cascade]
) -> Iterator[str]:
    """Explain the article at an address, or with an `article_id`, a line at a time."""
    claim = claims.named(db, claim_key) if claim_key else None
    found = articles.named(db, key=url_key(name)) or articles.named(db, given_id=name)
    if not found:
        yield f"No article has been stored as {name}."
        for letter in dead_letters.listed(db):
            if name.encode(errors="replace") in letter.raw.replace(b"\\/", b"/"):
                yield f"A dead letter names it: {letter.place}: {letter.reason}"
    for article in found:
        yield from _history(db, article)
        if claim is None:
            yield from _votes(db, article)
        else:
            [facts] = gather(db, [(claim.id, article.id)])
            yield from _pair(facts, cascade)


def _time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"


def _history(db: Snapshot, article: Article) -> Iterator[str]:
    yield f"{article.name}: first seen {_time(article.first_seen_at)}"
    for alias in articles.aliases(db, [article.id]):
        parts = {"address": alias.url, "id": alias.given_id, "source": alias.source}
        yield "Came under " + ", ".join(f"{name} {value}" for name, value in parts.items() if value)
    for revision in articles.revisions(db, [article.id]):
        notes = [
            "current" if revision.id == article.revision_id else "not current",
            Grade(revision.grade).name.lower(),
            revision.fetched_at and f"fetched {_time(revision.fetched_at)}",
            revision.skip_reason and f"skipped: {revision.skip_reason}",
        ]
        yield f"Revision {revision.hash}: {', '.join(note for note in notes if note)}"
    if any(
        task.first_article <= article.number <= task.last_article for task in tasks.unfinished(db)
    ):
        yield "It is still waiting to be matched."


def _votes(db: Snapshot, article: Article) -> Iterator[str]:
    cast = votes.on_articles(db, [article.id]).values()
    its_claims = claims.by_id(db, (vote.claim_id for vote in cast))
    for vote in cast:
        claim, wording = its_claims[vote.claim_id]
        yield f"Counted as {vote.stance} on {claim.key}: {wording.text}"
    if not cast:
        yield "Counted on no claim."


def _pair(facts: Facts, load: Callable[[], Cascade]) -> Iterator[str]:
    yield f"Claim {facts.claim.key}: {facts.wording.text}"
    if not facts.claim.tracked:
        yield "The claim is not tracked, so it meets no new article."
    if is_outside_window(facts):
        yield "Not counted: it was published outside the claim's `since` and `until`."
    if label := standing_label(facts):
        yield f"A label from {label.reviewer or 'a reviewer'} decides it: {label.stance}."
    elif facts.labels:
        yield "It has a label, which awaits review because the claim or the evidence has changed."
    if not facts.revision.skip_reason:
        article = vocabulary.Article(facts.revision.text, facts.revision.title)
        yield from _stages(load(), facts.wording.text, article)


def _stages(cascade: Cascade, claim: str, article: vocabulary.Article) -> Iterator[str]:
    [match] = cascade.judge([(claim, article)])
    if match.stage is Stage.CANDIDATES:
        overlap = cascade.index([claim]).overlap([TermCounts.of_article(article)]).sum()
        yield f"Stopped at candidates: overlap {overlap:.3f}, and it needs over {LEAST_OVERLAP}."
    elif match.stance is Stance.UNRELATED:
        yield f"Stopped at {match.stage}: the chance that it is related is {match.relatedness:.3f}."
    else:
        yield (
            f"The model says {match.stance}, with confidence {match.confidence:.2f} "
            f"and relatedness {match.relatedness:.2f}."
        )
    for passage in match.evidence:
        yield f"  > {passage}"
