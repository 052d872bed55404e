import pytest

from stancewatch.pipeline.accept import accept
from support.desk import AGREES, AGREES_TOO, BRIDGE, DENIES, OFF_TOPIC, WATER, article, claim


def test_a_claim_added_later_meets_the_stored_articles(desk):
    desk.run(article(AGREES), article(OFF_TOPIC, "https://a.example/2"))
    desk.accept(claim())
    assert desk.tallies()["bridge"].pending
    desk.run()
    assert desk.counts() == (1, 0, 0)
    assert not desk.tallies()["bridge"].pending
    assert [entry.cause for entry in desk.feed()] == ["backfill"]


def test_case_quotes_and_spacing_make_no_second_claim_but_not_does(desk):
    again = f'  "{BRIDGE.upper()}" '
    negated = BRIDGE.replace("will", "will not")
    outcomes = desk.run(*(claim(text, id=None) for text in (BRIDGE, again, negated)))
    assert outcomes == ["stored", "repeated", "stored"]
    assert {row.claim for row in desk.tallies().values()} == {BRIDGE, negated}


def test_votes_stand_after_a_rewording_until_its_task_commits(desk):
    desk.run(claim(), article(AGREES))
    [receipt] = accept(desk, [claim(WATER)])
    assert receipt.former_text == BRIDGE
    assert desk.counts() == (1, 0, 0)
    desk.run()
    assert desk.counts() == (0, 0, 0)
    assert [(each.previous_stance, each.stance) for each in desk.feed()] == [
        (None, "agree"),
        ("agree", None),
    ]


def test_a_claim_tracked_again_meets_what_it_missed(desk):
    desk.run(claim(), article(AGREES))
    desk.run(claim(tracked=False), article(DENIES, "https://b.example/1"))
    assert desk.tallies() == {}
    desk.run(claim())
    assert desk.tallies() == {}, "a list without the column must not resume tracking"
    desk.run(claim(tracked=True))
    assert desk.counts() == (1, 1, 0)


def test_since_and_until_leave_out_only_articles_known_to_be_outside(desk):
    dates = ["2026-01-31", "2026-02-01", "2026-02-28T23:00Z", "2026-03-01", None]
    crawl = [
        article(AGREES_TOO, f"https://a.example/{n}", published_at=d) for n, d in enumerate(dates)
    ]
    desk.run(claim(), *crawl)
    assert desk.counts() == (5, 0, 0)
    desk.run(claim(since="2026-02-01", until="2026-02-28"))
    assert sorted(row.url[-1] for row in desk.export()) == ["1", "2", "4"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_list_with_dated_and_undated_changes_gives_the_same_when_read_again(desk, step):
    changes = [claim(WATER, updated_at="2026-02-01T00:00Z"), claim("A bridge will close")][::step]
    for _ in range(2):
        desk.run(*changes)
        assert desk.tallies()["bridge"].claim == changes[-1].text


def test_the_last_day_of_the_calendar_is_stored_in_any_time_zone(desk, monkeypatch):
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    desk.close()
    desk.run(claim(until="9999-12-31"), article(AGREES, published_at="2026-01-01"))
    assert desk.counts() == (1, 0, 0)
