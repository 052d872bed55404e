"""Whether a text is in English. In doubt it is, since skipping English loses coverage."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier  # type: ignore[import-untyped]

_ONLY_ENGLISH = frozenset({
    "about", "after", "and", "been", "from", "have", "his", "its", "said", "says", "she", "that",
    "the", "their", "they", "this", "were", "which", "who", "with", "would",
})  # fmt: skip
# Words of Dutch, German, Polish and others too, so they count only beside one of the above.
_COMMON = _ONLY_ENGLISH | {"are", "at", "be", "by", "for", "has", "it", "not", "of", "to", "will"}
# English, its nearest kin, and "no language", which is the answer for names and numbers.
_LIKE_ENGLISH = frozenset({"en", "pcm", "sco", "zxx"})
_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[A-Za-z]")
_SAMPLE = 1000


def foreign_language(text: str, declared: str | None = None) -> str | None:
    """Name the language of `text` if it is surely not English.

    A declared language only lowers the bar: sites often declare one for every page they have.
    """
    words = _WORD.findall(_sample(text))
    if not words or _is_plainly_english(words):
        return None
    if declared and not re.match(r"(?i)en|und|unk", declared):
        return _identify(words, odds_needed=3) and declared[:20]
    # Names can mislead the model: "Nicolás Maduro visits São Paulo" is English.
    if any(word.islower() for word in words):
        nameless = words[:1] + [word for word in words[1:] if not word[0].isupper()]
    else:
        nameless = words
    if len(nameless) < 3 and _LATIN.search("".join(nameless)):
        return None
    return _identify(nameless, odds_needed=30) and _identify(words, odds_needed=30)


def _identify(words: list[str], odds_needed: int) -> str | None:
    odds: dict[str, float] = dict(_identifier().rank(" ".join(words).lower()))
    language = max(odds, key=odds.__getitem__)
    is_sure = odds[language] > odds_needed * odds["en"]
    return language if is_sure and language not in _LIKE_ENGLISH else None


def _is_plainly_english(words: list[str]) -> bool:
    """Settles nearly every English article, so that the model need not even be loaded."""
    common = [word for word in map(str.lower, words) if word in _COMMON]
    return len(common) >= 0.1 * len(words) and not _ONLY_ENGLISH.isdisjoint(common)


def _sample(text: str) -> str:
    """The start and the middle, so that an opening quotation does not decide."""
    if len(text) <= _SAMPLE:
        return text
    middle = len(text) // 2
    return f"{text[: _SAMPLE // 2]} {text[middle : middle + _SAMPLE // 2]}"


@cache
def _identifier() -> LanguageIdentifier:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
