"""Find which articles are about which claims, and whether they agree, disagree or only discuss.

>>> from stance_models import match
>>> for found in match(["The ferry was sold"], ["The council denied that it sold the ferry."]):
...     print(found.stance, found.evidence)
disagree ('The council denied that it sold the ferry.',)
"""

import importlib
from typing import TYPE_CHECKING

from stance_models.vocabulary import Article, Match, ModelError, Stance

if TYPE_CHECKING:
    from stance_models.cascade import Cascade, match

__all__ = ["Article", "Cascade", "Match", "ModelError", "Stance", "match"]


def __getattr__(name: str) -> object:
    # The numeric libraries take half a second to import, which `--help` should not wait for.
    if name in __all__:
        return getattr(importlib.import_module("stance_models.cascade"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
