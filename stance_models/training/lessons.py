"""Draw the pairs that the stance stage is shown, as tokens."""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from stance_models.candidates import ClaimIndex, ClaimTerms
from stance_models.evaluation.data import Example
from stance_models.prompts import Prompter
from stance_models.sentences import Sentences
from stance_models.terms import TermCounts, TermTable
from stance_models.training.sources import Source
from stance_models.vocabulary import Article, Stance

type Lesson = tuple[list[int], int]
"""Tokens, and the position of their stance in `Stance`."""


def draw_lessons(sources: list[Source], rarities: TermTable, prompter: Prompter) -> list[Lesson]:
    rng = np.random.default_rng(0)
    drawn: list[Example] = []
    for source in sources:
        related = [each for each in source.training if each.stance is not Stance.UNRELATED]
        drawn += _draw(related, _balance(related), source.draws, rng)
        if source.negatives:
            drawn += _draw(*_hard_negatives(source.training, rarities), source.negatives, rng)
    lessons = as_lessons(drawn, rarities, prompter)
    return [lessons[position] for position in rng.permutation(len(lessons))]


def as_lessons(examples: list[Example], rarities: TermTable, prompter: Prompter) -> list[Lesson]:
    by_article: dict[Article, list[Example]] = defaultdict(list)
    for example in examples:
        by_article[example.article].append(example)
    lessons = []
    for article, group in by_article.items():
        claims = [ClaimTerms.of(example.claim, rarities) for example in group]
        prompts = prompter.prompts(claims, Sentences.of(article))
        for example, prompt in zip(group, prompts, strict=True):
            lessons.append((list(prompt.tokens), list(Stance).index(example.stance)))
    return lessons


def _balance(examples: list[Example]) -> NDArray[np.float64]:
    """Favour the rarer stances, and the articles with few pairs."""
    stances = Counter(example.stance for example in examples)
    articles = Counter(example.article for example in examples)
    return np.array([(stances[e.stance] * articles[e.article]) ** -0.5 for e in examples])


def _draw(
    examples: list[Example], weights: NDArray[np.float64], count: int, rng: np.random.Generator
) -> list[Example]:
    """Systematic sampling: each example is drawn within one of its expected number of times."""
    if not examples:
        return []
    marks = (np.arange(count) + rng.random()) / count
    return [examples[at] for at in np.searchsorted(np.cumsum(weights / weights.sum()), marks)]


def _hard_negatives(
    examples: list[Example], rarities: TermTable
) -> tuple[list[Example], NDArray[np.float64]]:
    """Unrelated pairs, weighted towards those that the earlier stages would let through.

    They are the ones written to be hard, or else each claim against other topics' articles.
    """
    if written := [example for example in examples if example.kind == "other"]:
        return written, np.ones(len(written))
    related = [example for example in examples if example.stance is not Stance.UNRELATED]
    claims = list({example.claim: example.topic for example in related}.items())
    articles = list({example.article: example.topic for example in related}.items())
    index = ClaimIndex([claim for claim, _ in claims], rarities)
    overlap = index.overlap([TermCounts.of_article(article) for article, _ in articles]).tocoo()
    negatives, weights = [], []
    for row, column, shared in zip(*overlap.coords, overlap.data, strict=True):
        (article, its_topic), (claim, topic) = articles[row], claims[column]
        if its_topic != topic and shared > 0.1:
            negatives.append(Example(claim, article, Stance.UNRELATED, topic))
            # The very closest are often one event filed under two topics.
            weights.append(min(shared, 0.4) ** 5)
    # Without this, the few topics that are most alike would supply nearly all.
    totals: dict[str, float] = defaultdict(float)
    for negative, weight in zip(negatives, weights, strict=True):
        totals[negative.topic] += weight
    return negatives, np.array(weights) / np.sqrt([totals[each.topic] for each in negatives])
