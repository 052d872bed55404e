import random

from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import DisjointSet

from stancewatch.pipeline.stories import band_keys, find_stories, signature_of
from support.desk import AGREES, DENIES, OFF_TOPIC, article, claim

OTHER_DENIAL = "Reports that the Port Averly harbour bridge will close in May are a hoax."


def test_thirty_copies_are_thirty_articles_and_one_story(desk):
    copies = [article(f"{AGREES} Filed by desk {n}.", f"https://s{n}.example/a") for n in range(30)]
    desk.run(claim(), *copies[:20], article(DENIES, "https://x.example/a"))
    desk.run(*copies[20:], article(OTHER_DENIAL, "https://y.example/a"))
    row = desk.tallies()["bridge"]
    assert (row.agree, row.outlets["agree"], row.stories["agree"]) == (30, 30, 1)
    assert (row.disagree, row.outlets["disagree"], row.stories["disagree"]) == (2, 2, 2)


def test_a_copy_with_one_added_not_is_judged_on_its_own_text(desk):
    negated = AGREES.replace("will close", "will not close")
    desk.run(claim(), article(AGREES), article(negated, "https://b.example/1"))
    assert desk.tallies()["bridge"].stories == {"agree": 1, "disagree": 1, "discuss": 0}


def test_a_story_joins_through_a_shared_copy_and_parts_when_it_goes(desk):
    rng = random.Random(0)
    filler = [" ".join(rng.choices(OFF_TOPIC.lower().split(), k=12)) + "." for _ in range(40)]
    chain = [
        article(
            " ".join([AGREES, *filler[3 * n : 3 * n + 20]]),
            f"https://s{n}.example/a",
            language="en",
        )
        for n in range(7)
    ]
    desk.run(claim(), chain[0], chain[-1])
    assert desk.tallies()["bridge"].stories["agree"] == 2
    desk.run(*chain)
    assert desk.tallies()["bridge"].stories["agree"] == 1
    desk.run(*(article(OFF_TOPIC, each.url) for each in chain[1:-1]))
    assert desk.tallies()["bridge"].stories["agree"] == 2


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 150), min_size=1, max_size=14))
def test_stories_are_the_components_that_comparing_all_pairs_gives(starts):
    signatures = {n: signature_of(range(start, start + 60)) for n, start in enumerate(starts)}
    keys = {n: band_keys(1, signature) for n, signature in signatures.items()}
    components = DisjointSet(signatures)
    for a, one in signatures.items():
        for b, other in signatures.items():
            agreeing = sum(one[at : at + 2] == other[at : at + 2] for at in range(0, len(one), 2))
            if set(keys[a]) & set(keys[b]) and agreeing >= len(one) // 4:
                components.merge(a, b)
    assert find_stories(signatures, keys, {}) == {n: min(components.subset(n)) for n in signatures}
