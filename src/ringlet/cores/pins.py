"""Pinned keys: the only public keys under which a core calls a signature of ML-DSA valid."""

import hashlib
from collections.abc import Collection, Sequence
from functools import cache

from ringlet.errors import UsageError
from ringlet.schemes.base import PrivateKey, PublicKey, Scheme
from ringlet.schemes.mldsa import dsa
from ringlet.schemes.mldsa.scheme import ML_DSA, MlDsa
from ringlet.schemes.mlkem.parameters import KEY_SEED_BYTES
from ringlet.schemes.standard import StandardPublicKey

MAX_PINS = 4
#: The keys of the C driver's self-tests grow from it, so everybody has their private halves.
SELF_TEST_SEED = hashlib.shake_256(b"Ringlet self-test seed").digest(KEY_SEED_BYTES)
#: It, and the two seeds that examples and test vectors are most often made from.
_PUBLIC_SEEDS = (SELF_TEST_SEED, bytes(KEY_SEED_BYTES), bytes(range(KEY_SEED_BYTES)))

Pins = tuple[StandardPublicKey, ...]


def key_hash(key: StandardPublicKey) -> bytes:
    """What a core has of a pinned key: the standard's tr."""
    return dsa.hash_public(key.data)


def fingerprint(key: StandardPublicKey) -> str:
    """Enough of that hash to tell people's keys apart. No verdict rests on it."""
    return key_hash(key)[:8].hex()


def pin(core: str, built: Collection[Scheme], keys: Sequence[PublicKey | PrivateKey]) -> Pins:
    """The public halves of `keys`, once each is known to suit a core that has the sets `built`."""
    if len(keys) > MAX_PINS:
        raise UsageError(f"a core can have at most {MAX_PINS} pinned keys, not {len(keys)}")
    pins: list[StandardPublicKey] = []
    for key in keys:
        public, scheme = key.public, key.scheme
        if not isinstance(scheme, MlDsa) or not isinstance(public, StandardPublicKey):
            raise UsageError(f"only a key of ML-DSA can be pinned, and this is one of {scheme.name}")
        if scheme not in built:
            advice = f"add {1 << ML_DSA.index(scheme)} to DsaSets"
            raise UsageError(f"this is a key of {scheme.name}, which this build of {core} leaves out; {advice}")
        if public.data in known_public_keys(scheme):
            raise UsageError("this is a test key whose private half is public, so it cannot be pinned")
        if public in pins:
            raise UsageError("the same key is pinned twice")
        pins.append(public)
    return tuple(pins)


@cache
def known_public_keys(scheme: MlDsa) -> frozenset[bytes]:
    """Those whose private halves everybody has."""
    return frozenset(scheme.expand(seed[: scheme.seed_bytes])[0] for seed in _PUBLIC_SEEDS)
