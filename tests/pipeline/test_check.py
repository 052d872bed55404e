import pytest
import sqlalchemy as sa

from stancewatch.pipeline.check import check_results
from support.desk import AGREES, AGREES_TOO, article, claim


def tamper(desk, *statements):
    desk.run(claim(), article(AGREES), article(AGREES_TOO, "https://b.example/1"))
    assert deep_faults(desk) == []
    with desk.write() as db:
        for statement in statements:
            db.session.connection().execute(sa.text(statement))


def deep_faults(desk):
    return [fault for faults in check_results(desk, desk.worker.matcher()) for fault in faults]


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE tally SET articles = 3", "a recount gives (2,"),
        ("UPDATE tally SET stories = 1", "a recount gives"),
        ("DELETE FROM tally", "a recount gives"),
        ("UPDATE result SET stance = 'discuss'", "does not follow from its result"),
        ("DELETE FROM feed WHERE cursor = 1", "feed does not add up"),
    ],
)
def test_check_finds_what_is_wrong(desk, statement, fault):
    tamper(desk, statement)
    assert fault in desk.faults()[0]


def test_only_the_deep_check_finds_a_pair_that_was_never_stored(desk):
    tamper(desk, *(f"DELETE FROM {table}" for table in ("feed", "band", "vote", "tally", "result")))
    assert desk.faults() == []
    assert ["matching again gives agree" in fault for fault in deep_faults(desk)] == [True, True]
