import random

import numpy as np
import pytest
import torch
from scipy.special import softmax

from stance_models.base_files import READER
from stance_models.evaluation.data import read_examples
from stance_models.evaluation.measures import BEHAVIOUR
from stance_models.evidence import Cues
from stance_models.model_file import ModelFile
from stance_models.options import Options
from stance_models.prompts import Prompter
from stance_models.stance import Reader
from stance_models.terms import TermTable
from stance_models.training import fine_tune, network
from stance_models.training.lessons import as_lessons
from stance_models.training.stories import read_stories, story_examples
from support.command import rows, stancewatch, write_lines
from support.desk import BRIDGE, DENIES


@pytest.fixture(scope="module")
def parts():
    return ModelFile.read().parts


@pytest.fixture(scope="module")
def lessons(parts):
    prompter = Prompter(READER.fetch("tokenizer.json", Options().bases), Cues(**parts["cues"]))
    cases = random.Random(0).sample(read_examples(BEHAVIOUR, "test"), 40)
    return as_lessons(cases, TermTable(**parts["rarities"]), prompter)


def test_the_served_model_answers_as_the_trained_one_does(parts, lessons):
    prompts = [tokens for tokens, _ in lessons]
    # The longest that is served, where distances are clipped.
    prompts.append((prompts[0][:-1] * 20)[:255] + prompts[0][-1:])
    trained = network.load_network(Options().bases)
    network.set_adapter(trained, parts["adapter"])
    with torch.inference_mode():
        wanted = softmax([network.logits_of(trained, [x])[0].numpy() for x in prompts], axis=1)
    reader = Reader(parts["adapter"], parts["ranges"], Options())
    served = softmax([reader.logits(tuple(prompt)) for prompt in prompts], axis=1)
    assert (served.argmax(axis=1) == wanted.argmax(axis=1)).mean() >= 0.95
    assert np.abs(served - wanted).max(axis=1).mean() < 0.03


def test_fine_tuning_resumes_to_the_same_adapter(lessons, tmp_path, monkeypatch):
    monkeypatch.setattr(fine_tune, "_CHECKPOINT_STEPS", 1)
    short = [(tokens[:1] + tokens[-12:], stance) for tokens, stance in lessons]
    steps = []

    def tune(name, stop_at=None):
        def progress(_, step, __):
            steps.append(step)
            if step == stop_at:
                raise KeyboardInterrupt

        return fine_tune.fine_tune(short, short[:4], tmp_path / name, Options().bases, progress)

    whole = tune("whole.pt")
    with pytest.raises(KeyboardInterrupt):
        tune("cut.pt", stop_at=2)
    resumed = tune("cut.pt")
    assert steps == [1, 2, 3, 1, 2, 3]
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)
    assert all(array.any() for array in whole.values())


def test_train_writes_a_model_that_predict_serves(tmp_path, monkeypatch):
    pairs = [
        {"claim": x.claim, "text": x.article.text, "stance": x.stance, "topic": f"own {x.topic}"}
        for x in random.Random(0).sample(story_examples(read_stories()), 24)
    ]
    model = tmp_path / "own.safetensors"
    monkeypatch.setenv("STANCEWATCH_CACHE_DIR", str(tmp_path / "cache"))
    stancewatch("train", write_lines(tmp_path / "pairs.jsonl", pairs), "--out", model)
    pair = write_lines(tmp_path / "pair.jsonl", [{"claim": BRIDGE, "text": DENIES}])
    assert rows("predict", pair, "--model", model)[0]["stance"] == "disagree"
    assert ModelFile.read(model).version != ModelFile.read().version
    assert not list(tmp_path.glob("*.pt"))
