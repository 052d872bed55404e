import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stance_models.furniture import blank_furniture

RECIPE = "Fry the onions until they are soft. Add the stock and simmer for an hour."
HEADLINE = "Harbour bridge will close in May"
CORRECTION = "Correction: the bridge will not close"
FURNITURE = [
    f"\nRead more: {HEADLINE}",
    f" Read more: {HEADLINE}.",
    "\nREAD MORE | U.S. bridge will close in May",
    f"\n(RELATED: {HEADLINE})",
    f"\n\nMost read\n\n{HEADLINE}\n\nIs the ferry free?",
    f"\nRelated stories:\n1. {HEADLINE}.\n2. Ferry fares rise.",
    f"\n3 comments\nquayside99: {HEADLINE}, my uncle said.\nReply",
    f"\nComments\nI heard the {HEADLINE.lower()}.",
    "\nHome | News | Sport | Weather\nAdvertisement",
    "\nWe use cookies to measure visits. You can change your settings at any time.\nAccept all",
    "\nThis article is for subscribers only. Already a subscriber? Log in.",
]
REPORTING = [
    "The site uses cookies to track readers, a regulator found.",
    '"We use cookies to track readers," the firm admitted.',
    "We use cookies to reward the children, the head teacher said.",
    "We use cookies from the bakery next door.",
    "Subscribers must now log in to read the paper, which has lost a third of them.",
    "To continue getting the paper, subscribers must register.",
    "Log in failures left subscribers unable to read the paper.",
    "Related charges were dropped on Monday.",
    "Read more slowly, the judge told the witness.",
    "Comments by the mayor were withdrawn.",
    "Wrenport | 3 | 1",
    CORRECTION,
]


@pytest.mark.parametrize("furniture", FURNITURE)
def test_furniture_is_blanked(furniture):
    assert blank_furniture(RECIPE + furniture).strip() == RECIPE


@pytest.mark.parametrize("furniture", FURNITURE)
def test_a_correction_after_furniture_stays(furniture):
    assert blank_furniture(f"{RECIPE}{furniture}\n{CORRECTION}").endswith(CORRECTION)


@pytest.mark.parametrize("line", REPORTING)
def test_reporting_stays(line):
    text = f"{line}\n{RECIPE}\n{line}"
    assert blank_furniture(text) == text


@pytest.mark.parametrize(
    "before",
    [
        "12 comments\n",
        "A short standfirst.\nComments\n",
        f"Related\n{HEADLINE}\n",
        "Related coverage\n",
        "We use cookies to measure visits. ",
        "Read more: Ferry fares rise. ",
    ],
)
def test_the_story_goes_on_after_furniture(before):
    assert blank_furniture(before + RECIPE).endswith(RECIPE)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from([*FURNITURE, *REPORTING, "\n", "\r\n"]) | st.text(max_size=5)))
def test_offsets_hold(parts):
    text = "".join(parts)
    assert all(new in (old, "\n") for old, new in zip(text, blank_furniture(text), strict=True))
