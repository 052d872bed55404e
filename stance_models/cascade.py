"""The whole cascade: candidates, relatedness, evidence, stance."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np

from stance_models.base_files import READER
from stance_models.cache import base_file
from stance_models.candidates import ClaimIndex
from stance_models.decision import Calibration, Reading
from stance_models.embedding import Embedder
from stance_models.evidence import Cues
from stance_models.features import lexical_features
from stance_models.lexicon import Lexicon
from stance_models.model_file import Arrays, ModelFile
from stance_models.options import Options
from stance_models.prompts import Prompt, Prompter
from stance_models.relatedness import READ_LOGIT, SCREEN_LOGIT, Scorer, passing
from stance_models.sentences import Sentences
from stance_models.stance import Reader
from stance_models.terms import TermCounts, TermTable
from stance_models.vocabulary import Article, Match, ModelError, Stage, Stance

_ARTICLES_AT_ONCE = 256
_PAIRS_AT_ONCE = 256


class Cascade:
    """A loaded model. Its answer on a pair depends on that pair alone, never on the batch.

    The first load on a machine downloads the base models, and raises `ModelError` if it cannot.
    """

    def __init__(self, model: ModelFile | None = None, options: Options | None = None) -> None:
        model, options = model or ModelFile.read(), options or Options()
        self.version = model.version
        self._pool = ThreadPoolExecutor(options.cores, "cascade")
        try:
            self._load(model.parts, options)
        except ModelError:
            raise
        # The loaders' errors share no narrower class.
        except Exception as error:
            raise ModelError(
                f"Model {model.version} does not load ({type(error).__name__}). Its file is "
                f"damaged, or else its cache is: delete {options.cache} to have that made again."
            ) from error

    def _load(self, parts: dict[str, Arrays], options: Options) -> None:
        self._rarities = TermTable(**parts["rarities"])
        self._lexicon = Lexicon(**parts["lexicon"])
        self._screen = Scorer(**parts["screen"])
        self._scorer = Scorer(**parts["scorer"])
        self._calibration = Calibration(**parts["calibration"])
        tokenizer = base_file(READER, "tokenizer.json", options)
        self._prompter = Prompter(tokenizer, Cues(**parts["cues"]))
        self._embedder = Embedder(options)
        self._reader = Reader(parts["adapter"], parts["ranges"], options)

    def index(self, claims: Sequence[str]) -> ClaimIndex:
        """Prepare claims once, for many calls of `match`."""
        return ClaimIndex(claims, self._rarities)

    def match(
        self,
        claims: Sequence[str] | ClaimIndex,
        articles: Iterable[Article | str],
        *,
        near_misses: bool = False,
    ) -> list[Match]:
        """Find the related pairs among all claims and articles, and the stance of each.

        Near misses are unrelated pairs that got as far as the stance stage.
        """
        index = claims if isinstance(claims, ClaimIndex) else self.index(claims)
        given = (Article(each) if isinstance(each, str) else each for each in articles)
        matches = []
        for number, batch in enumerate(itertools.batched(given, _ARTICLES_AT_ONCE, strict=False)):
            for reading in self.read(index, batch):
                if reading.logits is not None:
                    found = self._calibration.decide(reading, batch[reading.article])
                    if near_misses or found.stance is not Stance.UNRELATED:
                        position = number * _ARTICLES_AT_ONCE + found.article
                        matches.append(replace(found, article=position))
        return matches

    def judge(self, pairs: Iterable[tuple[str, Article]]) -> Iterator[Match]:
        """Answer for each (claim, article) in order, as `match` would. Streams."""
        numbers = itertools.count()
        for batch in itertools.batched(pairs, _PAIRS_AT_ONCE, strict=False):
            for (_, article), reading in zip(batch, self.read_pairs(batch), strict=True):
                number = next(numbers)
                if reading is None:
                    yield Match(number, number, Stance.UNRELATED, 1.0, 0.0, Stage.CANDIDATES)
                else:
                    found = self._calibration.decide(reading, article)
                    yield replace(found, claim=number, article=number)

    def read_pairs(self, pairs: Sequence[tuple[str, Article]]) -> list[Reading | None]:
        """The raw scores of each pair, or None where it is no candidate."""
        claims: dict[str, int] = {}
        articles: dict[Article, int] = {}
        places = [
            (claims.setdefault(claim, len(claims)), articles.setdefault(article, len(articles)))
            for claim, article in pairs
        ]
        readings = self.read(self.index(list(claims)), list(articles), only=set(places))
        by_place = {(reading.claim, reading.article): reading for reading in readings}
        return [by_place.get(place) for place in places]

    def read(
        self,
        index: ClaimIndex,
        articles: Sequence[Article],
        only: Collection[tuple[int, int]] | None = None,
    ) -> list[Reading]:
        """The raw scores of every candidate, or `only` of the given (claim, article) positions."""
        candidates = index.candidates([TermCounts.of_article(article) for article in articles])

        def relate(position: int) -> list[tuple[Reading, Prompt | None]]:
            claims = candidates[position].tolist()
            if only is not None:
                claims = [claim for claim in claims if (claim, position) in only]
            return self._relate(index, claims, articles[position], position) if claims else []

        related = list(itertools.chain(*self._pool.map(relate, range(len(articles)))))
        distinct = list({prompt.tokens for _, prompt in related if prompt})
        logits = dict(zip(distinct, self._pool.map(self._reader.logits, distinct), strict=True))
        return [
            replace(reading, logits=logits[prompt.tokens], spans=prompt.spans)
            if prompt
            else reading
            for reading, prompt in related
        ]

    def _relate(
        self, index: ClaimIndex, candidates: list[int], article: Article, position: int
    ) -> list[tuple[Reading, Prompt | None]]:
        """Score one article's candidates, and choose evidence for those worth reading."""
        claims = [index.claims[candidate] for candidate in candidates]
        sentences = Sentences.of(article)
        length = len(sentences.terms)
        features = lexical_features(claims, sentences, self._rarities, self._lexicon)
        logits = self._screen.logits(features)
        prompts: dict[int, Prompt] = {}
        if screened := np.flatnonzero(passing(logits, SCREEN_LOGIT, length)).tolist():
            likeness = self._embedder.features([claims[at] for at in screened], sentences)
            logits[screened] = self._scorer.logits(np.hstack([features[screened], likeness]))
            is_worth_reading = passing(logits, READ_LOGIT, length)
            if worth := [at for at in screened if is_worth_reading[at]]:
                chosen = self._prompter.prompts([claims[at] for at in worth], sentences)
                prompts = dict(zip(worth, chosen, strict=True))
        return [
            (Reading(candidate, position, length, logit), prompts.get(at))
            for at, (candidate, logit) in enumerate(zip(candidates, logits.tolist(), strict=True))
        ]


@cache
def _shipped() -> Cascade:
    return Cascade()


def match(claims: Sequence[str], articles: Iterable[Article | str]) -> list[Match]:
    """`Cascade.match` with the shipped model, which is loaded on the first call."""
    if isinstance(claims, str) or isinstance(articles, str):
        raise TypeError("match takes a list of claims and a list of articles.")
    return _shipped().match(claims, articles)
