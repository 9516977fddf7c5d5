"""Linting with Verilator, and building a design into a shared library that `Simulator` drives."""

import json
import logging
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path

from ringlet.cores.design import CORE_PORTS, Port
from ringlet.tools.cache import Scratch, cache_folder, cached, write_tree
from ringlet.tools.programs import PINNED, find_tool
from ringlet.tools.sources import FILE_LIST, Sources

log = logging.getLogger(__name__)

# Every register and RAM starts random, and the whole state can be saved. No function is split, since temporaries that
# span its parts would be saved as state.
_VERILATE = (
    "--cc",
    "--prefix",
    "Vtop",
    "-O3",
    "--savable",
    "--output-split",
    "0",
    "--x-initial",
    "unique",
    "--assert",
    "--no-assert-case",
    "-DRL_SIMULATION",
)
# -O2 takes twice as long to compile, for a simulator that is about a tenth faster.
_COMPILE = ("-O1", "-std=c++17", "-fPIC", "-fvisibility=hidden", "-pthread", "-w", "-DVL_TIME_CONTEXT")
_NATIVE = ("-O3", "-march=native", "-fno-trapping-math", "-std=c++17", "-fPIC", "-fvisibility=hidden", "-w")
# Python may already have loaded an older C++ library than the compiler's. Its debug data is left out.
_LINK = ("-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL,-S") if sys.platform == "linux" else ()
_RUNTIME = ("reports.h", "verilated.cpp", "verilated_threads.cpp", "verilated_save.cpp", "verilated_vcd_c.cpp")
_HEADERS = ("verilated.h", "verilated_save.h", "verilated_vcd_c.h")
_HARNESS = ("harness.cpp", "packet_pump.h")

#: What `_compiled_once` has found whole, by its cache and its name. Checking the precompiled header again is slow.
_checked: dict[tuple[Path, str], Path] = {}


@dataclass(frozen=True)
class Build:
    library: Path
    ports: tuple[Port, ...]
    scratch: Scratch | None = None


def lint(sources: Sources, parameters: Mapping[str, int] | None = None) -> None:
    """Raise a `ToolError` unless `verilator --lint-only -Wall` has nothing to say."""
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder), sources.tree())
        find_tool("verilator").run("--lint-only", "-Wall", *_design(sources, parameters), cwd=Path(folder))


def build(
    sources: Sources, parameters: Mapping[str, int] | None = None, *, trace: bool = False, activity: bool = False
) -> Build:
    """With `activity`, a core's library can also count the bits that change in each cycle."""
    extras = ["activity.h"] if activity else []
    harness = _own_files(*_HARNESS, *extras)
    arguments = [*_VERILATE, *_design(sources, parameters)]
    if trace:
        arguments.append("--trace-vcd")
    if activity:
        arguments.append("-DSYNTHESIS")  # the assertions' signals are not in a chip, so they must not be counted

    def compile_into(folder: Path) -> None:
        verilator = find_tool("verilator")
        log.info("Building %s with Verilator %s", sources.top, verilator.version)
        work = folder / "work"
        write_tree(work, sources.tree() | harness)
        verilator.run(*arguments, "--Mdir", ".", cwd=work)
        ports = _ports((work / "Vtop.h").read_text(encoding="utf-8"))
        (work / "ports.inc").write_text("".join(f"RL_PORT({port.name})\n" for port in ports), encoding="utf-8")
        is_core = {port.name for port in CORE_PORTS} <= {port.name for port in ports}
        units = sorted(path.name for path in work.glob("Vtop*.cpp"))
        _unity(work, [*units, "harness.cpp", *extras])
        defines = (f"-DRL_CORE={int(is_core)}", f"-DRL_TRACE={int(trace)}")
        _compile(work, *defines, "-include", _headers(), "-c", "all.cpp", "-o", "model.o")
        _compile(work, "-shared", *_LINK, "model.o", _runtime(), "-o", "../model.so")
        (folder / "ports.json").write_text(json.dumps({port.name: port.width for port in ports}), encoding="utf-8")
        shutil.rmtree(work)

    inputs = (PINNED["verilator"], arguments, _COMPILE, _LINK, sources.files, harness, _own_files("reports.h"))
    folder = cached("sim", sources.top, inputs, compile_into, sources.scratch)
    widths = json.loads((folder / "ports.json").read_text(encoding="utf-8"))
    return Build(folder / "model.so", tuple(Port(name, width) for name, width in widths.items()), sources.scratch)


def build_native(name: str, source: str) -> Path:
    """A shared library of plain C++, built by Verilator's compiler for this processor's widest instructions."""
    verilator, compiler = find_tool("verilator"), [*_toolchain()[1], *_NATIVE]

    def compile_into(folder: Path) -> None:
        write_tree(folder, {f"{name}.cpp": source})
        verilator.run_beside([*compiler, "-shared", *_LINK, f"{name}.cpp", "-o", "native.so"], folder)

    # The macros name the compiler's version and the processor's features, so a cache may be shared between machines.
    macros = verilator.run_beside([*compiler, "-dM", "-E", "-x", "c++", "-"])
    return cached("sim", name, (compiler, _LINK, sorted(macros.splitlines()), source), compile_into) / "native.so"


@contextmanager
def building_ahead(designs: Sequence[Sources]) -> Iterator[None]:
    """Build these in the background, in order and two at a time, while the block runs.

    A `build` of one of them then waits for that work. A failure shows there, since it tries again.
    """
    pool = ThreadPoolExecutor(2)
    find_tool("verilator")  # an installation is not left to run in the background
    try:
        pool.submit(_runtime)
        for sources in designs:
            pool.submit(build, sources)
        yield
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _own_files(*names: str) -> dict[str, str]:
    return {name: (resources.files("ringlet.tools") / name).read_text(encoding="utf-8") for name in names}


def _design(sources: Sources, parameters: Mapping[str, int] | None) -> list[str]:
    overrides = [f"-G{name}={value}" for name, value in (parameters or {}).items()]
    return ["-f", FILE_LIST, "--top-module", sources.top, *overrides]


def _ports(header: str) -> list[Port]:
    found = re.findall(r"VL_(?:IN|OUT)\w*\(&(\w+),(\d+),(\d+)", header)
    return [Port(name, int(high) - int(low) + 1) for name, high, low in found]


def _unity(folder: Path, units: Sequence[str]) -> None:
    """One translation unit, so that Verilator's headers are read once."""
    (folder / "all.cpp").write_text("".join(f'#include "{unit}"\n' for unit in units), encoding="utf-8")


@cache
def _toolchain() -> tuple[Path, list[str]]:
    """Verilator's include folder, and the compiler that it was configured with."""
    root = find_tool("verilator").run("--getenv", "VERILATOR_ROOT").strip().splitlines()[-1]
    include = Path(root) / "include"
    compiler = re.search(r"(?m)^CXX = (.+)$", (include / "verilated.mk").read_text(encoding="utf-8"))
    return include, compiler[1].split() if compiler else ["c++"]


def _compile(folder: Path, *arguments: str | Path) -> None:
    # The compiler is called directly because Verilator's makefiles refuse paths with spaces.
    include, compiler = _toolchain()
    command = [*compiler, *_COMPILE, f"-I{include}", f"-I{include / 'vltstd'}", *arguments]
    find_tool("verilator").run_beside(command, folder)


def _runtime() -> Path:
    """Verilator's runtime, compiled once for all designs."""
    return _compiled_once(_RUNTIME, "all.o", "-c")


def _headers() -> Path:
    """A header that holds Verilator's own. The compiler finds it precompiled, which saves two seconds a design."""
    return _compiled_once(_HEADERS, "all.cpp.gch", "-x", "c++-header").with_suffix("")


def _compiled_once(units: Sequence[str], output: str, *options: str) -> Path:
    reports = _own_files("reports.h")

    def compile_into(folder: Path) -> None:
        write_tree(folder, reports)
        _unity(folder, units)
        _compile(folder, *options, "all.cpp", "-o", output)

    key = cache_folder("sim"), output
    if key not in _checked or not _checked[key].exists():
        inputs = (PINNED["verilator"], _toolchain(), _compiler_version(), _COMPILE, units, options, reports)
        _checked[key] = cached("sim", "runtime", inputs, compile_into) / output
    return _checked[key]


@cache
def _compiler_version() -> str:
    return find_tool("verilator").run_beside([*_toolchain()[1], "--version"])
