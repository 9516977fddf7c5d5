"""The keys, the ROM and the payload that these tests share."""

import random

import pytest

from ringlet import load_private_key
from ringlet.schemes import find_scheme

from support.commands import model_key
from support.secure_boot import STORED, VERSION, System, firmware


@pytest.fixture(scope="session")
def keys():
    """The first signed the stored image, and the third is not pinned."""
    others = (model_key(find_scheme("ml-dsa-65"), random.Random(seed)) for seed in (1, 2))
    return [load_private_key(STORED / "v1/ml-dsa-65.key"), *others]


@pytest.fixture(scope="session")
def rom(keys):
    return firmware.boot_rom(keys[0].public, keys[1].public)


@pytest.fixture(scope="session")
def part(rom):
    """The system as it is built for the board."""
    return System(rom, min_version=VERSION)


@pytest.fixture(scope="session")
def hello():
    return firmware.payload()
