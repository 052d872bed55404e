"""Which crawl of an article is the one that counts."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Contender:
    grade: int
    fetched_at: datetime | None
    hash: str


def replaces(
    crawl: Contender, current: Contender, *, seen_before: bool, latest: datetime | None
) -> bool:
    """Whether a crawl replaces the current revision.

    `latest` is the time of the latest dated crawl at the current grade. It is later than the
    current revision's own when an undated edit has come since.
    """
    if crawl.grade != current.grade:
        return crawl.grade > current.grade
    if crawl.fetched_at is None:
        return not seen_before
    if latest is None or crawl.fetched_at > latest:
        return True
    # Two texts fetched at one instant: any fixed choice will do, so long as arrival plays no part.
    return crawl.fetched_at == latest == current.fetched_at and crawl.hash < current.hash
