"""The model-labelled stories in `examples/`, spun into pairs.

A story has a claim with four variations, neutral background, and texts that take each stance on
the claim. Each text marks its deciding sentence with « and ».
"""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from stance_models.evaluation.data import Example
from stance_models.vocabulary import STANCES, Article, Stance

FLIPPED = {
    Stance.AGREE: Stance.DISAGREE,
    Stance.DISAGREE: Stance.AGREE,
    Stance.DISCUSS: Stance.DISCUSS,
}


@dataclass(frozen=True)
class Text:
    stance: Stance
    before: str
    deciding: str
    after: str


@dataclass(frozen=True)
class Story:
    topic: str
    claim: str
    paraphrase: str
    opposite: str
    altered: str | None
    other: str
    background: list[str]
    texts: list[Text]


def read_stories() -> list[Story]:
    stories = []
    for path in sorted(Path(__file__).with_name("examples").glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                texts = [
                    Text(stance, *(part.strip() for part in re.split("[«»]", text)))
                    for stance in STANCES
                    for text in record.pop(stance)
                ]
                stories.append(Story(**record, texts=texts))
    return stories


def story_examples(stories: list[Story]) -> list[Example]:
    """Every claim of a story against every text that settles it."""
    rng = random.Random(0)
    return [
        Example(claim, _article(story, text, stories, rng), stance, story.topic, kind)
        for story in stories
        for text in story.texts
        for kind, claim, stance in _claims(story, text.stance)
    ]


def _claims(story: Story, stance: Stance) -> Iterator[tuple[str, str, Stance]]:
    yield "claim", story.claim, stance
    yield "paraphrase", story.paraphrase, stance
    yield "opposite", story.opposite, FLIPPED[stance]
    yield "other", story.other, Stance.UNRELATED
    if story.altered and stance is Stance.AGREE:
        yield "altered", story.altered, Stance.DISAGREE


def _article(story: Story, text: Text, stories: list[Story], rng: random.Random) -> Article:
    """The text alone, or padded with its background, or as one item in a round-up."""
    parts = [text.before, text.deciding, text.after]
    form = rng.random()
    if form > 0.3:
        for sentence in rng.sample(story.background, rng.randint(1, len(story.background))):
            parts.insert(rng.randint(1, len(parts)), sentence)
    if form > 0.8:
        for other in rng.sample(stories, 3):
            aside = rng.choice(other.texts)
            # A correction cut off from its own story could be read as correcting this one.
            news = "" if aside.before or other is story else aside.deciding
            parts.insert(rng.choice([0, len(parts)]), " ".join([news, *other.background]).strip())
    return Article("\n\n".join(filter(None, parts)))
