"""The table of measures that a shipped model is held to."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

import numpy as np

from stance_models.cascade import Cascade
from stance_models.evaluation import metrics
from stance_models.evaluation.data import Example, read_examples
from stance_models.evaluation.metrics import Counts, share
from stance_models.evaluation.splits import split
from stance_models.vocabulary import STANCES, Article, Match, Progress, Stance

BEHAVIOUR = Path(__file__).with_name("behaviour.jsonl")


@dataclass(frozen=True, slots=True)
class Answer:
    example: Example
    stance: Stance
    match: Match | None = None

    @property
    def is_right(self) -> bool:
        return self.stance is self.example.stance


@dataclass(frozen=True)
class Measure:
    name: str
    value: float
    interval: tuple[float, float]
    target: float | None = None
    at_most: bool = False

    @property
    def misses(self) -> bool:
        if self.target is None:
            return False
        return not (self.value <= self.target if self.at_most else self.value >= self.target)


@dataclass
class Table:
    measures: list[Measure] = field(default_factory=list)
    fnc: list[Answer] = field(default_factory=list)
    calibrated: list[Answer] = field(default_factory=list)
    behaviour: list[Answer] = field(default_factory=list)


def answer(
    cascade: Cascade, examples: list[Example], progress: Progress, name: str
) -> list[Answer]:
    answers = []
    matches = cascade.judge((example.claim, example.article) for example in examples)
    for example, match in zip(examples, matches, strict=True):
        answers.append(Answer(example, match.stance, match))
        progress(name, len(answers), len(examples))
    return answers


def confusion_of(answers: Sequence[Answer]) -> Counts:
    return metrics.confusion([x.example.stance for x in answers], [x.stance for x in answers])


def reliability_of(answers: Sequence[Answer]) -> Counts:
    counted = [(x.match, x.is_right) for x in answers if x.match and x.stance in STANCES]
    return metrics.reliability([x.confidence for x, _ in counted], [right for _, right in counted])


def _by_topic(answers: Sequence[Answer], count: Callable[[list[Answer]], Counts]) -> Counts:
    topics = defaultdict(list)
    for each in answers:
        topics[each.example.topic].append(each)
    return np.array([count(group) for group in topics.values()])


def _measure(
    name: str,
    by_topic: Counts,
    score: Callable[[Counts], float],
    target: float | None = None,
    *,
    at_most: bool = False,
) -> Measure:
    value = score(by_topic.sum(axis=0))
    return Measure(name, value, metrics.interval(by_topic, score), target, at_most)


def _share(
    name: str,
    answers: Sequence[Answer],
    test: Callable[[Answer], bool],
    target: float | None = None,
    *,
    at_most: bool = False,
) -> Measure:
    counts = _by_topic(answers, lambda group: np.array([sum(map(test, group)), len(group)], float))
    return _measure(name, counts, lambda total: share(*total), target, at_most=at_most)


def measure_all(cascade: Cascade, root: Path, progress: Progress, *, held_out: bool) -> Table:
    """With `held_out`, training topics that were held out stand in for the test files."""

    def held(name: str) -> list[Example]:
        return split(read_examples(root / name, "train"))[1]

    part = "held-out" if held_out else "test"
    table = Table()
    stream = read_examples(root / "fnc-1", "train" if held_out else "test")
    labelled = held("fnc-1") if held_out else stream
    table.fnc, all_pairs = _match_all(cascade, labelled, stream, progress)
    table.measures += _fnc_measures(f"FNC-1 {part}", table.fnc, all_pairs)

    emergent = answer(cascade, held("emergent/pairs.jsonl"), progress, "Emergent")
    table.measures += _emergent_measures(emergent)

    if held_out:
        facts = held("pairs/fm2_train.jsonl")
    else:
        facts = read_examples(root / "pairs/fm2_test.jsonl", "test")
    table.measures += _fact_measures(f"fm2 {part}", answer(cascade, facts, progress, "fm2"))

    related = [each for each in held("fnc-1") if each.stance is not Stance.UNRELATED]
    table.calibrated = emergent + answer(cascade, related, progress, "FNC-1 held-out")
    bins = _by_topic(table.calibrated, reliability_of)
    name = "Held-out topics: expected calibration error"
    table.measures.append(_measure(name, bins, metrics.calibration_error, 0.05, at_most=True))

    table.behaviour = answer(cascade, read_examples(BEHAVIOUR, "test"), progress, "Behaviour")
    table.measures += kind_measures(table.behaviour)
    return table


def _match_all(
    cascade: Cascade, labelled: list[Example], stream: list[Example], progress: Progress
) -> tuple[list[Answer], Counts]:
    """Match each labelled claim against every article, where related means on the same topic.

    Returns the answers on the labelled pairs, and by topic the pairs (right, found, related).
    """
    claims = {example.claim: example.topic for example in labelled}
    articles: dict[Article, str | None] = dict.fromkeys(example.article for example in stream)
    articles |= {x.article: x.topic for x in stream if x.stance is not Stance.UNRELATED}
    texts, index = list(claims), cascade.index(list(claims))
    found: dict[tuple[str, Article], Stance] = {}
    for done, batch in enumerate(batched(articles, 32, strict=False)):
        progress("FNC-1, all pairs", 32 * done, len(articles))
        found |= {(texts[x.claim], batch[x.article]): x.stance for x in cascade.match(index, batch)}

    counts: dict[str, Counts] = defaultdict(lambda: np.zeros(3))
    for claim, article in found:
        counts[claims[claim]] += articles[article] == claims[claim], 1, 0
    its_topics = list(articles.values())
    for topic in claims.values():
        counts[topic] += 0, 0, its_topics.count(topic)
    answers = [Answer(x, found.get((x.claim, x.article), Stance.UNRELATED)) for x in labelled]
    return answers, np.array(list(counts.values()))


def _fnc_measures(name: str, answers: list[Answer], all_pairs: Counts) -> Iterator[Measure]:
    matrices = _by_topic(answers, confusion_of)
    yield _measure(f"{name}: macro-F1", matrices, metrics.macro_f1, 0.79)
    yield _measure(f"{name}: disagree F1", matrices, lambda x: metrics.f1_by_class(x)[1], 0.56)
    yield _measure(f"{name}: FNC score", matrices, metrics.fnc_score)
    yield _measure(f"{name}, all pairs: precision", all_pairs, lambda x: share(x[0], x[1]), 0.9)
    yield _measure(f"{name}, all pairs: recall", all_pairs, lambda x: share(x[0], x[2]), 0.9)
    denials = [each for each in answers if each.example.stance is Stance.DISAGREE]
    yield _share(f"{name}, all pairs: recall of disagree", denials, _is_counted, 0.85)


def _is_counted(each: Answer) -> bool:
    return each.stance in STANCES


def _is_unsure(each: Answer) -> bool:
    return bool(each.match and each.match.unsure)


def _emergent_measures(answers: list[Answer]) -> Iterator[Measure]:
    name = "Emergent held-out"
    yield _measure(f"{name}: macro-F1", _by_topic(answers, confusion_of), metrics.macro_f1, 0.8)
    counted = list(filter(_is_counted, answers))
    yield _share(f"{name}: unsure", counted, _is_unsure, 0.3, at_most=True)
    for stance in STANCES:
        given = [each for each in counted if each.stance is stance]
        if sure := [each for each in given if not _is_unsure(each)]:
            yield _share(f"{name}: unsure among {stance}", given, _is_unsure)
            yield _share(f"{name}: precision of sure {stance}", sure, lambda x: x.is_right, 0.9)


def _fact_measures(name: str, answers: list[Answer]) -> Iterator[Measure]:
    def is_opposite(each: Answer) -> bool:
        return {each.stance, each.example.stance} == {Stance.AGREE, Stance.DISAGREE}

    yield _share(f"{name}: right", answers, lambda each: each.is_right, 0.7)
    yield _share(f"{name}: the wrong way round", answers, is_opposite, 0.12, at_most=True)


def kind_measures(answers: list[Answer]) -> Iterator[Measure]:
    """The share that is right in each kind of case."""
    for kind in dict.fromkeys(each.example.kind for each in answers if each.example.kind):
        its = [each for each in answers if each.example.kind == kind]
        yield _share(f"Behaviour: {kind.replace('_', ' ')}", its, lambda x: x.is_right, 0.9)
