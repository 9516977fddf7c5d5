"""A secret as two byte strings whose XOR it is."""

import os
from dataclasses import dataclass
from typing import Self

from ringlet.errors import UsageError


@dataclass(frozen=True, repr=False)
class Shares:
    """Either share alone says nothing of the secret."""

    first: bytes
    second: bytes

    def __post_init__(self) -> None:
        for name in ("first", "second"):
            object.__setattr__(self, name, bytes(memoryview(getattr(self, name))))
        if len(self.first) != len(self.second):
            raise UsageError(f"two shares must be equally long, not of {len(self.first)} and {len(self.second)} bytes")

    @classmethod
    def split(cls, secret: bytes) -> Self:
        """With fresh randomness from the operating system."""
        return cls(secret, bytes(len(secret))).refreshed()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """All of one share and then all of the other, as they cross a core's port."""
        return cls(data[: len(data) // 2], data[len(data) // 2 :])

    def to_bytes(self) -> bytes:
        return self.first + self.second

    def refreshed(self) -> Self:
        """Other shares of the same secret, made without putting it together."""
        mask = os.urandom(len(self.first))
        return type(self)(xor(self.first, mask), xor(self.second, mask))

    def join(self) -> bytes:
        return xor(self.first, self.second)

    def __repr__(self) -> str:
        return f"<two shares of {len(self.first)} bytes>"


def xor(one: bytes, other: bytes) -> bytes:
    """The shorter one is padded with zeros in front."""
    return (int.from_bytes(one) ^ int.from_bytes(other)).to_bytes(max(len(one), len(other)))
