"""Where the models' files live on this machine, and how many cores to use."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


def _path(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser() if value else None


@dataclass(frozen=True)
class Options:
    """A folder left as None is taken from its `STANCEWATCH_*` variable."""

    base_dir: Path | None = None
    """A folder that holds the base models. Without one, they come from the Hugging Face Hub."""
    cache_dir: Path | None = None
    threads: int | None = None
    """By default, one for each core that the process may use."""

    @property
    def bases(self) -> Path | None:
        return self.base_dir or _path("STANCEWATCH_BASE_DIR")

    @property
    def cache(self) -> Path:
        named = self.cache_dir or _path("STANCEWATCH_CACHE_DIR")
        return named or platformdirs.user_cache_path("stancewatch")

    @property
    def cores(self) -> int:
        return self.threads or os.process_cpu_count() or 1
