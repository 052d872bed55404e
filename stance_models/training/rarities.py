"""How much each term says about a text's subject. Fixed at training, so no stream affects it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from stance_models.evaluation.data import Example
from stance_models.terms import TermTable, term_id, term_ids
from stance_models.vocabulary import Stance

# scikit-learn's list holds words that can be the whole point of a claim.
_KEPT = "amount back bill call cry empty fill fire front interest mill mine name part side system "
_KEPT += "thick thin top two three four five six eight nine ten eleven twelve fifteen twenty forty "
_KEPT += "fifty sixty hundred first third"
_STOP_WORDS = (ENGLISH_STOP_WORDS - set(_KEPT.split())) | {"s", "t", "did", "does"}


def fit_rarities(examples: Iterable[Example]) -> TermTable:
    """Inverse frequency by topic, so that a name in a much-covered story stays rare."""
    texts: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        if example.stance is not Stance.UNRELATED:
            texts[example.topic].add(example.article.content)
    topics = Counter(term for each in texts.values() for term in set(term_ids(" ".join(each))))
    # Seen in one or two topics or in none, a term is as rare as can be told.
    rarities = {term: math.log(1 + len(texts) / n) for term, n in topics.items() if n > 2}
    rarities |= {term_id(word): 0.0 for word in _STOP_WORDS}
    return TermTable.of(rarities, default=math.log(1 + len(texts) / 2))
