"""From a record to an article."""

import re
from dataclasses import replace

from stancewatch.events import Article, Grade
from stancewatch.intake import limits
from stancewatch.intake.fields import Fields
from stancewatch.intake.grading import grade_crawl
from stancewatch.intake.language import foreign_language
from stancewatch.intake.names import fold
from stancewatch.intake.options import ReadOptions
from stancewatch.intake.pages import Page, extract_page, is_html
from stancewatch.intake.records import BadRecordError
from stancewatch.intake.text import digest, normalise
from stancewatch.intake.urls import Address, locate, parse_url

_NOT_THE_ARTICLE = re.compile(r"comment|note|keyword|tag|author|image|img|caption|categor")
_PROSE_WORDS = 40


def build_article(fields: Fields, options: ReadOptions) -> Article:
    url, source = _url_and_source(fields)
    source = source or options.source
    given_id = fields.word("id", limits.NAME)
    page, partial = _content(fields)
    title = fields.prose("title").strip() or page.title
    check_lengths(title, page.text)
    if not (title or page.text.strip() or (url and (fields.has("text") or fields.has("html")))):
        raise BadRecordError(_why_empty(fields))

    canonical = fields.word("canonical_url", limits.URL) or page.canonical_url
    address = locate(url, canonical)
    if address:
        key = address.key
    elif given_id and source:
        key = digest("id", source, given_id)
    else:
        key = digest("text", normalise(title), normalise(page.text))

    grade, judged = grade_crawl(title, page.text, partial=partial)
    return Article(
        key=key,
        title=title,
        text=page.text,
        grade=grade,
        url=url or (canonical if address else None),
        id=given_id,
        source=source,
        outlet=_outlet(fields.word("outlet", limits.NAME), address),
        published_at=fields.timestamp("published_at") or page.published_at,
        fetched_at=fields.timestamp("fetched_at"),
        skip_reason=_skip_reason(grade, judged, fields.word("language")),
    )


def check_lengths(title: str, text: str) -> None:
    limits.TITLE.check(len(title))
    limits.TEXT.check(len(text.encode()))


def _url_and_source(fields: Fields) -> tuple[str | None, str | None]:
    url = fields.word("url", limits.URL)
    # trafilatura calls the URL `source`. Beside an id, a URL there names a feed of many articles.
    if not url and ("fingerprint" in fields.values or not fields.word("id")):
        source = fields.word("source", limits.URL) or ""
        if "://" in source and (address := parse_url(source)) and not address.is_home:
            return source, None
    return url, fields.word("source", limits.NAME)


def _content(fields: Fields) -> tuple[Page, bool]:
    """The fullest text that the record has, and whether it is known to be only a part."""
    behind_paywall = fields.values.get("freeaccess") is False  # Fundus
    text = fields.prose("text")
    if text.strip() and not is_html(text):
        return Page(text), behind_paywall
    page = Page(text)
    if html := text.strip() or fields.prose("html"):
        page = extract_page(html)
        fields.check_decoded(page.title + page.text)
    elif not (fields.has("text") or fields.has("html")):
        _refuse_unmapped_text(fields)
    if not page.text.strip() and (summary := fields.prose("summary")):
        text = extract_page(summary).text if is_html(summary) else summary
        return replace(page, text=text), True
    return page, behind_paywall


def _refuse_unmapped_text(fields: Fields) -> None:
    """Judging the title alone would hide that the article is there under a name we lack."""
    known = {name for names in fields.names.values() for name in names}
    for name, value in fields.given.items():
        if fold(name) in known or _NOT_THE_ARTICLE.search(name.lower()):
            continue
        parts = value if isinstance(value, list) else [value]
        if sum(part.count(" ") for part in parts if isinstance(part, str)) >= _PROSE_WORDS:
            raise BadRecordError(f"it has no `text`; try --map text={name[:40]}")


def _why_empty(fields: Fields) -> str:
    if any(map(fields.has, ("text", "html", "title"))):
        return "its text and title are empty"
    return "it has no `text`, `html` or `title`; name the article's field with --map text=FIELD"


def _outlet(given: str | None, address: Address | None) -> str | None:
    if given:
        address = parse_url(given)
    return address.outlet if address else given


def _skip_reason(grade: Grade, judged: str, declared_language: str | None) -> str | None:
    if grade is Grade.STUB:
        return "no article: only a cookie notice, a paywall or an empty page"
    if language := foreign_language(judged, declared_language):
        return f"not in English ({language})"
    return None
