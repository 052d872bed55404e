import pytest

from support.desk import AGREES, AGREES_TOO, BRIDGE, DENIES, article, claim

EARLY, LATE = "2026-03-01T08:00Z", "2026-03-02T08:00Z"
COOKIES = "We use cookies to improve your experience. Accept all cookies."


def test_one_article_under_several_addresses_votes_once(desk):
    addresses = ["http://a.example/s?id=1&amp;utm_source=x", "https://a.example/s?id=1"]
    outcomes = desk.run(claim(), *(article(AGREES, url) for url in addresses))
    desk.run(article(AGREES, "https://a.example/s?id=2"))
    assert outcomes == ["stored", "stored", "repeated"]
    assert {row.url for row in desk.export()} == {f"https://a.example/s?id={n}" for n in (1, 2)}
    assert desk.tallies()["bridge"].outlets["agree"] == 1


def test_two_files_that_both_count_from_one_overwrite_nothing(desk):
    desk.run(claim(), article(AGREES, None, id="1"), article(DENIES, None, id="1"))
    assert desk.counts() == (1, 1, 0)


def test_an_id_names_an_article_within_its_source(desk):
    desk.run(claim(), *(article(text, None, id="1", source="wire") for text in (AGREES, DENIES)))
    assert desk.counts() == (0, 1, 0)


@pytest.mark.parametrize("step", [1, -1])
def test_merged_articles_show_the_smallest_id_and_quote_its_text(desk, step):
    texts = [AGREES_TOO, AGREES_TOO.replace(" a ", "  a ")][::step]
    desk.run(claim(), article(texts[0], None, id="10"), article(texts[1], None, id="9"))
    assert [(row.article_id, row.evidence) for row in desk.export()] == [("9", (texts[1],))]


@pytest.mark.parametrize(
    ("crawls", "counts"),
    [
        ([(AGREES, EARLY), (DENIES, LATE)], (0, 1, 0)),
        ([(DENIES, LATE), (AGREES, EARLY)], (0, 1, 0)),
        ([(AGREES, None), (DENIES, None)], (0, 1, 0)),
        ([(AGREES, None), (DENIES, None), (AGREES, None)], (0, 1, 0)),
        ([(AGREES, EARLY), (DENIES, None), (AGREES, EARLY)], (0, 1, 0)),
        ([(AGREES, LATE), (DENIES, None), (AGREES_TOO, EARLY)], (0, 1, 0)),
        ([(AGREES, EARLY), (DENIES, None), (AGREES, LATE)], (1, 0, 0)),
        ([(AGREES, "2999-01-01T00:00Z"), (DENIES, EARLY)], (0, 1, 0)),
        ([(DENIES, EARLY), (COOKIES, LATE)], (0, 1, 0)),
        ([(COOKIES, LATE), (DENIES, EARLY)], (0, 1, 0)),
    ],
)
def test_which_crawl_counts(desk, crawls, counts):
    desk.run(claim())
    for text, fetched_at in crawls:
        desk.run(article(text, fetched_at=fetched_at))
    assert desk.counts() == counts


def test_a_title_is_judged_and_marked_until_the_body_comes(desk):
    desk.run(claim(), article("", title=BRIDGE, fetched_at=LATE))
    assert [(row.judged_on, row.evidence) for row in desk.export()] == [("title", (BRIDGE,))]
    desk.run(article(DENIES, fetched_at=EARLY))
    assert [(row.judged_on, row.stance) for row in desk.export()] == [("body", "disagree")]
    assert [entry.cause for entry in desk.feed()] == ["live", "edit"]


def test_an_article_in_another_language_is_stored_and_never_judged(desk):
    text = (
        "El puente del puerto de Port Averly (harbour bridge) cerrará en mayo, según confirmó el "
        "lunes el ayuntamiento, que también anunció que habrá un transbordador para los vecinos."
    )
    assert desk.run(claim(), article(text)) == ["stored", "skipped"]
    assert desk.export() == []


def test_a_link_to_the_story_is_no_coverage(desk):
    recipe = f"Simmer the lentils for twenty minutes, then season them.\n\nRead more: {BRIDGE}"
    desk.run(claim(), article(recipe))
    assert desk.export() == []


def test_characters_that_databases_refuse_are_stored(desk):
    desk.run(claim(), article(AGREES + " \ud83d \x00", title="Bridge\x0bnews", id=2**40))
    assert [row.article_id for row in desk.export()] == [str(2**40)]
