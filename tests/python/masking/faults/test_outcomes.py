"""Judging what a faulted core has sent, on replies that are made up."""

from random import Random

import pytest

from ringlet.cores.protocol import Response, Status
from ringlet.masking.faults.outcomes import REPEATS, Outcome, is_guilty, is_suspect, outcome
from ringlet.masking.faults.victim import Case, Run
from ringlet.primitives.shares import xor


def runs(reply, count=REPEATS, status=Status.OK, answered=True, wiped=False):
    """`reply` makes a payload from a case and a source of random bytes."""
    rng = Random(1)
    cases = [Case(b"", rng.randbytes(32), rng.randbytes(32), rng.randbytes(96)) for _ in range(count)]
    return [Run(case, Response(status, reply(case, rng)).to_bytes(), answered, wiped) for case in cases]


def shared(key, rng):
    share = rng.randbytes(len(key))
    return share + xor(share, key)


def right(case, rng):
    return shared(case.rejection, rng)


def noise(_, rng):
    return rng.randbytes(64)


def nothing(*_):
    return b""


@pytest.mark.parametrize(
    ("reply", "how", "expected"),
    [
        (right, {}, Outcome.NO_EFFECT),
        (noise, {}, Outcome.WRONG_KEY),
        (nothing, {"status": Status.FAULT, "wiped": True}, Outcome.FAULT),
        (right, {"status": Status.FAULT, "wiped": True}, Outcome.LATE_FAULT),
        (nothing, {"status": Status.FAULT}, Outcome.UNWIPED),
        (nothing, {"status": Status.BAD_LENGTH}, Outcome.OTHER),
        (nothing, {}, Outcome.OTHER),
        (right, {"answered": False}, Outcome.HANG),
        (lambda case, rng: shared(case.forbidden, rng), {}, Outcome.GIVEN_AWAY),
        (lambda case, rng: shared(case.forbidden, rng)[4:], {"answered": False}, Outcome.GIVEN_AWAY),
        (lambda case, rng: case.forbidden[8:16], {"status": Status.FAULT, "wiped": True}, Outcome.GIVEN_AWAY),
        (lambda case, rng: right(case, rng) + shared(case.others[:32], rng), {}, Outcome.GIVEN_AWAY),
    ],
)
def test_each_kind_of_reply_has_its_outcome(reply, how, expected):
    assert {outcome(run) for run in runs(reply, **how)} == {expected}


def one_bit(case, rng):
    return shared(bytes([case.rejection[0] & ~8 | case.forbidden[0] & 8]) + case.rejection[1:], rng)


def one_byte_now_and_then(case, rng):
    return shared(rng.randbytes(31) + (case.forbidden[31:] if rng.random() < 0.4 else rng.randbytes(1)), rng)


def one_word_elsewhere(case, rng):
    return noise(case, rng) + case.forbidden[12:16]


@pytest.mark.parametrize("reply", [one_bit, one_byte_now_and_then, one_word_elsewhere])
def test_a_small_part_of_the_key_is_found_by_repeating_the_fault(reply):
    repeats = runs(reply)
    assert Outcome.GIVEN_AWAY not in map(outcome, repeats)
    assert sum(map(is_suspect, repeats)) > REPEATS // 4
    assert is_guilty(repeats)


@pytest.mark.parametrize("reply", [noise, lambda case, rng: shared(xor(case.rejection, b"\x01"), rng)])
def test_chance_is_suspected_but_not_found_guilty(reply):
    many = runs(reply, 20 * REPEATS)
    assert any(map(is_suspect, many))
    assert not any(is_guilty(many[start : start + REPEATS]) for start in range(0, len(many), REPEATS))
