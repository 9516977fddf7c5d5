"""The secure-boot example at its pins: the ROM's C, the driver and the core's RTL, under PicoRV32, with a SPI flash."""

import struct
from dataclasses import replace
from pathlib import Path

import pytest
from dilithium_py.ml_dsa import ML_DSA_65

from ringlet.primitives import bits
from ringlet.tools import verilator
from ringlet.tools.simulator import Simulator
from ringlet.tools.sources import Sources

from support.secure_boot import (
    BOOTED,
    END,
    EXAMPLE,
    STORED,
    VERSION,
    Flash,
    Image,
    Stage,
    System,
    firmware,
    image,
    soc,
    system,
)

PART_END = image.RAM_BASE + system.PART_RAM_BYTES


@pytest.fixture(scope="module")
def good(keys, hello):
    return Image(hello.ljust(4_000, b"\x5a"), VERSION).pack(image.signer(keys[0]))


@pytest.fixture(scope="module")
def spare(keys, hello):
    """Signed with the second key, by another library."""
    return Image(hello, VERSION + 1, key_index=1).pack(
        lambda data: ML_DSA_65.sign(keys[1].expanded, data, image.CONTEXT)
    )


def verdict(built, data, revoked=()):
    """Why the ROM refuses a lone image, or None if it starts it. The host's check must agree."""
    result = soc.simulate(built, Flash(data, revoked=revoked))
    cause = image.refusal(data, firmware.keys_in(built.rom), built.min_version, revoked, built.ram_bytes)
    if cause:
        assert_refused(result, cause)
        assert (Stage.COPY in result.cycles) == (cause == "bad signature")
    else:
        assert (result.console, result.started, result.led) == (BOOTED, True, True)
    return cause


def assert_refused(result, cause):
    assert (result.console, result.started, result.led, result.halted) == (f"refused: {cause}\n", False, False, True)


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


def once(stage, action, when=lambda bench: True):
    """A watcher that acts at its first chance once the ROM has reached a stage."""
    pending = [action]
    return lambda bench, result: pending and stage in result.cycles and when(bench) and pending.pop()(bench)


def compiled(folder, body):
    (folder / "app.c").write_text(f'#include "soc.h"\nint main(void) {{ {body} return 0; }}\n')
    return firmware.payload(folder / "app.c")


def test_an_image_boots_under_either_key(part, good, spare):
    """The control of every refusal below: each changes one thing from here."""
    assert (verdict(part, good), verdict(part, spare)) == (None, None)


@pytest.mark.parametrize(
    "place",
    [
        pytest.param(4, id="key", marks=pytest.mark.full),
        pytest.param(11, id="version"),
        pytest.param(13, id="address", marks=pytest.mark.full),
        pytest.param(17, id="length", marks=pytest.mark.full),
        pytest.param(1000, id="signature", marks=pytest.mark.full),
        pytest.param(image.PAYLOAD_OFFSET, id="first byte", marks=pytest.mark.full),
        pytest.param(image.PAYLOAD_OFFSET + 3_999, id="last byte"),
    ],
)
def test_a_changed_bit_is_refused(part, good, place):
    assert verdict(part, flipped(good, place)) == "bad signature"


@pytest.mark.full
@pytest.mark.parametrize(("key", "context"), [(2, image.CONTEXT), (1, image.CONTEXT), (0, b"")])
def test_another_key_or_context_is_refused(part, keys, hello, key, context):
    flash = Image(hello, VERSION).pack(lambda data: ML_DSA_65.sign(keys[key].expanded, data, context))
    assert verdict(part, flash) == "bad signature"


def test_an_older_version_is_refused(part, keys, hello):
    assert verdict(part, Image(hello, VERSION - 1).pack(image.signer(keys[0]))) == "old version"


@pytest.mark.full
def test_a_minimum_with_its_top_bit_set_is_not_negative(part, good):
    assert verdict(replace(part, min_version=1 << 31), good) == "old version"


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ((0xFFFFFFFF,) * 5, "no image"),
        ((2, VERSION, image.RAM_BASE, 4), "no such key"),
        *(((0, VERSION, address, 4), "bad address") for address in (0, 0x10000F00, image.RAM_BASE - 4, END, END - 6)),
        *(((0, VERSION, END - 8, length), "bad length") for length in (0, 2, 12, 0xFFFFFFFC)),
        ((0, VERSION, image.RAM_BASE, image.MAX_PAYLOAD_BYTES + 4), "bad length"),
        ((0, VERSION, image.RAM_BASE, system.PART_RAM_BYTES + 4), "too large for the RAM"),
        ((0, VERSION, PART_END - 8, 12), "too large for the RAM"),
        # The controls, which are just within the bounds.
        *(((1, VERSION, end - 8, 8), "bad signature") for end in (PART_END, END)),
    ],
    ids=str,
)
def test_a_header_out_of_bounds_is_refused_before_anything_is_copied(part, header, cause):
    assert verdict(part, b"RLBT" * (5 - len(header)) + struct.pack(f"<{len(header)}I", *header)) == cause


def test_it_is_the_copy_that_is_verified_and_run(part, good):
    """The flash changes once it has been copied: to nothing but the signature, or from a bad image to a good one."""
    signature = good[image.HEADER.size : image.PAYLOAD_OFFSET]
    erased = (bytes(image.HEADER.size) + signature).ljust(len(good), b"\0")

    def swap(data):
        return once(Stage.VERIFY, lambda bench: soc.program(bench, "flash", data))

    assert soc.simulate(part, Flash(good), swap(erased)).console == BOOTED
    assert_refused(soc.simulate(part, Flash(flipped(good, image.PAYLOAD_OFFSET)), swap(good)), "bad signature")


def test_the_core_refuses_a_key_that_only_the_rom_has(part, keys, hello):
    """The ROM's first key is overwritten: with one that is not pinned, and as the control with the one that is."""

    def boot_under(key):
        place, flash = len(part.rom) - 2 * image.KEY_BYTES, Flash(Image(hello, VERSION).pack(image.signer(key)))
        overwrite = once(Stage.SELF_TEST, lambda bench: soc.program(bench, "rom", key.public.to_bytes(), place))
        return soc.simulate(part, flash, overwrite)

    assert_refused(boot_under(keys[2]), "bad signature")
    assert boot_under(keys[1]).console == BOOTED


def test_a_revoked_key_is_refused_and_the_other_is_not(part, good, spare):
    assert [verdict(part, data, revoked=[0]) for data in (good, spare)] == ["revoked key", None]
    assert [verdict(part, data, revoked=[1]) for data in (good, spare)] == [None, "revoked key"]


def test_one_programmed_bit_revokes(part, good):
    class HalfWritten(Flash):
        def contents(self):
            return super().contents() | {system.MARKS[0]: b"\xff\xff\xff\x7f"}

    assert_refused(soc.simulate(part, HalfWritten(good)), "revoked key")


@pytest.mark.full
def test_a_key_that_has_both_indices_is_revoked_under_both(keys, good):
    twice = System(firmware.boot_rom(keys[0].public, keys[0].public))
    assert (verdict(twice, good), verdict(twice, good, revoked=[1])) == (None, "revoked key")


def test_the_second_image_is_tried_only_after_the_first_and_by_the_same_rules(part, keys, hello, good, spare):
    def console(*contents):
        return soc.simulate(part, Flash(*contents)).console

    older = Image(hello, VERSION - 1).pack(image.signer(keys[0]))
    assert console(spare, good) == BOOTED
    assert console(good, spare, [0]) == f"refused: revoked key\nsecond image: {BOOTED}"
    assert console(b"", spare) == f"refused: no image\nsecond image: {BOOTED}"
    for contents, cause in [
        ((spare, [1]), "revoked key"),
        ((older,), "old version"),
        ((flipped(spare, image.PAYLOAD_OFFSET),), "bad signature"),
    ]:
        assert console(b"", *contents) == f"refused: no image\nsecond image: refused: {cause}\n"


def test_the_second_image_sees_its_own_bank_and_nothing_of_a_refused_one(part, keys, good, tmp_path):
    """It prints its bank, its version, and a byte of RAM that the first image covered. The control covers it too."""
    body = "CONSOLE = '0' + FLASH_BANK; CONSOLE = '0' + REGISTER(FLASH_BASE + 8); CONSOLE = REGISTER(RAM_BASE + 3996);"
    probe = compiled(tmp_path, body)
    for payload, seen in ((probe, "19"), (probe.ljust(4_000, b"Z"), "19Z")):
        flash = Flash(flipped(good, image.PAYLOAD_OFFSET), Image(payload, 9).pack(image.signer(keys[0])))
        assert soc.simulate(part, flash).console == f"refused: bad signature\nsecond image: verified\n{seen}"


def tamper(bench):
    bench.tick(tamper_i=1)
    bench.set(tamper_i=0)


@pytest.mark.parametrize(
    ("action", "cause"),
    [(tamper, "the core was reset or zeroized"), (lambda bench: bench.set(stop_core_i=1), "time-out")],
    ids=["zeroize", "silence"],
)
def test_a_core_that_fails_stops_the_boot_with_no_second_try(part, keys, hello, spare, action, cause):
    flash = Flash(Image(hello.ljust(40_000, b"\0"), VERSION).pack(image.signer(keys[0])), spare)
    assert_refused(soc.simulate(part, flash, once(Stage.VERIFY, action, lambda bench: bench["feeding_o"])), cause)


def forgery():
    """A challenge of zeros, z = 0 and no hints."""
    zero = bits.pack([1 << 19] * 256 * 5, 20)
    return bytes(48) + zero + bytes(55 + 6)


def test_the_self_test_s_forgery_is_in_the_rom_and_has_the_form_of_a_signature(rom, tmp_path):
    (tmp_path / "sig").write_bytes(forgery())
    assert image.read_signature(tmp_path / "sig") in rom


def test_a_core_that_accepts_the_forgery_fails_the_self_test(part, keys, good, spare):
    """A true signature in its place makes a sound core look like one that accepts anything."""
    true = image.signer(keys[0])(good[: image.HEADER.size])
    place = part.rom.index(forgery())
    words = true + part.rom[place + len(true) :][: -len(true) % 4]
    overwrite = once(Stage.RESET, lambda bench: soc.program(bench, "rom", words, place))
    assert_refused(soc.simulate(part, Flash(good, spare), overwrite), "the self-test failed")


def test_an_image_of_the_first_release_boots_with_either_ram(rom, part):
    """Its stack is at the top of 2 MiB."""
    stored, printed = (STORED / "v1-boot/app.img").read_bytes(), "verified\nhello from the stack\n"
    assert soc.boot(rom, stored, VERSION).console == printed
    assert soc.simulate(part, Flash(stored)).console == printed


def test_an_image_that_is_too_large_for_the_part_boots_with_more_ram(part, keys, hello, rng):
    larger = replace(part, ram_bytes=image.RAM_BYTES)
    flash = Image(hello + rng.randbytes(system.PART_RAM_BYTES), VERSION).pack(image.signer(keys[0]))
    assert (verdict(part, flash), verdict(larger, flash)) == ("too large for the RAM", None)


PLAIN_BENCH = """
module plain_bench (input logic clk_i, input logic rst_i, output logic [7:0] console_o);
  logic [31:0] flash[2**19], data;
  logic [18:0] addr;
  initial $readmemh("FOLDER/flash.hex", flash);
  always @(posedge clk_i) data <= flash[addr];
  /* verilator lint_off PINMISSING */
  boot_soc #(.RomFile("FOLDER/rom.hex")) u_soc (
      .clk_i, .core_clk_i(clk_i), .rst_i, .tamper_i(1'b0), .min_version_i('0),
      .flash_addr_o(addr), .flash_data_i(data), .console_o, .stage_o(), .trap_o()
  );
endmodule
"""


def files_for_an_own_design(part):
    """PicoRV32, the export, and of our other files only those that the README tells a designer to take."""
    advice = (EXAMPLE / "README.md").read_text().split("## In a design of your own")[1].split("\n## ")[0]
    return {
        path: text
        for path, text in part.sources().files.items()
        if not Path(path).name.startswith(("rl_", "boot_")) or Path(path).name in advice
    }


@pytest.mark.full
def test_boot_soc_works_with_only_the_ports_of_the_first_release(part, good, tmp_path):
    """With a ROM from a file, and a flash of one bank that never waits."""
    for name, data in (("rom.hex", part.rom), ("flash.hex", good)):
        (tmp_path / name).write_text(firmware.as_hex(data))
    files = {**files_for_an_own_design(part), "plain_bench.sv": PLAIN_BENCH.replace("FOLDER", str(tmp_path))}
    with Simulator(verilator.build(Sources("plain_bench", files))) as bench:
        bench.tick(soc.RESET_CYCLES, rst_i=1)
        (console,) = bench.stream({"rst_i": [0] * 300_000}, ["console_o"])
    assert bytes(console[console != 0].tolist()).decode() == BOOTED


@pytest.mark.full
def test_a_mebibyte_boots_and_is_verified_in_under_a_million_cycles(rom, keys, hello, rng):
    payload = hello + rng.randbytes((1 << 20) - len(hello))
    result = soc.boot(rom, Image(payload, VERSION).pack(image.signer(keys[0])), VERSION)
    assert result.console == BOOTED
    assert result.cycles[Stage.VERIFY] < 1_000_000
