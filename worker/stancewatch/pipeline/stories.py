"""Group a claim's articles into stories: the connected components of near-copies.

Two articles are copies if their MinHash signatures, over runs of four terms, share a band and
agree in half of their places. That depends on the two texts alone, so no order of arrival
changes a story. Signatures and band keys are stored: changing either needs a migration.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from stancewatch.store import votes
from stancewatch.store.transaction import Transaction

_BANDS = 24
_PLACES = 4 * _BANDS
_RUN = 4
_RUNS_AT_ONCE = 4096
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"story").digest(8 * _PLACES), "<u8") | np.uint64(1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def signature_of(terms: Sequence[int]) -> bytes:
    padded = np.array([*terms, *[0] * (_RUN - len(terms))], np.uint64)
    runs = np.zeros(len(padded) - _RUN + 1, np.uint64)
    for offset in range(_RUN):
        runs = (runs + padded[offset : offset + len(runs)]) * _MIXER
        runs ^= runs >> np.uint64(29)
    least = np.minimum.reduce(
        [
            (runs[start : start + _RUNS_AT_ONCE, None] * _MULTIPLIERS).min(axis=0)
            for start in range(0, len(runs), _RUNS_AT_ONCE)
        ]
    )
    return (least >> np.uint64(16)).astype("<u2").tobytes()


def band_keys(claim_id: int, signature: bytes) -> list[int]:
    """Keys that only votes on the same claim can share."""
    salts = (np.arange(_BANDS, dtype=np.uint64) + np.uint64(claim_id * _BANDS)) * _MIXER
    keys: list[int] = (np.frombuffer(signature, "<u8") + salts).view(np.int64).tolist()
    return keys


def _are_alike(one: bytes, other: bytes) -> bool:
    agreeing = np.frombuffer(one, "<u2") == np.frombuffer(other, "<u2")
    return 2 * int(agreeing.sum()) >= _PLACES


def find_stories(
    signatures: Mapping[int, bytes], keys: Mapping[int, Iterable[int]], known: Mapping[int, int]
) -> dict[int, int]:
    """Give each vote the least id in its story. `known` gives the stories already found."""
    parents = dict(known)

    def root(vote: int) -> int:
        path = []
        while parents.get(vote, vote) != vote:
            path.append(vote)
            vote = parents[vote]
        parents.update(dict.fromkeys(path, vote))
        return vote

    # Within a band, votes are kept by story, so the thirtieth copy is compared once, not 29 times.
    bands: dict[int, list[list[int]]] = defaultdict(list)
    for vote, signature in signatures.items():
        for key in keys[vote]:
            own, apart = [vote], []
            for story in bands[key]:
                roots = root(vote), root(story[0])
                if roots[0] == roots[1] or any(_are_alike(signature, signatures[x]) for x in story):
                    parents[max(roots)] = min(roots)
                    story += own
                    own = story
                else:
                    apart.append(story)
            bands[key] = [own, *apart]
    return {vote: root(vote) for vote in signatures}


def regroup(db: Transaction, broken: Collection[int]) -> None:
    """Find the story of each new vote, and of each vote in a story that has lost a member."""
    orphans = votes.in_stories(db, broken)
    for vote in orphans:
        vote.story = None
    votes.drop_bands(db, (vote.id for vote in orphans))

    loose = votes.without_story(db)
    new_keys = {vote.id: band_keys(vote.claim_id, signature) for vote, signature in loose}
    near = votes.sharing_bands(db, (key for keys in new_keys.values() for key in keys))
    known = {vote.id: vote.story for vote, _ in near if vote.story}
    stories = find_stories(
        {vote.id: signature for vote, signature in near + loose},
        new_keys | {vote.id: band_keys(vote.claim_id, signature) for vote, signature in near},
        known,
    )
    merged = {story: stories[vote] for vote, story in known.items() if story != stories[vote]}
    for vote in votes.in_stories(db, merged):
        vote.story = merged[vote.story or 0]
    for vote, _ in loose:
        vote.story = stories[vote.id]
    votes.add_bands(db, new_keys)
