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
_SITE_BUSINESS = re.compile(
    r"(?is)\bcookies?\b.*\b(?:(?:web)?site|browser|consent|accept|privacy|policy|settings|ads)\b"
    r"|\b(?:(?:web)?site|accept|personal data|device)\b.*\bcookies?\b"
    r"|javascript|ad ?blocker|your browser|your subscription|\bsubscribe\b|you are (?:a )?human"
)
_TO_VISITOR = re.compile(r"\b(?:us|(?i:you|your|we|our|please|this (?:web)?site))\b")
_SITE_TALK = re.compile(
    r"(?i)^\W*(?:(?:some |these )?cookies|subscribe|javascript"
    r"|th(?:e|is) (?:page|server|request))\b"
)
_REPORTED = re.compile(r"(?i)\b(?:said|says|told|according to)\b")
_TEASER = 800
"""A text with more characters than this is an article, whatever surrounds it."""


def grade_crawl(title: str, text: str, *, partial: bool) -> tuple[Grade, str]:
    """Return the grade and the words that would be judged. `partial` marks a known summary."""
    body = blank_furniture(text).strip()
    if len(body) <= _TEASER:
        if _STUB_TITLE.fullmatch(one_line(title)) and not _has_news(body):
            return Grade.STUB, ""
        is_notice = _is_site_business(text[: 2 * _TEASER]) and not _has_news(body)
        if is_notice or not _LETTER.search(body) or normalise(body) == normalise(title):
            return (Grade.TITLE, title) if _LETTER.search(title) else (Grade.STUB, "")
        partial = partial or has_paywall(text) or _CUT_OFF.search(body) is not None
    return Grade.SUMMARY if partial else Grade.BODY, body


def _is_site_business(text: str) -> bool:
    """A notice in words that `blank_furniture` does not know must still not replace a body."""
    return bool(_TO_VISITOR.search(text) and _SITE_BUSINESS.search(text))


def _has_news(body: str) -> bool:
    """Whether any sentence is more than a site talking to its visitor."""
    return bool(_REPORTED.search(body)) or any(
        len(sentence.split()) > 3
        and not (_TO_VISITOR.search(sentence) or _SITE_TALK.match(sentence))
        for sentence in re.split(r"[.!?]\s|\n", body)
    )
