"""Which addresses are one article, and who published it."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, unquote_to_bytes, urlencode, urlsplit

from stancewatch.intake.text import digest, storable

if TYPE_CHECKING:
    from tldextract import TLDExtract

_TRACKING = re.compile(
    r"(?:utm|at|ns|mc|pk|mtm|hsa|itm|amp|guce|__twitter|fb_action)_.*|_ga|_gl|_hs.*|wt\..*"
    r"|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|gad_source|igsh(?:id)?|mkt_tok|mibextid|srsltid"
    r"|cmp|cmpid|ocid|ncid|icid|intcmp|smid|smtyp|mbid|ito|ftag|xtor|taid|guccounter|sr_share"
    r"|ref_src|ref_url|referrer|share|amp|_amp|usqp|phpsessid|jsessionid|triedredirect"
)
# These name the referrer (`ref=twitter`) or, when the value has a digit, perhaps the story.
_REFERRAL = frozenset({"ref", "src", "source", "via", "from", "mod", "feature", "partner"})
_WRAPPED = re.compile(
    r"https?://(?:[\w.-]+\.cdn\.ampproject\.org/[cv]/(?:s/)?|(?:www\.)?google\.[a-z.]+/amp/(?:s/)?"
    r"|web\.archive\.org/web/\d+[a-z_]*/)",
    re.IGNORECASE,
)
_SUBSTACK_APP = re.compile(r"^https?://open\.substack\.com/pub/([\w-]+)")
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?:[/?#]|$)")
_HOST = re.compile(r"[\w.:-]+")
_EDITION = re.compile(r"^(?:(?:www\d?|amp|m|mobile)\.)+(?=.+\.)")
_AMP_PATH = re.compile(r"/amp(?=/)|(?<=.)/amp(?:\.html)?$|\.amp(?=\.html?$|$)")
_INDEX_PAGE = re.compile(r"/(?:index|default)\.(?:html?|php|aspx?)$")
_HOME_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/home(?:page)?)?", re.IGNORECASE)

# Hosts that the public suffix list takes for one site, though each name under them is a publisher.
_SHARED_DOMAINS = frozenset({
    "beehiiv.com", "ghost.io", "go.com", "livejournal.com", "medium.com", "over-blog.com",
    "squarespace.com", "substack.com", "tumblr.com", "typepad.com", "weebly.com", "wordpress.com",
})  # fmt: skip
_SHARED_HOSTS = frozenset({"buttondown.com", "buttondown.email", "medium.com", "tinyletter.com"})


@dataclass(frozen=True, slots=True)
class Address:
    """What is left of a URL once everything that does not name the story is folded away."""

    host: str
    port: int | None
    path: str
    query: tuple[tuple[str, str], ...]
    route: str
    """A fragment such as `#!/story/7`, which names the story in a single-page site."""

    @property
    def key(self) -> str:
        query = urlencode(self.query, errors="surrogateescape")
        return digest("url", self.host, str(self.port or ""), self.path, query, self.route)

    @property
    def is_home(self) -> bool:
        return not (self.query or self.route) and _HOME_PATH.fullmatch(self.path) is not None

    @property
    def outlet(self) -> str:
        if self.host in _SHARED_HOSTS and self.path:
            return f"{self.host}/{self.path.split('/')[1].lower()}"
        return _publisher(self.host)


def url_key(url: str) -> str | None:
    """The key of the article at `url`, or None if that is no web address."""
    address = parse_url(url)
    return address.key if address else None


def parse_url(url: str) -> Address | None:
    url = storable(url).strip().replace("&amp;", "&")
    url = url[wrapper.end() :] if (wrapper := _WRAPPED.match(url)) else url
    if _BARE_HOST.match(url) or url.startswith("//"):
        url = "https://" + url.removeprefix("//")
    try:
        parts = urlsplit(_SUBSTACK_APP.sub(r"https://\1.substack.com", url))
        host = (parts.hostname or "").rstrip(".").encode("idna").decode()
        port = parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return None
    query = parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape")
    is_route = parts.fragment.startswith(("!", "/"))
    return Address(
        host=_EDITION.sub("", host),
        port=None if port in (80, 443) else port,
        path=_fold_path(parts.path),
        query=tuple(sorted({pair for pair in query if _names_story(*pair)})),
        route=parts.fragment.strip("!/") if is_route else "",
    )


def locate(url: str | None, canonical: str | None) -> Address | None:
    """Where an article lives: at its canonical link if that is credible, else at its URL."""
    given = parse_url(url) if url else None
    if not canonical:
        return given
    if given and re.match("/[^/]", canonical):
        canonical = f"https://{given.host}:{given.port or 443}{canonical}"
    preferred = parse_url(canonical) if "/" in canonical else None
    if preferred is None or preferred.is_home:
        return given
    if given and (preferred.outlet != given.outlet or _is_section_of(preferred, given)):
        return given
    return preferred


def _is_section_of(canonical: Address, given: Address) -> bool:
    """Whether a canonical link is `/news` for `/news/a-story`, or `/read` for `/read?id=7`."""
    if canonical.query or re.search(r"\d|-.*-", canonical.path):
        return False
    if canonical.path == given.path:
        return any(value.isdigit() and name != "page" for name, value in given.query)
    return given.path.startswith(canonical.path + "/")


def _fold_path(path: str) -> str:
    path = re.sub(r"(?i);jsessionid=[^/]*", "", path)
    path = re.sub("//+", "/", quote(unquote_to_bytes(path), safe="/@")).rstrip("/")
    return _INDEX_PAGE.sub("", _AMP_PATH.sub("", path))


def _names_story(name: str, value: str) -> bool:
    name = name.lower()
    if name in _REFERRAL:
        return any(map(str.isdigit, value))
    is_amp_switch = value.lower() == "amp" and name in ("output", "outputtype", "format", "view")
    return not (is_amp_switch or _TRACKING.fullmatch(name))


@lru_cache(maxsize=4096)
def _publisher(host: str) -> str:
    parts = _suffix_list()(host)
    domain = parts.top_domain_under_public_suffix
    if domain in _SHARED_DOMAINS and parts.subdomain:
        return f"{parts.subdomain.rpartition('.')[2]}.{domain}"
    return domain or host


@cache
def _suffix_list() -> TLDExtract:
    from tldextract import TLDExtract

    # The bundled list: no download, and the same outlets on every machine.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
