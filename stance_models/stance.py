"""The last stage: a cross-encoder reads the evidence against the claim."""

from functools import lru_cache

import numpy as np

from stance_models import cache
from stance_models.model_file import Arrays
from stance_models.options import Options
from stance_models.relatedness import Floats
from stance_models.runtime import open_session


class Reader:
    def __init__(self, adapter: Arrays, ranges: Arrays, options: Options) -> None:
        self._words = np.load(cache.word_embeddings(options), mmap_mode="r")
        self._session = open_session(cache.stance_graph(adapter, ranges, options))
        # Copies of a wire story give the same evidence.
        self.logits = lru_cache(maxsize=4096)(self._logits)

    def _logits(self, tokens: tuple[int, ...]) -> Floats:
        """One for each `Stance`, in its order. Unrelated is a second check on relatedness."""
        words = self._words[list(tokens)].astype(np.float32)
        logits: Floats = self._session.run(None, {"words": words})[0][0].astype(np.float64)
        return logits
