import doctest
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stance_models
from stance_models import Article, Stance
from stance_models.evaluation.data import read_examples
from stance_models.evaluation.measures import BEHAVIOUR
from stance_models.sentences import Sentences
from support.desk import AGREES, BRIDGE, DENIES, OFF_TOPIC, WATER


def test_the_documented_example_runs():
    assert tuple(doctest.testmod(stance_models)) == (0, 2)


def test_match_needs_no_database_and_no_torch():
    script = f"""
import sys, stance_models
[found] = stance_models.match([{BRIDGE!r}], [{DENIES!r}])
print(found.stance, sorted({{"torch", "sqlalchemy", "stancewatch"}} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "disagree []\n"


def test_a_claim_in_place_of_a_list_is_refused():
    with pytest.raises(TypeError, match="list of claims"):
        stance_models.match(BRIDGE, [AGREES])


def test_positions_hold_past_the_first_batch(cascade):
    articles = iter([OFF_TOPIC] * 300 + [AGREES])
    assert [(x.claim, x.article) for x in cascade.match([WATER, BRIDGE], articles)] == [(1, 300)]


def test_an_answer_depends_on_the_pair_alone(cascade):
    cases = random.Random(0).sample(read_examples(BEHAVIOUR, "test"), 12)
    together = cascade.match([x.claim for x in cases], [x.article for x in cases], near_misses=True)
    assert len(together) >= 10
    fresh = stance_models.Cascade()
    for found in together:
        [alone] = fresh.judge([(cases[found.claim].claim, cases[found.article].article)])
        assert (alone.stance, alone.probabilities, alone.relatedness, alone.spans) == (
            found.stance,
            found.probabilities,
            found.relatedness,
            found.spans,
        )


def test_a_correction_at_the_end_of_a_long_article_is_read(cascade):
    filler = [f"The ferry timetable for week {n} is posted at the quay." for n in range(200)]
    correction = "Correction: this report was wrong. The council says that it is not true."
    [found] = cascade.match([BRIDGE], ["\n\n".join([AGREES, *filler, correction])])
    assert found.stance is Stance.DISAGREE or found.unsure
    assert found.evidence[0] in AGREES
    assert found.evidence[-1] in correction


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n\n",
        "[SEP] [CLS]",
        "harbour bridge " * 5000,
        "x" * 50_000,
        "橋は五月に閉鎖される。" * 200,
    ],
    ids=["empty", "blank", "markers", "run-on", "one-word", "japanese"],
)
def test_odd_texts_and_claims_are_answered(cascade, text):
    pairs = [(BRIDGE, Article(f"{text} {AGREES}")), (BRIDGE, Article(text))]
    pairs += [(text[:2000], Article(text)), ("It is the", Article(text))]
    for (_, article), found in zip(pairs, cascade.judge(pairs), strict=True):
        assert 0 <= found.confidence <= 1
        assert all(passage in article.text for passage in found.evidence)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"ab Z.?\n\r“”é😀\u2028", "Mr. ", "\n\n", "word " * 100])))
def test_sentences_are_in_order_and_lose_no_letter(pieces):
    text = "".join(pieces)
    spans = Sentences.of(Article(text)).spans
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    kept = "".join(text[start:end] for start, end in spans)
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))
