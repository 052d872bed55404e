import csv
import random
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import f1_score

from stance_models import Stance
from stance_models.evaluation import metrics
from stance_models.evaluation.data import read_examples
from stance_models.evaluation.measures import BEHAVIOUR, answer, confusion_of
from stance_models.evaluation.splits import split
from stance_models.terms import term_ids
from stance_models.training.sources import read_sources
from stance_models.training.stories import read_stories, story_examples
from support.command import stancewatch
from support.desk import AGREES, BRIDGE, DENIES, OFF_TOPIC


def quietly(*_):
    pass


def test_macro_f1_is_scikit_learns():
    rng = random.Random(0)
    gold, predicted = (rng.choices(list(Stance), k=200) for _ in range(2))
    matrix = metrics.confusion(gold, predicted)
    assert metrics.macro_f1(matrix) == pytest.approx(f1_score(gold, predicted, average="macro"))


def test_the_fnc_score_of_a_worked_example():
    gold = [Stance.AGREE, Stance.AGREE, Stance.DISCUSS, Stance.UNRELATED]
    predicted = [Stance.AGREE, Stance.DISAGREE, Stance.UNRELATED, Stance.UNRELATED]
    assert metrics.fnc_score(metrics.confusion(gold, predicted)) == (1 + 0.25 + 0 + 0.25) / 3.25


def test_the_calibration_error_of_a_worked_example():
    bins = metrics.reliability([0.95, 0.95, 0.55, 0.55], [True, False, True, False])
    assert metrics.calibration_error(bins) == pytest.approx((0.45 + 0.05) / 2)


def test_an_interval_resamples_whole_topics():
    one_good_one_bad = np.array([[100.0, 100], [0, 100]])
    assert metrics.interval(one_good_one_bad, lambda x: x[0] / x[1]) == (0, 1)


@pytest.mark.parametrize(
    ("name", "known"), [("talos", 0.5764), ("athene", 0.6019), ("ucl", 0.5628)]
)
def test_the_winners_submissions_score_as_they_are_known_to(shared_data, name, known):
    gold = [example.stance for example in read_examples(shared_data / "fnc-1", "test")]
    with (shared_data / f"fnc-1/submissions/{name}.csv").open(encoding="utf-8") as file:
        predicted = [Stance(row["Stance"]) for row in csv.DictReader(file)]
    assert metrics.macro_f1(metrics.confusion(gold, predicted)) == pytest.approx(known, abs=1e-4)


def test_evaluate_reads_an_fnc_folder(tmp_path):
    bodies = "".join(f'{n},"{text}"\n' for n, text in enumerate([AGREES, DENIES, OFF_TOPIC]))
    (tmp_path / "bodies.csv").write_text(f"Body ID,articleBody\n{bodies}")
    stances = "".join(f"{BRIDGE},{n},{x}\n" for n, x in enumerate(["agree", "agree", "unrelated"]))
    (tmp_path / "stances.csv").write_text(f"Headline,Body ID,Stance\n{stances}")
    printed = " ".join(stancewatch("evaluate", tmp_path).stdout.split())
    assert "| agree | 1 | 1 | 0 | 0 | 0.667 |" in printed
    assert "Macro-F1 0.833, FNC score 0.667, on 3 pairs." in printed


def test_no_held_out_claim_or_article_is_trained_on(shared_data):
    sources = read_sources([shared_data], read_stories())
    trained, held = (
        {
            text.strip()
            for x in examples
            if x.stance != "unrelated"
            for text in (x.claim, x.article.text)
        }
        for examples in (
            [x for source in sources for x in source.training],
            [x for source in sources for x in source.held_out],
        )
    )
    assert len(held) > 1000
    # Emergent files one headline under two rumours.
    assert [len(text) < 200 for text in trained & held] == [True]


def test_the_behavioural_suite_is_whole_and_shares_no_wording_with_training():
    def runs(text):
        terms = term_ids(text)
        return {tuple(terms[at : at + 10]) for at in range(len(terms) - 9)}

    cases = read_examples(BEHAVIOUR, "test")
    assert list(Counter(case.kind for case in cases).values()) == [30] * 11
    trained = story_examples(read_stories())
    seen = set().union(*(runs(x.claim) | runs(x.article.text) for x in trained))
    assert [x.topic for x in cases if (runs(x.claim) | runs(x.article.text)) & seen] == []


def test_the_shipped_model_keeps_its_floor_on_the_behavioural_suite(cascade):
    answers = answer(cascade, read_examples(BEHAVIOUR, "test")[::2], quietly, "")
    assert np.mean([each.is_right for each in answers]) >= 0.88


def test_the_shipped_model_keeps_its_floor_on_held_out_rumours(cascade, shared_data):
    _, held_out = split(read_examples(shared_data / "emergent/pairs.jsonl", "train"))
    assert metrics.macro_f1(confusion_of(answer(cascade, held_out, quietly, ""))) >= 0.75
