import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stancewatch.intake import url_key

STORY = "https://a.example/news/bridge"
TEXT = "The harbour bridge will close in May."
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


@pytest.mark.parametrize(
    "url",
    [
        "http://www.A.example:80/news/bridge/",
        "https://a.example/news/bridge#top",
        "https://a.example/news/bridge?utm_source=x&fbclid=9&ref=twitter",
        "https://a.example/news/%62ridge",
        "https://a.example/news/bridge/index.html",
        "https://m.a.example/news/bridge",
        "https://amp.a.example/news/bridge",
        "https://a.example/amp/news/bridge",
        "https://a.example/news/bridge/amp/",
        "https://a.example/news/bridge.amp",
        "https://a.example/news/bridge?amp=1",
        "https://a.example/news/bridge?outputType=amp",
        "https://www.google.com/amp/s/a.example/news/bridge/amp",
        "https://a-example.cdn.ampproject.org/c/s/a.example/news/bridge",
        "https://web.archive.org/web/20240101000000/https://a.example/news/bridge",
        " a.example/news/bridge\n",
    ],
)
def test_forms_of_one_address_are_one_article(url):
    assert url_key(url) == url_key(STORY)


def test_what_names_a_story_is_kept():
    endings = ["", "?sid=12", "?sid=13", "?ref=4471", "?q=%ff", "?q=%fe", "#!/7", "/2", "s"]
    urls = [STORY + ending for ending in endings] + ["https://a.example:8443/news/bridge"]
    assert len({url_key(url) for url in urls}) == len(urls)


def test_an_escaped_tracking_parameter_folds_and_an_id_does_not(article):
    urls = ["http://a.example/s?id=1&amp;utm_source=x", "https://a.example/s?id=1"]
    first, second = (article(url=url, text=TEXT).key for url in urls)
    assert first == second == url_key(urls[1]) != url_key("https://a.example/s?id=2")


@pytest.mark.parametrize("url", ["", "8003098", "/news/1", "javascript:go()", "http://[", "urn:a"])
def test_what_is_no_web_address_has_no_key(url):
    assert url_key(url) is None


@pytest.mark.parametrize("canonical", [STORY, "/news/bridge"])
def test_a_canonical_link_merges(article, canonical):
    found = article(url="https://a.example/p/77", canonical_link=canonical, text=TEXT)
    assert (found.key, found.url) == (url_key(STORY), "https://a.example/p/77")


@pytest.mark.parametrize(
    ("url", "canonical"),
    [
        (STORY, "https://www.a.example/"),
        (STORY, "https://a.example/en/"),
        (STORY, "https://a.example/news"),
        (STORY, "https://wire.example/news/bridge"),
        (STORY, "8003098"),
        ("https://a.example/read.php?id=7", "https://a.example/read.php"),
    ],
)
def test_a_canonical_link_that_is_not_credible_merges_nothing(article, url, canonical):
    assert article(url=url, canonical_link=canonical, text=TEXT).key == url_key(url)


@pytest.mark.parametrize(
    ("url", "outlet"),
    [
        ("https://news.bbc.co.uk/1", "bbc.co.uk"),
        ("https://www.news.harbour.example/1", "news.harbour.example"),
        ("https://abcnews.go.com/1", "abcnews.go.com"),
        ("https://quay.substack.com/p/1", "quay.substack.com"),
        ("https://open.substack.com/pub/ferry/p/1", "ferry.substack.com"),
        ("https://quay.blogspot.com/1", "quay.blogspot.com"),
        ("https://medium.com/@Quay/1", "medium.com/@quay"),
        ("https://www.gov.uk/1", "gov.uk"),
    ],
)
def test_an_outlet_is_a_publisher(article, url, outlet):
    assert article(url=url, text=TEXT).outlet == outlet


def test_a_given_outlet_wins(article):
    assert article(url=STORY, outlet="Harbour Times", text=TEXT).outlet == "Harbour Times"
    assert article(url=STORY, outlet="WWW.b.example", text=TEXT).outlet == "b.example"


@seeded
@given(
    query=st.dictionaries(st.sampled_from(["id", "sid", "p"]), st.integers(0, 99)),
    noise=st.lists(st.sampled_from(["utm_medium=a", "gclid=1", "amp", "ref=home"])),
    start=st.sampled_from(["http://", "https://www.", "HTTPS://M.", "//"]),
    random=st.randoms(),
)
def test_noise_in_any_order_never_changes_a_key(query, noise, start, random):
    kept = [f"{name}={value}" for name, value in query.items()]
    noisy = random.sample(kept + noise, len(kept + noise))
    key = url_key(f"{start}a.example/s/?{'&'.join(noisy)}#top")
    assert key == url_key(f"https://a.example/s?{'&'.join(kept)}")
    assert key != url_key(f"https://a.example/s?{'&'.join([*kept, 'story=1'])}")


@seeded
@given(st.sampled_from(["", "http://", STORY]), st.text(st.characters(), max_size=30))
def test_any_text_gives_a_key_or_none(start, rest):
    key = url_key(start + rest)
    assert key is None or len(key) == 32
