"""Pairs that teach what a verdict or a correction refers to, put together from the stories.

Left to itself the model counts negations, and reads "It will not close. The rumour is false." as
saying that it will.
"""

import random
import re

from stance_models.evaluation.data import Example
from stance_models.training.stories import FLIPPED, Story, Text
from stance_models.vocabulary import Article, Stance

_NEGATIVE = re.compile(r"(?i)\b(?:not|no|never|none|nobody|cannot|without)\b|n['’]t")
_SPEAKERS = (
    "a spokeswoman said", "officials said on Tuesday", "the agency said", "experts say",
    "the ministry confirmed", "according to official records", "the company said in a statement",
    "researchers told us", "police said", "our checks found",
)  # fmt: skip
_VERDICTS = (
    "The claim is false.", "The rumour is untrue.", "She called the rumour false.",
    "He dismissed the story as a hoax.", "We rate the claim false.", "Verdict: false.",
    "The viral posts are wrong.", "There is no truth in the reports.", "The story is fake.",
    "The claims are baseless.", "“These rumours are not true,” they added.",
    "The reports were denied.", "It is a myth.", "The message going round is a fabrication.",
    "There is no evidence for the claim.", "Fact check: misleading posts debunked.",
    "The allegation is simply incorrect.", "FALSE", "Do not believe the rumours.",
)  # fmt: skip
_RUMOURS = (
    "{}, viral posts claim.", "Claim: {}.", "“{},” reads a message shared thousands of times.",
    "{}, or so the story goes.", "{}, according to a widely shared video.",
)  # fmt: skip
_REBUTTALS = (
    "That is false.", "This is not true.", "Rating: False.", "The posts are wrong.",
    "It is a hoax.", "Our checks show otherwise.", "None of that is correct.",
)  # fmt: skip
_CONFIRMATIONS = (
    "That is true.", "Rating: True.", "It sounds like a hoax, but it is not.",
    "Official records confirm it.", "For once the rumour is right.",
)  # fmt: skip
_RETRACTIONS = (
    "Correction: this report was wrong, and we have withdrawn it.",
    "Update: the story above has turned out to be false.",
    "Editor’s note: we have since learned that none of this happened. We apologise.",
    "Retraction: our source misled us, and the account given here is untrue.",
    "UPDATE: Officials have now denied this, and the original source has been deleted.",
)
_SMALL_CORRECTIONS = (
    "Correction: an earlier version of this article misspelled a name.",
    "Correction: the photograph with this story was wrongly credited.",
    "Update: this story has been amended to add a comment. An incorrect job title was removed.",
    "Editor’s note: a caption previously gave the wrong street. We regret the error.",
)


def drills(stories: list[Story], count: int) -> list[Example]:
    rng = random.Random(0)
    # Only after a denial does "the rumour" surely mean what was denied.
    plain = [x for x in stories if _NEGATIVE.search(x.opposite) and not _NEGATIVE.search(x.claim)]
    examples = []
    for story in rng.choices(plain, k=count):
        parts, stance = _drill(story, rng)
        claim = rng.choice([story.claim, story.claim, story.paraphrase, story.opposite])
        stance = FLIPPED[stance] if claim == story.opposite else stance
        examples.append(Example(claim, Article("\n\n".join(parts)), stance, story.topic))
    return examples


def _drill(story: Story, rng: random.Random) -> tuple[list[str], Stance]:
    """The sentences of a text, and its stance on the story's claim."""

    def told(stance: Stance) -> Text:
        return rng.choice([text for text in story.texts if text.stance is stance])

    claim, opposite = story.claim.rstrip("."), story.opposite.rstrip(".")
    denial = f"{opposite}, {rng.choice(_SPEAKERS)}." if rng.random() < 0.7 else f"{opposite}."
    verdict, rumour = rng.choice(_VERDICTS), rng.choice(_RUMOURS)
    debunk = told(Stance.DISAGREE)
    report = [f"{claim}, {rng.choice(_SPEAKERS)}.", rng.choice(story.background)]
    forms = [
        (5, [denial, verdict], Stance.DISAGREE),
        (2, [verdict, denial], Stance.DISAGREE),
        (2, [rumour.format(claim), verdict, denial], Stance.DISAGREE),
        (2, [f"{claim}.", verdict], Stance.DISAGREE),
        (1, [debunk.before, debunk.deciding, verdict], Stance.DISAGREE),
        (2, [*report, rng.choice(_RETRACTIONS)], Stance.DISAGREE),
        (1, [rumour.format(claim), rng.choice(_REBUTTALS)], Stance.DISAGREE),
        (3, [*report, rng.choice(_SMALL_CORRECTIONS)], Stance.AGREE),
        (1, [rumour.format(opposite), rng.choice(_REBUTTALS), report[0]], Stance.AGREE),
        (1, [rumour.format(claim), rng.choice(_CONFIRMATIONS)], Stance.AGREE),
        (2, [rumour.format(claim), rng.choice(story.background)], Stance.DISCUSS),
    ]
    [(_, parts, stance)] = rng.choices(forms, [weight for weight, _, _ in forms])
    return list(filter(None, parts)), stance
