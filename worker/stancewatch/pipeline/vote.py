"""The vote on one pair, as a pure function of what is current."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from stance_models.vocabulary import Stance
from stancewatch.store.tables import Article, Claim, Label, Result, Revision, Wording


@dataclass(frozen=True, slots=True)
class Facts:
    claim: Claim
    wording: Wording
    article: Article
    revision: Revision
    result: Result | None
    """Of the model in service, on this wording and revision."""
    labels: Sequence[Label]
    evidence: Mapping[int | None, tuple[str, ...]]
    """Of the current revision and each labelled one, where those are not all the same."""


@dataclass(frozen=True, slots=True)
class Choice:
    """The fields of a vote that follow from its facts."""

    stance: str
    unsure: bool
    outlet: str | None
    wording_id: int
    revision_id: int
    result_id: int | None
    label_id: int | None


def decide(facts: Facts) -> Choice | None:
    """None where the pair does not count."""
    label = standing_label(facts)
    result = None if facts.revision.skip_reason else facts.result
    decider = label or result
    if decider is None or decider.stance == Stance.UNRELATED or is_outside_window(facts):
        return None
    return Choice(
        stance=decider.stance,
        unsure=isinstance(decider, Result) and decider.unsure,
        outlet=facts.article.outlet,
        wording_id=facts.wording.id,
        revision_id=facts.revision.id,
        result_id=result.id if result else None,
        label_id=label.id if label else None,
    )


def standing_label(facts: Facts) -> Label | None:
    """The latest label whose reviewer saw this wording and this evidence."""
    evidence = facts.evidence.get(facts.revision.id, ())
    standing = [
        label
        for label in facts.labels
        if label.wording == facts.wording.hash
        and facts.evidence.get(label.revision_id, ()) == evidence
    ]
    return max(standing, key=_recency, default=None)


def _recency(label: Label) -> tuple[object, ...]:
    if label.labelled_at is None:
        return label.created_at, label.id, ""
    return label.labelled_at, 0, label.digest


def is_outside_window(facts: Facts) -> bool:
    published, since, until = facts.article.published_at, facts.claim.since, facts.claim.until
    return published is not None and not (since or published) <= published <= (until or published)
