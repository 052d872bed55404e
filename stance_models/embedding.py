"""Sentence embeddings, which find the paraphrases that shared terms miss."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from stance_models.base_files import EMBEDDER
from stance_models.cache import base_file
from stance_models.candidates import ClaimTerms
from stance_models.options import Options
from stance_models.relatedness import Floats
from stance_models.runtime import open_session
from stance_models.sentences import Sentences

_TOKENS = 128


class Embedder:
    def __init__(self, options: Options) -> None:
        self._session = open_session(base_file(EMBEDDER, "onnx/model_quantized.onnx", options))
        self._tokenizer = Tokenizer.from_file(str(base_file(EMBEDDER, "tokenizer.json", options)))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_TOKENS)
        self._embed_again = lru_cache(maxsize=20_000)(self._embed)

    def _embed(self, text: str) -> Floats:
        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        unit: Floats = vector / np.sqrt(np.square(vector).sum())
        return unit

    def features(self, claims: Sequence[ClaimTerms], sentences: Sentences) -> Floats:
        """Each claim's likeness to the article's opening, and to its own closest sentence."""
        opening = self._embed_again(" ".join(sentences.texts[:20])[: 8 * _TOKENS])
        rows = []
        for claim in claims:
            closest = sentences.texts[(sentences.holding(claim.ids) @ claim.shares).argmax()]
            vector = self._embed_again(claim.text)
            rows.append([(vector * opening).sum(), (vector * self._embed_again(closest)).sum()])
        return np.array(rows, np.float64)
