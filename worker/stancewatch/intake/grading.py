"""How much of an article a crawl got."""

import re

from stance_models.furniture import blank_furniture, has_paywall
from stancewatch.events import Grade
from stancewatch.intake.text import normalise, one_line

# Whole titles, or their part before the site's name: "Access denied to reporters" is a headline.
_STUB_TITLE = re.compile(
    r"(?:just a moment|one moment,? please|attention required|access denied|are you a robot"
    r"|(?:error )?(?:40[134]|429|50[023])(?: error| forbidden| not found)?|forbidden"
    r"|(?:404\W+)?(?:page )?not found|too many requests|service unavailable"
    r"|before you continue(?: to \w+)?|we value your privacy|your privacy(?: choices)?"
    r"|(?:cookies?|privacy)(?: consent| notice| policy| settings| preferences)?"
    r"|(?:we use|this (?:web)?site uses) cookies|(?:please )?enable (?:javascript|cookies)"
    r"|(?:subscribe|(?:sign|log) ?in|register)(?: now| to (?:read|continue)(?: reading)?)?"
    r"|subscription required|subscribers? only|untitled)"
    r"[.!?\u2026]*(?: [-|\u2013\u2014] .{1,40})?",
    re.IGNORECASE,
)
_CUT_OFF = re.compile(r"\[(?:\+\d+ chars|\u2026|\.\.\.)\]$")
_LETTER = re.compile(r"\w")
_TEASER = 800
"""A text with more characters than this is an article, whatever surrounds it."""


def grade_crawl(title: str, text: str, *, partial: bool) -> tuple[Grade, str]:
    """Return the grade and the words that would be judged. `partial` marks a known summary."""
    body = blank_furniture(text).strip()
    if len(body) <= _TEASER:
        if _STUB_TITLE.fullmatch(one_line(title)) and not _is_reporting(body):
            return Grade.STUB, ""
        if not _LETTER.search(body) or normalise(body) == normalise(title):
            return (Grade.TITLE, title) if _LETTER.search(title) else (Grade.STUB, "")
        partial = partial or has_paywall(text) or _CUT_OFF.search(body) is not None
    return Grade.SUMMARY if partial else Grade.BODY, body


def _is_reporting(body: str) -> bool:
    """Under a stub's title, tell a story from a page that talks to its visitor."""
    to_visitor = re.search(r"(?i)\b(?:you|your|we|our|please|page|server|request)\b", body)
    return len(body.split()) > 5 and not to_visitor
