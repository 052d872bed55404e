"""A pair as the tokens that the stance stage reads, the same in training and in service."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from stance_models.candidates import ClaimTerms
from stance_models.evidence import Cues, choose_evidence
from stance_models.sentences import Sentences
from stance_models.vocabulary import Span

MAX_TOKENS = 256
REACH = 128
"""Tokens further apart than this are told only that they are far apart."""
_CLAIM_TOKENS = 100


@dataclass(frozen=True, slots=True)
class Prompt:
    tokens: tuple[int, ...]
    spans: tuple[Span, ...]


class Prompter:
    def __init__(self, tokenizer: Path, cues: Cues) -> None:
        self._cues = cues
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # An article that spells out "[SEP]" must not end the evidence there.
        self._tokenizer.encode_special_tokens = True
        self._start, self._end = self._tokenizer.encode("").ids
        self._claim_tokens = lru_cache(maxsize=10_000)(self._tokens)

    def _tokens(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return tokens

    def prompts(self, claims: list[ClaimTerms], sentences: Sentences) -> list[Prompt]:
        """For each claim: its evidence in the article as premise, then itself as hypothesis."""
        doubt = self._cues.doubt(sentences)

        @cache
        def tokens(sentence: int) -> list[int]:
            return self._tokens(sentences.texts[sentence])

        prompts = []
        for claim in claims:
            chosen = choose_evidence(claim, sentences, doubt, lambda each: len(tokens(each)))
            hypothesis = self._claim_tokens(claim.text)[:_CLAIM_TOKENS]
            premise = [token for sentence in chosen for token in tokens(sentence)]
            premise = premise[: MAX_TOKENS - 3 - len(hypothesis)]
            prompts.append(
                Prompt(
                    (self._start, *premise, self._end, *hypothesis, self._end),
                    tuple(sentences.spans[sentence] for sentence in chosen),
                )
            )
        return prompts
