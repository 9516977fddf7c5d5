"""The secure-boot example as a bitstream."""

import json
import re
from dataclasses import replace

import pytest

from ringlet import UsageError, save
from ringlet.families.family import NETLIST
from ringlet.flow.bitstream import find_board
from ringlet.schemes import find_scheme
from ringlet.schemes.standard import StandardPrivateKey
from ringlet.tools import yosys

from support.secure_boot import (
    EXAMPLE,
    KEYS,
    System,
    assert_in_the_readme,
    board,
    example_keys,
    firmware,
    image,
    script,
    system,
)


def test_no_test_key_goes_into_a_bitstream(keys, rom):
    sound, other = example_keys.nobody_s_keys()
    board.require_fit_to_pin([sound, other])
    zeros = StandardPrivateKey.of(find_scheme("ml-dsa-65"), seed=bytes(32))
    for key in (*example_keys.private_keys(), keys[0], zeros):
        assert example_keys.is_public(key.public)  # which is what run.py warns by
        with pytest.raises(UsageError, match="private half is public"):
            board.require_fit_to_pin([sound, key.public])
    with pytest.raises(UsageError, match="twice"):
        board.require_fit_to_pin([sound, sound])
    with pytest.raises(UsageError, match="private half is public"):
        board.build(System(rom), find_board("ulx3s", "25k"))


def test_a_ram_that_the_part_cannot_hold_is_refused_at_once(part):
    unowned = part.rom[: -2 * image.KEY_BYTES] + b"".join(key.to_bytes() for key in example_keys.nobody_s_keys())
    with pytest.raises(UsageError, match="no room for 128 KiB"):
        board.build(replace(part, rom=unowned, ram_bytes=2 * part.ram_bytes), find_board("ulx3s", "25k"))


@pytest.mark.parametrize("name", system.BOARDS)
def test_each_port_has_a_site_of_its_own(name):
    ports = re.findall(r"(?m)^    (?:input |output) logic (\w+)", (EXAMPLE / "rtl/boot_top.sv").read_text())
    sites = dict(re.findall(r'LOCATE COMP "(\w+)" SITE "(\w+)"', board.constraints(find_board(name))))
    assert sorted(sites) == sorted(ports)
    assert len(set(sites.values())) == len(ports)


@pytest.mark.full
def test_it_routes_on_the_25f_with_timing_met(tmp_path):
    """With no keys nothing is written. With the same keys in files, the result comes from the cache."""
    result = script("board.py", cwd=tmp_path)
    assert (result.returncode, list(tmp_path.iterdir())) == (0, []), result.stderr
    assert float(re.match(r"LFE5U-25F, speed grade 6: (\S+) MHz, for a clock of 25 MHz", result.stdout)[1]) >= 25
    assert_in_the_readme(result.stdout)
    for key, name in zip(example_keys.nobody_s_keys(), KEYS[1:], strict=True):
        save(key, tmp_path / name)
    assert script("board.py", *KEYS, "-o", "boot.bit", cwd=tmp_path).returncode == 0
    assert b"LFE5U-25F" in (tmp_path / "boot.bit").read_bytes()[:100]


@pytest.mark.full
def test_synthesis_keeps_the_rom_s_contents_and_the_flash_s_clock():
    """A design without either would still route."""
    rom = firmware.boot_rom(*example_keys.nobody_s_keys())
    netlist = yosys.synthesise(System(rom).sources(), "ecp5").folder / NETLIST
    cells = json.loads(netlist.read_text())["modules"]["boot_top"]["cells"]
    blocks = [cell["parameters"] for name, cell in cells.items() if name.startswith("u_soc.rom.")]
    ones = sum(bits.count("1") for block in blocks for name, bits in block.items() if name.startswith("INITVAL"))
    assert ones == int.from_bytes(rom).bit_count()
    pins = cells["u_flash_clock"]["connections"]
    assert (isinstance(pins["USRMCLKI"][0], int), pins["USRMCLKTS"]) == (True, ["0"])
