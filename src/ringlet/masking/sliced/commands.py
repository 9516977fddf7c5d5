"""ML-KEM's commands as packets, with their secrets in two shares if the core is masked."""

from dataclasses import dataclass
from random import Random

from ringlet.cores.protocol import SHARES, Header, Opcode, selector
from ringlet.primitives.shares import xor
from ringlet.schemes.mlkem.parameters import RING, Parameters

_HAVE_SHARES = (Opcode.KEYGEN, Opcode.ENCAPS, Opcode.DECAPS)


@dataclass(frozen=True)
class Command:
    """`public` is sent as it is, and `secret` after it."""

    opcode: Opcode
    parameters: Parameters | None = None
    form: int = 0
    public: bytes = b""
    secret: bytes = b""

    def packet(self, masks: Random | None) -> bytes:
        """With `masks`, in the form with shares if there is one."""
        form, secret = self.form, self.secret
        if masks and self.opcode in _HAVE_SHARES:
            share = masks.randbytes(len(secret))
            form, secret = form + SHARES, share + xor(share, secret)
        slot = selector(self.parameters.name, form) if self.parameters else 0
        return Header(self.opcode, slot).to_bytes() + self.public + secret


def joined(shares: bytes) -> bytes:
    return xor(shares[: len(shares) // 2], shares[len(shares) // 2 :])


def changed_ciphertext(p: Parameters, ciphertext: bytes) -> bytes:
    """With the lowest bit flipped in u's last coefficient, which a core compares last. It still gives the same m."""
    return (int.from_bytes(ciphertext, "little") ^ 1 << p.du * (p.k * RING.n - 1)).to_bytes(len(ciphertext), "little")
