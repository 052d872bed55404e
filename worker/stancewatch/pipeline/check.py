"""Recount every tally from the results and labels, by another road than the one that kept it."""

from collections.abc import Iterator

from stancewatch.pipeline.matching import Matcher
from stancewatch.pipeline.stories import band_keys, find_stories
from stancewatch.pipeline.vote import decide
from stancewatch.pipeline.voting import choice_of, gather
from stancewatch.rows import Cause
from stancewatch.store import articles, claims, tallies, tasks, votes
from stancewatch.store.database import Database
from stancewatch.store.tables import Claim, Task, Vote
from stancewatch.store.transaction import Snapshot

_ARTICLES_AT_ONCE = 64


def check_claims(db: Snapshot) -> Iterator[list[str]]:
    """For each claim, what is wrong with its votes, tally and feed."""
    unfinished = tasks.unfinished(db)
    for claim in claims.every(db):
        cast = votes.of_claim(db, claim.id)
        faults = [*_check_tally(db, claim, cast), *_check_votes(db, claim, cast, unfinished)]
        if votes.folded_feed(db, claim.id) != {vote.article_id: vote.stance for vote, _ in cast}:
            faults.append("its feed does not add up to its votes")
        yield [f"Claim {claim.key}: {fault}." for fault in faults]


def _check_tally(db: Snapshot, claim: Claim, cast: list[tuple[Vote, bytes]]) -> Iterator[str]:
    stories = find_stories(
        {vote.id: signature for vote, signature in cast},
        {vote.id: band_keys(claim.id, signature) for vote, signature in cast},
        known={},
    )
    kept = {
        tally.stance: (tally.articles, tally.unsure, tally.outlets, tally.stories)
        for tally in tallies.of_claim(db, claim.id)
    }
    for stance in sorted(kept.keys() | {vote.stance for vote, _ in cast}):
        its = [vote for vote, _ in cast if vote.stance == stance]
        recount = (
            len(its),
            sum(vote.unsure for vote in its),
            len({vote.outlet for vote in its} - {None}),
            len({stories[vote.id] for vote in its}),
        )
        if recount != kept.get(stance):
            yield (
                f"under {stance} its tally of articles, unsure, outlets and stories is "
                f"{kept.get(stance, (0, 0, 0, 0))}, and a recount gives {recount}"
            )


def _check_votes(
    db: Snapshot, claim: Claim, cast: list[tuple[Vote, bytes]], unfinished: list[Task]
) -> Iterator[str]:
    if claim.number is None:
        return
    choices = {vote.article_id: choice_of(vote) for vote, _ in cast}
    for facts in gather(db, votes.pairs_of(db, claim.id)):
        is_owed = any(task.holds(claim.number, facts.article.number) for task in unfinished)
        if not is_owed and decide(facts) != choices.get(facts.article.id):
            yield f"the vote of {facts.article.name} does not follow from its result and labels"


def check_results(database: Database, matcher: Matcher) -> Iterator[list[str]]:
    """Match every pair again, a few articles at a time, and say where the stored results differ."""
    with database.read() as db:
        last, now = tasks.last_number(db), db.clock()
        unfinished = tasks.unfinished(db)
    span = tasks.unsaved(Cause.RESCORE, (0, last), (0, last), now, live=False)
    while True:
        span.first_article = 0
        with database.read() as db:
            newest = articles.newest_in(db, span, _ARTICLES_AT_ONCE)
        if not newest:
            return
        span.first_article = newest[-1][0]
        yield list(_check_span(database, matcher, span, unfinished))
        span.last_article = span.first_article - 1


def _check_span(
    database: Database, matcher: Matcher, span: Task, unfinished: list[Task]
) -> Iterator[str]:
    found = {(each.wording_id, each.revision_id): each.match for each in matcher.findings(span)}
    with database.read() as db:
        pairs = votes.pairs_in(db, span) | votes.owners(db, found)
        for facts in gather(db, pairs):
            numbers = facts.claim.number or -1, facts.article.number
            if facts.revision.skip_reason or not span.holds(*numbers):
                continue
            if any(task.holds(*numbers) for task in unfinished):
                continue
            match, result = found.get((facts.wording.id, facts.revision.id)), facts.result
            stored, again = result and result.stance, match and match.stance
            if stored != again:
                yield (
                    f"Claim {facts.claim.key}: article {facts.article.name} is stored as "
                    f"{stored or 'unrelated'}, and matching again gives {again or 'unrelated'}."
                )
