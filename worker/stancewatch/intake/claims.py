"""From a record to a claim."""

import re

from stancewatch.events import Claim
from stancewatch.intake import limits
from stancewatch.intake.fields import Fields
from stancewatch.intake.language import foreign_language
from stancewatch.intake.options import ReadOptions
from stancewatch.intake.records import BadRecordError
from stancewatch.intake.text import digest, normalise, one_line


def build_claim(fields: Fields, options: ReadOptions) -> Claim:
    text = claim_text(fields, "text")
    wording = digest(normalise(text), size=8)
    since, until = fields.date("since"), fields.date("until", end_of_day=True)
    if since and until and since > until:
        raise BadRecordError("`since` is later than `until`")
    return Claim(
        key=fields.word("id", limits.NAME) or wording,
        text=text,
        wording=wording,
        tags=fields.words("tags"),
        verdict=fields.word("verdict"),
        checked_at=fields.timestamp("checked_at"),
        tracked=fields.flag("tracked"),
        updated_at=fields.timestamp("updated_at"),
        since=since,
        until=until,
        warning=_warning(text),
    )


def claim_text(fields: Fields, field: str) -> str:
    """The claim in `field`, on one line."""
    text = fields.prose(field).strip()
    limits.CLAIM.check(len(text))
    if re.search(r"\w", text):
        return one_line(text)
    if fields.has(field):
        raise BadRecordError("the claim is empty")
    raise BadRecordError(f"it has no `{field}`; name the claim's field with --map {field}=FIELD")


def _warning(text: str) -> str | None:
    if language := foreign_language(text):
        return f"it is not in English ({language}), the only language that the model knows"
    if " " not in text:
        return "it is a single word, which states nothing to agree or disagree with"
    return None
