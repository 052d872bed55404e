"""Whether a text is in English. In doubt it is, since skipping English loses coverage."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Common in English and rare in its neighbours, which rules out "a", "in", "is", "on" and "was".
_MARKERS = frozenset(
    "the and that with from this have has been were would which they their said says not are its "
    "his she who after about will of to for by it at be".split()  # noqa: SIM905
)
_SHARED_MARKERS = frozenset({"of", "to", "for", "by", "it", "at", "be", "are", "not", "has"})
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 1000
_FEW_WORDS = 12


def foreign_language(text: str, declared: str | None = None) -> str | None:
    """Name the language of `text` if it is surely not English.

    A declared language only lowers the bar: sites often declare one for every page they have.
    """
    sample = _sample(text)
    words = _WORD.findall(sample.lower())
    markers = [word for word in words if word in _MARKERS]
    if len(markers) >= 0.12 * len(words) and not _SHARED_MARKERS.issuperset(markers):
        return None
    if not words:
        return None
    odds = dict(_identifier().rank(" ".join(words)))
    language = max(odds, key=odds.__getitem__)
    if language in _LIKE_ENGLISH:
        return None
    is_declared = declared is not None and not re.match(r"(?i)en|und|unk", declared)
    needed = 3 if is_declared else 20 if len(words) > _FEW_WORDS else 50
    return language if odds[language] > needed * odds["en"] else None


# English, its creoles and "no language", which the model gives to lists of names and numbers.
_LIKE_ENGLISH = frozenset({"en", "pcm", "sco", "zxx"})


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
