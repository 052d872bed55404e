"""Which topics training never sees."""

import json
import zlib
from functools import cache
from pathlib import Path

from stance_models.evaluation.data import Example


@cache
def rumour_topics() -> frozenset[str]:
    """The held-out FNC-1 training topics, and the Emergent claims about the same events."""
    lists = json.loads(Path(__file__).with_name("held_out.json").read_text("utf-8"))
    return frozenset(topic for topics in lists.values() for topic in topics)


def split(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Split into training and held-out examples: by the lists, or else by a hash of the topic."""
    listed = any(example.topic in rumour_topics() for example in examples)
    training: list[Example] = []
    held_out: list[Example] = []
    for example in examples:
        topic = example.topic
        is_held = topic in rumour_topics() if listed else zlib.crc32(topic.encode()) % 6 == 0
        (held_out if is_held else training).append(example)
    return training, held_out
