"""Tell the user what became of the records that they gave."""

import logging
from collections import Counter
from collections.abc import Iterable

from stancewatch.events import Article, Claim, Outcome, Receipt, Reject

log = logging.getLogger(__name__)

_REJECTS_SHOWN = 10


def summarise(name: str, receipts: Iterable[Receipt]) -> Counter[Outcome]:
    outcomes: Counter[Outcome] = Counter()
    skips: Counter[str | None] = Counter()
    for receipt in receipts:
        outcomes[receipt.outcome] += 1
        match receipt.event:
            case Reject() as reject if outcomes[Outcome.REJECTED] <= _REJECTS_SHOWN:
                log.warning("Rejected %s", reject)
            case Article(skip_reason=reason) if receipt.outcome is Outcome.SKIPPED:
                skips[reason] += 1
            case Claim() as claim if receipt.outcome is Outcome.STORED:
                if receipt.former_text:
                    log.info(
                        'Reworded claim %s from "%s" to "%s"',
                        claim.key,
                        receipt.former_text,
                        claim.text,
                    )
                if claim.warning:
                    log.warning('The claim "%s" will match poorly: %s.', claim.text, claim.warning)
    log.info("%s: %s.", name, ", ".join(f"{outcomes[outcome]:,} {outcome}" for outcome in Outcome))
    for reason, count in skips.most_common():
        log.info("  %s skipped: %s", f"{count:,}", reason)
    if outcomes[Outcome.REJECTED]:
        log.info("  `stancewatch dead-letters` lists what was rejected.")
    return outcomes
