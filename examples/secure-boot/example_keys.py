"""Keys that are the same in every run, so that what is built from them can be cached and compared."""

import hashlib

from image import KEY_BYTES, SCHEME, public_key

import ringlet
from ringlet.cores.pins import known_public_keys
from ringlet.schemes import find_scheme
from ringlet.schemes.standard import StandardPrivateKey

#: The demonstration's keys grow from these, so everybody has their private halves.
SEEDS = [hashlib.sha256(b"Ringlet's secure boot, key %d" % index).digest() for index in range(2)]
#: The start of the SHA-256 of the key of this scheme whose private half is stored with Ringlet's tests.
STORED_TEST_KEY = "24a2665b6f3767ec172b0cc14ec71bef"


def private_keys() -> list[ringlet.PrivateKey]:
    return [StandardPrivateKey.of(find_scheme(SCHEME), seed=seed) for seed in SEEDS]


def is_public(key: ringlet.PublicKey) -> bool:
    """Whether it is one of the demonstration's keys, that stored one, or one that no export pins."""
    raw = key.to_bytes()
    is_ours = raw in {*(ours.public.to_bytes() for ours in private_keys()), *known_public_keys(find_scheme(SCHEME))}
    return is_ours or hashlib.sha256(raw).hexdigest().startswith(STORED_TEST_KEY)


def nobody_s_keys() -> list[ringlet.PublicKey]:
    """Any bytes are a public key of ML-DSA. These come from a hash, so nobody has a private half for them."""
    return [public_key(hashlib.shake_256(b"nobody's key %d" % index).digest(KEY_BYTES)) for index in range(2)]
