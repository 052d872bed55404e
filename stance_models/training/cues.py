"""Fit the model that finds sentences which deny or correct."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from stance_models.evaluation.data import Example
from stance_models.evidence import Cues, cue_features
from stance_models.sentences import Sentences
from stance_models.terms import TermTable
from stance_models.training.stories import Story
from stance_models.vocabulary import Article, Stance

# A term used in fewer topics than this is about a subject, and says nothing of denial.
_TOPICS = 5

type _Sample = tuple[list[int], bool, str]


def fit_cues(stories: Iterable[Story], examples: Iterable[Example]) -> Cues:
    """Learn from the stories' marked sentences, then from articles with only a label each.

    An article that denies its claim does so somewhere: the first model says where.
    """
    samples: list[_Sample] = []
    for story in stories:
        samples += _samples(" ".join(story.background), False, story.topic)
        for text in story.texts:
            samples += _samples(text.deciding, text.stance is Stance.DISAGREE, story.topic)
    denials = []
    for example in examples:
        if example.stance is Stance.DISAGREE:
            denials.append(example)
        else:
            samples += _samples(example.article.content, False, example.topic)

    first = _fit(samples)
    for example in denials:
        if sentences := Sentences.of(example.article):
            likeliest = sentences.texts[first.doubt(sentences).argmax()]
            samples += _samples(likeliest, True, example.topic)
    return _fit(samples)


def _samples(text: str, denies: bool, topic: str) -> list[_Sample]:
    sentences = Sentences.of(Article(text))
    owners, ids = cue_features(sentences)
    return [(ids[owners == each].tolist(), denies, topic) for each in range(len(sentences))]


def _fit(samples: list[_Sample]) -> Cues:
    topics = defaultdict(set)
    for ids, _, topic in samples:
        for feature in ids:
            topics[feature].add(topic)
    vectoriser = DictVectorizer()
    features = vectoriser.fit_transform(
        {feature: 1 for feature in ids if len(topics[feature]) >= _TOPICS} for ids, _, _ in samples
    )
    model = LogisticRegression(alpha=4, class_weight={False: 1, True: 4}, max_iter=500)
    model.fit(features, [denies for _, denies, _ in samples])
    table = TermTable.of(dict(zip(vectoriser.feature_names_, model.coef_[0], strict=True)), 0)
    return Cues(table.ids, table.values, model.intercept_.astype(np.float32))
