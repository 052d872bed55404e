"""How much one record may hold. Sizes are measured after decompression."""

from dataclasses import dataclass

from stancewatch.intake.records import BadRecordError

MB = 1_000_000


@dataclass(frozen=True, slots=True)
class Limit:
    subject: str
    size: int
    label: str

    @property
    def reason(self) -> str:
        return f"{self.subject} is over the limit of {self.label}"

    def check(self, size: int) -> None:
        """Raise BadRecordError, naming this limit, if `size` is past it."""
        if size > self.size:
            raise BadRecordError(self.reason)


CLAIM = Limit("the claim", 2_000, "2,000 characters")
TITLE = Limit("the title", 10_000, "10,000 characters")
NAME = Limit("an id, source or outlet", 500, "500 characters")
URL = Limit("the URL", 8_000, "8,000 characters")
TEXT = Limit("the article text", MB, "1 MB")
HTML = Limit("the raw HTML", 5 * MB, "5 MB")
RECORD = Limit("the record", 20 * MB, "20 MB")
FEED = Limit("the feed", 20 * MB, "20 MB")
WORKBOOK = Limit("the workbook", 100 * MB, "100 MB")
NESTING = Limit("JSON nesting", 50, "50 levels")


def check_nesting(value: object, depth: int = 0) -> None:
    """Raise BadRecordError if a JSON value, inside `depth` containers, is nested too deeply."""
    if isinstance(value, dict | list):
        NESTING.check(depth + 1)
        for inner in value.values() if isinstance(value, dict) else value:
            check_nesting(inner, depth + 1)
