from datetime import UTC, datetime

from stancewatch.events import Label
from support.desk import AGREES, BRIDGE, DENIES, OFF_TOPIC, article, claim

KEY = article(AGREES).key


def label(stance, day=None, **fields):
    at = day and datetime(2026, 4, day, tzinfo=UTC)
    return Label("bridge", stance, **{"article_key": KEY} | fields, labelled_at=at, reviewer="desk")


def test_a_label_counts_at_once_with_no_work(desk):
    desk.run(claim(), article(AGREES))
    desk.accept(label("discuss"))
    [row] = desk.export()
    assert (row.stance, row.decided_by, row.confidence) == ("discuss", "desk", 1)
    assert desk.feed()[-1].cause == "label"


def test_a_label_waits_for_its_claim_and_article(desk):
    for event in label("discuss"), article(AGREES), claim():
        desk.run(event)
    assert desk.counts() == (0, 0, 1)


def test_a_label_withdraws_a_vote_or_casts_one_that_the_model_missed(desk):
    missed = article(OFF_TOPIC, "https://b.example/1")
    desk.run(claim(), article(AGREES), missed)
    desk.run(label("unrelated"), label("disagree", article_key=missed.key))
    assert desk.counts() == (0, 1, 0)


def test_the_latest_label_wins(desk):
    desk.run(claim(), article(AGREES), label("disagree", day=2), label("discuss", day=1))
    assert desk.counts() == (0, 1, 0)


def test_a_rewording_sends_the_pair_back_until_it_is_confirmed(desk):
    desk.run(claim(), article(AGREES), label("discuss", day=1))
    desk.run(claim(BRIDGE.replace("will close", "will shut")))
    assert desk.counts() == (1, 0, 0)
    desk.run(label("discuss", day=2))
    assert desk.counts() == (0, 0, 1)


def test_a_label_survives_an_edit_only_if_the_evidence_does(desk):
    desk.run(claim(), article(AGREES), label("discuss"))
    desk.run(article(f"{AGREES}\n\nRead more: Ten soups for a cold night"))
    assert desk.counts() == (0, 0, 1)
    desk.run(article(DENIES))
    assert desk.counts() == (0, 1, 0)


def test_an_id_that_two_articles_share_labels_neither_without_the_revision(desk):
    desk.run(claim(), article(AGREES, None, id="1"), article(DENIES, None, id="1"))
    desk.run(label("discuss", article_key=None, article_id="1"))
    assert desk.counts() == (1, 1, 0)
    [read] = [row.revision for row in desk.export() if row.stance == "agree"]
    desk.run(label("discuss", article_key=None, article_id="1", revision=read))
    assert desk.counts() == (0, 1, 1)


def test_a_label_may_name_the_address_that_a_canonical_link_replaced(desk):
    desk.run(claim(), article(AGREES, canonical_link="https://a.example/the-bridge-will-close"))
    desk.run(label("discuss"))
    assert desk.counts() == (0, 0, 1)


def test_a_label_on_what_the_model_missed_lasts_as_long_as_the_text(desk):
    desk.run(claim(), article(OFF_TOPIC), label("agree"))
    desk.run(article(f"{OFF_TOPIC}\n\nRead more: Ten soups for a cold night"))
    assert desk.counts() == (1, 0, 0)
    desk.run(article("Meteors fall thickest after midnight in August."))
    assert desk.counts() == (0, 0, 0)
