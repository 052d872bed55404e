"""The same events give the same tallies, however they arrive."""

import random
from datetime import UTC, datetime

import pytest

from stancewatch import intake
from stancewatch.events import Label
from stancewatch.pipeline.articles import Crawl
from support.command import ROOT
from support.desk import AGREES, BRIDGE, DENIES, DISCUSSES, OFF_TOPIC, WATER, Desk, article, claim


def events():
    edited = article(AGREES, "https://edit.example/1", fetched_at="2026-03-01T08:00Z")
    relaid = article(DISCUSSES + " " * 2, "https://same.example/1", fetched_at="2026-03-01T08:00Z")
    bridge = claim(updated_at="2026-02-02T00:00Z")

    def label(read, stance, day):
        at = datetime(2026, 4, day, tzinfo=UTC)
        return Label(
            "bridge", stance, read.key, None, "desk", at, bridge.wording, Crawl.of(read).hash
        )

    return [
        *intake.read_articles(str(ROOT / "examples/articles.jsonl"), intake.ReadOptions()),
        claim("The ferry was sold", updated_at="2026-02-01T00:00Z", since="2026-01-01"),
        bridge,
        claim(WATER, id=None),
        claim(WATER.upper(), id=None),
        edited,
        article(DENIES, "http://www.edit.example/1?utm_source=x", fetched_at="2026-03-02T08:00Z"),
        article("", "https://edit.example/1", title=BRIDGE, fetched_at="2026-03-03T08:00Z"),
        article(AGREES, "https://tie.example/1", fetched_at="2026-03-01T08:00Z"),
        article(DENIES, "https://tie.example/1", fetched_at="2026-03-01T08:00Z"),
        article(AGREES, "https://gone.example/1", fetched_at="2026-03-01T08:00Z"),
        article(OFF_TOPIC, "https://gone.example/1", fetched_at="2026-03-02T08:00Z"),
        article(AGREES, "https://old.example/1"),
        article(AGREES, "https://old.example/1", published_at="2019-05-01"),
        article(AGREES, None, id="10"),
        article(AGREES.upper(), None, id="9"),
        relaid,
        article(DISCUSSES, "https://same.example/1", fetched_at="2026-03-02T08:00Z"),
        label(edited, "discuss", 1),
        label(relaid, "agree", 1),
        label(relaid, "disagree", 2),
    ]


def outcome(desk):
    return desk.tallies(), desk.export()


@pytest.fixture(scope="module")
def expected(tmp_path_factory, cascade):
    with Desk(str(tmp_path_factory.mktemp("order") / "at-once.db"), cascade) as desk:
        desk.run(*events())
        assert min(desk.counts()) > 0
        assert [row.stance for row in desk.export() if row.decided_by == "desk"] == ["disagree"]
        return outcome(desk)


@pytest.mark.parametrize("seed", range(9))
def test_any_order_batching_and_repetition_gives_the_same_tallies(desk, expected, seed):
    rng = random.Random(seed)
    stream = events()
    stream += rng.choices(stream, k=rng.randrange(40))
    rng.shuffle(stream)
    if seed % 3:
        # All the claims first, or all of them last.
        stream.sort(key=lambda event: hasattr(event, "warning"), reverse=seed % 3 == 1)

    while stream:
        size = rng.choice([1, 1, 2, 5, 30])
        desk.accept(*stream[:size])
        del stream[:size]
        for _ in range(rng.randrange(3)):
            desk.worker.step()
        assert desk.faults() == []
    desk.run()

    assert outcome(desk) == expected
    feed = desk.feed()
    assert [entry.cursor for entry in feed] == list(range(1, len(feed) + 1))
    desk.run(*events())
    assert (outcome(desk), desk.feed()) == (expected, feed)
