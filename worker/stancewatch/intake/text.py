"""Text made storable, comparable and short."""

import hashlib
import re
import unicodedata

_SURROGATE = re.compile("[\ud800-\udfff]")
_QUOTES = re.compile("[\"'`\u00ab\u00b4\u00bb\u2018-\u201f\u2039\u203a]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_DASH = re.compile("[\u2010-\u2015\u2212]")


def has_surrogate(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def storable(text: str) -> str:
    """Drop NULs and replace lone surrogates, which databases refuse."""
    text = text.replace("\0", "")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def normalise(text: str) -> str:
    """Fold case, quotes, spacing and a final full stop, none of which changes what is said."""
    text = _QUOTES.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _DASH.sub("-", _INVISIBLE.sub("", text)))
    return one_line(text.casefold()).rstrip(". ")


def digest(*parts: str, size: int = 16) -> str:
    """Hash storable strings to `size` bytes, in hexadecimal."""
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=size).hexdigest()
