"""Page furniture: the parts of a crawled text that are not the article.

Losing a line of reporting is worse than keeping a line of furniture, so each rule here needs
the wording or the shape that only a web page has.
"""

import re
from collections.abc import Iterator

type _Span = tuple[int, int]

_LINE = re.compile(r"\S[^\r\n]*")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|$)")
_FULL_STOP = re.compile(r"[.!?][\"'\u201d\u2019)]*\s*$")
_SHORT = 200
"""The most characters in a link, a button or one sentence of a notice."""

_LEAD_IN = r"[-*\u2022>\[(#\u00bb ]{0,4}"
_ITEMS = r"(?:articles?|stor(?:y|ies)|news|posts?|links?|coverage|content|videos?|reading)"
_POINTER = (
    r"read (?:more|next|also)(?: here)?|(?:also|now|must)[ -]read|see also|don['\u2019]t miss"
    rf"|(?:related|recommended|trending|sponsored)(?: {_ITEMS}| now| for you)?"
    r"|most (?:read|popular|viewed|shared|commented)(?: in \w+| today| stories)?"
    rf"|(?:more|top|other|popular|further) {_ITEMS}|more on this(?: story| topic)?"
    r"|you (?:may|might) (?:also )?(?:like|be interested in)|editor['\u2019]?s['\u2019]? picks"
)
_HEADING = re.compile(rf"(?i){_LEAD_IN}(?:{_POINTER}|latest {_ITEMS}|more from [\w ]{{1,30}})\W*")
_LINK = re.compile(rf"(?i){_LEAD_IN}(?:{_POINTER}) ?(?::|\||>+|\u00bb| [-\u2013\u2014] )")
_BULLET = re.compile(r"[-*\u2022]|\d\d?[.)]? ")
_MENU_BAR = re.compile(r"(?:[\w&' ]{1,25}[|\u00bb>\u00b7]){2,}[\w&' ]{0,25}")
_BUTTON = re.compile(
    r"(?i)(?:skip to (?:main )?(?:content|navigation)|(?:main )?menu|home|search|advertisement"
    r"|(?:sign|log) ?(?:in|up|out)|subscribe(?: now| today)?|share(?: this)?(?: article| story)?"
    r"|(?:accept|reject|allow|decline)(?: all)?(?: cookies)?|(?:cookie|privacy) (?:settings|policy)"
    r"|manage (?:cookies|preferences|settings|options)|back to top|continue reading)\s*"
)
_COMMENTS = re.compile(
    r"(?i)(?:(?:\d+ |readers?['\u2019]? |user |top |all )?comments(?: ?\(\d+\))?|1 comment"
    r"|leave a (?:reply|comment)|join the (?:conversation|discussion)"
    r"|\d+ (?:responses|thoughts) (?:to|on) [\"\u201c].*)[:\s]*"
)
_COMMENT = re.compile(r"(?i)[\w@ .]{1,30}(?:says|wrote):|@?\w+\d:|.{0,40}\d \w+ ago\b|reply\s*$")
_AMENDMENT = re.compile(
    r"(?i)\W{0,3}(?:update|correct(?:ion|ed)|clarification|retraction|editor['\u2019]?s['\u2019]? "
    r"note|(?:an? (?:earlier|previous)|the original) version"
    r"|this (?:article|story|post|report) (?:was|has been))"
)

_NOTICE_WORDS = ("cookie", "subscri", "javascript", "reading", "to read", "article", "privacy")
_CONSENT = re.compile(
    r"(?i)(?:we(?: and our (?:\d+ )?partners)?|(?:this|our) (?:web ?)?site)(?: also)? "
    r"(?:uses?|stores?) (?:\w+ ){0,2}cookies(?:[.,]|$| (?:to|and|for|on|so|in order|or)\b)"
    r"|by (?:continuing|clicking|using|browsing)\b.*\byou\b.*\bcookie"
    r"|we (?:value|care about|respect) your privacy"
    r"|(?:please )?(?:accept|enable|allow|turn on) (?:all )?(?:cookies|javascript)\b"
    r"(?:\W*$| (?:to|and|in your)\b)|javascript is (?:disabled|required)(?:\W*$| (?:to|in your)\b)"
)
_PAYWALL = re.compile(
    r"(?i)(?:please )?(?:subscribe|(?:sign|log) ?(?:in|up)|register|become a (?:subscriber|member)"
    r"|create an? (?:free )?account)(?=,| (?:now|today|here|or|to|for|and)\b)"
    r".{0,40}\b(?:to (?:continue|keep reading|read|unlock)|access)"
    r"|to (?:continue(?: reading)?,|(?:continue|keep) reading|read (?:this|the (?:full|rest)))"
    r".{0,40}\b(?:subscribe|(?:sign|log) ?in|register)\b"
    r"|this (?:article|story|content|post) is (?:\w+ ){0,3}(?:for|to) (?:\w+ ){0,2}subscribers"
    r"|you(?: have|['\u2019]ve) (?:reached|read|used)\b.{0,40}\b(?:free|article limit)"
    r"|already a subscriber\?"
)
_SMALL_PRINT = re.compile(
    r"(?i)\b(?:you|your|we|our)\b.*\b(?:cookies?|consent|settings|preferences|privacy|browser"
    r"|subscri\w+|access|ads|advertising|experience|traffic|partners|site|website|agree|accept)\b"
    r"|^(?:(?:sign|log) ?in|subscribe|cancel any ?time|(?:learn|find out|read) more|click"
    r"|accept|reject|manage|get unlimited|(?:some|these) cookies|ok\W*$)"
)
_SAID = re.compile(r"\b(?:said|told)\b")
_REPORTED = re.compile(
    r"(?i)\b(?:said|says|told|wrote|reads|added|admitted|explained|according to)\b"
)


def blank_furniture(text: str) -> str:
    """Return `text` with its furniture overwritten by newlines, so that offsets still hold."""
    lines = list(_LINE.finditer(text))
    spans = sorted([*_links(lines), *_comments(lines), *_notices(text, lines)])
    pieces, done = [], 0
    for start, end in spans:
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], "\n" * (end - start)]
            done = end
    return "".join(pieces) + text[done:]


def has_paywall(text: str) -> bool:
    """Whether `text` asks its reader to pay or sign in for the rest."""
    notices = _notices(text, list(_LINE.finditer(text)))
    return any(_PAYWALL.match(text[start:end]) for start, end in notices)


def _links(lines: list[re.Match[str]]) -> Iterator[_Span]:
    """Menus, buttons, "Read more: ..." and the headlines listed under "Most read"."""
    in_list = False
    for line in lines:
        words = line[0]
        is_short = len(words) <= _SHORT
        if is_short and _HEADING.fullmatch(words):
            in_list = True
            yield line.span()
        elif in_list and is_short and _is_headline(words):
            yield line.span()
        else:
            in_list = False
            if is_short and (_BUTTON.fullmatch(words) or _is_menu_bar(words)):
                yield line.span()
            elif ":" in words or (is_short and _LINK.match(words)):
                yield from _inline_links(line)


def _is_headline(words: str) -> bool:
    is_sentence = words.rstrip("\"'\u201d\u2019) ").endswith((".", ":"))
    if _AMENDMENT.match(words) or _SAID.search(words):
        return False
    return not is_sentence or _BULLET.match(words) is not None


def _is_menu_bar(words: str) -> bool:
    return _MENU_BAR.fullmatch(words) is not None and not any(map(str.isdigit, words))


def _inline_links(line: re.Match[str]) -> Iterator[_Span]:
    """A pointer takes only its own headline, as some crawlers put a whole article on a line."""
    is_open_ended = not line[0].rstrip().endswith(".")
    for sentence in _sentences(line):
        start, end = sentence.span()
        if end - start <= _SHORT and _LINK.match(sentence[0]) and not _SAID.search(sentence[0]):
            runs_on = is_open_ended and line.end() - start <= _SHORT  # Past "U.S." or a question.
            yield start, line.end() if runs_on else end


def _comments(lines: list[re.Match[str]]) -> Iterator[_Span]:
    """What follows a heading such as "12 comments", unless that is a button within the story."""
    headings = [index for index, line in enumerate(lines) if _COMMENTS.fullmatch(line[0])]
    yield from (lines[index].span() for index in headings)
    for index in headings[-3:]:
        story = sum(len(line[0]) for line in lines[:index] if _FULL_STOP.search(line[0][-10:]))
        rest = [line[0] for line in lines[index + 1 :]]
        is_chatter = sum(map(len, rest)) <= 2 * story and not any(
            len(words) > _SHORT or _SAID.search(words) for words in rest
        )
        if story and (is_chatter or any(map(_COMMENT.match, rest[:2]))):
            yield from _until_amendment(lines[index + 1 :])
            return


def _until_amendment(lines: list[re.Match[str]]) -> Iterator[_Span]:
    for line in lines:
        if _AMENDMENT.match(line[0]):
            return
        yield line.span()


def _notices(text: str, lines: list[re.Match[str]]) -> Iterator[_Span]:
    """Cookie notices and paywall prompts, with the small print that runs on from them."""
    if not _may_have_notice(text):
        return
    in_notice = False
    for line in lines:
        if not in_notice and not _may_have_notice(line[0]):
            continue
        for sentence in _sentences(line):
            words = sentence[0]
            if len(words) > 2 * _SHORT or _AMENDMENT.match(words):
                in_notice = False
                continue
            opens = _CONSENT.match(words) or _PAYWALL.match(words)
            follows = in_notice and _SMALL_PRINT.search(words)
            in_notice = bool(opens or follows) and not _REPORTED.search(words)
            if in_notice:
                yield sentence.span()


def _may_have_notice(text: str) -> bool:
    """A test that is far quicker than the patterns, and that most text fails."""
    lowered = text.lower()
    return any(word in lowered for word in _NOTICE_WORDS)


def _sentences(line: re.Match[str]) -> Iterator[re.Match[str]]:
    return _SENTENCE.finditer(line.string, *line.span())
