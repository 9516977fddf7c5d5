"""Build the secure-boot system into a bitstream for the ULX3S. No such bitstream has been tried on a board."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import example_keys
from image import add_system_options, run_script

import ringlet
from ringlet.cores.board import Board
from ringlet.families import ROUTERS
from ringlet.families.routers.router import Pin, Pull, Wiring
from ringlet.files.output import open_output, require_writable, would_replace
from ringlet.flow.bitstream import find_board
from ringlet.tools import nextpnr, yosys

try:
    import firmware
    from system import BOARDS, MARKS, PART, PART_RAM_BYTES, System
except ModuleNotFoundError as missing:
    print(f"error: {missing.name} is missing: install Ringlet with its extras `soc` and `pnr`", file=sys.stderr)
    sys.exit(2)

BLOCK_RAM_BYTES = 2048


def constraints(board: Board) -> str:
    """The sites that the board's file lacks are those in its makers' ulx3s_v20.lpf and ulx3s_v316.lpf, which agree."""
    sites: dict[str, tuple[str, Pull]] = {
        "clk_i": (board.pins["clock"], "NONE"),
        "button_i": (board.pins["button"], "DOWN"),
        "tx_o": (board.pins["tx"], "UP"),
        "led_o": (board.pins["led"], "NONE"),
        "high_o": (board.pins["high"], "NONE"),
        "tamper_i": ("T1", "DOWN"),  # FIRE2
        "flash_select_n_o": ("R2", "UP"),
        "flash_mosi_o": ("W2", "UP"),
        "flash_miso_i": ("V2", "UP"),
        "flash_hold_n_o": ("W1", "UP"),
        "flash_protect_n_o": ("Y2", "UP"),
    }
    pins = [Pin(port, site, pull, board.io_standard) for port, (site, pull) in sites.items()]
    text = ROUTERS[board.target].constraints(Wiring(pins, "clk_i", board.clock_mhz, board.config_voltage))
    return f"SYSCONFIG MASTER_SPI_PORT=DISABLE;\n{text}"  # the design has the flash's pins once it is configured


def require_fit_to_pin(keys: Sequence[ringlet.PublicKey]) -> None:
    if any(map(example_keys.is_public, keys)):
        raise ringlet.UsageError("this is a test key whose private half is public, so it cannot be pinned")
    ringlet.configure("mldsa-verify", key=list(keys))  # refuses the same key twice


def build(system: System, board: Board) -> tuple[bytes, str]:
    """The bitstream, and a few lines on what it takes. One that does not fit or misses timing is an error."""
    require_fit_to_pin(firmware.keys_in(system.rom))
    part = ROUTERS[board.target].parts[board.part]
    if system.ram_bytes >= part.bram18 * BLOCK_RAM_BYTES:
        raise ringlet.UsageError(f"the {part.name} has no room for {system.ram_bytes >> 10} KiB of RAM")
    if nextpnr.router_version(board.target) is None:
        raise ringlet.ToolError('a bitstream needs the extra "pnr" (in a clone, pip install ".[pnr]")')

    synthesis, pins = yosys.synthesise(system.sources(), board.target), constraints(board)
    demands = nextpnr.demands(synthesis, board, pins)
    area = ", ".join(f"{one.used:,} of {one.available:,} {one.resource}" for one in demands)
    if any(one.used > one.available for one in demands):
        raise ringlet.UsageError(f"the system does not fit the {part.name}: it needs {area}")
    route = nextpnr.best_route(partial(nextpnr.route_board, synthesis, board, pins), board.clock_mhz)
    timing = f"{route.fmax_mhz} MHz, for a clock of {board.clock_mhz} MHz"
    if not route.meets(board.clock_mhz):
        raise ringlet.ToolError(f"timing is not met: {timing if route.holds else 'a hold time is missed'}")
    bitstream = (route.folder / nextpnr.BITSTREAM).read_bytes()
    if len(bitstream) > min(MARKS):
        raise ringlet.UsageError(f"the bitstream has {len(bitstream):,} bytes, and would cover the revocation marks")
    return bitstream, f"{part.name}, speed grade {board.speed}: {timing}\n{area}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    keys_help = "the two public keys to pin; without them, the design is only measured"
    parser.add_argument("--keys", type=Path, nargs=2, metavar="KEY", help=keys_help)
    add_system_options(parser, PART_RAM_BYTES)
    parser.add_argument("--board", choices=BOARDS, default=BOARDS[0])
    parser.add_argument("--part", default=PART, help="the board's FPGA: 25k, which is the default, 45k or 85k")
    parser.add_argument("-o", "--output", type=Path)
    parser.add_argument("--force", action="store_true", help="replace an existing file")
    options = parser.parse_args()
    if bool(options.keys) != bool(options.output):
        parser.error("give both --keys and --output, or neither")
    board = find_board(options.board, options.part)
    if options.output:
        if any(would_replace(options.output, path) for path in options.keys):
            raise ringlet.UsageError(f"{options.output}: is also an input, and would be lost")
        require_writable(options.output, force=options.force)
    keys = map(ringlet.load_public_key, options.keys) if options.keys else example_keys.nobody_s_keys()
    bitstream, summary = build(System(firmware.boot_rom(*keys), options.ram_kib << 10, options.min_version), board)
    if options.output:
        with open_output(options.output, force=options.force) as stream:
            stream.write(bitstream)
    print(summary, file=sys.stderr if str(options.output) == "-" else sys.stdout)


if __name__ == "__main__":
    run_script(main)
