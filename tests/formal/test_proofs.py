"""The proofs in formal/: each holds for all time, reaches its covers, and fails on a broken copy of its module."""

from dataclasses import replace

import pytest

from support import formal
from support.formal import Proof


def widths(*listed):
    return sum(1 << width for width in set(listed))


def mldsa_unpacker(lanes, word_bits, signs):
    """As `rl_mldsa_source` sets it."""
    listed = widths(24, 18, 20, 10, 8 // lanes, *([13, 8, 3, 4] if signs else []))
    return {"Width": 24, "Lanes": lanes, "WordBits": word_bits, "TopAligned": 0, "Widths": listed}


def mlkem_unpacker(word_bits):
    return {"Width": 12, "Lanes": 2, "WordBits": word_bits, "Widths": widths(1, 4, 5, 6, 10, 11, 12)}


QUICK = [
    Proof("fifo", {"Width": 4, "Depth": 8, "GateData": 0}, steps=1),
    Proof("fifo", steps=1),
    Proof("stream_reg", steps=1),
    Proof("bit_packer", steps=1),
    Proof("bit_packer", {"Width": 20, "TopAligned": 0}, steps=1),
    Proof("bit_unpacker", steps=3),
    Proof("bit_unpacker", {"Lanes": 2}, steps=3),
    Proof("bit_unpacker", mlkem_unpacker(32), steps=3),
    Proof("bit_unpacker", mldsa_unpacker(2, 64, signs=True), steps=3),
    Proof("wiper", steps=1),
    Proof("command_port"),
    Proof("bus_registers", steps=1),
    Proof("axi_lite_adapter", steps=3),
    Proof("wishbone_adapter", steps=1),
    Proof("wishbone_pipelined_adapter", steps=1),
    Proof("axi_stream_adapter", steps=1),
    Proof("async_fifo", {"Width": 4, "Depth": 4}, steps=2, two_clocks=True),
    Proof("core_link", two_clocks=True),
    Proof("vault", steps=5),
    Proof("vault", {"Steady": 1, "EntropyPercent": 100}, steps=5, reach=2000),
    Proof("vault", {"Masked": 1}, steps=5),
    Proof("vault", {"Masked": 1, "Steady": 1, "EntropyPercent": 100}, steps=5, reach=3000),
]
FULL = [
    *(Proof("fifo", {"Width": 9, "Depth": depth}, steps=1) for depth in (2, 32, 64)),
    *(Proof("bit_packer", {"Width": width}, steps=1) for width in (2, 14, 23, 32)),
    *(Proof("bit_packer", {"Width": width, "TopAligned": 0}, steps=1) for width in (6, 12, 16, 25, 26, 30)),
    *(Proof("bit_unpacker", {"Width": width}, steps=3) for width in (14, 26, 32)),
    Proof("bit_unpacker", {"Width": 16, "Lanes": 2, "WordBits": 64, "TopAligned": 0}, steps=3),
    Proof("bit_unpacker", mlkem_unpacker(64), steps=3),
    Proof("bit_unpacker", mldsa_unpacker(2, 64, signs=False), steps=3),
    *(Proof("bit_unpacker", mldsa_unpacker(1, 32, signs), steps=3) for signs in (False, True)),
    Proof("command_port", {"ZeroFill": 0}),
    *(Proof("bus_registers", {"FifoDepth": depth}, steps=1) for depth in (4, 32)),
    Proof("async_fifo", steps=2, two_clocks=True),
    *(Proof("vault", {"EntropyPercent": percent}, steps=5) for percent in (5, 100)),
]

#: For each module: a piece of its source, what takes its place, and an assertion that must then fail.
FAULTS = {
    "fifo": (".push_i     (push)", ".push_i     (in_valid_i)", "keeps_order_and_data"),
    "stream_reg": ("if (in_ready_o) spare_q", "spare_q", "keeps_order_and_data"),
    "bit_packer": ("Spill = Width - 1", "Spill = Width - 2", "a_word_is_the_next_bits"),
    "bit_unpacker": ("if (word_ready_o && word_valid_i)", "if (word_valid_i)", "fields_are_the_next_bits"),
    "wiper": ("addr_q <= '0", "addr_q <= 1", "lasts_as_long_as_stated"),
    "command_port": ("reply_valid_i && !failed_o", "reply_valid_i", "a_failure_is_its_status_alone"),
    "bus_registers": ("has_response && !clear_o", "has_response", "reads_the_register_or_zero"),
    "axi_lite_adapter": (" && (!s_axi_bvalid || s_axi_bready)", "", "no_answer_is_overwritten"),
    "wishbone_adapter": (".waiting_i  (selected)", ".waiting_i  (1'b1)", "answers_nothing_unasked"),
    "wishbone_pipelined_adapter": ("wb_adr_i == RegControl", "1'b0", "no_acknowledgement_is_lost"),
    "axi_stream_adapter": ("(s_axis_tkeep)", "(4'hf)", "commands_pass"),
    "async_fifo": ("(push || in_wipe_i.on)", "(in_valid_i || in_wipe_i.on)", "keeps_order_and_data"),
    "core_link": (" || core_busy)", ")", "the_bus_side_stays_shut"),
    "vault": ("state_q   <= Feed;", "state_q   <= Header;", "the_host_waits_for_the_root"),
}


@pytest.mark.parametrize("proof", [*QUICK, *(pytest.param(one, marks=pytest.mark.full) for one in FULL)], ids=str)
def test_the_properties_hold_and_are_not_vacuous(proof, tmp_path):
    sources = proof.sources()
    assert formal.holds(proof, sources, tmp_path), formal.counterexample(proof, sources, tmp_path)
    assert formal.unreached_covers(proof, sources, tmp_path) == []


@pytest.mark.parametrize(
    ("name", "good", "bad", "assertion"),
    [
        *(pytest.param(name, *fault, id=name) for name, fault in FAULTS.items()),
        pytest.param("bus_registers", " && !locked;", ";", "nothing_follows_a_cut", id="command_lock"),
        pytest.param("vault", "{OpcodeSeed, OpcodeLoadRoot}", "{OpcodeLoadRoot}", "is_fresh_noise", id="vault-seed"),
        pytest.param("vault", "|| failed ?", "?", "a_failed_source_stops_drawing", id="vault-failure"),
    ],
)
def test_a_broken_copy_fails(name, good, bad, assertion, tmp_path):
    proof = next(one for one in QUICK if one.name == name)
    sources = proof.sources()
    path = next(path for path in sources.files if path.endswith(f"/rl_{name}.sv"))
    assert sources.files[path].count(good) == 1
    broken = replace(sources, files={**sources.files, path: sources.files[path].replace(good, bad)})
    assert not formal.holds(proof, broken, tmp_path)
    assert formal.counterexample(proof, broken, tmp_path, only=assertion).endswith(assertion)


@pytest.mark.parametrize(
    ("good", "bad"),
    [("faulted ? Recover : Header", "Header"), ("lost_key || failed", "failed"), (" || lacks_masks ?", " ?")],
)
def test_a_broken_wrapper_of_a_masked_core_is_not_proved(good, bad, tmp_path):
    proof = Proof("vault", {"Masked": 1}, steps=5)
    sources, path = proof.sources(), "rtl/bus/rl_vault.sv"
    assert sources.files[path].count(good) == 1
    broken = replace(sources, files={**sources.files, path: sources.files[path].replace(good, bad)})
    assert not formal.holds(proof, broken, tmp_path)


def test_every_file_of_properties_is_run():
    written = {path.stem.removeprefix("prove_") for path in formal.FORMAL.glob("prove_*.sv")}
    assert written == {proof.name for proof in QUICK} == set(FAULTS)


def test_a_cover_that_no_run_reaches_is_named(tmp_path):
    proof = Proof("stream_reg")
    sources = proof.sources()
    text = sources.files["prove_stream_reg.sv"].replace("cover (push && pop)", "cover (push && !in_ready_o)")
    changed = replace(sources, files={**sources.files, "prove_stream_reg.sv": text})
    assert formal.unreached_covers(proof, changed, tmp_path) == ["moves_both_ways"]
