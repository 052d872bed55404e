"""What the user can say about an input."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field

from stancewatch.events import InputError
from stancewatch.intake.names import ARTICLE, CLAIM, PAIR


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Raises InputError for an encoding or a mapped field that does not exist."""

    source: str | None = None
    """The source of articles that name none. An `id` identifies an article only within one."""
    encoding: str = "utf-8-sig"
    mapping: Mapping[str, str] = field(default_factory=dict)
    """From our name for a field to the input's, which may be a dotted path."""

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding).close()
        except LookupError:
            raise InputError(
                f"--encoding {self.encoding}: no such encoding; try utf-8, utf-16 or cp1252"
            ) from None
        known = sorted({*ARTICLE.names, *CLAIM.names, *PAIR.names})
        for name in self.mapping:
            if name not in known:
                raise InputError(f"--map {name}=...: no such field; use one of {', '.join(known)}")
