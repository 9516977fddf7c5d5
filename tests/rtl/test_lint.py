"""Verilator's lint and slang's elaboration, over the catalogue and its options."""

import pyslang
import pytest

from ringlet import ToolError, configure
from ringlet.cores.catalogue import DESIGNS
from ringlet.cores.vault_wrapper import vault_config
from ringlet.families import EXPORT_FAMILIES
from ringlet.flow.bitstream import board_files, board_sources, find_board
from ringlet.generate.wrapper import BUSES, Wrapper
from ringlet.primitives.ring import RINGS
from ringlet.tools import verilator
from ringlet.tools.elaboration import compile_design
from ringlet.tools.sources import config_sources, library, module_sources, references, rtl_folder

from support.commands import model_key

VARIANTS = [
    ("rlwe-256", {"DecryptOnly": 1}),
    ("rlwe-256", {"DecryptOnly": 1, "GlobalA": 1, "ShortBlocks": 1}),
    ("rlwe-512", {"Butterflies": 4, "KeySlots": 3, "GlobalA": 1, "ShortBlocks": 1}),
    ("rlwe-512", {"Butterflies": 2, "KeySlots": 3, "SamplerSetting": 100}),
    ("gauss-sampler", {"N": 512, "SamplerSetting": 80, "ExtraStages": 1}),
    ("engine", {"Registers": 1}),
    ("bliss-2-sign", {"Sampler": 1, "Huffman": 0, "SparseLanes": 1}),
    ("bliss-4-sign", {"Sampler": 2, "SparseLanes": 16}),
    ("bliss-3-verify", {"Huffman": 0}),
    ("tesla-sign-sb2", {"GlobalA": 1, "SparseLanes": 4}),
    ("tesla-verify-ntt", {"GlobalA": 1}),
    ("keccak-folded", {"Width": 32}),
    ("mlkem", {"KemSets": 2, "KeyExport": 0, "KemButterflies": 2, "Hash": 1}),
    ("mlkem", {"AwaitScrub": 1, "Vault": 1}),
    ("mlkem-masked", {"KemSets": 1, "KeyExport": 0, "AwaitScrub": 1, "Hash": 1}),
    ("mlkem-masked", {"KemSets": 6, "Vault": 1}),
    ("mldsa", {"DsaSets": 1, "DsaButterflies": 2, "Vault": 1}),
    ("mldsa-verify", {"DsaSets": 4, "DsaButterflies": 4, "Hash": 1}),
    ("pqc", {"Sign": 0, "DsaButterflies": 2}),
    *(("engine", {"N": n, "Q": q, "Butterflies": 4, "Registers": 5}) for n, q in RINGS),
]
LAYERS = [
    "generated",
    "base",
    "tech",
    "common",
    "arith",
    "poly",
    "symmetric",
    "sample",
    "masking",
    "port",
    "pqc",
    "research",
    "bus",
]
SMALL = configure("rlwe-compact-dec")
TOPS = {f"{bus}-{int(cdc)}": config_sources(SMALL, Wrapper(bus, cdc)) for bus in BUSES for cdc in (False, True)}
TOPS["vault"] = config_sources(SMALL, vault=vault_config(0.05, 1))
TOPS["vault-masked"] = config_sources(configure("mlkem-masked", {"Vault": 1, "Hash": 1}), vault=vault_config())
TOPS["vault-axi-stream-1"] = config_sources(SMALL, Wrapper("axi-stream", cdc=True), vault_config(1, 1 << 30))
TOPS |= {name: board_sources(SMALL, find_board(name)) for name in board_files()}


def slang_errors(sources):
    compilation = compile_design(sources)
    errors = [one for one in compilation.getAllDiagnostics() if one.isError()]
    return pyslang.DiagnosticEngine.reportAll(compilation.sourceManager, errors)


@pytest.mark.parametrize(("name", "parameters"), [(name, {}) for name in DESIGNS] + VARIANTS, ids=str)
def test_is_clean(name, parameters):
    sources = config_sources(configure(name, parameters))
    verilator.lint(sources)
    assert slang_errors(sources) == ""


@pytest.mark.parametrize("name", TOPS)
def test_is_clean_on_a_bus_or_a_board(name):
    verilator.lint(TOPS[name])
    assert slang_errors(TOPS[name]) == ""


def test_is_clean_with_a_preloaded_key(rng):
    key = model_key(DESIGNS["rlwe-512"].schemes[0], rng)
    sources = config_sources(configure("rlwe-512", key=key))
    verilator.lint(sources)
    assert slang_errors(sources) == ""


@pytest.mark.parametrize(
    ("top", "parameters", "message"),
    [
        ("rl_poly_unit", {"N": 256, "Q": 12289}, "no NTT"),
        ("rl_poly_unit", {"Lanes": 8}, "Lanes must be"),
        ("rl_rlwe_core", {"Q": 3329}, "must be"),
        ("rl_rlwe_core", {"SamplerSetting": 26}, "no table"),
        ("rl_rlwe_core", {"KeySlots": 17}, "KeySlots"),
        ("rl_rlwe_core", {"GlobalA": 1, "Preload": 1}, "must be the global one"),
        ("rl_gauss_sampler", {"ExtraStages": 25}, "ExtraStages must be"),
        ("rl_gauss_sampler", {"Bits": 4, "Tail": 2, "Thresholds": "8'h12"}, "must not fall"),
        ("rl_bliss_sampler", {"Sampler": 3}, "Sampler from 0 to 2"),
        ("rl_banked_rom", {"Depth": 96}, "power of two"),
        ("rl_sponge", {"Width": 24}, "Width must be"),
        ("rl_sponge", {"Width": 64, "Folded": 1}, "unless Folded"),
        ("rl_sponge", {"Width": 8, "Folded": 1, "Brief": 1}, "Brief must be"),
        ("rl_pqc_core", {"KemSets": 0, "DsaSets": 0}, "not both 0"),
        ("rl_pqc_core", {"KemButterflies": 8}, "must be 2 or 4"),
        ("rl_pqc_core", {"Masked": 1}, "Masked needs"),
        ("rl_pqc_core", {"Masked": 1, "DsaSets": 0, "Folded": 1, "KemButterflies": 2}, "must end in -masked"),
        ("rl_state_guard", {"Width": 12}, "from 2 to 11"),
        ("rl_share_scale", {"Q": 7681}, "12 bits"),
        ("rl_pqc_core", {"PinnedKeys": 5}, "from 0 to 4"),
        ("rl_pqc_core", {"PinnedKeys": 1, "DsaSets": 0}, "needs a set of ML-DSA"),
        ("rl_pqc_core", {"PinnedHashes": "2048'h1"}, "more hashes than"),
        ("rl_pqc_core", {"KemSets": 0, "Sign": 0, "Vault": 1}, "no use for Vault"),
        ("rl_uart_rx", {"BitCycles": 4}, "at least 8"),
        ("rl_vault", {"EntropyPercent": 4}, "from 5 to 100"),
        ("rl_vault", {"EntropyPercent": 101}, "from 5 to 100"),
        ("rl_vault", {"Timeout": 0}, "Timeout at least 1"),
        ("rl_mod_add", {"Q": 4096}, "odd"),
    ],
)
def test_unsupported_parameters_stop_elaboration(top, parameters, message):
    with pytest.raises(ToolError) as caught:
        verilator.lint(module_sources(top), parameters)
    assert message in caught.value.__notes__[0]


def test_every_file_is_part_of_some_design():
    used = {path for name in DESIGNS for path in config_sources(configure(name)).files}
    used |= {path for sources in TOPS.values() for path in sources.files}
    leaves = [leaf for family in EXPORT_FAMILIES.values() for leaf in family.leaves.values()]
    used |= set(module_sources(*leaves).files)
    assert {f"rtl/{path.relative_to(rtl_folder())}" for path in library().values()} <= used


def test_a_folder_uses_only_those_above_it():
    def layer(path):
        return LAYERS.index(path.relative_to(rtl_folder()).parts[0])

    for path in library().values():
        assert all(layer(library()[name]) <= layer(path) for name in references(path.read_text())), path
