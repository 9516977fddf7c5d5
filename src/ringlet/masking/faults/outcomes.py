"""What became of a run, and whether it gave any of K' away.

A wrong key has a byte of K' one time in eight by chance, and half of its bits. So such a run is only a suspect. Its
fault is tried again on other ciphertexts, and is guilty if the same bit, byte or word keeps coming.
"""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from ringlet.cores.protocol import WORD_BYTES, Response, Status
from ringlet.masking.faults.victim import Run
from ringlet.primitives.shares import xor
from ringlet.schemes.mlkem.parameters import SECRET_BYTES

REPEATS = 64
# In so many repeats, chance does each of these less than once in a million times.
_SAME_BIT, _SAME_BYTE, _ANY_WORD = 32, 9, 3

_OK = Response(Status.OK).to_bytes()


class Outcome(StrEnum):
    NO_EFFECT = "no effect"
    FAULT = "FAULT"
    LATE_FAULT = "FAULT after some payload"
    UNWIPED = "FAULT with no wipe"
    WRONG_KEY = "wrong key"
    OTHER = "other reply"
    HANG = "hang"
    MADE_VALID = "change undone on arrival"
    GIVEN_AWAY = "K' given away"


def outcome(run: Run) -> Outcome:
    """A run that gives away only a little of K' needs `is_guilty`."""
    payload, status = run.sent[:-WORD_BYTES], run.sent[-WORD_BYTES:]
    is_whole = run.answered and status == _OK and len(payload) == 2 * SECRET_BYTES
    if is_whole and _key(run) == run.case.rejection:
        return Outcome.NO_EFFECT
    if _secret_words(run) > 1:
        return Outcome.GIVEN_AWAY
    if not run.answered:
        return Outcome.HANG
    if run.reports_fault:
        return Outcome.UNWIPED if not run.wiped else Outcome.LATE_FAULT if payload else Outcome.FAULT
    return Outcome.WRONG_KEY if is_whole else Outcome.OTHER


def is_suspect(run: Run) -> bool:
    """It has a word or a byte that it should not have, or each of its wrong bits is that bit of K'."""
    places = list(zip(_key(run), run.case.rejection, run.case.forbidden, strict=False))
    wrong = [(ours ^ right, ours ^ forbidden) for ours, right, forbidden in places if ours != right]
    has_byte = any(not from_forbidden for _, from_forbidden in wrong)
    is_blend = bool(wrong) and not any(from_right & from_forbidden for from_right, from_forbidden in wrong)
    return has_byte or is_blend or _secret_words(run) > 0


def is_guilty(repeats: Sequence[Run]) -> bool:
    """Of one fault in `REPEATS` lanes."""
    differences = [xor(key, run.case.forbidden[: len(key)]) for run in repeats if (key := _key(run))]
    for place in range(SECRET_BYTES):
        column = Counter(difference[place] for difference in differences if place < len(difference))
        ever_differs = 0
        for value in column:
            ever_differs |= value
        if column[0] >= _SAME_BYTE or (column.total() >= _SAME_BIT and ever_differs != 0xFF):
            return True
    return sum(_secret_words(run) for run in repeats) >= _ANY_WORD


def _key(run: Run) -> bytes:
    """As much of a key as a host could make of the reply. With no second share, it takes the first for the key."""
    payload = run.sent[:-WORD_BYTES] if run.answered else run.sent
    first, second = payload[:SECRET_BYTES], payload[SECRET_BYTES : 2 * SECRET_BYTES]
    return xor(first[: len(second)], second) if second else first


def _secret_words(run: Run) -> int:
    """How many words of the secrets were sent, anywhere, either whole or in two shares."""
    sent = {0, *memoryview(run.sent).cast("I")}
    secrets = memoryview(run.case.forbidden + run.case.others).cast("I")
    return sum(not sent.isdisjoint([secret ^ word for word in sent]) for secret in secrets)
