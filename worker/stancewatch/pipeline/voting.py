"""Bring the votes on some pairs up to date, with their stories, tallies and feed entries."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import asdict, fields
from typing import Any

from stance_models import vocabulary
from stance_models.furniture import blank_furniture
from stancewatch.pipeline.stories import regroup
from stancewatch.pipeline.vote import Choice, Facts, decide
from stancewatch.rows import Cause
from stancewatch.store import articles, claims, labels, models, tallies, votes
from stancewatch.store.tables import Feed, Label, Result, Vote
from stancewatch.store.transaction import Snapshot, Transaction
from stancewatch.store.votes import Pair


def recast(db: Transaction, pairs: Collection[Pair], cause: Cause) -> None:
    if not pairs:
        return
    standing = votes.on_articles(db, (article for _, article in pairs))
    changed_claims = set()
    broken_stories = set()
    for facts in list(gather(db, pairs)):
        vote = standing.get((facts.claim.id, facts.article.id))
        old, new = choice_of(vote) if vote else None, decide(facts)
        if new == old:
            continue
        changed_claims.add(facts.claim.id)
        place: dict[str, Any] = {"claim_id": facts.claim.id, "article_id": facts.article.id}
        if _is_news(old, new, cause):
            _announce(db, place, old, new, cause)
        if vote and vote.story and (new is None or new.revision_id != vote.revision_id):
            broken_stories.add(vote.story)
        if new and vote:
            vote.sqlmodel_update(asdict(new))
        elif new:
            db.add(Vote(id=db.new_id(), **place, **asdict(new)))
        elif vote:
            votes.withdraw(db, vote)
    regroup(db, broken_stories)
    tallies.recount(db, changed_claims)


def choice_of(vote: Vote) -> Choice:
    return Choice(*(getattr(vote, field.name) for field in fields(Choice)))


def gather(db: Snapshot, pairs: Collection[Pair]) -> Iterator[Facts]:
    """All that the vote on each pair depends on."""
    current_claims = claims.by_id(db, (claim for claim, _ in pairs))
    current_articles = articles.by_id(db, (article for _, article in pairs))
    labelled: dict[tuple[int | None, int | None], list[Label]] = defaultdict(list)
    for label in labels.on_articles(db, current_articles):
        labelled[label.claim_id, label.article_id].append(label)
    revision_ids = {revision.id for _, revision in current_articles.values()}
    revision_ids |= {x.revision_id for group in labelled.values() for x in group if x.revision_id}
    found = votes.results(db, revision_ids, models.in_service(db))
    results = {(result.wording_id, result.revision_id): result for result in found}

    for claim_id, article_id in sorted(pairs):
        claim, wording = current_claims[claim_id]
        article, revision = current_articles[article_id]
        its_labels = labelled[claim_id, article_id]
        compared = {revision.id, *(label.revision_id for label in its_labels)}
        evidence: dict[int | None, tuple[str, ...]] = {}
        if len(compared) > 1:
            for each, (title, text) in articles.texts(db, filter(None, compared)).items():
                evidence[each] = _evidence(title, text, results.get((wording.id, each)))
        result = results.get((wording.id, revision.id))
        yield Facts(claim, wording, article, revision, result, its_labels, evidence)


def _evidence(title: str, text: str, result: Result | None) -> tuple[str, ...]:
    """Where the model quoted nothing, the reviewer had the whole article to go by."""
    if result is None:
        return title, *blank_furniture(text).split()
    return vocabulary.Article(text, title).quote(result.spans)


def _is_news(old: Choice | None, new: Choice | None, cause: Cause) -> bool:
    if old is None or new is None or old.stance != new.stance:
        return True
    counted_alike = (old.unsure, old.outlet, old.label_id) == (new.unsure, new.outlet, new.label_id)
    return cause is not Cause.RESCORE and not counted_alike


def _announce(
    db: Transaction, place: dict[str, Any], old: Choice | None, new: Choice | None, cause: Cause
) -> None:
    withdrawn = {"stance": None, "unsure": False, "result_id": None, "label_id": None}
    said = asdict(new) if new else asdict(old) | withdrawn if old else {}
    db.add(
        Feed(
            cursor=db.new_cursor(),
            previous_stance=old.stance if old else None,
            cause=cause,
            created_at=db.now,
            **place,
            **said,
        )
    )
