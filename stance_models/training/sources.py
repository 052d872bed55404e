"""What a model is trained on, and how much of each. The shipped model's recipe is `_recipe`."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stance_models.evaluation.data import Example, is_data_root, read_examples
from stance_models.evaluation.splits import split
from stance_models.training.stories import FLIPPED, Story, story_examples
from stance_models.vocabulary import Stance

_DENYING = (
    "It is not true that {}",
    "It is false that {}",
    "Reports that {} are false",
    "The story that {} is a hoax",
    "The rumour that {} is untrue",
)


@dataclass(frozen=True)
class Source:
    name: str
    training: list[Example]
    held_out: list[Example]
    draws: int
    """How many of its related pairs the stance stage is shown, counting repeats."""
    negatives: int = 0
    """How many unrelated pairs it is shown."""
    plain_claims: bool = False
    """No claim is a denial, so an article that disagrees holds one."""
    strangers: Sequence[str] = ()
    """Claims on none of its topics, as most are when thousands are tracked."""


def read_sources(paths: list[Path], stories: list[Story]) -> list[Source]:
    """Read each path. The written stories are always among the sources."""
    sources = []
    for path in paths:
        if is_data_root(path):
            sources += _recipe(path)
        else:
            training, held_out = split(read_examples(path, "train"))
            related = sum(example.stance is not Stance.UNRELATED for example in training)
            draws = min(2 * related, 20_000)
            sources.append(Source(path.name, training, held_out, draws, negatives=draws // 5))
    # The stories keep their share however little else there is, and a sixth can supply a trial.
    scale = min(1, sum(source.draws for source in sources) / 17_000)
    written = split(story_examples(stories[:: 1 if scale > 0.01 else 6]))
    return [*sources, Source("stories", *written, round(7_500 * scale), round(1_300 * scale))]


def _recipe(root: Path) -> list[Source]:
    def read(name: str) -> tuple[list[Example], list[Example]]:
        return split(read_examples(root / name, "train"))

    emergent = read("emergent/pairs.jsonl")
    headlines = read("emergent/headline_pairs.jsonl")
    facts = read("pairs/fm2_train.jsonl")
    with (root / "pairs/negations.jsonl").open(encoding="utf-8") as lines:
        strangers = [json.loads(line)["sentence"] for line in lines][-4_000:]
    strangers += [example.claim for example in facts[0]]
    return [
        Source("fnc-1", *read("fnc-1"), 10_000, negatives=2_000, strangers=strangers),
        Source("emergent", *emergent, 3_000, negatives=500, plain_claims=True),
        Source("emergent denied", _denied(emergent[0]), [], 500),
        Source("emergent headlines", *headlines, 1_500, negatives=200, plain_claims=True),
        Source("fm2", *facts, 2_000, negatives=100),
    ]


def _denied(examples: list[Example]) -> list[Example]:
    """The same articles against a denial of each claim."""
    rng = random.Random(0)
    return [
        replace(each, claim=rng.choice(_DENYING).format(each.claim), stance=FLIPPED[each.stance])
        for each in examples
    ]
