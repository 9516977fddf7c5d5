"""ML-KEM on the RTL, in step with its twin, and against two other implementations."""

import hashlib
from itertools import count

import numpy as np
import pytest
from cryptography.hazmat.primitives import serialization

import ringlet
from ringlet import KeyForm, Status
from ringlet.device import standards
from ringlet.primitives import bits
from ringlet.schemes.mlkem import kem
from ringlet.schemes.mlkem.parameters import Q
from ringlet.schemes.mlkem.scheme import ML_KEM

from support.commands import model_key
from support.masked import fix_host_masks
from support.rtl import lockstep
from support.standards import (
    EXHAUSTIVE,
    each,
    each_kem,
    flipped,
    openssl_files,
    openssl_key,
    peer,
    sample_and_all,
    small,
    with_field,
)

#: The masked core in each of its forms, and with several seeds for its masks and the host's. One takes every case.
MASKED = [
    pytest.param("mlkem-masked shares 0", marks=pytest.mark.full),
    *(small(f"mlkem-masked {run}") for run in ("shares 1", "plain 0", "plain 1")),
]


@pytest.fixture(params=["mlkem", small("mlkem-small"), pytest.param("pqc", marks=pytest.mark.full), *MASKED])
def core(request, monkeypatch):
    name, *masking = request.param.split()
    if masking:
        fix_host_masks(monkeypatch, request.node.name)
    with lockstep(name, rates=(0, 0)) as device:
        device.use_shares = "shares" in masking
        yield device


def expanded_key(dk_pke, ek, z):
    return dk_pke + ek + hashlib.sha3_256(ek).digest() + z


def load(core, scheme, expanded):
    return standards.load(scheme, expanded, KeyForm.EXPANDED).send(core).status


def residues(scheme, rng):
    return bits.pack([rng.randrange(Q) for _ in range(256 * scheme.parameters.k)], 12)


@each_kem
def test_kyber_py_in_both_directions(core, scheme, rng):
    other = peer(scheme)
    for rates in [(0, 0), (0.3, 0.3), (0.9, 0.9)]:
        core.backend.rtl.stall(*rates)
        ek, dk = other.key_derive(seed := rng.randbytes(64))
        assert standards.keygen(scheme, seed, KeyForm.EXPANDED).send(core).payload == ek + dk
        key = core.keygen(scheme.name, randomness=seed)
        assert core.last.payload == ek, "the private key came out unasked"
        secret, ciphertext = core.encaps(key, randomness=rng.randbytes(32))
        assert other.decaps(dk, ciphertext) == secret
        secret, ciphertext = other._encaps_internal(ek, rng.randbytes(32))
        assert core.decaps(key, ciphertext) == secret
        core.zeroize()
        assert load(core, scheme, dk) is Status.OK
        assert standards.decaps(scheme, ciphertext).send(core).payload == secret
        junk = rng.randbytes(len(ciphertext))
        assert core.decaps(key, junk) == other.decaps(dk, junk)


@each(ML_KEM[1:])
def test_cryptography_in_both_directions_through_key_files(core, scheme, rng):
    theirs = openssl_key(scheme, rng)
    private, public = map(ringlet.loads, openssl_files(theirs))
    secret, ciphertext = ringlet.encaps(public, device=core)
    assert theirs.decapsulate(ciphertext) == secret == ringlet.decaps(private, ciphertext, device=core)

    ours = ringlet.keygen(scheme.name, device=core)
    secret, ciphertext = serialization.load_pem_public_key(ringlet.dumps(ours.public)).encapsulate()
    assert ringlet.decaps(ours, ciphertext, device=core) == secret
    assert serialization.load_pem_private_key(ringlet.dumps(ours), None).decapsulate(ciphertext) == secret


@each_kem
@sample_and_all
def test_the_modulus_check_sees_every_coefficient(core, scheme, exhaustive, rng):
    size, rho, m = 256 * scheme.parameters.k, rng.randbytes(32), rng.randbytes(32)
    largest = bits.pack([Q - 1] * size, 12) + rho
    assert standards.encaps(scheme, largest, m).send(core).status is Status.OK
    ek = residues(scheme, rng) + rho
    for position in range(size) if exhaustive else [*range(0, size, 97), 255, 256, size - 1]:
        for value in (Q, 4095):
            answer = standards.encaps(scheme, with_field(ek, 0, 12, position, value), m).send(core)
            assert (answer.status, answer.payload) == (Status.OUT_OF_RANGE, b"")
    assert standards.encaps(scheme, ek, m).send(core).status is Status.OK


@each_kem
def test_a_bad_expanded_key_is_refused_and_leaves_no_key(core, scheme, rng):
    p, key = scheme.parameters, model_key(scheme, rng)
    parts, last = kem.split_key(p, key.expanded), 256 * p.k - 1
    faults = [(flipped(key.expanded, at, 7), Status.BAD_KEY) for at in (-65, -96, *range(-64, -32, 4), -33)]
    for index, value in [(0, Q), (rng.randrange(last), 4095), (last, Q)]:
        faults += [
            (with_field(key.expanded, 0, 12, index, value), Status.OUT_OF_RANGE),
            (expanded_key(parts.dk_pke, with_field(parts.ek, 0, 12, index, value), parts.z), Status.OUT_OF_RANGE),
            (with_field(key.expanded, 384 * p.k, 12, index, value), Status.OUT_OF_RANGE),  # and its hash is wrong
        ]
    faults += [(faults[-1][0][:-4], Status.BAD_LENGTH), (faults[0][0] + bytes(4), Status.BAD_LENGTH)]
    for expanded, status in faults:
        assert load(core, scheme, key.expanded) is Status.OK
        assert load(core, scheme, expanded) is status
        assert standards.decaps(scheme, bytes(p.ciphertext_bytes)).send(core).status is Status.NO_KEY


@each_kem
@sample_and_all
def test_implicit_rejection_shows_neither_in_the_status_nor_in_the_time(core, scheme, exhaustive, rng):
    key = model_key(scheme, rng)
    secret, ciphertext = core.encaps(key, randomness=rng.randbytes(32))
    assert core.decaps(key, ciphertext) == secret
    cycles, size, split = core.last.cycles, len(ciphertext), 32 * scheme.parameters.du * scheme.parameters.k
    for position in range(size) if exhaustive else [*range(0, size, 61), split - 1, split, size - 1]:
        altered = flipped(ciphertext, position, rng.randrange(8))
        assert core.decaps(key, altered) == hashlib.shake_256(key.seed[32:] + altered).digest(32)
        assert core.last.cycles == cycles
    assert core.decaps(key, ciphertext) == secret


def candidates_used(seed):
    candidates = bits.unpack(hashlib.shake_128(seed).digest(840), 12)
    return int(np.flatnonzero(candidates < Q)[255]) + 1


@each_kem
@pytest.mark.parametrize("used", [335, 336, 337, 345])
def test_matrix_sampling_on_both_sides_of_a_block(core, scheme, used, rng):
    """Three blocks of SHAKE128 hold 336 candidates, and a polynomial needs 315 on average."""
    k = scheme.parameters.k
    for number in count():
        d = number.to_bytes(32, "little")
        rho = hashlib.sha3_512(d + bytes([k])).digest()[:32]
        if any(candidates_used(rho + bytes([j, i])) == used for i in range(k) for j in range(k)):
            break
    key = core.keygen(scheme.name, randomness=d + rng.randbytes(32))
    assert key.public.data == peer(scheme).key_derive(key.seed)[0]
    secret, ciphertext = core.encaps(key, randomness=rng.randbytes(32))
    assert core.decaps(key, ciphertext) == secret


@each_kem
@pytest.mark.parametrize("trips", [5, pytest.param(500, marks=EXHAUSTIVE)])
def test_round_trips(core, scheme, trips, rng):
    core.backend.rtl.stall(0.1, 0.1)
    for _ in range(trips):
        key = core.keygen(scheme.name, randomness=rng.randbytes(64))
        secret, ciphertext = core.encaps(key, randomness=rng.randbytes(32))
        assert core.decaps(key, ciphertext) == secret
