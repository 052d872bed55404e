"""Draw the lexicon from the base model's vocabulary, which knows far more words than our data."""

import json
from collections import defaultdict

import numpy as np
from sklearn.decomposition import PCA

from stance_models import cache
from stance_models.base_files import READER
from stance_models.lexicon import VECTOR_LENGTH, Lexicon
from stance_models.options import Options
from stance_models.terms import term_ids

_DIMENSIONS = 128
_WORD_START = "▁"


def draw_lexicon(options: Options) -> Lexicon:
    tokenizer = json.loads(cache.base_file(READER, "tokenizer.json", options).read_bytes())
    pieces = tokenizer["model"]["vocab"]
    spellings = defaultdict(list)
    for token, (piece, _) in enumerate(pieces):
        if piece.startswith(_WORD_START) and piece[1:].isalnum():
            spellings[term_ids(piece)[0]].append(token)
    ids = sorted(spellings)
    tokens = np.concatenate([spellings[term] for term in ids])
    starts = np.cumsum([0] + [len(spellings[term]) for term in ids[:-1]])

    # The tokenizer is a unigram model: a piece's score is the logarithm of its frequency.
    frequency = np.exp([pieces[token][1] for token in tokens])
    total = np.add.reduceat(frequency, starts)
    capitals = np.add.reduceat(
        frequency * [pieces[token][0][1].isupper() for token in tokens], starts
    )

    words = np.load(cache.word_embeddings(options))[tokens].astype(np.float32)
    vectors = np.add.reduceat(words * np.sqrt(frequency, dtype=np.float32)[:, None], starts)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = PCA(_DIMENSIONS, whiten=True, random_state=0).fit_transform(vectors)
    vectors *= VECTOR_LENGTH / np.linalg.norm(vectors, axis=1, keepdims=True)
    surprisal = -np.log(total)
    return Lexicon(
        np.array(ids, np.uint32),
        np.append(surprisal, surprisal.max()).astype(np.float16),
        np.append(capitals / total, 1).astype(np.float16),
        np.vstack([np.rint(vectors), np.zeros(_DIMENSIONS)]).astype(np.int8),
    )
