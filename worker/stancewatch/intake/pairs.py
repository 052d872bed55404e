"""From a record to a claim and an article that are to be judged together."""

from dataclasses import dataclass

from stancewatch.intake.articles import check_lengths
from stancewatch.intake.claims import claim_text
from stancewatch.intake.fields import Fields
from stancewatch.intake.options import ReadOptions
from stancewatch.intake.records import BadRecordError


@dataclass(frozen=True, slots=True)
class Pair:
    claim: str
    title: str
    text: str


def build_pair(fields: Fields, options: ReadOptions) -> Pair:
    pair = Pair(claim_text(fields, "claim"), fields.prose("title").strip(), fields.prose("text"))
    if not (pair.text or fields.has("text") or fields.has("title")):
        raise BadRecordError("it has no `text`; name the article's field with --map text=FIELD")
    check_lengths(pair.title, pair.text)
    return pair
